"""The parts of the bands report, in order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from biotempo.report.bands import sections
from biotempo.report.bands.answer import answer, subject
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.bands.methods import caveats, methods
from biotempo.report.bands.tables import is_abridged, result_tables
from biotempo.report.content import Report
from biotempo.report.courses import merged_notes, with_titles, without_unnamed_condition
from biotempo.report.viewers.features import bands_section


def bands_report(conditions: Sequence[ConditionBands], skipped: Sequence[str] = ()) -> Report:
    """Say what may lie between the measurements of each condition, and what to measure next."""
    course, conditions = conditions[0].course, with_titles(conditions)
    parts = (sections.chosen_bands, sections.next_times, sections.check, sections.solvers)
    files = result_tables(conditions)
    return Report(
        title="Between the measurements",
        sources=[Path(source).name for source in course.sources],
        answer=answer(conditions, skipped),
        findings=[],
        sections=[
            bands_section([each.bands for each in conditions], files["excluded"].frame),
            *(section for part in parts if (section := part(conditions))),
        ],
        excluded=without_unnamed_condition(files["excluded"]),
        notes=[*course.notes, *merged_notes({c: list(_notes(c)) for c in conditions})],
        caveats=list(caveats(conditions)),
        files=list(files.values()),
        methods=methods(conditions, files["excluded"].frame),
    )


def _notes(condition: ConditionBands) -> Iterator[str]:
    yield subject(condition.bands)
    yield from condition.bands.notes
    if (suggestions := condition.suggestions) is not None:
        yield from suggestions.notes
        if len(repeated := suggestions.excluded["time"]):
            listed = ", ".join(f"{time:g}" for time in repeated)
            yield f"These candidates have been measured already: {listed}."
    if is_abridged(condition):
        yield "To fit a spreadsheet, bands.csv has only the suggested times; `times=` gives others."
