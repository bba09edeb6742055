"""The methods paragraph for bands, and the limits of each method."""

from collections.abc import Iterator, Sequence

import pandas as pd

from biotempo.bands import Bands
from biotempo.bands.gp.model import TAIL_FREEDOM
from biotempo.bands.inflexion.solvers import CONFIDENCE, CYCLES, STRATA
from biotempo.core.version import __version__
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.courses import NOT_COMPARED, preparation

CRITERIA = {
    "change": (
        "to remove the most variance over the course, taking it to be a random walk between "
        "measurements (a Brownian bridge) as large as the change there"
    ),
    "width": "by the largest product of the features' 95% band widths",
    "area": "in the interval with the largest product of the features' 95% band areas",
}
MEANINGS = {
    "gp": (
        "A band predicts a new measurement, the mean of a typical number of replicates, so it "
        "includes noise. With replicates or standard errors, it narrows at a measured time to "
        "the error of repeating the measurement."
    ),
    "inflexion": "A band holds paths that add no inflexion, without the noise of a new assay.",
}


def methods(conditions: Sequence[ConditionBands], excluded: pd.DataFrame) -> str:
    """How the result was made, in words fit for a paper."""
    first = conditions[0].bands
    apart = ", each condition apart" if len(conditions) > 1 else ""
    sentences = [
        f"Bands were estimated with biotempo {__version__}{apart}.",
        preparation(first.course, excluded),
    ]
    if first.components is not None:
        sentences.append("Samples were reduced to principal components of the centred features.")
    sentences.append(_model(first))
    if logged := [each.name for each in conditions if each.bands.settings.axis == "log"]:
        which = "" if len(logged) == len(conditions) else f" for {', '.join(logged)}"
        sentences.append(f"The {first.course.time_name} was on a log axis{which}.")
    if any(each.coverage for each in conditions):
        sentences.append("Coverage was measured by withholding times and estimating again.")
    criteria = [each.suggestions.settings.criterion for each in conditions if each.suggestions]
    if criteria:
        sentences.append(f"Further times were chosen {CRITERIA[criteria[0]]}.")
    return " ".join(sentences)


def caveats(conditions: Sequence[ConditionBands]) -> Iterator[str]:
    """What holds for any input that is analysed in this way."""
    settings = conditions[0].bands.settings
    yield MEANINGS[settings.method]
    yield (
        "A band holds at each time by itself, not for a whole curve. A brief event that leaves no "
        "trace in the measured samples cannot be foreseen."
    )
    yield (
        "The uncertainty removed assumes a random walk between measurements. It counts noise as "
        "change, so less is really removed; features with large values weigh most unless the "
        "values are logs."
    )
    if len(conditions) > 1:
        yield NOT_COMPARED
        if settings.components:
            yield "Each condition has its own principal components, so their scores do not compare."


def _model(bands: Bands) -> str:
    settings = bands.settings
    if settings.method == "gp":
        return (
            "Replicate means were modelled by a mixture of Gaussian processes whose weights were "
            "learnt across features. Quantiles are those of Student's t with "
            f"{TAIL_FREEDOM} degrees of freedom, scaled by the mixture's predictive sd. Where the "
            "error of a mean was known, from moderated replicate variances or given standard "
            "errors, bands were narrowed to that of a repeated measurement."
        )
    solver = (
        "by direct integration"
        if settings.solver == "direct"
        else f"from {settings.paths:,} Monte Carlo paths"
    )
    return (
        "A reconstruction of the method of Falin and Tyler (2011) gave the distribution of paths "
        f"with no more inflexions than the measurements, {solver}. Any measurement error was "
        f"sampled at {STRATA} values within its {CONFIDENCE:.0%} limits, in {CYCLES} Latin "
        f"hypercubes (seed {settings.seed})."
    )
