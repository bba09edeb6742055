"""Putting values on a scale where noise is roughly even: depth or loading, logs, or nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.phrases import counted, quoted
from biotempo.data.course import AppliedTransform, TimeCourse
from biotempo.io.courses.value_kinds import (
    MANY_FEATURES,
    MOST_NEGATIVES,
    choose_transform,
    count_dropouts,
)
from biotempo.io.options import Transform

# A median of ratios needs this many features, and this share of them, seen in every sample.
_FEWEST_RATIOS, _LEAST_SHARE_OF_RATIOS = 20, 0.1
# Detected means this scaled count in this many samples, so that a brief peak is kept.
_DETECTED_COUNT, _DETECTED_SAMPLES = 5, 2
_OFFSET_QUANTILE = 0.01
_KEEP_GLOBAL_CHANGE = (
    "Scaling removes a change that most features share; to keep one, give `transform='log2'`."
)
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
    if transform == "counts" and (course.values.to_numpy() < 0).any():
        raise InputError(
            f"{source} has negative values, so they are not counts. Omit `transform=`."
        )
    chosen = choose_transform(course.values.to_numpy()) if transform == "auto" else transform
    if chosen == "counts":
        return _log_counts(course, source)
    if chosen != "none":
        return _log_values(_without_dropouts(course), source, is_scaled=chosen == "intensities")
    note = (
        "Left the values as they are, since they may be logs: they are signed, not strongly "
        "skewed, or small and few. To take logs, give `transform='log2'`."
    )
    return _noted(course.without_flat_features(), note)


def _log_counts(course: TimeCourse, source: str) -> TimeCourse:
    factors, method = _library_sizes(course.values, source)
    # Before scaling, which would make a constant count vary.
    scaled = _scaled(course.without_flat_features(), factors)
    is_faint = (scaled.values.to_numpy() >= _DETECTED_COUNT).sum(axis=1) < _DETECTED_SAMPLES
    dropped = (
        f"dropped {counted(int(is_faint.sum()), 'feature')} without {_DETECTED_COUNT} counts in "
        f"{_DETECTED_SAMPLES} samples, "
    )
    note = (
        f"Took the values as counts: scaled them for library size by {method} ({_span(factors)}), "
        f"{dropped if is_faint.any() else ''}and took log2(count + 1). {_KEEP_GLOBAL_CHANGE}"
    )
    scaled = _detailed(
        scaled,
        f"Library sizes were estimated by {method}. A feature was barely detected unless it had "
        f"{_DETECTED_COUNT} scaled counts in at least {_DETECTED_SAMPLES} samples.",
    )
    return _noted(_logged(scaled.exclude(is_faint, "barely detected"), 1.0, "counts"), note)


def _log_values(course: TimeCourse, source: str, *, is_scaled: bool) -> TimeCourse:
    values = course.values.to_numpy()
    positive, negatives = values[values > 0], int((values < 0).sum())
    if negatives >= MOST_NEGATIVES * (positive.size + negatives):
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
    varying = course.without_flat_features()
    if negatives:
        varying = _detailed(varying, "Negative values were first raised to 0.")
    if is_scaled:
        factors = _loadings(course.values, source)
        how = "Loadings were the median of ratios over the brighter half of the features."
        varying = _detailed(_scaled(varying, factors), how)
        note = (
            f"Scaled each sample for its loading by the median of ratios ({_span(factors)}), and "
            f"took {formula}{floor}. {_KEEP_GLOBAL_CHANGE}"
        )
    return _noted(_logged(varying, offset, "log2"), note)


def _without_dropouts(course: TimeCourse) -> TimeCourse:
    table = course.values
    if len(table) < MANY_FEATURES or not (dropouts := count_dropouts(table.to_numpy())):
        return course
    note = f"Took {counted(dropouts, 'zero')} as not detected, since other values lie far above."
    course = _detailed(course, "Zeros were treated as missing.")
    return _noted(replace(course, values=table.mask(table == 0)), note)


def _library_sizes(counts: pd.DataFrame, source: str) -> tuple[Floats, str]:
    """Each library's relative size, and the name of the method.

    The median of ratios is that of DESeq: unlike a total, it ignores a few induced genes.
    """
    values = counts.to_numpy()
    complete = values[~np.isnan(values).any(axis=1)]
    totals = complete.sum(axis=0) if len(complete) else np.nansum(values, axis=0)
    _refuse_empty_samples(counts.columns[totals <= 0], "counts", source)
    logs = np.log(complete[(complete > 0).all(axis=1)])
    detected = (values > 0).any(axis=1).sum()
    if len(logs) >= max(_FEWEST_RATIOS, _LEAST_SHARE_OF_RATIOS * detected):
        ratios = logs - logs.mean(axis=1, keepdims=True)
        return np.exp(np.median(ratios, axis=0)), "the median of ratios"
    return totals / np.median(totals), "total counts"


def _loadings(table: pd.DataFrame, source: str) -> Floats:
    """The median of ratios over the brighter half of the features, which may have gaps.

    Faint features lie near a background or a detection limit, and do not follow the loading.
    """
    values = table.to_numpy()
    brightness = np.nan_to_num(values).sum(axis=1)
    bright = values[(brightness >= np.median(brightness)) & (values > 0).any(axis=1)]
    logs = np.log(bright, out=np.full_like(bright, np.nan), where=bright > 0)
    _refuse_empty_samples(table.columns[np.isnan(logs).all(axis=0)], "signal", source)
    loadings = np.zeros(values.shape[1])
    # A feature's level depends on which samples it was seen in, until their loadings are known.
    for _ in range(3 if np.isnan(logs).any() else 1):
        levels = np.nanmean(logs - loadings, axis=1, keepdims=True)
        loadings = np.nanmedian(logs - levels, axis=0)
    return np.asarray(np.exp(loadings - loadings.mean()))


def _refuse_empty_samples(empty: pd.Index, what: str, source: str) -> None:
    if len(empty):
        raise InputError(
            f"{source} has no {what} in {quoted(list(empty))}. Delete such samples, or give them "
            "the time 'exclude' in a sample sheet (`samples=`)."
        )


def _scaled(course: TimeCourse, factors: Floats) -> TimeCourse:
    table, errors = course.values, course.standard_errors
    return replace(
        course,
        values=pd.DataFrame(table.to_numpy() / factors, table.index, table.columns, copy=False),
        raw=table,
        scale_factors=factors,
        standard_errors=None if errors is None else errors.div(factors),
    )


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


def _span(factors: Floats) -> str:
    return f"factors {factors.min():.2f} to {factors.max():.2f}"


def _detailed(course: TimeCourse, step: str) -> TimeCourse:
    return replace(course, transform_details=(*course.transform_details, step))


def _noted(course: TimeCourse, note: str) -> TimeCourse:
    return replace(course, notes=(*course.notes, note))
