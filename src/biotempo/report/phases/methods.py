"""The methods paragraph for phases, and the limits of each method."""

from collections.abc import Iterator, Sequence

from biotempo.core.phrases import counted
from biotempo.core.version import __version__
from biotempo.phases import replicate_rule, support, surrogate_rule
from biotempo.phases.network.method import SWEEP_POINTS
from biotempo.phases.options import PhaseOptions
from biotempo.phases.result import SIGNIFICANCE
from biotempo.report.courses import NOT_COMPARED
from biotempo.report.phases.condition import ConditionPhases

RULES = {
    "replicate": (
        "Features were scaled by their variation among replicates. Models of steps in level on a "
        "polynomial drift were compared, with a penalty for each term, and the steps of the best "
        f"were tested against {replicate_rule.ROTATIONS} random rotations of the detrended course."
    ),
    "surrogate": (
        "Features were standardised, after averaging any replicates. The course was segmented by "
        "dynamic programming on costs of level and of co-expression, and tested against "
        f"{surrogate_rule.SURROGATES} surrogates with the same spectrum in time, which also set "
        "the penalty for each break."
    ),
}
PENALTIES = {"count": "the number of breaks", "length": "short segments"}
SIMILARITIES = {
    "pearson": "absolute Pearson correlation",
    "spearman": "absolute Spearman correlation",
    "euclidean": "Euclidean nearness",
    "mutual_information": "mutual information",
}


def methods(conditions: Sequence[ConditionPhases]) -> str:
    """How the result was made, in words fit for a paper."""
    first = conditions[0].phases
    settings = first.settings
    sentences = [
        f"The time course was analysed with biotempo {__version__}"
        f"{', each condition apart' if len(conditions) > 1 else ''}.",
        first.course.transform_sentence,
    ]
    described = [(each, _segmentation(each.phases.settings)) for each in conditions]
    if len({text for _, text in described}) == 1:
        sentences.append(described[0][1])
    else:
        sentences += [each.about(text) for each, text in described]
    if settings.n_breaks is not None:
        sentences.append(f"The number of breaks was fixed at {settings.n_breaks}.")
    elif settings.method == "subspace":
        sentences.append(f"Breaks were accepted at p ≤ {SIGNIFICANCE}.")
    if any(each.division.is_candidate for each in conditions):
        sentences.append("Where the test failed, the best segmentation is given as a candidate.")
    if settings.method == "subspace":
        sentences.append(
            f"Support is the share of {support.RESAMPLES} block resamples of the features that "
            "placed a break in the same gap (in a test against surrogates, or the next)."
        )
    sentences.append(
        f"Networks join features whose {SIMILARITIES[settings.similarity]} within a segment "
        f"exceeded that of {100 * (1 - settings.edge_level):g}% of pairs of random windows of the "
        "same length."
    )
    return " ".join(sentences)


def caveats(conditions: Sequence[ConditionPhases]) -> Iterator[str]:
    """What holds for any input that is analysed in this way."""
    rules = {each.phases.settings.rule for each in conditions}
    if "replicate" in rules:
        yield (
            "A short replicated course is searched for changes of level only, not of "
            "co-expression. A batch effect that coincides with time looks like a break."
        )
    if conditions[0].phases.settings.method == "subspace":
        yield (
            "Support says whether the features agree on where a break falls. It is not the "
            "probability that the break is real. The p-value is for any break at all, and cannot "
            f"be below {1 / (1 + replicate_rule.ROTATIONS)} with replicates or "
            f"{1 / (1 + surrogate_rule.SURROGATES)} with surrogates."
        )
    yield (
        "Drivers are a ranking, not a test of each feature. The breaks were placed using the same "
        "data, so their differences tend to be overstated."
    )
    if len(conditions) > 1:
        yield NOT_COMPARED


def _segmentation(settings: PhaseOptions) -> str:
    shortest = f"A phase held at least {counted(settings.min_length or 1, 'time')}."
    if settings.method == "subspace":
        return f"{RULES[settings.rule]} {shortest}"
    sentences = [
        "Phases were found with a reconstruction of the method of Omranian et al. (2013), which "
        "maximises the summed distance between the networks of neighbouring segments, here in "
        f"{settings.network_property}.",
        shortest,
    ]
    if settings.min_cv:
        sentences.append(f"Features had a coefficient of variation of {settings.min_cv:g} or more.")
    if settings.max_features:
        sentences.append(f"At most the {settings.max_features:,} most variable were used.")
    if settings.penalty in PENALTIES:
        sentences.append(
            f"A penalty on {PENALTIES[settings.penalty]} was swept over {SWEEP_POINTS} weights, "
            "and the most frequent segmentation was kept."
        )
    return " ".join(sentences)
