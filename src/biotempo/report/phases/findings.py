"""What was found in each condition, in sentences."""

from collections.abc import Iterator

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.phases.result import SIGNIFICANCE, spans
from biotempo.phases.segmentation import LEVEL
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.wording import percent

NAMED_DRIVERS = 5
MOST_BREAKS_NAMED = 4
WEAK_SUPPORT = 0.9

NO_BREAK = {
    "steady": "No phases. The course does not change by more than its noise.",
    "smooth": (
        "No phases. The course changes, but a smooth curve explains it better than steps. "
        "To divide it all the same, give `n_breaks=`."
    ),
    "irregular": (
        "No phases. The times differ by more than their replicates do, but neither in steps nor "
        "smoothly. Brief responses, or an effect of each harvest, would look like this."
    ),
    "untested": "No two neighbouring segments have different networks.",
}
UNDECIDED = {
    "replicate": (
        "The course changes by more than its noise. Its {times} times do not establish that it "
        "does so in steps ({test}), and do not rule that out."
    ),
    "surrogate": (
        "No break stands out from chance ({test}), which does not rule out phases. The test "
        "allows for trends and rhythms, so the stages of a regular cycle do not count as breaks. "
        "To divide a cycle, give `n_breaks=` or `method='network'`."
    ),
}


def findings(condition: ConditionPhases) -> Iterator[str]:
    """The verdict, and then each break, or else each of the best candidate."""
    phases = condition.division
    test = _test(phases.p_value, phases.verdict)
    count = counted(len(phases.phases), "phase")
    if phases.settings.n_breaks is not None:
        yield f"{count}, as asked. {_unasked(phases.verdict, test)}"
    elif phases.is_candidate:
        yield UNDECIDED[phases.settings.rule].format(test=test, times=len(phases.course.times))
        yield (
            f"The best division of {phases.course.time_label} would be {spans(phases.phases)}. "
            "These are candidate phases: a hypothesis to test, not a finding."
        )
    elif phases.breaks.empty:
        yield NO_BREAK[phases.verdict]
    else:
        yield f"{count} in {counted(len(phases.course.values), 'feature')} ({test})."

    noun = condition.break_noun
    for row in phases.breaks.head(MOST_BREAKS_NAMED).to_dict("records"):
        leaders = phases.drivers[phases.drivers["break"] == row["break"]].head(NAMED_DRIVERS)
        gap = condition.gap(row["last_time"], row["next_time"])
        # Beside an unproven break, a support of 100% would be read as proof.
        support = "" if phases.is_candidate else _support(row["support"])
        yield (
            f"{noun.capitalize()} {row['break']} falls {gap}, and is mainly a change of "
            f"{row['kind']}.{support} It is led by {_named(leaders, row['kind'])}."
        )
    if (others := len(phases.breaks) - MOST_BREAKS_NAMED) > 0:
        yield f"The table of {noun}s lists {others} more."


def _named(leaders: pd.DataFrame, kind: str) -> str:
    if kind != LEVEL:
        return ", ".join(leaders["feature"])
    ways = {"up": leaders["difference"] > 0, "down": leaders["difference"] < 0}
    named = (
        f"{', '.join(leaders['feature'][own])} ({way})" for way, own in ways.items() if own.any()
    )
    return " and ".join(named) or "no feature"


def _test(p_value: float, verdict: str) -> str:
    return "not tested" if verdict == "untested" else f"p = {p_value:.3g}"


def _unasked(verdict: str, test: str) -> str:
    if verdict == "untested":
        return "The network method does not test them."
    if verdict == "phases":
        return f"The course does have at least one break ({test})."
    return f"Left to itself, the analysis finds no break at p ≤ {SIGNIFICANCE} ({test})."


def _support(support: float) -> str:
    if support < WEAK_SUPPORT:
        return f" Its place is uncertain: {percent(support)} of resamples of the features agree."
    return f" Its support is {percent(support)}." if support >= WEAK_SUPPORT else ""
