"""The parts of the phases report, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biotempo.report.content import Report
from biotempo.report.courses import merged_notes
from biotempo.report.phases import sections
from biotempo.report.phases.condition import Condition
from biotempo.report.phases.findings import findings
from biotempo.report.phases.methods import caveats, methods
from biotempo.report.phases.tables import CAPTIONS, OCCASIONAL, ranked_lists, result_table
from biotempo.report.viewers.phases import phases_section

# Every file that the report may write, so that a folder can be checked before the analysis.
FILE_PATTERNS = (
    "report.html",
    *(f"tables/{name}.csv" for name in CAPTIONS),
    "tables/ranked-*break-*-[0-9][0-9]-*.csv",
    *(
        f"figures/{kind}-[0-9][0-9]-*.svg"
        for kind in (*sections.FIGURES, "drivers-*break-*", "network-*")
    ),
)


def phases_report(conditions: Sequence[Condition]) -> Report:
    """Say what was found in each condition of one time course."""
    first = conditions[0].phases
    parts = [
        sections.overview(conditions),
        sections.evidence(conditions),
        phases_section([each.phases for each in conditions]),
        sections.drivers(conditions),
        sections.networks(conditions),
    ]
    tables = (result_table(conditions, name) for name in CAPTIONS)
    return Report(
        title="Phases of a time course",
        sources=[Path(source).name for source in first.course.sources],
        findings=[each.about(sentence) for each in conditions for sentence in findings(each)],
        sections=[section for section in parts if section is not None],
        excluded=result_table(conditions, "excluded"),
        notes=[*first.course.notes, *merged_notes({c: list(_notes(c)) for c in conditions})],
        caveats=list(caveats(conditions)),
        files=[
            *(table for table in tables if len(table.frame) or table.name not in OCCASIONAL),
            *(table for each in conditions for table in ranked_lists(each)),
        ],
        methods=methods(conditions),
    )


def _notes(condition: Condition) -> Iterator[str]:
    yield from condition.division.notes
    if short := condition.networks.excluded["phase"].tolist():
        yield f"These phases have too few points for a network: {', '.join(map(str, short))}."
