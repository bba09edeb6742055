"""The parts of the transport report, in order."""

from pathlib import Path

from biotempo.report.content import Report
from biotempo.report.corrections import with_corrections
from biotempo.report.transport import motility, noise_sections, run_sections, sections
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.answer import answer
from biotempo.report.transport.findings import findings
from biotempo.report.transport.methods import caveats, methods
from biotempo.transport.noise_check import noise_notes


def transport_report(analysis: TransportResults) -> Report:
    """Say what was found in a batch of cargo tracks."""
    parsed = analysis.parsed
    files = analysis.tables
    parts = [
        motility.section(analysis),
        run_sections.statistics(analysis),
        run_sections.velocities(analysis),
        run_sections.run_lengths(analysis),
        run_sections.preferred_velocities(analysis),
        noise_sections.diffusion(analysis),
        noise_sections.detection_limits(analysis) if analysis.was_fitted else None,
        noise_sections.noise(analysis) if analysis.was_fitted else None,
        noise_sections.calibration_curve(analysis),
        sections.mobile_tracks(parsed),
    ]
    among_findings = {
        *noise_notes(parsed.diagnostics, parsed.settings.calibrated),
    }
    report = Report(
        title="Cargo transport",
        sources=[Path(source).name for source in parsed.tracks.sources],
        answer=answer(analysis),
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
