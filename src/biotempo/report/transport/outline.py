"""The parts of the transport report, in order."""

from pathlib import Path

from biotempo.comparison import compare
from biotempo.report import comparison
from biotempo.report.content import Report
from biotempo.report.corrections import EDITS_TABLE, with_corrections
from biotempo.report.transport import noise_sections, run_sections, sections
from biotempo.report.transport.analysis import Analysis
from biotempo.report.transport.findings import findings
from biotempo.report.transport.methods import caveats, methods
from biotempo.report.transport.tables import CAPTIONS, tables
from biotempo.transport import ParsedTracks
from biotempo.transport.noise_check import noise_notes, walk_notes
from biotempo.transport.options import RunLengthOptions, VelocityOptions

# Every file that the report may write, so that a folder can be checked before the analysis.
FILE_PATTERNS = (
    "report.html",
    EDITS_TABLE,
    *(f"tables/{name}.csv" for name in CAPTIONS),
    "figures/velocities.svg",
    "figures/run-lengths.svg",
    "figures/length-against-velocity.svg",
    "figures/duration-against-velocity.svg",
    "figures/run-length-fits*.svg",
    "figures/velocity-peaks*.svg",
    "figures/diffusion.svg",
    "figures/limit-reversal.svg",
    "figures/limit-speed-change.svg",
    "figures/noise-check.svg",
    "figures/calibration-curve.svg",
    "figures/calibration-choice.svg",
    "figures/track-[0-9][0-9]-*.svg",
    "figures/path-[0-9][0-9]-*.svg",
)


def transport_report(
    parsed: ParsedTracks, lengths: RunLengthOptions, velocities: VelocityOptions
) -> Report:
    """Say what was found in a batch of cargo tracks."""
    analysis = Analysis.of(parsed, lengths, velocities)
    files = tables(analysis)
    parts = [
        run_sections.statistics(analysis),
        run_sections.velocities(analysis),
        run_sections.run_lengths(analysis),
        run_sections.preferred_velocities(analysis),
        noise_sections.diffusion(analysis),
        noise_sections.detection_limits(analysis),
        noise_sections.noise(analysis),
        noise_sections.calibration_curve(analysis),
        sections.mobile_tracks(parsed),
    ]
    among_findings = {
        *noise_notes(parsed.diagnostics, parsed.settings.calibrated),
        *walk_notes(parsed.diagnostics),
    }
    report = Report(
        title="Cargo transport",
        sources=[Path(source).name for source in parsed.tracks.sources],
        findings=findings(analysis),
        sections=[section for section in parts if section is not None],
        excluded=files["excluded"],
        notes=[
            *parsed.tracks.notes,
            *(note for note in parsed.notes if note not in among_findings),
        ],
        caveats=list(caveats(analysis)),
        files=list(files.values()),
        methods=methods(analysis),
    )
    return with_corrections(report, parsed)


def standalone(parsed: ParsedTracks) -> tuple[tuple[str, ...], tuple[str, ...], Report]:
    """A result's input files, file patterns and report, with any conditions compared."""
    report = transport_report(parsed, RunLengthOptions(), VelocityOptions())
    if parsed.tracks.labels["condition"].nunique() == 1:
        return parsed.tracks.sources, FILE_PATTERNS, report
    patterns = (*FILE_PATTERNS, *comparison.FILE_PATTERNS)
    return parsed.tracks.sources, patterns, comparison.with_comparison(report, compare(parsed))
