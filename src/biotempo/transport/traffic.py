"""What each track adds to the measures of motility: its class, net motion, flux and diffusion."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats
from biotempo.data import Tracks
from biotempo.data.tracks import LABELS
from biotempo.states.spells import changes
from biotempo.stats.grouped import sums
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE, DIRECTIONS, starts_track, track_index

# A cargo that goes one way is unidirectional if its polarity is unknown.
CLASSES = ("anterograde", "retrograde", "unidirectional", "reversing", "stationary")


def parsed_labels(parsed: ParsedTracks) -> pd.DataFrame:
    """One row a parsed track: track, condition, replicate."""
    return parsed.segments.loc[starts_track(parsed.segments), list(LABELS)].reset_index(drop=True)


def cargo_classes(parsed: ParsedTracks, min_travel: float) -> "pd.Series[str]":
    """Each track's class, by the ways in which its runs carry it further than `min_travel`."""
    segments, polarity = parsed.segments, parsed.polarity["polarity"].to_numpy()
    track = track_index(segments)
    moves = segments["displacement"].where(segments["kind"].isin(DIRECTIONS), 0.0)
    run_so_far = (moves * np.nan_to_num(polarity, nan=1)[track]).groupby(track).cumsum()
    out, back = (
        (way - way.groupby(track).cummin().clip(upper=0)).groupby(track).max().to_numpy()
        > min_travel
        for way in (run_so_far, -run_so_far)
    )
    holds: dict[str, Flags] = {
        "reversing": out & back,
        "stationary": ~out & ~back,
        "unidirectional": np.isnan(polarity),
        "anterograde": out,
    }
    return pd.Series(np.select([*holds.values()], [*holds], "retrograde"))


def net_displacements(parsed: ParsedTracks) -> tuple[Floats, Floats]:
    """Each track's distance from start to end, less its gaps; and that towards the plus end."""
    vertices, segments = parsed.vertices, parsed.segments
    within_piece = ~changes(vertices["track"], vertices["piece"])[1:]
    moves = np.diff(vertices[parsed.tracks.axes].to_numpy(), axis=0)[within_piece]
    track = track_index(vertices)[1:][within_piece]
    distance = np.linalg.norm(sums(track, moves, len(parsed.polarity)), axis=1)
    along = sums(track_index(segments), segments["displacement"].to_numpy())
    return distance, distance * np.sign(along) * parsed.polarity["polarity"].to_numpy()


def kymograph_areas(tracks: Tracks, names: "pd.Series[str]") -> Floats:
    """For each named track, its equal part of the length times the duration that its movie spans.

    Distance run over that area is how often a cargo passes a point.
    """
    per_track, starts = tracks.per_track, tracks.offsets[:-1]
    movie = per_track.groupby(["condition", "replicate", "movie"], sort=False).ngroup()

    def span(column: str) -> "pd.Series[float]":
        values = tracks.table[column].to_numpy()
        highest = pd.Series(np.maximum.reduceat(values, starts)).groupby(movie).max()
        return highest - pd.Series(np.minimum.reduceat(values, starts)).groupby(movie).min()

    own = movie.to_numpy()[pd.Index(per_track["track"]).get_indexer(pd.Index(names))]
    return np.asarray((span("x") * span("time")).to_numpy()[own] / np.bincount(own)[own])


def diffusion_terms(parsed: ParsedTracks) -> dict[str, Floats]:
    """Each track's time diffusing, and the integral of its coefficient over that time."""
    segments = parsed.segments
    track = track_index(segments)
    coefficient = segments["diffusion_coefficient"].to_numpy()
    has_coefficient = ~np.isnan(coefficient)
    # A segment that is diffusive only by hand has none.
    diffuses = segments["kind"].eq(DIFFUSIVE).to_numpy() if "kind" in segments else has_coefficient
    duration: Floats = segments["duration"].to_numpy()
    time = duration * (diffuses & has_coefficient)
    return {
        "time_diffusing": sums(track, time),
        "spread": sums(track, time * np.nan_to_num(coefficient)),
        "diffuses": np.sign(sums(track, time)),
        "mostly_diffuses": np.rint(sums(track, duration * diffuses) / sums(track, duration)),
    }
