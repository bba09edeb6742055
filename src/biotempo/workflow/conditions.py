"""What both track commands do about conditions: compare them, and ask for missing replicates."""

from concurrent.futures import Executor
from dataclasses import replace

from biotempo.comparison import compare
from biotempo.comparison.conditions import check_design
from biotempo.comparison.models.rates import PUBLISHED_BINS
from biotempo.data import Tracks
from biotempo.io.tracks.design_sheet import design_sheet
from biotempo.microtubules import MicrotubuleEvents
from biotempo.report import comparison
from biotempo.report.content import Report, Table
from biotempo.transport import ParsedTracks
from biotempo.workflow.settings import RunSettings

SHEET = "design"


def condition_patterns(settings: RunSettings) -> tuple[str, ...]:
    """The files that `with_conditions` may add, so that a folder can be checked beforehand."""
    return (*comparison.FILE_PATTERNS, *([] if settings.design else [f"tables/{SHEET}.csv"]))


def check_conditions(tracks: Tracks, settings: RunSettings) -> None:
    """Refuse options that do not suit the experiment, before the tracks are analysed."""
    if _is_compared(tracks, settings):
        check_design(tracks, control=settings.control, paired=settings.paired, bins=_bins(settings))


def with_conditions(
    report: Report,
    result: MicrotubuleEvents | ParsedTracks,
    settings: RunSettings,
    *,
    executor: Executor | None,
    censor: bool = True,
) -> Report:
    """Add the comparison if there are several conditions, and a design sheet if one is wanted."""
    if _is_compared(result.tracks, settings):
        found = compare(
            result,
            control=settings.control,
            paired=settings.paired,
            measures=settings.measures or None,
            models=settings.models or None,
            bins=_bins(settings),
            censor=censor,
            executor=executor,
        )
        report = comparison.with_comparison(report, found)
    if settings.design or not _lacks_replicates(result.tracks):
        return report
    caption = "A design sheet to fill in with conditions and replicates, and give as --design."
    note = (
        "A file or a track is not a replicate by itself. To name conditions and replicates, fill "
        f"in tables/{SHEET}.csv and run again with --design and that file."
    )
    sheet = Table(SHEET, caption, design_sheet(result.tracks))
    return replace(report, notes=[*report.notes, note], files=[*report.files, sheet])


def _is_compared(tracks: Tracks, settings: RunSettings) -> bool:
    """An option of the comparison asks for one, which is refused if there is one condition."""
    is_asked = settings.control or settings.paired or settings.measures or settings.models
    return bool(is_asked) or settings.bins is not None or tracks.labels["condition"].nunique() > 1


def _lacks_replicates(tracks: Tracks) -> bool:
    replicates = tracks.labels.groupby("condition")["replicate"].nunique()
    return len(tracks) > 1 and bool((replicates == 1).all())


def _bins(settings: RunSettings) -> int:
    return PUBLISHED_BINS if settings.bins is None else settings.bins
