"""The parts of the bands report, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biotempo.report.bands import sections
from biotempo.report.bands.condition import Condition
from biotempo.report.bands.findings import findings
from biotempo.report.bands.methods import caveats, methods
from biotempo.report.bands.tables import CAPTIONS, is_abridged, result_table
from biotempo.report.content import Report
from biotempo.report.courses import merged_notes
from biotempo.report.viewers.bands import bands_section

# Every file that the report may write, so that a folder can be checked before the analysis.
FILE_PATTERNS = (
    "report.html",
    *(f"tables/{name}.csv" for name in CAPTIONS),
    *(f"figures/{kind}-[0-9][0-9]-*.svg" for kind in sections.FIGURES),
)


def bands_report(conditions: Sequence[Condition]) -> Report:
    """Say what may lie between the measurements of each condition, and what to measure next."""
    course = conditions[0].bands.course
    parts = (sections.next_times, sections.check, sections.bands, sections.solvers)
    files = {name: table for name in CAPTIONS if (table := result_table(conditions, name))}
    return Report(
        title="Between the measurements",
        sources=[Path(source).name for source in course.sources],
        findings=[each.about(sentence) for each in conditions for sentence in findings(each)],
        sections=[
            *(section for part in parts if (section := part(conditions))),
            bands_section([each.bands for each in conditions]),
        ],
        excluded=files["excluded"],
        notes=[*course.notes, *merged_notes({c: list(_notes(c)) for c in conditions})],
        caveats=list(caveats(conditions)),
        files=list(files.values()),
        methods=methods(conditions),
    )


def _notes(condition: Condition) -> Iterator[str]:
    yield from condition.bands.notes
    if (suggestions := condition.suggestions) is not None:
        yield from suggestions.notes
        if len(repeated := suggestions.excluded["time"]):
            listed = ", ".join(f"{time:g}" for time in repeated)
            yield f"These candidates have been measured already: {listed}."
    if is_abridged(condition):
        yield "To fit a spreadsheet, bands.csv has only the suggested times; `times=` gives others."
