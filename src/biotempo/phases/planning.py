"""Choose the rule and the limits that suit a course, or refuse it."""

from dataclasses import replace

import numpy as np

from biotempo.core.arrays import Integers
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.phases.options import FEWEST_FOR_CORRELATION, PhaseOptions, Rule
from biotempo.phases.segmentation import Limits

FEWEST_TIMES = 4
FEWEST_FEATURES = 3
FEWEST_REPLICATED_TIMES = 3
# From this many times on, surrogates have enough to rearrange.
LONG_COURSE = 20
# Work grows as the cube of the times or faster; the replicate rule's memory as samples squared.
MOST_TIMES = {"surrogate": 500, "replicate": 60, "network": 200}
MOST_SAMPLES = 4000
USUAL_MOST_BREAKS = 10


def plan(course: TimeCourse, settings: PhaseOptions) -> tuple[PhaseOptions, Limits]:
    """The settings with their rule and shortest phase filled in, and the limits of the search."""
    name = course.name
    counts = np.unique(course.samples["time"], return_counts=True)[1]
    times = len(counts)
    if settings.method == "subspace":
        settings = replace(settings, rule=_rule(counts, settings.rule, name))
    min_length = _min_length(times, settings)

    needed = max(FEWEST_TIMES, (max(settings.n_breaks or 0, 1) + 1) * min_length)
    if times < needed:
        raise InputError(
            f"{name} has too few times: {times}, where {needed} are needed"
            f"{_why_needed(needed, min_length, settings)}."
        )
    approach = settings.rule if settings.method == "subspace" else "network"
    if times > MOST_TIMES[approach]:
        how = "`method='network'`" if approach == "network" else f"`rule={approach!r}`"
        raise InputError(
            f"{name} has {times:,} times, and {how} takes up to {MOST_TIMES[approach]}. "
            "Give neighbouring samples the same time, or analyse the course in parts."
        )
    if approach == "replicate" and counts.sum() > MOST_SAMPLES:
        raise InputError(
            f"{name} has {counts.sum():,} samples, and the replicate rule takes up to "
            f"{MOST_SAMPLES:,}. If they are single cells, add them up within each replicate."
        )
    if len(course.values) < FEWEST_FEATURES:
        raise InputError(
            f"{name} has too few features that vary and are at least half present: "
            f"{len(course.values)}, where {FEWEST_FEATURES} are needed."
        )

    max_breaks = times // min_length - 1
    if settings.method == "subspace":
        max_breaks = min(max_breaks, max(USUAL_MOST_BREAKS, times // 10, settings.n_breaks or 0))
    limits = Limits(min_length, max_breaks, settings.n_breaks)
    return replace(settings, min_length=min_length), limits


def _rule(counts: Integers, asked: Rule, name: str) -> Rule:
    replicated = int((counts > 1).sum())
    if asked == "replicate" and replicated < FEWEST_REPLICATED_TIMES:
        raise InputError(
            f"{name} has replicates at {replicated} of its times, and `rule='replicate'` needs "
            f"them at {FEWEST_REPLICATED_TIMES}. Use `rule='surrogate'`."
        )
    if asked != "auto":
        return asked
    is_replicated = replicated >= max(FEWEST_REPLICATED_TIMES, len(counts) / 2)
    return "replicate" if is_replicated and len(counts) < LONG_COURSE else "surrogate"


def _min_length(times: int, settings: PhaseOptions) -> int:
    if settings.method == "network":
        if (settings.min_length or FEWEST_FOR_CORRELATION) < 3:
            raise InputError(
                "Any two features correlate perfectly over two times. "
                "With `method='network'`, give a `min_length=` of 3 or more."
            )
        usual = FEWEST_FOR_CORRELATION
    else:
        usual = 1 if settings.rule == "replicate" else min(times // 4, FEWEST_FOR_CORRELATION)
    return int(settings.min_length or max(usual, 1))


def _why_needed(needed: int, min_length: int, settings: PhaseOptions) -> str:
    if needed == FEWEST_TIMES:
        return " to tell a break from a trend"
    remedy = "Lower `n_breaks=` or `min_length=`" if settings.n_breaks else "Lower `min_length=`"
    if settings.method == "network":
        remedy += ", or use `method='subspace'`"
    return f" for {needed // min_length} phases of {min_length} or more. {remedy}"
