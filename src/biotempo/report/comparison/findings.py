"""How the conditions differ, in plain sentences."""

from typing import Any

import pandas as pd

from biotempo.comparison import Comparison
from biotempo.core.phrases import counted
from biotempo.plot.conditions import measure_label, shown_unit
from biotempo.plot.labels import short_name
from biotempo.report.wording import number, quantity
from biotempo.stats import SIGNIFICANCE

MOST_MEASURES_NAMED = 4


def findings(comparison: Comparison) -> list[str]:
    """What a reader should know first."""
    made, significant = comparison.tests.dropna(subset="p_value"), comparison.significant
    control = comparison.settings.control
    scope = "in all pairs" if control is None else f"with {short_name(control)} as the control"
    opening = f"{counted(len(comparison.conditions), 'condition')} were compared {scope}"
    if made.empty:
        return [f"{opening}, but no test could be made; tables/tests.csv says why."]
    sentences = [
        f"{opening}. Significant after adjustment within each measure: {len(significant):,} of "
        f"{counted(len(made), 'test')}."
    ]
    if significant.empty:
        sentences[0] += " That does not show that they are alike: see how wide the intervals are."
    elif (tested := made["measure"].nunique()) > 1:
        passing = (made["p_adjusted_all"] <= SIGNIFICANCE).sum()
        sentences[0] += (
            f" Chance alone makes one measure in 20 differ; adjusted over all {tested} measures, "
            f"that leaves {passing:,}. Go by p_adjusted_all unless the measure was chosen in "
            "advance."
        )
    if within := int((made["over"] == "tracks").sum()):
        sentences.append(
            f"With one replicate a side, {counted(within, 'test')} had to be made over tracks. "
            "Such p-values hold for these preparations only, not for the conditions at large."
        )
    measures = list(significant["measure"].unique())
    for measure in measures[:MOST_MEASURES_NAMED]:
        sentences.append(_difference(significant[significant["measure"] == measure]))
    if others := measures[MOST_MEASURES_NAMED:]:
        sentences.append(f"Also different: {', '.join(others).replace('_', ' ')}.")
    if missing := len(comparison.tests) - len(made):
        sentences.append(
            f"{counted(missing, 'test')} could not be made; tables/tests.csv says why."
        )
    return sentences


def _difference(tests: pd.DataFrame) -> str:
    test: Any = tests.nsmallest(1, "p_value").to_dict("records")[0]
    effect = test["effect"]
    if test["scale"] == "ratio":
        size, link = f"{number(effect)} times", "that of"
        low, high = test["low"], test["high"]
    else:
        size = quantity(abs(effect), shown_unit(test["unit"])).strip()
        link = "above" if effect > 0 else "below"
        low, high = (test["low"], test["high"]) if effect > 0 else (-test["high"], -test["low"])
    name = measure_label(test["measure"], "")
    opening = (
        f"{name} differs in {len(tests):,} pairs. Most clearly, that" if len(tests) > 1 else name
    )
    return (
        f"{opening} of {short_name(test['b'])} is {size} {link} {short_name(test['a'])} (95% "
        f"interval {number(low)} to {number(high)}; adjusted p = {test['p_adjusted']:.2g}"
        f"{', for these preparations only' if test['over'] == 'tracks' else ''})."
    )
