"""The parts of the microtubule report, in order."""

from biotempo.microtubules import Agreement, MicrotubuleEvents
from biotempo.report.content import Report
from biotempo.report.corrections import with_corrections
from biotempo.report.microtubules import ageing, sections, tracing
from biotempo.report.microtubules.answer import answer
from biotempo.report.microtubules.findings import findings
from biotempo.report.microtubules.methods import CAVEATS, methods


def microtubules_report(found: MicrotubuleEvents, agreement: Agreement | None = None) -> Report:
    """Say what was found in some life histories, and how it agrees with any tracing of them."""
    said, described = findings(found), [methods(found)]
    parts = [sections.dynamics(found), ageing.section(found)]
    notes = [*found.tracks.notes, *found.notes]
    files = [*found.tables.values()]
    if agreement:
        said += tracing.findings(agreement)
        described.append(tracing.methods(agreement))
        parts.append(tracing.section(agreement))
        notes += tracing.notes(agreement)
        files += agreement.tables.values()
    report = Report(
        title="Microtubule dynamics",
        sources=list(found.tracks.design["file"]) if found.tracks.sources else [],
        answer=answer(found),
        findings=said,
        sections=[part for part in parts if part],
        excluded=found.tables["excluded"],
        notes=notes,
        caveats=CAVEATS,
        files=files,
        methods=" ".join(described),
    )
    return with_corrections(report, found)
