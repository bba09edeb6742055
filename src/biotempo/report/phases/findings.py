"""What was found in each condition, in sentences."""

from collections.abc import Iterator

from biotempo.phases import Phases
from biotempo.phases.result import SIGNIFICANCE, spans
from biotempo.report.phases.condition import Condition
from biotempo.report.wording import counted, percent

NAMED_DRIVERS = 5
MOST_BREAKS_NAMED = 4
WEAK_SUPPORT = 0.9

NO_BREAK = {
    "steady": "No phases. The course does not change by more than its noise.",
    "smooth": "No phases. The course changes, but a smooth curve explains it better than steps.",
    "untested": "No two neighbouring segments have different networks.",
}
UNDECIDED = {
    "replicate": (
        "The course changes by more than its noise, but {times} times do not show that it does so "
        "in steps ({test}). Phases are not ruled out."
    ),
    "surrogate": "No break stands out from chance ({test}), which does not rule out phases.",
}


def findings(condition: Condition) -> Iterator[str]:
    """The verdict, and then each break, or else the best candidate."""
    phases, prefix = condition.phases, condition.prefix
    test = _test(phases.p_value, phases.verdict)
    count = counted(len(phases.phases), "phase")
    if phases.settings.n_breaks is not None:
        yield f"{prefix}{count}, as asked. {_unasked(phases.verdict, test)}"
    elif phases.breaks.empty:
        verdict = NO_BREAK.get(phases.verdict) or UNDECIDED[phases.settings.rule]
        yield (
            prefix + verdict.format(test=test, times=len(phases.course.times)) + _candidate(phases)
        )
    else:
        yield f"{prefix}{count} in {counted(len(phases.course.values), 'feature')} ({test})."

    for row in phases.breaks.head(MOST_BREAKS_NAMED).to_dict("records"):
        leaders = phases.drivers.loc[phases.drivers["break"] == row["break"], "feature"]
        gap = condition.gap(row["last_time"], row["next_time"])
        yield (
            f"{prefix}Break {row['break']} falls {gap}, and is mainly a change of "
            f"{row['kind']}.{_support(row['support'])} "
            f"It is led by {', '.join(leaders.head(NAMED_DRIVERS))}."
        )
    if (others := len(phases.breaks) - MOST_BREAKS_NAMED) > 0:
        yield f"{prefix}The table of breaks lists {others} more."


def _test(p_value: float, verdict: str) -> str:
    return "not tested" if verdict == "untested" else f"p = {p_value:.3g}"


def _unasked(verdict: str, test: str) -> str:
    if verdict == "untested":
        return "The network method does not test them."
    if verdict == "phases":
        return f"The course does have at least one break ({test})."
    return f"Left to itself, the analysis finds no break at p ≤ {SIGNIFICANCE} ({test})."


def _candidate(phases: Phases) -> str:
    if phases.verdict in ("steady", "untested"):
        return ""
    candidate = phases.candidate
    return (
        f" The best division of {phases.course.time_label} would be {spans(candidate)}. To rank "
        f"the features behind it, run again with --n-breaks {len(candidate) - 1}."
    )


def _support(support: float) -> str:
    if support < WEAK_SUPPORT:
        return f" Its place is uncertain: {percent(support)} of resamples of the features agree."
    return f" Its support is {percent(support)}." if support >= WEAK_SUPPORT else ""
