"""Which way is growth: a fact where the source gives one, and otherwise the slower way."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.microtubules.cutoffs import GROWTH, kinds_by_rate
from biotempo.microtubules.options import Cutoffs, Direction
from biotempo.microtubules.rules import spans
from biotempo.microtubules.tips import is_length
from biotempo.stats.grouped import quotient, sums

# A track is clear when one way is this many times faster than the other.
CLEAR_RATIO = 2.0
# A file has one direction if this share of its clear tracks, or of the evidence of all its tracks,
# points that way: one bad track must not veto the rest.
AGREEING_SHARE = 0.95
DOUBTFUL = ("file", "as given", "guess")
CONFLICT = (
    "its direction of growth is unclear, and its file holds both: give seed_x or polarity columns, "
    "or `direction=`"
)


def stated_directions(tracks: Tracks, seeded: Flags, direction: Direction) -> pd.DataFrame:
    """For each track, the sign that makes growth rise and its basis; 0 and "" where unknown."""
    is_line = len(tracks.axes) == 1
    if direction != "auto" and not is_line:
        raise InputError(
            f"`direction={direction!r}` needs one coordinate, but the tracks have "
            f"{', '.join(tracks.axes)}. Give each microtubule's seed, as columns seed_x and seed_y."
        )
    polarity = np.full(len(tracks), np.nan)
    if is_line and "polarity" in tracks.table:
        polarity = tracks.table["polarity"].to_numpy(float)[tracks.offsets[:-1]]
    everywhere = np.ones(len(tracks), bool)
    known = [
        seeded,
        everywhere & (direction != "auto"),
        everywhere & is_length(tracks),
        np.isfinite(polarity),
    ]
    ones = np.ones(len(tracks))
    signs = [ones, -ones if direction == "decreasing" else ones, ones, polarity]
    return pd.DataFrame(
        {
            "sign": np.select(known, signs, 0.0),
            "basis": np.select(known, ["seed", "setting", "length", "polarity"], ""),
        }
    )


def inferred_directions(
    stated: pd.DataFrame, tracks: Tracks, segments: pd.DataFrame, track: Integers, cutoffs: Cutoffs
) -> pd.DataFrame:
    """Fill in the unknown directions, from the segments of each `track`. A conflict stays 0."""
    unknown = stated["sign"].to_numpy() == 0
    rise, fall = (_motion(segments, track, len(tracks), cutoffs, way) for way in (1, -1))
    ratio = fall / rise
    slower = np.where(ratio >= 1, 1.0, -1.0)
    clear = (ratio > CLEAR_RATIO) | (ratio < 1 / CLEAR_RATIO)
    if len(tracks.axes) == 1:
        files = tracks.per_track["file"]
        signs, bases = _like_their_files(np.nan_to_num(np.log(ratio)) * unknown, clear, files)
    else:
        # Each tip has an axis of its own, so its neighbours say nothing about its sign.
        net = sums(track, spans(segments)[0], len(tracks))
        signs = np.where(np.isnan(ratio), _one_way_signs(rise, fall, net), slower)
        bases = ["guess"] * len(tracks)
    return pd.DataFrame(
        {
            "sign": np.select([~unknown, clear], [stated["sign"].to_numpy(), slower], signs),
            "basis": np.select([~unknown, clear], [stated["basis"].to_numpy(), "speeds"], bases),
        }
    )


def _motion(
    segments: pd.DataFrame, track: Integers, count: int, cutoffs: Cutoffs, way: int
) -> Floats:
    """Each track's speed while it moves one way; NaN if it moves too little to tell."""
    change, duration = spans(segments)
    # The same cut-offs serve both ways, so that a mirror changes nothing.
    moves = (kinds_by_rate(cutoffs, way * change, duration) == GROWTH) & (duration > 0)
    distance = sums(track[moves], np.abs(change[moves]), count)
    time = sums(track[moves], duration[moves], count)
    return distance / np.where((distance >= cutoffs.shortening_length) & (time > 0), time, np.nan)


def _one_way_signs(rise: Floats, fall: Floats, net: Floats) -> Floats:
    """A tip that moves only one way grows, unless its speed is more like the others' shortening."""
    signs = np.where(np.isnan(rise) == np.isnan(fall), np.sign(net), np.where(rise > 0, 1, -1))
    both = np.isfinite(rise * fall)
    if both.any():
        between = np.median(np.sqrt(rise * fall)[both])
        signs = np.where(np.fmax(rise, fall) > between, -signs, signs)
    return np.where(signs < 0, -1.0, 1.0)


def _like_their_files(
    log_ratios: Floats, clear: Flags, files: "pd.Series[str]"
) -> tuple[Floats, list[str]]:
    """The sign of each track's file, or 0 for a conflict, and what that rests on."""
    file = pd.factorize(files, use_na_sentinel=False)[0]
    of_clear, of_all = (
        quotient(sums(file, votes * (log_ratios > 0)), sums(file, votes))[file]
        for votes in (np.abs(np.sign(log_ratios)) * clear, np.abs(log_ratios))
    )
    upright = np.where(np.abs(of_clear - 0.5) < np.abs(of_all - 0.5), of_all, of_clear)
    signs = np.select(
        [np.isnan(upright) | (upright >= AGREEING_SHARE), 1 - upright >= AGREEING_SHARE],
        [1.0, -1.0],
    )
    return signs, np.where(np.isnan(upright), "as given", "file").tolist()
