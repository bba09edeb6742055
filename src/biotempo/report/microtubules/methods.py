"""The methods paragraph for microtubule dynamics, and the limits of the method."""

from biotempo.core.phrases import counted
from biotempo.core.version import __version__
from biotempo.microtubules import Cutoffs, MicrotubuleEvents
from biotempo.report.microtubules import ageing, measures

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
    "auto": (
        "Regrowth from within {reach:g} µm of the seed was not counted as rescue, nor waiting "
        "there as attenuation. Seed levels were inferred from where shortening stopped in all "
        "microtubules; a regrowth that could not be told from a return to the seed counted toward "
        "the rescue frequency by its probability."
    ),
    "zero": (
        "Regrowth from within {reach:g} µm of the seed (length zero) was not counted as rescue, "
        "nor waiting there as attenuation."
    ),
    "none": "Every regrowth was counted as a rescue.",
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
        "Rates are means over events.",
        *_untimed(found),
        "Catastrophe frequency is the number of transitions into "
        "shortening over the time spent growing or attenuated, and rescue frequency the number "
        "out of shortening over the time spent shortening.",
        SEEDS[settings.seeds].format(reach=cutoffs.seed_length),
        measures.INTERVALS.format(units="microtubules or events"),
        *ageing.methods(found),
    ]
    return " ".join(sentences)


def _unreliable(found: MicrotubuleEvents) -> list[str]:
    count = int((~found.microtubules["reliable"]).sum())
    sentence = (
        f"We left out {counted(count, 'microtubule')} whose points lay a median of over "
        f"{found.settings.cutoffs.scatter_length:g} µm from the fit."
    )
    return [sentence] if count else []


def _untimed(found: MicrotubuleEvents) -> list[str]:
    events = found.reliable_part().events
    timed = events.loc[events["kind"] == "shortening", "timed"]
    sentence = (
        f"The shortening rate leaves out {(~timed).sum():,} of {counted(len(timed), 'event')} as "
        "too brief to time."
    )
    return [] if timed.all() else [sentence]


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
