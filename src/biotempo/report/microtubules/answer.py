"""The four parameters of dynamic instability, and the doubts that would change them."""

import math
from collections.abc import Iterator
from typing import Any

from biotempo.core.phrases import counted
from biotempo.microtubules import MicrotubuleEvents
from biotempo.report.content import Answer
from biotempo.report.microtubules import measures, sections

# For each: its words in a sentence, and its unit.
PHRASES = {
    "growth_rate": ("Microtubules grew at", "µm/min"),
    "shortening_rate": ("They shortened at", "µm/min"),
    "catastrophe_frequency": ("The catastrophe frequency was", "per min"),
    "rescue_frequency": ("The rescue frequency was", "per min of shortening"),
}


def answer(found: MicrotubuleEvents) -> Answer:
    """The values of one condition. Of several, their comparison gives all but the caveats."""
    rows, counting = found.per_condition, found.reliable_part()
    caveats = [*_doubts(counting), *measures.scope(counting.microtubules)]
    if rows["condition"].nunique() > 1:
        return Answer("", caveats)
    named = measures.by_name(rows)
    caption = (
        f"From {counted(len(counting.microtubules), 'microtubule')} in "
        f"{counted(counting.microtubules['replicate'].nunique(), 'replicate')}; n counts events or "
        "transitions. Catastrophes are per minute of growth or pause, and rescues per minute of "
        "shortening."
    )
    return Answer(
        " ".join(_sentence(named[name]) for name in PHRASES),
        caveats,
        measures.by_measure("summary", caption, rows[rows["measure"].isin(sections.HEADLINES)]),
        sections.rate_chart(found, "growth") if named["growth_rate"]["count"] > 1 else None,
    )


def _sentence(row: Any) -> str:
    if math.isnan(row["value"]):
        return f"The {row['measure'].replace('_', ' ')} is not known, as there was {row['reason']}."
    words, unit = PHRASES[row["measure"]]
    return f"{words} {measures.estimate(row, unit)}."


def _doubts(found: MicrotubuleEvents) -> Iterator[str]:
    if doubtful := int(found.microtubules["doubtful"].sum()):
        yield (
            f"Which way is growth had to be assumed for {counted(doubtful, 'microtubule')}; "
            "tables/microtubules.csv lists them. A wrong guess swaps growth with shortening."
        )
    turns = found.transitions["kind"].value_counts()
    sure, unsure = turns.get("rescue", 0), turns.get("doubtful", 0)
    # Fewer would move the count by less than its own error.
    if unsure > math.sqrt(sure):
        yield (
            f"Beside {counted(sure, 'rescue')}, {counted(unsure, 'regrowth')} may have been from "
            "the seed. Each counts toward the rescue frequency by its probability."
        )
