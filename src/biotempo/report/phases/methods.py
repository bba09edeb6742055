"""The methods paragraph for phases, and what limits any result."""

from collections.abc import Iterator, Sequence

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.core.version import __version__
from biotempo.phases import Phases
from biotempo.report.courses import NOT_COMPARED, preparation
from biotempo.report.phases.condition import ConditionPhases

STATES = (
    "A phase took the state of an earlier one if their means were closer than those across their "
    "own breaks."
)
DRIVERS = (
    "At each break, features were ranked by the difference of their means in the two phases over "
    "a moderated standard deviation. Their p-values, for a change at any time, are from a linear "
    "model with moderated variances, adjusted by the method of Benjamini and Hochberg (1995)."
)
SIMILARITIES = {
    "pearson": "absolute Pearson correlation",
    "spearman": "absolute Spearman correlation",
    "euclidean": "Euclidean nearness",
    "mutual_information": "mutual information",
}


def methods(conditions: Sequence[ConditionPhases], excluded: pd.DataFrame) -> str:
    """How the result was made, in words fit for a paper. Each method describes itself."""
    first = conditions[0].phases
    settings = first.settings
    sentences = [
        f"The time course was analysed with biotempo {__version__}"
        f"{', each condition apart' if len(conditions) > 1 else ''}.",
        preparation(first.course, excluded),
    ]
    if len({_segmentation(each.phases) for each in conditions}) == 1:
        sentences.append(_segmentation(first))
    else:
        sentences += [each.about(_segmentation(each.phases)) for each in conditions]
    if settings.n_breaks is not None:
        sentences.append(f"The number of breaks was fixed at {settings.n_breaks}.")
    elif settings.method == "subspace":
        sentences.append("The number of breaks was chosen with a penalty for each.")
    if any(not each.phases.phases["state"].is_unique for each in conditions):
        sentences.append(STATES)
    if any(len(each.phases.breaks) for each in conditions):
        sentences.append(DRIVERS)
    sentences.append(
        f"Networks join features whose {SIMILARITIES[settings.similarity]} within a phase "
        f"exceeded that of {100 * (1 - settings.edge_level):g}% of pairs of random windows of the "
        "same length."
    )
    return " ".join(sentences)


def caveats(conditions: Sequence[ConditionPhases]) -> Iterator[str]:
    """What holds for any input that is analysed in this way."""
    if any(len(each.phases.breaks) for each in conditions):
        yield (
            "The number of phases is a description, not a test. A break that is not shown to be "
            "abrupt may be a cut in a gradual change. Support is for its place, given that number."
        )
        yield (
            "A driver's p-value is for a change at any time, not at this break. The breaks were "
            "placed using the same data, so the differences tend to be overstated."
        )
    if len(conditions) > 1:
        yield NOT_COMPARED


def _segmentation(phases: Phases) -> str:
    shortest = counted(phases.settings.min_length or 1, "time point")
    return f"{phases.description} A phase held at least {shortest}."
