"""Add to a report the viewer of its tracks, and an account of what was corrected by hand."""

from dataclasses import replace

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.data import Edit
from biotempo.plot.labels import UnitLabels
from biotempo.report.content import Report
from biotempo.report.viewers.tracks import Result, tracks_section


def with_corrections(report: Report, result: Result) -> Report:
    """The report with its viewer, and any edits in its findings, tables and methods."""
    section = tracks_section(result)
    edits = [edit for edit in result.edits.tracks if edit.exclude or edit.vertices is not None]
    if not edits:
        return replace(report, sections=[section, *report.sections])
    frame = pd.DataFrame(map(_row, edits), columns=["track", "edit", "vertices"])
    units = {"vertices": UnitLabels.of(result.tracks).time}
    table = Table("edits", "Each correction by hand that this report includes.", frame, units)
    excluded = sum(edit.exclude for edit in edits)
    counts = {"excluded": excluded, "given other vertices": len(edits) - excluded}
    done = " and ".join(
        f"{counted(count, 'track')} {'was' if count == 1 else 'were'} {what}"
        for what, count in counts.items()
        if count
    )
    methods = f"{report.methods} After inspection, {done} by hand."
    if excluded < len(edits):
        methods += " Rates and their errors were fitted again through those vertices."
    return replace(
        report,
        findings=[*report.findings, f"By hand, {done}. Every number includes these corrections."],
        sections=[replace(section, tables=[table]), *report.sections],
        files=[*report.files, table],
        methods=methods,
    )


def _row(edit: Edit) -> tuple[str, str, str]:
    if edit.exclude:
        return edit.track, "excluded", ""
    times = "; ".join(f"{time:.10g}" for time in edit.vertices or ())
    return edit.track, "vertices set", times or "none"
