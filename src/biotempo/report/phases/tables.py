"""The tables of the phases report, with every condition in each, and its ranked lists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from biotempo.core.results import Table
from biotempo.phases.division import COEXPRESSION
from biotempo.phases.drivers import driver_names
from biotempo.report.courses import stacked, without_unnamed_condition
from biotempo.report.phases.condition import ConditionPhases

# For each score, its file's name and its order.
RANKINGS = {
    "level_score": ("ranked", "from most raised to most lowered"),
    "partner_score": ("partners", "by the change in their correlations"),
}


def result_tables(conditions: Sequence[ConditionPhases]) -> dict[str, Table]:
    """Every table that is saved, but for the summary and the ranked lists."""
    return stacked({each.name: _tables(each) for each in conditions})


def ranked_lists(condition: ConditionPhases) -> Iterator[Table]:
    """For each break, names and scores as GSEA takes them: once each, highest first."""
    phases = condition.phases
    for number, kind in zip(phases.breaks["break"], phases.breaks["kind"], strict=True):
        drivers = phases.drivers[phases.drivers["break"] == number]
        for score, (stem, order) in RANKINGS.items():
            listed = pd.DataFrame({"name": driver_names(drivers), "score": drivers[score]}).dropna()
            if len(listed) and (score == "level_score" or kind == COEXPRESSION):
                # A gene with several probes keeps its strongest.
                listed = listed.sort_values("score", key=abs, ascending=False, kind="stable")
                listed = listed.drop_duplicates("name")
                yield Table(
                    # GSEA's command line refuses a file's name that has a hyphen.
                    condition.file_name(f"{stem}-break-{number}").replace("-", "_"),
                    condition.about(f"Features at break {number}, {order}, for GSEA."),
                    listed.sort_values("score", ascending=False, kind="stable"),
                )


def for_page(table: Table) -> Table:
    """Times in full, as rounding would merge close ones, and no column that only says "all"."""
    frame = table.frame
    times = [name for name in ("start", "end", "last_time", "next_time") if name in frame]
    frame = frame.assign(**{name: frame[name].map("{:.10g}".format) for name in times})
    return without_unnamed_condition(replace(table, frame=frame))


def _tables(condition: ConditionPhases) -> dict[str, Table]:
    phases = condition.phases
    test = {
        "judged_by": phases.settings.method,
        "features": len(phases.course.values),
        "verdict": phases.verdict,
        "p_value": phases.p_value,
    }
    caption = "The verdict on each condition, and its p-value against no change."
    tables = {"tests": Table("tests", caption, pd.DataFrame([test]))}
    tables |= phases.tables | condition.networks.tables
    tables["drivers"] = replace(tables["drivers"], frame=phases.drivers.drop(columns="row"))
    if phases.sweep.empty:
        del tables["sweep"]
    return tables
