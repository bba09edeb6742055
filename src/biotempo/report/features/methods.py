"""The methods paragraph for features, and the limits of the tests."""

from collections.abc import Iterator

import pandas as pd

from biotempo.core.version import __version__
from biotempo.features import Differences, Rhythms
from biotempo.features.design import blocks
from biotempo.features.results import FeatureTests
from biotempo.report.courses import preparation
from biotempo.report.features.findings import period_of, rate, tests_presence
from biotempo.report.features.study import FeatureStudy

MODELS = {
    "learnt": (
        "Noise that the features share was estimated from the residuals and removed, and each "
        "feature was tested with a quadratic score weighted toward the shapes of change found in "
        "other features."
    ),
    "moderated": "Each feature was tested with a moderated F statistic.",
}
PRESENCE = (
    " A feature with no value at some times also counted as changing if the dropout rates of "
    "features of similar abundance made that unlikely."
)


def methods(study: FeatureStudy, excluded: pd.DataFrame) -> str:
    """How the results were made, in words fit for a paper."""
    first, course = study.tests[0], study.check.course
    allowed = " and ".join(blocks(course.samples))
    blocked = f" that allows for {allowed}" * bool(allowed)
    weighted = ", with precision weights for counts" * (course.transform == "counts")
    has_gaps = any(tests_presence(t) and t.table["missing_times"].any() for t in study.tests)
    sentences = [
        f"The time course was analysed with biotempo {__version__}.",
        preparation(course, excluded),
        f"Each feature was fitted with a linear model{blocked}{weighted}, and its variance was "
        "moderated toward a trend on abundance, after Smyth (2004).",
        *map(_question, study.tests),
        MODELS[first.settings.method] + PRESENCE * has_gaps,
        "P-values were adjusted within each test and condition as in Benjamini and Hochberg "
        f"(1995), and features were called at {rate(first)}.",
    ]
    if study.clusters is not None and study.clusters.sizes:
        number = (
            "The number of clusters was fixed beforehand."
            if study.clusters.settings.n_clusters
            else "The number of clusters was chosen by integrated completed likelihood, and "
            "similar clusters with no drop in density between them were merged."
        )
        sentences.append(
            "The features that change were clustered by the shape of their course, with a mixture "
            f"model that allows for each feature's noise. {number}"
        )
    return " ".join(sentences)


def caveats(study: FeatureStudy) -> Iterator[str]:
    """What holds for any input of this design."""
    yield (
        "Whatever all the replicates of a time share, such as the day of their harvest, cannot be "
        "told from an effect of that time."
    )
    if "subject" not in study.check.course.samples:
        yield (
            "Samples were taken to be independent. If a culture, animal or patient was sampled "
            "repeatedly, name it in a column subject of the sample sheet."
        )


def _question(result: FeatureTests) -> str:
    noun = result.course.time_name
    if isinstance(result, Differences):
        return (
            f"Each condition was compared with {result.settings.control} by its interaction with "
            f"{noun}, and apart from that by its mean level, with one value for each subject or "
            "series of replicates."
        )
    if isinstance(result, Rhythms):
        source = "" if result.periodogram is None else ", the best of a periodogram of all features"
        return f"Harmonic regression tested for a period of {period_of(result)}{source}."
    return f"Change was tested in each condition on a cosine basis over the ranks of the {noun}s."
