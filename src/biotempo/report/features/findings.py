"""What the tests of features found, in sentences."""

from collections.abc import Iterator

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.features import Changes, Clusters, Differences, Rhythms, SampleCheck
from biotempo.features.results import FeatureTests
from biotempo.report.wording import listed, number

NAMED_FEATURES, MOST_CONDITIONS_NAMED = 3, 6


def verdict(result: FeatureTests) -> str:
    """How many features are significant in each condition, and the leading ones."""
    tested = result.table.groupby("condition", sort=False)["p_value"].count()
    found = result.significant["condition"].value_counts().reindex(tested.index, fill_value=0)
    counts = [
        f"{found[name]:,} of {tested[name]:,}{' features' * (place == 0)}"
        f"{f' in {name}' * (name != 'all')}"
        for place, name in enumerate(tested.index)
    ]
    if len(counts) > MOST_CONDITIONS_NAMED:
        counts = [f"From {found.min():,} to {found.max():,} features in {len(found)} conditions"]
    sentence = f"{listed(counts)} {_claim(result)} ({rate(result)})."
    leaders = labels(result.leading().head(NAMED_FEATURES))
    if not leaders:
        return f"{sentence} Effects too small for this many samples are not ruled out."
    if len(result.leading()) <= NAMED_FEATURES:
        return f"{sentence[:-1]}: {listed(leaders)}."
    return f"{sentence} The clearest are {listed(leaders)}."


def levels(result: Differences) -> str:
    """How many features are higher or lower overall; nothing if that could not be tested."""
    tested = result.table.dropna(subset="level_p_value")
    found = (tested["level_p_adjusted"] <= result.settings.fdr).groupby(
        tested["condition"], sort=False
    )
    counts = [f"{counted(int(count), 'feature')} in {name}" for name, count in found.sum().items()]
    return (
        f"The mean level differs from {result.settings.control} for {listed(counts)}."
        if counts
        else ""
    )


def grouping(clusters: Clusters) -> str:
    """The number and the sizes of the clusters."""
    sizes = clusters.sizes.values()
    spread = f", with {min(sizes):,} to {max(sizes):,} in each" * (len(sizes) > 1)
    return f"The features that change form {counted(len(sizes), 'cluster')}{spread}."


def poor_samples(check: SampleCheck) -> Iterator[str]:
    """Which samples disagree with their replicates, if any do."""
    if poor := check.poor:
        verb = "disagrees with its" if len(poor) == 1 else "disagree with their"
        yield (
            f"{listed(poor)} {verb} replicates, with up to {check.table['noise'].max():.1f} times "
            "the typical noise. No sample was left out; check for a swap or a failed preparation."
        )


def tests_presence(result: FeatureTests) -> bool:
    """Whether appearing or vanishing counts toward its p-values."""
    return isinstance(result, Changes) and result.settings.method == "learnt"


def gaps(result: FeatureTests) -> Iterator[str]:
    """How many features appear or vanish, or may have been missed for that, if any."""
    table, noun = result.table, result.course.time_name
    is_tested, is_called = tests_presence(result), table["p_adjusted"] <= result.settings.fdr
    if count := table["feature"][(table["missing_times"] > 0) & (is_called == is_tested)].nunique():
        limit = "counts as a change, but has no size" if is_tested else "is not tested"
        yield (
            f"Among those {'not ' * (not is_tested)}called, {counted(count, 'feature')} had no "
            f"value at some {noun}. Appearing or vanishing {limit}; see missing_times in the table."
        )


def labels(rows: pd.DataFrame) -> list[str]:
    """Each feature's symbol, or else its name."""
    symbols = rows["symbol"] if "symbol" in rows else rows["feature"]
    return [symbol or name for symbol, name in zip(symbols, rows["feature"], strict=True)]


def rate(result: FeatureTests) -> str:
    """The false discovery rate, as a paper gives it."""
    return f"FDR {result.settings.fdr * 100:g}%"


def period_of(rhythms: Rhythms) -> str:
    """The period with its unit."""
    size = f"{rhythms.period:g}" if rhythms.periodogram is None else number(rhythms.period)
    return f"{size} {rhythms.unit_names['time']}".strip()


def _claim(result: FeatureTests) -> str:
    if isinstance(result, Differences):
        return f"run a different course than in {result.settings.control}"
    if isinstance(result, Rhythms):
        if result.periodogram is None:
            return f"cycle with a period of {period_of(result)}"
        return f"cycle at the best-fitting period, {period_of(result)}"
    return f"change with {result.course.time_name}"
