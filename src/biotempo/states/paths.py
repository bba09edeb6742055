"""One path for each track, put together from the fits and the legs of its pieces."""

from dataclasses import replace

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers, starts_of
from biotempo.core.columns import taken, with_columns
from biotempo.data.tracks import LABELS
from biotempo.piecewise import Fit
from biotempo.piecewise.corrections import BY_HAND, Corrections
from biotempo.piecewise.groups import FEWEST_POINTS
from biotempo.states.pieces import Pieces, TrackFitter, require_usable

PATH_TABLES = ("segments", "vertices", "points")
NOISE_COLUMNS = [
    *("condition", "frame_interval", "tracks", "source"),
    *("localisation_sd", "tether_sd", "tether_time", "step_sd"),
]
CHECKS = ["noise_ratio", "outlier_share", "residual_correlation"]


def fit_paths(pieces: Pieces, corrections: Corrections, fitter: TrackFitter) -> Fit:
    """What the engine gives for unbroken films, for any tracks, with a column piece.

    A track's diagnostics are those of its longest piece.
    """
    tracks, is_traced = pieces.tracks, pieces.traced[pieces.track_of_piece]
    faults = pieces.faults(FEWEST_POINTS).astype(object)
    faults[(faults == "") & ~pieces.varies(pieces.time)] = "two points at one time"
    filmed = (faults == "") & ~is_traced
    faults[corrections.left_out(len(tracks))[pieces.track_of_piece]] = BY_HAND
    wanted, clicked = (faults == "") & filmed, (faults == "") & is_traced
    knots, names = pieces.knots(corrections, filmed), pieces.names(filmed)
    require_usable(tracks, pieces.reasons(faults), "track")

    fit = _no_fit(tracks.labels)
    parts = [_legs(pieces, clicked)] if clicked.any() else []
    if wanted.any():
        fit = pieces.fit(filmed, knots, fitter, wanted)
        refused = fit.excluded.iloc[len(tracks.excluded) :]
        faults[names.get_indexer(pd.Index(refused["track"]))] = refused["reason"]
        parts.insert(0, _with_pieces(fit, names))
    tables = parts[0] if len(parts) == 1 else _interleaved(*parts)
    used = tables["segments"]["piece"].to_numpy()
    if len(is_traced) > len(tracks) or clicked.any():
        tables = _continued(tables, pieces)

    reasons = pieces.reasons(faults)
    unused = tracks.labels[["track"]].assign(reason=reasons)[reasons != ""].astype(object)
    tables = {name: _labelled(table, pieces, name == "segments") for name, table in tables.items()}
    return replace(
        fit,
        segments=tables["segments"],
        vertices=tables["vertices"],
        points=tables["points"],
        diagnostics=_for_each_track(fit.diagnostics, tracks.labels[reasons == ""]),
        excluded=pd.concat([tracks.excluded, unused], ignore_index=True),
        notes=(*fit.notes, *pieces.gap_notes(used, "tracks")),
    )


def _no_fit(labels: pd.DataFrame) -> Fit:
    nothing = pd.DataFrame()
    checks = labels.head(0).assign(**dict.fromkeys(CHECKS, np.nan))
    noise = pd.DataFrame(columns=NOISE_COLUMNS, dtype=float)
    return Fit(nothing, nothing, nothing, noise, checks, nothing, (), {})


def _for_each_track(diagnostics: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    checks = diagnostics.set_index("track").drop(columns=list(LABELS[1:]))
    return labels.reset_index(drop=True).join(checks, on="track")


def _with_pieces(fit: Fit, names: pd.Index) -> dict[str, pd.DataFrame]:
    piece = names.get_indexer(pd.Index(fit.segments["track"]))
    repeats = np.ones(len(piece), int), 1 + starts_of(piece), fit.segments["points"].to_numpy()
    return {
        name: with_columns(getattr(fit, name), piece=np.repeat(piece, times))
        for name, times in zip(PATH_TABLES, repeats, strict=True)
    }


def _legs(pieces: Pieces, chosen: Flags) -> dict[str, pd.DataFrame]:
    """The legs between clicks. Of two clicks at one time only the first counts."""
    piece, axes = pieces.piece_of_point, pieces.tracks.axes
    rows = chosen[piece] & (starts_of(piece) | (np.diff(pieces.time, prepend=np.nan) > 0))
    clicks = pieces.tracks.table.loc[rows, ["time", *axes]].assign(piece=piece[rows])
    time, piece = clicks["time"].to_numpy(), piece[rows]
    legs = np.flatnonzero(np.diff(piece) == 0)
    moves = np.diff(clicks[axes].to_numpy(), axis=0)[legs]
    displacement = moves[:, 0]
    if len(axes) > 1:
        displacement = np.linalg.norm(moves, axis=1)
        displacement *= _agreeing_signs(moves * displacement[:, None], piece[legs])
    steps = np.zeros(len(time))
    steps[legs + 1] = displacement
    distance = pd.Series(steps).groupby(piece).cumsum().to_numpy()
    duration = time[legs + 1] - time[legs]
    segments = {
        "start": time[legs],
        "end": time[legs + 1],
        "duration": duration,
        "velocity": displacement / duration,
        "velocity_se": np.nan,
        "displacement": displacement,
        "start_se": np.nan,
        "points": 1 + np.roll(starts_of(piece[legs]), -1),
        "piece": piece[legs],
    }
    vertices = clicks.assign(distance=distance).reset_index(drop=True)
    return {
        "segments": pd.DataFrame(segments),
        "vertices": vertices,
        "points": vertices.assign(fitted_distance=distance),
    }


def _interleaved(*parts: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return {
        name: pd.concat([part[name] for part in parts]).sort_values(
            "piece", kind="stable", ignore_index=True
        )
        for name in PATH_TABLES
    }


def _continued(tables: dict[str, pd.DataFrame], pieces: Pieces) -> dict[str, pd.DataFrame]:
    """Give the pieces of a track one sense of direction, and carry its distance across gaps."""
    segments, vertices, points = (tables[name] for name in PATH_TABLES)
    opens = starts_of(vertices["piece"].to_numpy())
    first, last = np.flatnonzero(opens), np.flatnonzero(np.roll(opens, -1))
    used = vertices["piece"].to_numpy()[first]
    track, positions = pieces.track_of_piece[used], vertices[pieces.tracks.axes].to_numpy()
    covered = vertices["distance"].to_numpy()[last]

    signs, headings = np.ones(len(used)), np.ones((len(used), 1))
    if positions.shape[1] > 1:
        moves = np.diff(positions, axis=0)[~opens[1:]] * segments[["displacement"]].to_numpy()
        headings = np.add.reduceat(moves, first - np.arange(len(first)))
        signs = _agreeing_signs(headings, track)
        signs[np.bincount(track, signs * covered)[track] < 0] *= -1
        headings = (
            pd.DataFrame(headings * signs[:, None]).groupby(track).transform("sum").to_numpy()
        )
        headings = headings / np.maximum(np.linalg.norm(headings, axis=1, keepdims=True), 1e-300)
    unseen = ((positions[first] - np.roll(positions[last], 1, axis=0)) * headings).sum(axis=1)
    advances = np.where(starts_of(track), 0, np.roll(signs * covered, 1) + unseen)
    origins = np.asarray(pd.Series(advances).groupby(track).cumsum(), np.float64)

    def turned(table: pd.DataFrame, columns: list[str], shifts: Floats) -> pd.DataFrame:
        place = np.searchsorted(used, table["piece"])
        changed = {name: table[name] * signs[place] + shifts[place] for name in columns}
        return with_columns(table, **changed)

    return {
        "segments": turned(segments, ["velocity", "displacement"], np.zeros(len(used))),
        "vertices": turned(vertices, ["distance"], origins),
        "points": turned(points, ["distance", "fitted_distance"], origins),
    }


def _agreeing_signs(headings: Floats, groups: Integers) -> Floats:
    """The sign that turns each heading the way of those before it in its group."""
    signs, so_far = np.ones(len(groups)), headings.copy()
    for row in np.flatnonzero(~starts_of(groups)):
        signs[row] = -1 if headings[row] @ so_far[row - 1] < 0 else 1
        so_far[row] = so_far[row - 1] + signs[row] * headings[row]
    return signs


def _labelled(table: pd.DataFrame, pieces: Pieces, fully: bool) -> pd.DataFrame:
    """Put the track's labels in front, and number its pieces from 0."""
    piece, labels = table["piece"].to_numpy(), pieces.tracks.labels
    track = pieces.track_of_piece[piece]
    columns = {name: taken(labels[name], track) for name in (LABELS if fully else LABELS[:1])}
    rest = {name: table[name] for name in table if name not in LABELS}
    return pd.DataFrame(columns | rest | {"piece": pieces.numbers[piece]}, copy=False)
