"""The methods paragraph for microtubule dynamics, and the limits of the method."""

from biotempo.core.phrases import counted
from biotempo.core.version import __version__
from biotempo.microtubules import Cutoffs, MicrotubuleEvents

SEGMENTATION = {
    "fit": (
        "continuous straight segments were fitted through the noise with Kalman filters, and each "
        "was labelled by its rate"
    ),
    "rules": (
        "each step between two points was labelled by its rate and size, and steps were merged by "
        "a reconstruction of the published rules"
    ),
    "traced": "each leg between two traced vertices was labelled by its rate",
}
DIRECTIONS = {
    "seed": "away from the seed",
    "setting": "the stated direction",
    "length": "an increase in length",
    "polarity": "toward the given plus end",
    "speeds": "the clearly slower direction",
    "file": "the direction of the file's other microtubules",
    "as given": "an increase in position",
    "guess": "the slower direction",
}
SEEDS = {
    "auto": "the seed",
    "zero": "the seed (length zero)",
}

CAVEATS = (
    "The cut-offs define the events: smaller ones are not counted, however well they are seen. "
    "Compare with other studies only under the same cut-offs and conventions.",
)


def methods(found: MicrotubuleEvents) -> str:
    """How the result was made, in words fit for a paper."""
    settings, cutoffs = found.settings, found.settings.cutoffs
    used = found.microtubules["method"].value_counts(sort=False)
    directions = ", or ".join(map(DIRECTIONS.__getitem__, found.microtubules["direction"].unique()))
    sentences = [
        f"Life histories were analysed with biotempo {__version__}.",
        *(
            f"For {counted(count, 'microtubule')}, {SEGMENTATION[str(method)]}."
            for method, count in used.items()
        ),
        f"Growth was taken to be {directions}.",
        f"Events were classified after Bhattacharya et al. (2008): growth was at least "
        f"{cutoffs.growth_rate:g} µm/min over {cutoffs.growth_length:g} µm, shortening at least "
        f"{cutoffs.shortening_rate:g} µm/min over {cutoffs.shortening_length:g} µm, and "
        f"attenuation anything slower that lasted at least {cutoffs.attenuation_duration:g} s.",
        *filter(None, (_further_cutoffs(str(method), cutoffs) for method in used.index)),
        *_unreliable(found),
        "Rates are means over events. Catastrophe frequency is the number of transitions into "
        "shortening over the time spent growing or attenuated, and rescue frequency the number "
        "out of shortening over the time spent shortening.",
        f"Regrowth from within {cutoffs.seed_length:g} µm of {SEEDS[settings.seeds]} was not "
        "counted as rescue, nor waiting there as attenuation."
        if settings.seeds in SEEDS
        else "Every regrowth was counted as a rescue.",
        "Intervals (95%) are Student's, on a log or logit scale, over replicates where there were "
        "several, or else over microtubules or events; those of counts are at least Poisson's.",
    ]
    return " ".join(sentences)


def _unreliable(found: MicrotubuleEvents) -> list[str]:
    count = int((~found.microtubules["reliable"]).sum())
    sentence = (
        f"We left out {counted(count, 'microtubule')} whose points lay a median of over "
        f"{found.settings.cutoffs.scatter_length:g} µm from the fit."
    )
    return [sentence] if count else []


def _further_cutoffs(method: str, cutoffs: Cutoffs) -> str:
    if method == "rules":
        return (
            f"The least single steps were {cutoffs.step_growth_length:g} µm, "
            f"{cutoffs.step_shortening_length:g} µm and {cutoffs.step_attenuation_duration:g} s."
        )
    if method == "traced":
        return f"Traced lines within {cutoffs.gap_duration:g} s were taken to continue one another."
    if cutoffs.jump_factor:
        return (
            f"Brief rises over {cutoffs.jump_factor:g} times faster than the condition's median "
            "growth were treated as tracking errors."
        )
    return ""
