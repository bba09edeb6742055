"""The sections on what is not a run: diffusion, noise, and what the noise hides."""

from functools import partial

from biotempo import plot
from biotempo.report.content import Chart, Section
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.sections import most_mobile
from biotempo.report.transport.tables import page_table
from biotempo.report.wording import quantity

# A longer legend would cover its figure.
MOST_IN_KEY = 3


def diffusion(analysis: TransportResults) -> Section | None:
    """The coefficients of the tracks that diffuse at any time, if there are any."""
    if not analysis.diffusion["diffusive"].any():
        return None
    explanation = (
        "A track's coefficient is the mean over the time for which it diffuses, and allows for "
        "localisation error. Diffusion may hide runs too slow or brief to stand out from it."
    )
    chart = Chart(
        "diffusion",
        "The coefficient of each track that diffuses."
        + " All conditions are pooled." * (len(analysis.conditions) > 1),
        partial(plot.diffusion_coefficients, analysis.parsed),
    )
    table = page_table(analysis, "diffusion", analysis.diffusion)
    return Section("Diffusion", paragraphs=[explanation], charts=[chart], tables=[table])


def detection_limits(analysis: TransportResults) -> Section:
    """How short a reversal, and how small a change of speed, would be found."""
    limits, groups = analysis.limits, len(analysis.noise)
    explanation = (
        "Lone runs, reversals and changes of speed were planted on these tracks, once their own "
        "runs were taken out, and parsed in the same way. The changes lie between runs of the "
        "speed and duration below. Changes between briefer "
        "runs are harder to find. Each limit is good to about a tenth."
    )
    if len(limits.limits) < groups:
        explanation += (
            f" Only {len(limits.limits)} of {groups} groups were simulated: the noisiest of those "
            "with a fair share of their condition's tracks."
        )
    draw = partial(plot.detection_limits, limits, key=len(limits.limits) <= MOST_IN_KEY)
    changes = {"reversal": "reversals", "speed_change": "changes of speed"}
    charts = [
        Chart(
            f"limit-{design.replace('_', '-')}",
            f"The share of simulated {name} that were found. The limit is where it reaches 90%.",
            partial(draw, design),
        )
        for design, name in changes.items()
        if (limits.trials["design"] == design).any()
    ]
    table = page_table(analysis, "detection_limits", limits.limits)
    return Section("Detection limits", paragraphs=[explanation], charts=charts, tables=[table])


def noise(analysis: TransportResults) -> Section:
    """The noise model, and whether it describes the tracks."""
    parsed, table = analysis.parsed, analysis.noise
    explanation = (
        "Localisation error is new in each frame. Tether noise is the cargo's wobble about its "
        "motor, and is forgotten over the tether time. Step sd is what the two add to each "
        "frame-to-frame step."
    )
    paragraphs = [explanation]
    if len(wander := table["wander_coefficient"].dropna()):
        where = "Here" if len(wander) == len(table) else "Where a wander coefficient is given,"
        size = quantity(wander.max(), analysis.units.diffusion)
        paragraphs.append(
            f"{where} the wobble is not forgotten within a track: the cargo wanders freely, with a "
            f"diffusion coefficient of {'up to ' * (len(wander) > 1)}{size}. No size or time of a "
            "tether can be measured from such tracks."
        )
    elif table["tether_sd"].isna().all():
        paragraphs.append("Here no wobble stands out from the localisation error.")
    caption = (
        "A dot for each track. Where the noise model holds, they centre on the shaded box; short "
        "tracks scatter beyond it."
    )
    return Section(
        "Noise",
        paragraphs=paragraphs,
        charts=[Chart("noise-check", caption, partial(plot.noise_check, parsed))],
        tables=[page_table(analysis, "noise", table)],
    )


def calibration_curve(analysis: TransportResults) -> Section | None:
    """How the published method chose the number of segments, unless a prior did."""
    parsed = analysis.parsed
    if parsed.curves is None or parsed.curves.settings.prior:
        return None
    explanation = (
        "Shorter segments fit even pure noise better. The calibration curve shows by how much, "
        f"and each track gets the fewest segments that reach its "
        f"{parsed.curves.settings.band} band."
    )
    charts = [
        Chart(
            "calibration-curve",
            "The error of fits to noise alone, with its band, for each group's longest tracks.",
            partial(plot.calibration_curve, parsed, key=len(analysis.noise) <= MOST_IN_KEY),
        ),
        Chart(
            "calibration-choice",
            "Every fit of the most mobile track, against the curve that judged it.",
            partial(plot.calibration_curve, parsed, most_mobile(parsed).index[0]),
        ),
    ]
    return Section("Calibration curve", paragraphs=[explanation], charts=charts)
