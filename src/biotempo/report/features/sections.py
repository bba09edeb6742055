"""The sections of the report on features."""

from dataclasses import replace
from functools import partial

from biotempo import plot
from biotempo.features import Changes, Clusters, Differences, Rhythms, SampleCheck
from biotempo.features.results import FeatureTests
from biotempo.report.content import Chart, Section
from biotempo.report.features.findings import labels
from biotempo.report.features.tables import leading_table, name_of

MOST_CLUSTERS_DRAWN = 12
# With fewer significant features, one feature's own course shows more than a heatmap does.
FEWEST_IN_HEATMAP = 10

INTRODUCTIONS: dict[type[FeatureTests], tuple[str, str]] = {
    Changes: (
        "Changes",
        "Each condition is tested by itself. A feature that is significant in only one need not "
        "differ between them.",
    ),
    Differences: (
        "Differences",
        "The test asks whether the gap between a condition and the control changes along the "
        "course. A gap that is there throughout is a difference of level, which has its own "
        "columns in the table.",
    ),
    Rhythms: (
        "Rhythms",
        "A feature that cycles significantly in only one condition need not differ between them.",
    ),
}


def charts_of(result: FeatureTests, *, opens_report: bool) -> list[Chart]:
    """The figures of a test, the most telling first."""
    name, found, charts = name_of(result), result.leading(), []
    has_heatmap = len(found) >= FEWEST_IN_HEATMAP
    # The viewer shows any feature, so only the answer draws one.
    if opens_report and len(found) and (isinstance(result, Differences) or not has_heatmap):
        caption = f"{labels(found[:1])[0]}: points are samples, and lines join their means."
        draw = partial(plot.feature_profile, result.course, found["row"].iloc[0])
        charts.append(Chart(f"{name}-feature-1", caption, draw))
    if has_heatmap:
        caption = (
            "The significant features, one a row, in the order of their peaks. Red is above a "
            "feature's mean, and blue below it."
        )
        charts.append(Chart(f"{name}-heatmap", caption, partial(plot.feature_heatmap, result)))
    if isinstance(result, Rhythms) and result.periodogram is not None:
        caption = "The evidence for each period. The line marks the one that was tested."
        charts.append(Chart("periodogram", caption, partial(plot.periodogram, result)))
    return charts


def of_test(result: FeatureTests, *, opens_report: bool) -> Section | None:
    """A test's figures and leading features, but for those that open the report."""
    title, paragraph = INTRODUCTIONS[type(result)]
    charts = charts_of(result, opens_report=opens_report)[opens_report:]
    table = leading_table(result)
    tables = [table] if table and not opens_report else []
    paragraphs = [paragraph] if len(result.course.conditions) > 1 else []
    return Section(title, paragraphs, charts=charts, tables=tables) if charts or tables else None


def of_clusters(clusters: Clusters | None) -> Section | None:
    """Each cluster's profile."""
    if clusters is None or not clusters.sizes:
        return None
    charts = [
        Chart(
            f"cluster-{cluster:02}",
            f"Mean ± sd. Typical features: {', '.join(labels(clusters.members(cluster).head(3)))}.",
            partial(plot.cluster_profile, clusters, cluster),
        )
        for cluster in list(clusters.sizes)[:MOST_CLUSTERS_DRAWN]
    ]
    paragraph = (
        "Features are grouped by the shape of their course, whatever its size. Where shapes shade "
        "into one another, the borders are a convenience. Each cluster's list is among the tables; "
        "for enrichment, take the features that were tested as the background."
    )
    return Section("Clusters", [paragraph], charts=charts)


def of_samples(check: SampleCheck) -> Section | None:
    """The samples' components and noise, and any poor ones."""
    charts, table = [], check.tables["samples"]
    if len(check.explained) > 1:
        caption = "Principal components of the most variable features. Replicates should be close."
        charts.append(Chart("sample-components", caption, partial(plot.sample_components, check)))
    if table.frame["noise"].notna().any():
        caption = "Each sample's disagreement with its replicates. Poor ones are above the line."
        charts.append(Chart("sample-noise", caption, partial(plot.sample_noise, check)))
    poor = table.frame[table.frame["poor"]].filter(["sample", "time", "depth", "detected", "noise"])
    tables = [replace(table, caption="The poor samples.", frame=poor)] if len(poor) else []
    return Section("Samples", charts=charts, tables=tables) if charts else None
