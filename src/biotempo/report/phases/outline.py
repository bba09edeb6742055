"""The parts of the phases report, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biotempo.data.course import TimeCourse
from biotempo.report.content import Report
from biotempo.report.courses import merged_notes, with_titles, without_unnamed_condition
from biotempo.report.phases import sections
from biotempo.report.phases.answer import answer, findings
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.lookup import lookup
from biotempo.report.phases.methods import caveats, methods
from biotempo.report.phases.tables import ranked_lists, result_tables


def phases_report(
    course: TimeCourse, conditions: Sequence[ConditionPhases], skipped: Sequence[str] = ()
) -> Report:
    """Say what was found in each condition of one time course, and why any were `skipped`."""
    conditions = with_titles(conditions)
    tables = result_tables(conditions)
    first_heatmap, *other_heatmaps = sections.heatmaps(conditions)
    cautions = merged_notes({each: list(_cautions(each)) for each in conditions})
    parts = [
        lookup(course, conditions, tables["excluded"].frame),
        sections.drivers(conditions, tables["drivers"]),
        sections.overview(conditions, other_heatmaps),
        sections.networks(conditions, tables["networks"]),
    ]
    return Report(
        title="Phases of a time course",
        sources=[Path(source).name for source in course.sources],
        answer=answer(conditions, first_heatmap, [*skipped, *cautions]),
        findings=list(findings(conditions)),
        sections=[section for section in parts if section is not None],
        excluded=without_unnamed_condition(tables["excluded"]),
        notes=conditions[0].course.notes,
        caveats=list(caveats(conditions)),
        files=list(tables.values()),
        ranked_lists=[table for each in conditions for table in ranked_lists(each)],
        methods=methods(conditions, tables["excluded"].frame),
    )


def _cautions(condition: ConditionPhases) -> Iterator[str]:
    phases = condition.phases
    yield from phases.notes
    if len(phases.drivers) and phases.drivers["p_adjusted"].isna().all():
        yield "The drivers have no p-values, as this design allows no test of single features."
