"""What both track commands do about conditions: compare them, and ask for missing replicates."""

from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from biotempo.comparison import compare
from biotempo.comparison.conditions import check_design
from biotempo.comparison.options import ComparisonOptions
from biotempo.core.results import Table
from biotempo.data import Tracks
from biotempo.io.tracks.design_sheet import design_sheet
from biotempo.microtubules import Comets, MicrotubuleEvents
from biotempo.report import comparison
from biotempo.report.comparison.sections import FEWEST_MAPPED
from biotempo.report.content import Report
from biotempo.transport import ParsedTracks
from biotempo.workflow.commands.base import TrackReadingCommand

SHEET = "design"


def check_conditions(tracks: Tracks, options: ComparisonOptions) -> None:
    """Refuse options that do not suit the experiment, before the tracks are analysed."""
    if _is_compared(tracks, options):
        check_design(tracks, options)


def with_conditions(
    report: Report,
    result: MicrotubuleEvents | ParsedTracks | Comets,
    options: ComparisonOptions,
    *,
    executor: Executor | None,
    **measuring: Any,
) -> Report:
    """Add the comparison if there are several conditions, with `measuring` as for `compare`."""
    if not _is_compared(result.tracks, options):
        return report
    if options.models is None and result.tracks.labels["condition"].nunique() < FEWEST_MAPPED:
        options = replace(options, models=())
    found = compare(result, executor=executor, **measuring, **vars(options))
    return comparison.with_comparison(report, found)


def with_design_sheet(report: Report, tracks: Tracks, command: TrackReadingCommand) -> Report:
    """Add a design sheet to fill in, if the experiment names no replicates."""
    if command.reading.design or not _lacks_replicates(tracks):
        return report
    caption = "A design sheet to fill in with conditions and replicates, and give as `design=`."
    note = (
        "A file or a track is not a replicate by itself. To name conditions and replicates, fill "
        f"in tables/{SHEET}.csv and run again with `design=` and that file."
    )
    sheet = Table(SHEET, caption, design_sheet(tracks))
    return replace(report, notes=[*report.notes, note], files=[*report.files, sheet])


def _is_compared(tracks: Tracks, options: ComparisonOptions) -> bool:
    """An option of the comparison asks for one, which is refused if there is one condition."""
    return options != ComparisonOptions() or tracks.labels["condition"].nunique() > 1


def _lacks_replicates(tracks: Tracks) -> bool:
    replicates = tracks.labels.groupby("condition")["replicate"].nunique()
    return len(tracks) > 1 and bool((replicates == 1).all())
