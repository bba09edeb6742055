"""The tables of the phases report, with every condition in each."""

from collections.abc import Iterator, Sequence

import pandas as pd

from biotempo.core.results import Table
from biotempo.phases.result import DIVISION
from biotempo.phases.segmentation import LEVEL
from biotempo.report.courses import stacked
from biotempo.report.phases.condition import Condition

CAPTIONS = {
    "phases": "Each phase, from its first time to its last.",
    "breaks": "Each break, the times on its two sides, and how well the features agree on it.",
    "tests": "The verdict on each condition, and its p-value against no break.",
    "drivers": "Every feature at every break, by rank. The difference is later less earlier.",
    "candidate_phases": "The best division where the test could not decide. It is not established.",
    "candidate_breaks": "The breaks of that division. Support is for their place, and is no test.",
    "candidate_drivers": "Every feature at every candidate break, by rank.",
    "evidence": "The gain and the penalty of each number of breaks.",
    "segmentations": "The best segmentation for every number of breaks.",
    "sweep": "The breaks at each weight of the network method's penalty.",
    "edges": "The network of each phase, as a list of edges.",
    "networks": "The size of each phase's network, beside the edges expected by chance.",
    "excluded": "Features that were left out.",
}
# These are written only if they have rows.
OCCASIONAL = ("sweep", *(f"candidate_{name}" for name in DIVISION))
TIME_COLUMNS = ("start", "end", "last_time", "next_time")


def result_table(conditions: Sequence[Condition], name: str) -> Table:
    """One of the tables in `CAPTIONS`."""
    frame = stacked({each.name: _frame(each, name) for each in conditions}, name)
    course = conditions[0].phases.course
    units = {} if course.time_unit == "unknown" else dict.fromkeys(TIME_COLUMNS, course.time_unit)
    if course.transform != "none":
        units |= {"difference": "log2", "within_sd": "log2"}
    return Table(name, CAPTIONS[name], frame, units)


def ranked_lists(condition: Condition) -> Iterator[Table]:
    """For each break, names and scores as enrichment tools take them: once each, highest first."""
    phases, noun = condition.division, condition.break_noun
    for number, kind in zip(phases.breaks["break"], phases.breaks["kind"], strict=True):
        drivers = phases.drivers[phases.drivers["break"] == number].drop_duplicates("feature")
        by_level = kind == LEVEL or drivers["partner_score"].isna().all()
        score = "level_score" if by_level else "partner_score"
        order = "from most raised to most lowered" if by_level else "by change of partners"
        yield Table(
            condition.file_name(f"ranked-{noun.replace(' ', '-')}-{number}"),
            condition.about(f"Features at {noun} {number}, {order}, for an enrichment tool."),
            drivers[["feature", score]].dropna().sort_values(score, ascending=False, kind="stable"),
        )


def _frame(condition: Condition, name: str) -> pd.DataFrame:
    phases = condition.phases
    match name:
        case "edges":
            return condition.networks.edges
        case "networks":
            return condition.networks.summary
        case "tests":
            settings = phases.settings
            test = {
                "judged_by": settings.rule if settings.method == "subspace" else settings.method,
                "features": len(phases.course.values),
                "verdict": phases.verdict,
                "p_value": phases.p_value,
            }
            return pd.DataFrame([test])
    own_name = name.removeprefix("candidate_")
    is_for_candidate = own_name != name
    source = condition.division if is_for_candidate else phases
    table: pd.DataFrame = getattr(source, own_name).drop(columns="row", errors="ignore")
    # A candidate's rows never stand among the findings, nor the reverse.
    return table[:0] if own_name in DIVISION and source.is_candidate != is_for_candidate else table
