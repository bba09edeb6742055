"""The tables of the phases report, with every condition in each."""

from collections.abc import Iterator, Sequence

import pandas as pd

from biotempo.phases.segmentation import LEVEL
from biotempo.report.content import Table
from biotempo.report.phases.condition import Condition

CAPTIONS = {
    "phases": "Each phase, from its first time to its last.",
    "breaks": "Each break, the times on its two sides, and how well the features agree on it.",
    "tests": "The verdict on each condition, and its p-value against no break.",
    "drivers": "Every feature at every break, by rank. The difference is later less earlier.",
    "evidence": "The gain and the penalty of each number of breaks.",
    "segmentations": "The best segmentation for every number of breaks.",
    "sweep": "The breaks at each weight of the network method's penalty.",
    "edges": "The network of each phase, as a list of edges.",
    "networks": "The size of each phase's network, beside the edges expected by chance.",
    "excluded": "Features that were left out.",
}
TIME_COLUMNS = ("start", "end", "last_time", "next_time")


def result_table(conditions: Sequence[Condition], name: str) -> Table:
    """One of the tables in `CAPTIONS`."""
    parts = [_frame(each, name).assign(condition=each.name) for each in conditions]
    frame = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    # The page names what was excluded after the first column.
    frame.insert(int(name == "excluded"), "condition", frame.pop("condition"))
    course = conditions[0].phases.course
    units = {} if course.time_unit == "unknown" else dict.fromkeys(TIME_COLUMNS, course.time_unit)
    if course.transform != "none":
        units |= {"difference": "log2", "within_sd": "log2"}
    return Table(name, CAPTIONS[name], frame, units)


def ranked_lists(condition: Condition) -> Iterator[Table]:
    """For each break, names and scores as enrichment tools take them: once each, highest first."""
    phases = condition.phases
    for number, kind in zip(phases.breaks["break"], phases.breaks["kind"], strict=True):
        drivers = phases.drivers[phases.drivers["break"] == number].drop_duplicates("feature")
        by_level = kind == LEVEL or drivers["partner_score"].isna().all()
        score = "level_score" if by_level else "partner_score"
        order = "from most raised to most lowered" if by_level else "by change of partners"
        yield Table(
            condition.file_name(f"ranked-break-{number}"),
            f"{condition.prefix}Features at break {number}, {order}, for an enrichment tool.",
            drivers[["feature", score]].dropna().sort_values(score, ascending=False, kind="stable"),
        )


def _frame(condition: Condition, name: str) -> pd.DataFrame:
    phases = condition.phases
    match name:
        case "edges":
            return condition.networks.edges
        case "networks":
            return condition.networks.summary
        case "drivers":
            return phases.drivers.drop(columns="row")
        case "tests":
            settings = phases.settings
            test = {
                "judged_by": settings.rule if settings.method == "subspace" else settings.method,
                "features": len(phases.course.values),
                "verdict": phases.verdict,
                "p_value": phases.p_value,
            }
            return pd.DataFrame([test])
    table: pd.DataFrame = getattr(phases, name)
    return table
