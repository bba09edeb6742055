"""Putting values on a scale where noise is roughly even: library sizes, logs, or nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.data.course import AppliedTransform, TimeCourse
from biotempo.io.options import Transform

# The total of fewer features follows their own changes, not the depth of sequencing.
_FEWEST_COUNTED_FEATURES = 20
# A median of ratios needs this many features, and this share of them, seen in every sample.
_FEWEST_RATIOS, _LEAST_SHARE_OF_RATIOS = 20, 0.1
# Detected means this scaled count in this many samples, so that a brief peak is kept.
_DETECTED_COUNT, _DETECTED_SAMPLES = 5, 2
# No instrument spans 2**40, so larger values are not logs.
_LARGEST_LOG = 40
# Logged expression reaches a skewness near 2 when many genes are barely expressed.
_SKEWNESS_OF_LARGE_VALUES, _SKEWNESS_OF_SMALL_VALUES = 1, 3
# Among fewer features, one that is induced skews even logs.
_FEWEST_FEATURES_TO_SKEW = 20
# Subtracting a background leaves negatives that are few, and small beside the signal.
_MOST_NEGATIVES, _DEEPEST_NEGATIVES = 0.25, 0.1
_OFFSET_QUANTILE = 0.01

# The sums that HTSeq, STAR and spreadsheets list among the genes.
_TALLIES = (
    "Total|(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    "|N_(unmapped|multimapping|noFeature|ambiguous)"
)


def apply_transform(course: TimeCourse, transform: Transform, source: str) -> TimeCourse:
    """The transformed course, without the features that could show no change."""
    if transform == "none":
        return _noted(course, "Left the values as they are, as asked.")
    is_tally = np.asarray(course.values.index.str.fullmatch(_TALLIES), bool)
    course = course.exclude(is_tally, "a tally, not a feature")
    chosen = _choose(course.values.to_numpy()) if transform == "auto" else transform
    if chosen == "counts":
        # Before scaling, which would make a constant count vary.
        factors, method = _size_factors(course.values, source)
        return _log_counts(course.without_flat_features(), factors, method)
    if chosen == "log2":
        return _log_values(course, source).without_flat_features()
    note = (
        "Left the values as they are, since they may be logs: they are signed, not strongly "
        "skewed, or small and few. To take logs, give `transform='log2'`."
    )
    return _noted(course.without_flat_features(), note)


def _choose(values: NDArray[np.float64]) -> AppliedTransform:
    positive = values[values > 0]
    if not positive.size or positive.min() == positive.max() or _is_signed(values):
        return "none"
    is_whole = not (values < 0).any() and (positive == np.rint(positive)).all()
    if is_whole and len(values) >= _FEWEST_COUNTED_FEATURES:
        return "counts"
    is_large = positive.max() > _LARGEST_LOG
    if not is_large and len(values) < _FEWEST_FEATURES_TO_SKEW:
        return "none"
    deviations = positive / positive.max()
    deviations -= deviations.mean()
    squares = deviations * deviations
    skewness = (squares * deviations).mean() / squares.mean() ** 1.5
    least = _SKEWNESS_OF_LARGE_VALUES if is_large else _SKEWNESS_OF_SMALL_VALUES
    return "log2" if skewness > least else "none"


def _is_signed(values: NDArray[np.float64]) -> bool:
    negative, positive = values[values < 0], values[values > 0]
    if not negative.size:
        return False
    if negative.size > _MOST_NEGATIVES * (negative.size + positive.size):
        return True
    return bool(-negative.mean() > _DEEPEST_NEGATIVES * positive.mean())


def _size_factors(counts: pd.DataFrame, source: str) -> tuple[NDArray[np.float64], str]:
    """Each library's relative size, and the name of the method.

    The median of ratios is that of DESeq: unlike a total, it ignores a few induced genes.
    """
    values = counts.to_numpy()
    if (values < 0).any():
        raise InputError(
            f"{source} has negative values, so they are not counts. Omit `transform=`."
        )
    complete = values[~np.isnan(values).any(axis=1)]
    totals = complete.sum(axis=0) if len(complete) else np.nansum(values, axis=0)
    if not totals.all():
        raise InputError(
            f"{source} has no counts in {quoted(list(counts.columns[totals == 0]))}. Delete such "
            "samples, or give them the time 'exclude' in a sample sheet (`samples=`)."
        )
    logs = np.log(complete[(complete > 0).all(axis=1)])
    detected = (values > 0).any(axis=1).sum()
    if len(logs) >= max(_FEWEST_RATIOS, _LEAST_SHARE_OF_RATIOS * detected):
        ratios = logs - logs.mean(axis=1, keepdims=True)
        return np.exp(np.median(ratios, axis=0)), "the median of ratios"
    return totals / np.median(totals), "total counts"


def _log_counts(course: TimeCourse, factors: NDArray[np.float64], method: str) -> TimeCourse:
    errors = course.standard_errors
    scaled = replace(
        course,
        values=course.values.div(factors),
        raw=course.values,
        scale_factors=factors,
        standard_errors=None if errors is None else errors.div(factors),
    )
    is_faint = (scaled.values.to_numpy() >= _DETECTED_COUNT).sum(axis=1) < _DETECTED_SAMPLES
    note = (
        f"Took the values as counts: scaled them for library size by {method} (factors "
        f"{factors.min():.2f} to {factors.max():.2f}), dropped "
        f"{counted(int(is_faint.sum()), 'feature')} without {_DETECTED_COUNT} counts in "
        f"{_DETECTED_SAMPLES} samples, and took log2(count + 1). "
        "For other values, give `transform='log2'` or none."
    )
    logged = _logged(scaled.exclude(is_faint, "barely detected"), 1.0, "counts")
    return _noted(logged, note)


def _log_values(course: TimeCourse, source: str) -> TimeCourse:
    values = course.values.to_numpy()
    positive, negatives = values[values > 0], int((values < 0).sum())
    if negatives >= positive.size * _MOST_NEGATIVES / (1 - _MOST_NEGATIVES):
        raise InputError(
            f"{source} has too few positive values to take logs: they may be logs already. "
            "Give `transform='none'`."
        )
    # Zeros join the lowest measured values, whatever the unit. Without zeros, ratios stay exact.
    offset = float(f"{np.quantile(positive, _OFFSET_QUANTILE):.1g}") if (values <= 0).any() else 0
    formula = f"log2(value + {offset:g})" if offset else "log2"
    floor = f", with {counted(negatives, 'negative value')} raised to 0" if negatives else ""
    note = (
        f"Took {formula} of the values{floor}. To keep them as they are, give `transform='none'`."
    )
    return _noted(_logged(course, offset, "log2"), note)


def _logged(course: TimeCourse, offset: float, transform: AppliedTransform) -> TimeCourse:
    table, errors = course.values, course.standard_errors
    shifted = np.maximum(table.to_numpy(), 0) + offset
    return replace(
        course,
        values=pd.DataFrame(np.log2(shifted), table.index, table.columns, copy=False),
        raw=table if course.raw is None else course.raw,
        # To first order, an error in x is an error of 1 / (x ln 2) times it in log2 x.
        standard_errors=None if errors is None else errors / (shifted * np.log(2)),
        transform=transform,
        log_offset=offset,
    )


def _noted(course: TimeCourse, note: str) -> TimeCourse:
    return replace(course, notes=(*course.notes, note))
