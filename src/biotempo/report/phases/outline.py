"""The parts of the phases report, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biotempo.report.content import Report
from biotempo.report.phases import sections
from biotempo.report.phases.condition import Condition
from biotempo.report.phases.findings import findings
from biotempo.report.phases.methods import caveats, methods
from biotempo.report.phases.tables import CAPTIONS, ranked_lists, result_table
from biotempo.report.viewers.phases import phases_section

# Every file that the report may write, so that a folder can be checked before the analysis.
FILE_PATTERNS = (
    "report.html",
    *(f"tables/{name}.csv" for name in CAPTIONS),
    "tables/ranked-break-*-[0-9][0-9]-*.csv",
    *(
        f"figures/{kind}-[0-9][0-9]-*.svg"
        for kind in (*sections.FIGURES, "drivers-break-*", "network-*")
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
    names = [name for name in CAPTIONS if name != "sweep" or first.settings.method == "network"]
    return Report(
        title="Phases of a time course",
        sources=[Path(source).name for source in first.course.sources],
        findings=[sentence for each in conditions for sentence in findings(each)],
        sections=[section for section in parts if section is not None],
        excluded=result_table(conditions, "excluded"),
        notes=[*first.course.notes, *_notes(conditions)],
        caveats=list(caveats(conditions)),
        files=[
            *(result_table(conditions, name) for name in names),
            *(table for each in conditions for table in ranked_lists(each)),
        ],
        methods=methods(conditions),
    )


def _notes(conditions: Sequence[Condition]) -> Iterator[str]:
    """Each note once if it holds for every condition, and otherwise with the condition's name."""
    shared = [n for n in conditions[0].phases.notes if all(n in c.phases.notes for c in conditions)]
    yield from shared
    for each in conditions:
        yield from (each.prefix + note for note in each.phases.notes if note not in shared)
        if short := each.networks.excluded["phase"].tolist():
            listed = ", ".join(map(str, short))
            yield f"{each.prefix}These phases have too few points for a network: {listed}."
