"""The features that enter the networks, and the refusal of too many."""

import numpy as np

from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.phases.division import FEWEST_FEATURES
from biotempo.phases.network.distances import neighbours, possible_segments
from biotempo.phases.options import FEWEST_FOR_CORRELATION, PUBLISHED_MIN_CV, PhaseOptions
from biotempo.phases.profiles import Profiles

# Rough seconds on one core for each segment: a pair of nodes under each similarity, and a triple
# of nodes under each property. They only have to tell minutes from days.
PAIR_SECONDS = {"pearson": 1e-9, "spearman": 2e-9, "euclidean": 8e-9, "mutual_information": 4e-8}
TRIPLE_SECONDS = {"density": 0.0, "degree": 0.0, "closeness": 5e-12, "betweenness": 8e-11}
OVERLAP_SECONDS = 5e-12
LONGEST_SECONDS = 1800
MOST_BYTES = 2e9


def network_features(course: TimeCourse, settings: PhaseOptions) -> tuple[TimeCourse, float]:
    """The course with only the features that pass the filters, and the `min_cv` that was used."""
    has_gap = np.isnan(course.by_time.means.sum(axis=1))
    course = course.exclude(has_gap, "no value at some time")

    is_signed = course.raw is None and bool((course.values.to_numpy() < 0).any())
    if is_signed and settings.min_cv:
        raise InputError(
            f"{course.name} has negative values, whose coefficient of variation means "
            "nothing. Filter with `max_features=` in place of `min_cv=`."
        )
    usual_cv = 0.0 if is_signed else PUBLISHED_MIN_CV
    min_cv = usual_cv if settings.min_cv is None else settings.min_cv
    if min_cv:
        unlogged = course.unlogged.to_numpy()
        is_steady = np.nanstd(unlogged, axis=1, ddof=1) < min_cv * abs(np.nanmean(unlogged, axis=1))
        course = course.exclude(is_steady, f"coefficient of variation below {min_cv:g}")
    if settings.max_features:
        kept = Profiles.of(course).most_variable(settings.max_features)
        is_surplus = ~np.isin(np.arange(len(course.values)), kept)
        course = course.exclude(is_surplus, f"not among the {settings.max_features} most variable")

    _require_feasible(course, settings, min_cv)
    return course, min_cv


def _require_feasible(course: TimeCourse, settings: PhaseOptions, min_cv: float) -> None:
    features, name = len(course.values), course.name
    if features < FEWEST_FEATURES:
        raise InputError(
            f"{name} has {features} features with a value at every time and a coefficient of "
            f"variation of {min_cv:g} or more, and a network needs {FEWEST_FEATURES}. Values that "
            "are already logged seldom pass: try `min_cv=0` `max_features=500`."
        )
    segments = possible_segments(len(course.times), settings.min_length or FEWEST_FOR_CORRELATION)
    sizes = np.arange(features + 1.0)
    seconds = len(segments) * sizes**2 * PAIR_SECONDS[settings.similarity]
    seconds += len(segments) * sizes**3 * TRIPLE_SECONDS[settings.network_property]
    if settings.network_property == "density":
        seconds += len(neighbours(segments)[0]) * sizes**2 * OVERLAP_SECONDS
    # Two copies of every segment's centralities, and a few of one network's bits.
    memory = 16 * len(segments) * sizes + 3 * sizes**2
    most = int(sizes[(seconds <= LONGEST_SECONDS) & (memory <= MOST_BYTES)][-1])
    if features > most:
        raise InputError(
            f"{name} has {features:,} features, too many for networks compared by "
            f"{settings.network_property} over {len(course.times)} times: the limit is about half "
            f"an hour of one core, or 2 GB. Give `max_features={most}` or fewer, or a higher "
            "`min_cv=`, or use `method='subspace'`, which takes them all."
        )
