"""Which tracks can be fitted, which share their noise, and which calibration serves them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.piecewise._kernels import survey
from biotempo.piecewise.batch import Batch
from biotempo.piecewise.corrections import BY_HAND, UNCORRECTED, Corrections

# Three points make a bend, which can be weighed by what the batch has taught. To show any noise or
# change of its own, a track needs five.
FEWEST_POINTS, MIN_POINTS = 3, 5
# Frame intervals within this factor of one another are the same but for jitter.
SAME_INTERVAL = 1.2
# Calibration tracks must span this many frames of the data, to show how its noise is correlated.
LEAST_SPAN = 10
# Fewer points than this cannot show a noise of their own.
FEW_POINTS = 50
# A calibration track that spreads this many times further than the median one is moving.
RESTLESS = 5


@dataclass(frozen=True, eq=False)
class Group:
    """Tracks of one condition and frame interval, by their places in the batch.

    The `members` are fitted. What they share is learned from `everyone`, excluded by hand or not.
    """

    condition: str
    interval: float
    members: Integers
    everyone: Integers


@dataclass(frozen=True, eq=False)
class Sorted:
    """Tracks as arrays, with the usable ones in groups and the reason for leaving out the rest."""

    tracks: Tracks
    batch: Batch
    intervals: Floats
    groups: list[Group]
    excluded: pd.DataFrame
    shows_noise: Flags

    def informative(self, group: Group) -> Batch:
        """The tracks of a group that its model is learned from."""
        return self.batch.take(group.everyone[self.shows_noise[group.everyone]])


def sort_tracks(
    tracks: Tracks, corrections: Corrections = UNCORRECTED, *, still: bool = False
) -> Sorted:
    """Set aside what cannot be fitted, or moves when it should be `still`, and group the rest."""
    batch = Batch.of(tracks)
    intervals, shortest, moves = survey.screen(batch.times, batch.positions, batch.offsets)
    names, conditions = tracks.labels["track"].to_numpy(), tracks.labels["condition"].to_numpy()
    shows_noise = moves & (batch.sizes >= MIN_POINTS) & (shortest > 0)
    # Short and frozen tracks are judged by the noise of the others in their condition.
    can_borrow = pd.Index(conditions).isin(pd.unique(conditions[shows_noise])) & (not still)
    faults = {
        f"fewer than {FEWEST_POINTS} points": batch.sizes < FEWEST_POINTS,
        f"fewer than {MIN_POINTS} points": (batch.sizes < MIN_POINTS) & ~can_borrow,
        "two points at one time": shortest == 0,
        "its position never changes": ~moves & ~can_borrow,
    }
    reasons = np.select([*faults.values()], [*faults], "")
    if still:
        restless = _restless(batch, reasons == "", conditions)
        reasons = np.where(restless, "it moves far more than the others", reasons)
    usable = reasons == ""
    for track, knots in corrections.knots.items():
        if not usable[track]:
            raise corrections.refusal(names[track], f"it has no fit ({reasons[track]})")
        times = batch.times[batch.offsets[track] : batch.offsets[track + 1]]
        corrections.require_room(names[track], times, knots)
    groups = []
    for condition in pd.unique(conditions[usable]):
        chosen = usable & (conditions == condition)
        _see_through_gaps(chosen, intervals, shortest, batch.sizes)
        _join_informative(chosen, intervals, shows_noise)
        groups += _by_interval(condition, chosen, intervals)
    reasons = np.where(corrections.left_out(len(batch)), BY_HAND, reasons)
    kept = reasons == ""
    groups = [
        replace(group, members=group.everyone[kept[group.everyone]])
        for group in groups
        if kept[group.everyone].any()
    ]
    excluded = pd.DataFrame({"track": names[~kept], "reason": reasons[~kept]}, dtype=object)
    return Sorted(tracks, batch, intervals, groups, excluded, shows_noise)


def _restless(batch: Batch, usable: Flags, conditions: NDArray[np.object_]) -> Flags:
    centred = batch.positions - batch.at_points(batch.centres)
    spread = pd.Series(np.add.reduceat(np.sum(centred**2, axis=1), batch.starts) / batch.sizes)
    usual = spread.where(usable).groupby(conditions).transform("median")
    restless: Flags = usable & (spread > RESTLESS**2 * usual).to_numpy()
    return restless


def _see_through_gaps(chosen: Flags, intervals: Floats, shortest: Floats, sizes: Integers) -> None:
    """Give the usual interval to tracks that only look slower because they miss frames."""
    main = max(_by_interval("", chosen, intervals), key=lambda group: sizes[group.members].sum())
    slower = chosen & (intervals > SAME_INTERVAL * main.interval)
    intervals[slower & (shortest <= SAME_INTERVAL * main.interval)] = main.interval
    for group in _by_interval("", chosen, intervals):
        if group.interval > main.interval and sizes[group.members].sum() < FEW_POINTS:
            intervals[group.members] = main.interval


def _join_informative(chosen: Flags, intervals: Floats, shows_noise: Flags) -> None:
    """Move the tracks of a group that shows no noise to the nearest interval that does."""
    known = np.unique(intervals[chosen & shows_noise])
    for group in _by_interval("", chosen, intervals):
        if not shows_noise[group.members].any():
            intervals[group.members] = known[np.abs(np.log(known / group.interval)).argmin()]


def _by_interval(condition: str, chosen: Flags, intervals: Floats) -> list[Group]:
    members = np.flatnonzero(chosen)
    members = members[np.argsort(intervals[members])]
    ordered = intervals[members]
    breaks = np.flatnonzero(ordered[1:] > SAME_INTERVAL * ordered[:-1]) + 1
    return [
        Group(condition, float(np.median(intervals[part])), part, part)
        for part in map(np.sort, np.split(members, breaks))
    ]


def require_like(calibration: Sorted, tracks: Tracks) -> None:
    """Refuse calibration tracks that cannot describe the noise of `tracks`."""
    ours, theirs = (
        f"{len(each.axes)}-D with length unit {each.length_unit} and time unit {each.time_unit}"
        for each in (tracks, calibration.tracks)
    )
    if ours != theirs:
        raise InputError(
            f"The tracks are {ours}, but {_name(calibration)} are {theirs}. "
            "Give both the same columns and units, or leave the calibration out."
        )
    if not calibration.groups:
        reasons = "; ".join(calibration.excluded["reason"].unique())
        raise InputError(
            f"None of {_name(calibration)} can be used ({reasons}). "
            "Give tracks of particles that do not move, or leave the calibration out."
        )


def calibration_for(group: Group, calibration: Sorted) -> Group:
    """The calibration tracks of the group's condition, or else all, at the nearest usable interval.

    Noise can be converted to slower filming, but not to faster: a tether that relaxes within one
    frame of the calibration looks like white noise there, and would be cut into runs.
    """
    options = [each for each in calibration.groups if each.condition == group.condition]
    if not options:
        members = np.concatenate([each.members for each in calibration.groups])
        options = _by_interval(
            "", np.isin(np.arange(len(calibration.batch)), members), calibration.intervals
        )
    fast_enough = [each for each in options if each.interval <= SAME_INTERVAL * group.interval]
    remedy = "Film them at the same interval, or leave the calibration out."
    if not fast_enough:
        raise InputError(
            f"The frame interval of {_name(calibration)} is {options[0].interval:.3g}, so they "
            f"cannot show the noise of tracks filmed every {group.interval:.3g}. {remedy}"
        )
    chosen = fast_enough[-1]
    span = chosen.interval * calibration.batch.sizes[chosen.members].max()
    if span < LEAST_SPAN * group.interval:
        raise InputError(
            f"The longest of {_name(calibration)} lasts under {LEAST_SPAN} frames of the data, "
            f"which is too short to show its noise. Give longer ones, or leave the calibration out."
        )
    return chosen


def _name(calibration: Sorted) -> str:
    files = ", ".join(calibration.tracks.sources)
    return f"the calibration tracks in {files}" if files else "the calibration tracks"
