"""A group's own tracks with their runs taken out, and the parse that they had."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.engine import Fitter
from biotempo.piecewise.estimation import LONGEST_PIECE
from biotempo.piecewise.polylines import fit_polylines
from biotempo.states.spells import changes
from biotempo.transport.merge.choice import Chooser
from biotempo.transport.merge.curve import curves_for, lengths_of
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIRECTIONS, clearly_moves, is_traced

# Enough for about 100 events, which gives a share near 90% to within 3%.
TRIAL_POINTS = 10_000


@dataclass(frozen=True, eq=False)
class Background:
    """Real noise, diffusion, gaps and lengths of track, on which known motion can be planted."""

    batch: Batch
    fitter: Fitter

    @classmethod
    def of(cls, parsed: ParsedTracks, group: Mapping[Any, Any]) -> Self:
        """The background of one row of `parsed.noise`."""
        points, interval = parsed.points, group["frame_interval"]
        starts = np.flatnonzero(changes(points["track"], points["piece"]))
        positions = points[list(parsed.tracks.axes)].to_numpy(float)
        pieces = Batch(points["time"].to_numpy(float), positions, np.append(starts, len(points)))
        rest = replace(pieces, positions=positions - _distance_run(parsed, pieces))
        batch = rest.take(_members(parsed, pieces, group)).sample(TRIAL_POINTS, LONGEST_PIECE)

        merge, model = parsed.settings.merge, parsed.models[group["condition"], interval]
        if merge is None:
            return cls(batch, partial(fit_polylines, model=model))
        curves = curves_for(lengths_of(batch, interval), model.noise)
        return cls(batch, Chooser(model.noise, curves, merge))


def _members(parsed: ParsedTracks, pieces: Batch, group: Mapping[Any, Any]) -> Integers:
    """The fitted pieces of the group's condition, whose frames are nearest to its own."""
    segments = parsed.segments
    firsts = changes(segments["track"], segments["piece"])
    own = (segments["condition"] == group["condition"]).to_numpy() & ~is_traced(segments)
    rows = np.flatnonzero(own[firsts])
    steps = np.diff(pieces.times, append=np.inf)
    steps[pieces.offsets[1:] - 1] = np.inf
    misfit = np.abs(
        np.log(np.minimum.reduceat(steps, pieces.starts)[rows] / group["frame_interval"])
    )
    return rows[np.argsort(misfit, kind="stable")[: int(group["tracks"])]]


def _distance_run(parsed: ParsedTracks, pieces: Batch) -> Floats:
    """At each point, the sum so far of the fitted displacements of runs."""
    segments, vertices = parsed.segments, parsed.vertices
    is_leg = ~changes(vertices["track"], vertices["piece"])[1:]
    moves = np.diff(vertices[list(parsed.tracks.axes)].to_numpy(float), axis=0)[is_leg]
    moves *= _runs(parsed)[:, None]
    segment = np.repeat(np.arange(len(segments)), segments["points"])
    start, duration = (segments[name].to_numpy()[segment] for name in ("start", "duration"))
    before = np.cumsum(moves, axis=0) - moves
    covered: Floats = (
        before[segment] + moves[segment] * ((pieces.times - start) / duration)[:, None]
    )
    return covered


def _runs(parsed: ParsedTracks) -> Flags:
    segments = parsed.segments
    if "kind" in segments:
        return segments["kind"].isin(DIRECTIONS).to_numpy()
    return clearly_moves(segments)
