"""What the report says of the agreement between found events and a person's tracing."""

import math
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.microtubules import Agreement, MicrotubuleEvents
from biotempo.plot.labels import short_name
from biotempo.plot.style import MEASURED_COLOUR
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Section
from biotempo.report.wording import number, percent, quantity

MOST_DRAWN = 12


def findings(agreement: Agreement) -> list[str]:
    """How many catastrophes match, and how far the rates differ."""
    found, marked, matched = agreement.scores[["found", "marked", "matched"]].to_numpy()[0]
    names = agreement.names
    sentences = [
        f"In {counted(len(names), 'traced microtubule')}, {matched:,} of "
        f"{counted(marked, 'marked catastrophe')} matched a found one within "
        f"{quantity(agreement.settings.tolerance, 's')}, and {found - matched:,} of the "
        f"{found:,} found had no mark.",
        f"The same microtubules had {counted(_rescues(agreement.found, names.index), 'rescue')} as "
        f"found and {_rescues(agreement.marked, names):,} as marked. Rescues depend on where each "
        "side places the seed, and on gaps in the tracing.",
    ]
    for kind, rows in agreement.rates.dropna(subset="deviation").groupby("kind"):
        worst: Any = rows.sort_values("deviation", key=abs).iloc[-1]
        where = f" in {short_name(worst['condition'])}, where they differ most," * (len(rows) > 1)
        test = "" if math.isnan(worst["p_value"]) else f"; t-test p = {worst['p_value']:.2g}"
        sentence = (
            f"Over the traced time, the mean {kind} rate{where} was "
            f"{quantity(worst['found'], 'µm/min')} as found and {number(worst['marked'])} as "
            f"marked (a deviation of {percent(abs(worst['deviation']))}{test})."
        )
        each = agreement.per_microtubule
        errors = each.loc[each["kind"] == kind, "deviation"].dropna().abs()
        if len(errors) > 1:
            sentence += f" Single microtubules differed by {percent(errors.mean())} on average."
        sentences.append(sentence)
    if unpaired := len(agreement.excluded):
        sentences.append(
            f"{counted(unpaired, 'microtubule')} could not be checked against a tracing; "
            "tables/agreement_excluded.csv says why."
        )
    return sentences


def section(agreement: Agreement) -> Section:
    """The rates and transitions of both sides."""
    explanation = (
        "Found events are set beside the marked ones, over the time that each tracing spans. "
        "Errors cancel in a pooled rate, and a large p-value does not show agreement, so read "
        "agreement_per_microtubule.csv too. In the figures, the dashed line is the tracing, and a "
        "cross is a catastrophe that only one side has."
    )
    charts = _charts(agreement)
    if len(charts) < len(agreement.names):
        explanation += f" They show the {len(charts)} microtubules with the most crosses."
    key = {"measured": MEASURED_COLOUR, **plot.EVENT_COLOURS}
    tables = [agreement.tables[f"agreement_{name}"] for name in ("rates", "scores")]
    return Section("Agreement with the tracing", [explanation], key, charts, tables)


def _charts(agreement: Agreement) -> list[Chart]:
    lone = agreement.transitions.query("kind == 'catastrophe' and not matched")["track"]
    crosses = lone.value_counts().reindex(agreement.names.index, fill_value=0)
    return [
        Chart(
            f"tracing-{place:02d}-{file_name_part(name)}",
            f"{counted(count, 'catastrophe')} unmatched.",
            partial(plot.against_tracing, agreement, name, key=False),
        )
        for place, (name, count) in enumerate(crosses.nlargest(MOST_DRAWN).items(), start=1)
    ]


def notes(agreement: Agreement) -> list[str]:
    """What was assumed of the tracing."""
    marked = agreement.marked
    names = [Path(source).name for source in marked.tracks.sources]
    label = f"The tracing ({names[0]})" if len(names) == 1 else "The tracing"
    return [f"{label}: {note}" for note in (*marked.tracks.notes, *marked.notes)]


def methods(agreement: Agreement) -> str:
    """How the two sides were compared, in words fit for a paper."""
    return (
        f"Events were checked against a manual tracing of "
        f"{counted(len(agreement.names), 'microtubule')}. Mean rates were compared by Student's "
        "t-test over events, and transitions were matched one to one within "
        f"{agreement.settings.tolerance:g} s."
    )


def _rescues(side: MicrotubuleEvents, names: Iterable[str]) -> int:
    transitions = side.transitions
    return int((transitions["track"].isin(list(names)) & (transitions["kind"] == "rescue")).sum())
