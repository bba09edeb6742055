"""The parts of the phases report, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biotempo.report.content import Report
from biotempo.report.courses import merged_notes
from biotempo.report.phases import sections
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.phases.findings import findings
from biotempo.report.phases.methods import caveats, methods
from biotempo.report.phases.tables import ranked_lists, result_tables
from biotempo.report.viewers.phases import phases_section


def phases_report(conditions: Sequence[ConditionPhases]) -> Report:
    """Say what was found in each condition of one time course."""
    first = conditions[0].phases
    parts = [
        sections.overview(conditions),
        sections.evidence(conditions),
        phases_section([each.phases for each in conditions]),
        sections.drivers(conditions),
        sections.networks(conditions),
    ]
    tables = result_tables(conditions)
    return Report(
        title="Phases of a time course",
        sources=[Path(source).name for source in first.course.sources],
        findings=[each.about(sentence) for each in conditions for sentence in findings(each)],
        sections=[section for section in parts if section is not None],
        excluded=tables["excluded"],
        notes=[*first.course.notes, *merged_notes({c: list(_notes(c)) for c in conditions})],
        caveats=list(caveats(conditions)),
        files=[
            *tables.values(),
            *(table for each in conditions for table in ranked_lists(each)),
        ],
        methods=methods(conditions),
    )


def _notes(condition: ConditionPhases) -> Iterator[str]:
    yield from condition.division.notes
    if short := condition.networks.excluded["phase"].tolist():
        yield f"These phases have too few points for a network: {', '.join(map(str, short))}."
