"""The parts of the microtubule report, in order."""

from biotempo.comparison import compare
from biotempo.microtubules import Agreement, MicrotubuleEvents
from biotempo.report import comparison
from biotempo.report.content import Report
from biotempo.report.corrections import EDITS_TABLE, with_corrections
from biotempo.report.microtubules import sections, tracing
from biotempo.report.microtubules.findings import findings
from biotempo.report.microtubules.methods import CAVEATS, methods
from biotempo.report.microtubules.tables import (
    AGREEMENT_CAPTIONS,
    CAPTIONS,
    agreement_table,
    result_table,
)

# Every file that the report may write, so that a folder can be checked before the analysis.
FILE_PATTERNS = (
    "report.html",
    EDITS_TABLE,
    *(f"tables/{name}.csv" for name in CAPTIONS),
    *(f"tables/agreement_{name}.csv" for name in AGREEMENT_CAPTIONS),
    "figures/rates-[0-9][0-9]-*.svg",
    "figures/history-[0-9][0-9]-*.svg",
)


def microtubules_report(found: MicrotubuleEvents, agreement: Agreement | None = None) -> Report:
    """Say what was found in some life histories, and how it agrees with any tracing of them."""
    said, described = findings(found), [methods(found)]
    parts = [sections.dynamics(found), sections.rates(found)]
    notes = [*found.tracks.notes, *found.notes]
    files = [result_table(found, name) for name in CAPTIONS]
    if agreement:
        said += tracing.findings(agreement)
        described.append(tracing.methods(agreement))
        parts.append(tracing.section(agreement))
        notes += tracing.notes(agreement)
        files += [agreement_table(agreement, name) for name in AGREEMENT_CAPTIONS]
    report = Report(
        title="Microtubule dynamics",
        sources=list(found.tracks.design["file"]) if found.tracks.sources else [],
        findings=said,
        sections=[*parts, sections.life_histories(found, agreement)],
        excluded=result_table(found, "excluded"),
        notes=notes,
        caveats=CAVEATS,
        files=files,
        methods=" ".join(described),
    )
    return with_corrections(report, found)


def standalone(
    result: MicrotubuleEvents | Agreement,
) -> tuple[tuple[str, ...], tuple[str, ...], Report]:
    """A result's input files, file patterns and report, with any conditions compared."""
    agreement, found = (result, result.found) if isinstance(result, Agreement) else (None, result)
    sources = (*found.tracks.sources, *(agreement.marked.tracks.sources if agreement else ()))
    report = microtubules_report(found, agreement)
    if found.microtubules["condition"].nunique() == 1:
        return sources, FILE_PATTERNS, report
    patterns = (*FILE_PATTERNS, *comparison.FILE_PATTERNS)
    return sources, patterns, comparison.with_comparison(report, compare(found))
