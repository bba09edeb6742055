"""Add to a report the viewer of its tracks, and an account of what was corrected by hand."""

from dataclasses import replace

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.data import Edit
from biotempo.plot.labels import UnitLabels
from biotempo.report.content import Report
from biotempo.report.viewers.tracks import Fitted, tracks_section

DETAILS = ("vertices", "states", "outcomes", "seed")


def with_corrections(report: Report, result: Fitted) -> Report:
    """The report with its viewer, and any edits in its findings, tables and methods."""
    section = tracks_section(result)
    edits = [edit for edit in result.edits.tracks if edit.exclude or edit.corrects]
    if not edits:
        return replace(report, sections=[section, *report.sections])
    frame = pd.DataFrame(map(_row, edits), columns=["track", "edit", *DETAILS])
    frame = frame.loc[:, frame.ne("").any()]
    labels = UnitLabels.of(result.tracks)
    units = dict.fromkeys(DETAILS, labels.time) | {"seed": "µm"}
    table = Table("edits", "Each correction by hand that this report includes.", frame, units)
    excluded = sum(edit.exclude for edit in edits)
    counts = {"excluded": excluded, "corrected": len(edits) - excluded}
    done = " and ".join(
        f"{counted(count, 'track')} {'was' if count == 1 else 'were'} {what}"
        for what, count in counts.items()
        if count
    )
    methods = f"{report.methods} After inspection, {done} by hand."
    if "vertices" in frame:
        methods += " Rates and their errors were fitted again through the vertices that were set."
    if excluded < len(edits):
        methods += " Whatever was set by hand took precedence over the cut-offs."
    methods += " What the tracks share, such as their noise, was estimated before these edits."
    return replace(
        report,
        findings=[*report.findings, f"By hand, {done}. No other track was changed by that."],
        sections=[replace(section, tables=[table]), *report.sections],
        files=[*report.files, table],
        methods=methods,
    )


def _row(edit: Edit) -> tuple[str, ...]:
    if edit.exclude:
        return edit.track, "excluded", *[""] * len(DETAILS)
    times = "; ".join(f"{time:.10g}" for time in edit.vertices or ())
    return (
        edit.track,
        "corrected",
        "none" if edit.vertices == () else times,
        *(
            "; ".join(f"{name} at {time:.10g}" for time, name in choices or ())
            for choices in (edit.states, edit.outcomes)
        ),
        "" if edit.seed is None else f"{edit.seed:.10g}",
    )
