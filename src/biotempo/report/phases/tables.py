"""The tables of the phases report, with every condition in each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from biotempo.core.results import Table
from biotempo.phases.result import DIVISION
from biotempo.phases.segmentation import LEVEL
from biotempo.report.courses import stacked
from biotempo.report.phases.condition import ConditionPhases


def result_tables(conditions: Sequence[ConditionPhases]) -> dict[str, Table]:
    """Every table that is saved, but for the ranked lists."""
    return stacked({each.name: _tables(each) for each in conditions})


def ranked_lists(condition: ConditionPhases) -> Iterator[Table]:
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


def _tables(condition: ConditionPhases) -> dict[str, Table]:
    phases, settings = condition.phases, condition.phases.settings
    test = {
        "judged_by": settings.rule if settings.method == "subspace" else settings.method,
        "features": len(phases.course.values),
        "verdict": phases.verdict,
        "p_value": phases.p_value,
    }
    caption = "The verdict on each condition, and its p-value against no break."
    tables = {"tests": Table("tests", caption, pd.DataFrame([test]))}
    tables |= phases.tables | condition.networks.tables
    for name in DIVISION:
        own = condition.division.tables[name]
        own = replace(own, frame=own.frame.drop(columns="row", errors="ignore"))
        # A candidate's rows never stand among the findings, nor the reverse.
        if condition.division.is_candidate:
            caption = f"{own.caption} These are a candidate's, and are not established."
            candidate = replace(own, name=f"candidate_{name}", caption=caption)
            tables[candidate.name] = candidate
            own = replace(own, frame=phases.tables[name].frame.drop(columns="row", errors="ignore"))
            own = replace(own, frame=own.frame[:0]) if phases.is_candidate else own
        tables[name] = own
    if phases.sweep.empty:
        del tables["sweep"]
    return tables
