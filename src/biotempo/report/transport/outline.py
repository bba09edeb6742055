"""The parts of the transport report, in order."""

from pathlib import Path

from biotempo.report.content import Report
from biotempo.report.transport import sections
from biotempo.report.transport.findings import findings
from biotempo.report.transport.methods import CAVEATS, methods
from biotempo.report.transport.tables import CAPTIONS, result_table
from biotempo.transport import ParsedTracks

# Every file that the report may write, so that a folder can be checked before the analysis.
FILE_PATTERNS = (
    "report.html",
    *(f"tables/{name}.csv" for name in CAPTIONS),
    "figures/velocities.svg",
    "figures/run-lengths.svg",
    "figures/track-[0-9][0-9]-*.svg",
    "figures/path-[0-9][0-9]-*.svg",
)


def transport_report(parsed: ParsedTracks) -> Report:
    """Say what was found in a batch of cargo tracks."""
    parts = [
        sections.distributions(parsed),
        sections.conditions(parsed),
        sections.mobile_tracks(parsed),
        sections.noise(parsed),
    ]
    return Report(
        title="Cargo transport",
        sources=[Path(source).name for source in parsed.tracks.sources],
        findings=findings(parsed),
        sections=[section for section in parts if section is not None],
        excluded=result_table(parsed, "excluded"),
        notes=[*parsed.tracks.notes, *parsed.notes],
        caveats=CAVEATS,
        files=[result_table(parsed, name) for name in CAPTIONS],
        methods=methods(parsed),
    )
