"""The unbroken pieces of each track: clicked lines, or the frames between gaps.

Anything may have happened between two pieces. So each is fitted on its own, and the time between
them is not observed. A clicked line is never fitted: its legs are its segments.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.data.sampling import FEWEST_IN_GAP, line_starts
from biotempo.piecewise import Fit
from biotempo.piecewise.corrections import Corrections

# As `fit_tracks`, given tracks and `corrections=`.
TrackFitter = Callable[..., Fit]

NOT_FITTED = "it is traced, too short, or analysed step by step, so it has no fit to correct"


@dataclass(frozen=True, eq=False)
class Pieces:
    """Tracks, whether each is taken as traced, and the row at which each piece starts."""

    tracks: Tracks
    traced: Flags
    starts: Integers

    @classmethod
    def of(cls, tracks: Tracks, all_traced: bool = False) -> Self:
        """Part tracks at their gaps, and at the ends of clicked lines."""
        traced = tracks.per_track["traced"].to_numpy() | all_traced
        # The half frame allows for jitter.
        longest = (FEWEST_IN_GAP + 0.5) * tracks.per_track["frame_interval"].to_numpy()
        limits = np.repeat(np.where(traced, np.inf, longest), np.diff(tracks.offsets))
        resumes = np.diff(tracks.table["time"].to_numpy(), prepend=np.nan) > limits
        return cls(tracks, traced, np.flatnonzero(line_starts(tracks.table) | resumes))

    @cached_property
    def time(self) -> Floats:
        """Time of each point."""
        return self.tracks.table["time"].to_numpy()

    @cached_property
    def sizes(self) -> Integers:
        """Number of points in each piece."""
        return np.diff(self.starts, append=len(self.time))

    @cached_property
    def piece_of_point(self) -> Integers:
        """The piece that each point lies in."""
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    @cached_property
    def track_of_piece(self) -> Integers:
        """The track that each piece belongs to."""
        return np.searchsorted(self.tracks.offsets, self.starts, side="right") - 1

    @cached_property
    def numbers(self) -> Integers:
        """Each piece's place within its track, from 0."""
        track = self.track_of_piece
        return np.arange(len(track)) - np.searchsorted(track, track)

    def varies(self, values: Floats) -> Flags:
        """Which pieces have more than one value, given one for each point."""
        return np.maximum.reduceat(values, self.starts) > np.minimum.reduceat(values, self.starts)

    def faults(self, least_points: int) -> NDArray[np.str_]:
        """Why each piece cannot be used, or "". Only a tracing may have two points at one time."""
        repeats = np.diff(self.time, prepend=np.nan) == 0
        repeats[self.starts] = False
        is_traced = self.traced[self.track_of_piece]
        faults = {
            "only one vertex": is_traced & (self.sizes < 2),
            f"fewer than {least_points} points in a row": ~is_traced & (self.sizes < least_points),
            "two points at one time": ~is_traced & np.logical_or.reduceat(repeats, self.starts),
        }
        return np.select([*faults.values()], [*faults], "")

    def reasons(self, faults: NDArray[np.str_]) -> NDArray[np.str_]:
        """Why each track cannot be used, or "" if any of its pieces can."""
        has_use = np.bincount(self.track_of_piece, faults == "") > 0
        return np.where(has_use, "", faults[self.numbers == 0])

    def knots(self, corrections: Corrections, fitted: Flags) -> dict[int, Floats]:
        """A user's vertices for whole tracks, shared out among the pieces that are `fitted`."""
        by_piece = {}
        for track, knots in corrections.knots.items():
            name = self.tracks.labels["track"].iloc[track]
            pieces = np.flatnonzero(fitted & (self.track_of_piece == track))
            if not len(pieces):
                raise corrections.refusal(name, NOT_FITTED)
            shares = np.split(knots, np.searchsorted(knots, self.time[self.starts[pieces[1:]]]))
            for piece, own in zip(pieces, shares, strict=True):
                times = self.time[self.starts[piece] :][: self.sizes[piece]]
                corrections.require_room(name, times, own)
                by_piece[int(piece)] = own
        return by_piece

    def names(self, chosen: Flags) -> pd.Index:
        """A name for each piece. The longest that is chosen has its track's."""
        track = self.track_of_piece
        names = self.tracks.labels["track"].to_numpy(object)[track]
        longest_first = np.lexsort((-self.sizes * chosen, track))
        for piece in longest_first[self.numbers > 0]:
            names[piece] = f"{names[piece]} (piece {self.numbers[piece]})"
        index: pd.Index = pd.Index(names)
        return index

    def fit(
        self, chosen: Flags, knots: Mapping[int, Floats], fitter: TrackFitter, wanted: Flags
    ) -> Fit:
        """Learn from the chosen pieces, and fit the `wanted` ones, under their `names`."""
        tracks, places = self.tracks, np.cumsum(chosen) - 1
        if len(chosen) > len(tracks) or not chosen.all():
            rows = chosen[self.piece_of_point]
            codes = places[self.piece_of_point[rows]]
            named = pd.Categorical.from_codes(codes, self.names(chosen)[chosen])
            tracks = replace(
                tracks,
                table=tracks.table[rows].assign(track=named).reset_index(drop=True),
                origins=tracks.per_track[["file", "movie", "traced"]]
                .take(self.track_of_piece[chosen])
                .reset_index(drop=True),
            )
        given = {int(places[piece]): times for piece, times in knots.items()}
        unwanted = tuple(places[chosen & ~wanted].tolist())
        return fitter(tracks, corrections=Corrections(unwanted, given))

    def tracing_notes(self, noun: str, all_traced: bool) -> list[str]:
        """How many tracks were taken as traced unasked, or look filmed though said to be traced."""
        look_traced = self.tracks.per_track["traced"]
        count = np.count_nonzero(look_traced != all_traced)
        text = (
            "look filmed frame by frame, so `method='traced'` takes their noise for motion. Leave "
            "that option out"
            if all_traced
            else "look like vertices traced by hand, so their legs were taken as they are and not "
            "fitted (`method='traced'`)"
        )
        return [f"{count:,} of {len(look_traced):,} {noun} {text}."] if count else []

    def gap_notes(self, used: Integers, noun: str) -> list[str]:
        """How many tracks have gaps or lost a piece, given the pieces that were used."""
        pieces = np.bincount(self.track_of_piece)
        kept = np.bincount(self.track_of_piece, np.bincount(used, minlength=len(self.starts)) > 0)
        cases = {
            "have gaps, which do not count as time observed": kept > 1,
            "have a piece between gaps that was left out, for too few points or a repeated time": (
                (kept > 0) & (kept < pieces)
            ),
        }
        return [
            f"{holds.sum():,} of {np.count_nonzero(kept):,} {noun} {text}."
            for text, holds in cases.items()
            if holds.any()
        ]


def require_usable(tracks: Tracks, reasons: NDArray[np.str_], noun: str) -> None:
    """Refuse tracks that all have a reason to be left out."""
    if (reasons != "").all():
        counts = pd.Series(reasons).value_counts()
        listed = "; ".join(f"{count:,}: {reason}" for reason, count in counts.items())
        raise InputError(
            f"No {noun} in {source_of(tracks)} can be analysed ({listed}). Check which columns "
            "were read, with biotempo inspect, and name them with `columns=`. For vertices "
            "clicked on a kymograph, give `method='traced'`."
        )


def source_of(tracks: Tracks) -> str:
    """Where tracks came from, for a message."""
    first, *others = tracks.sources or ("the table",)
    return f"{first} and {len(others):,} more" if others else first
