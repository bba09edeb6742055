"""A comparison as a report of its own, or as part of that on the tracks."""

from dataclasses import replace
from pathlib import Path

from biotempo.comparison import Comparison
from biotempo.report.comparison import sections
from biotempo.report.comparison.answer import answer, findings
from biotempo.report.comparison.methods import CAVEATS, methods
from biotempo.report.comparison.tables import tables
from biotempo.report.content import Answer, Report


def comparison_report(comparison: Comparison) -> Report:
    """Say how the conditions differ."""
    files = tables(comparison)
    opening = answer(comparison)
    parts = [
        sections.tests(comparison, opening.chart),
        sections.maps(comparison),
        sections.replicate_maps(comparison),
    ]
    return Report(
        title="Comparison of conditions",
        sources=[Path(source).name for source in comparison.sources],
        answer=opening,
        findings=list(findings(comparison)),
        sections=[section for section in parts if section is not None],
        excluded=files["comparison_excluded"],
        notes=comparison.notes,
        caveats=CAVEATS,
        files=list(files.values()),
        methods=methods(comparison),
    )


def with_comparison(report: Report, comparison: Comparison) -> Report:
    """The report on some tracks, led by the comparison of their conditions."""
    part, own = comparison_report(comparison), report.answer or Answer("")
    return replace(
        report,
        answer=part.answer and replace(part.answer, caveats=[*part.answer.caveats, *own.caveats]),
        findings=[*part.findings, *report.findings],
        sections=[*part.sections, *report.sections],
        notes=[*report.notes, *part.notes],
        caveats=[*report.caveats, *part.caveats],
        files=[*report.files, *part.files],
        methods=f"{report.methods} {part.methods}",
    )
