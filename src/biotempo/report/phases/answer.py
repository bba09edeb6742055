"""What the report opens with: each condition's phases in a sentence, a table and a figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.core.results import TIME, Table, units_of
from biotempo.phases import Phases
from biotempo.phases.division import COEXPRESSION
from biotempo.phases.drivers import driver_names
from biotempo.phases.result import spans
from biotempo.report.content import Answer, Chart
from biotempo.report.courses import merged_answers, stacked
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.tables import for_page
from biotempo.report.wording import percent

NAMED_DRIVERS = 3
MOST_BREAKS_NAMED = 4
MOST_PHASES_SPELT = 5
MOST_CONDITIONS_SPELT = 4


def answer(conditions: Sequence[ConditionPhases], chart: Chart, caveats: Sequence[str]) -> Answer:
    """With many conditions the sentence only counts them, and the table has the rest."""
    text = merged_answers({each: _sentences(each) for each in conditions})
    if len(conditions) > MOST_CONDITIONS_SPELT:
        divided = sum(not each.phases.breaks.empty for each in conditions)
        text = f"{divided} of the {len(conditions)} conditions are divided into phases."
    table = stacked({each.name: {"summary": _summary(each.phases)} for each in conditions})
    shown = for_page(table["summary"])
    frame = shown.frame.loc[:, (shown.frame != "").any()]
    return Answer(text, caveats, replace(shown, frame=frame), chart)


def findings(conditions: Sequence[ConditionPhases]) -> Iterator[str]:
    """The features that rise and fall most clearly at the first few breaks."""
    for each in conditions[:MOST_CONDITIONS_SPELT]:
        drivers = each.phases.drivers
        for row in each.phases.breaks.head(MOST_BREAKS_NAMED).to_dict("records"):
            gap = each.with_unit(f"{row['last_time']:.10g} and {row['next_time']:.10g}")
            leaders = _leaders(drivers[drivers["break"] == row["break"]])
            yield each.about(f"The change between {gap} is led by {leaders}.")


def _sentences(condition: ConditionPhases) -> str:
    phases = condition.phases
    change = {
        "phases": f"The course changes (p = {phases.p_value:.2g}).",
        "steady": f"No change was shown beyond the noise (p = {phases.p_value:.2g}).",
        "untested": "The course was not tested for change.",
    }[phases.verdict]
    if phases.breaks.empty:
        return change
    count = len(phases.phases)
    subject = "It" if phases.settings.n_breaks is None else "As asked, it"
    division = f"{subject} has {count} phases"
    if count <= MOST_PHASES_SPELT:
        own = spans(phases.phases).split(" | ")
        division += ": " + condition.with_unit(" and ".join(own) if count == 2 else "; ".join(own))
    division += "." + _returns(phases)
    return f"{change} {division}{_abruptness(phases) * (phases.verdict == 'phases')}"


def _returns(phases: Phases) -> str:
    """Which phases have the state of an earlier one."""
    numbers, states = phases.phases["phase"], phases.phases["state"]
    firsts = numbers.groupby(states).transform("first")
    pairs = [(late, early) for late, early in zip(numbers, firsts, strict=True) if late > early]
    if len(pairs) > 1:
        return f" {len(pairs)} of them return to the state of an earlier one."
    return "".join(f" Phase {late} returns to the state of phase {early}." for late, early in pairs)


def _abruptness(phases: Phases) -> str:
    abrupt, breaks = int(phases.breaks["abrupt"].sum()), len(phases.breaks)
    if abrupt == 0:
        return " The change may be gradual: no break between phases was shown to be abrupt."
    if abrupt == breaks:
        return f" {'The' if breaks == 1 else 'Each'} break is abrupt."
    return f" {abrupt} of the {counted(breaks, 'break')} {'is' if abrupt == 1 else 'are'} abrupt."


def _summary(phases: Phases) -> Table:
    """One row a phase, with the break that begins it."""
    has_coexpression = (phases.breaks["kind"] == COEXPRESSION).any()
    onsets = [
        {
            "change of": row["kind"] if has_coexpression else "",
            "onset": "abrupt" if row["abrupt"] else "may be gradual",
            "support": percent(row["support"]) if row["support"] >= 0 else "",
        }
        for row in phases.breaks.to_dict("records")
    ]
    columns = ["change of", "onset", "support"]
    began = pd.DataFrame([{}, *onsets], columns=columns, dtype=object).fillna("")
    frame = phases.phases[["phase", "state", "start", "end"]].join(began)
    caption = (
        "Each phase, and how it begins. Phases that are alike share a state. Support is how often "
        "the phase still begins at that time when the course's noise is drawn again."
    )
    return Table("summary", caption, frame, units_of({TIME: "start end"}, phases.unit_names))


def _leaders(drivers: pd.DataFrame) -> str:
    names, differences = driver_names(drivers), drivers["difference"]
    ways = {"up": names[differences > 0].unique(), "down": names[differences < 0].unique()}
    named = (f"{', '.join(own[:NAMED_DRIVERS])} ({way})" for way, own in ways.items() if len(own))
    return " and ".join(named) or "no feature"
