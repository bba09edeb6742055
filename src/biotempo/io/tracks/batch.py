"""Reading the files of a batch one by one, and keeping account of those that are skipped."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from biotempo.core.errors import InputError
from biotempo.core.phrases import quoted
from biotempo.io.sources import Listing, PathLike, Source, list_sources
from biotempo.io.tracks.design import ReadSheet, match_row, with_scales
from biotempo.io.tracks.design_sheet import DesignSheet
from biotempo.io.tracks.errors import CompanionError
from biotempo.io.tracks.formats.imagej_roi import EACH_LINE, ONE_TIP, ROI_SUFFIXES
from biotempo.io.tracks.opening import open_sheets
from biotempo.io.tracks.request import Request


@dataclass(frozen=True)
class FileBatch:
    """What was read, and the reason why each other file, folder or sheet was skipped."""

    entries: list[ReadSheet]
    skipped: dict[str, str]
    has_folders: bool = False

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that were read."""
        return tuple(dict.fromkeys(str(each.source.path) for each in self.entries if each.source))

    def describe_skipped(self) -> list[str]:
        """A note for each reason."""
        names: dict[str, list[str]] = {}
        for name, reason in self.skipped.items():
            names.setdefault(reason, []).append(name)
        return [f"Skipped {reason}: {quoted(each)}." for reason, each in names.items()]


def read_batch(
    paths: PathLike | Iterable[PathLike],
    request: Request,
    sheet: DesignSheet | None,
    encoding: str | None,
) -> FileBatch:
    """Read every file that may hold tracks. An unreadable data file stops the batch."""
    listing = list_track_files(paths, sheet.path if sheet else None, request.format)
    batch = FileBatch([], listing.skipped, listing.has_folders)
    refusals: list[InputError] = []
    for source in listing.sources:
        for place, outcome in _read_file(source, request, sheet, encoding, batch.skipped):
            if isinstance(outcome, ReadSheet):
                batch.entries.append(outcome)
            else:
                refusals.append(outcome)
                batch.skipped[place.name] = _reason(place, outcome)
    if batch.entries:
        return batch
    if refusals:
        raise refusals[0]
    skipped = "".join(f"{note} " for note in batch.describe_skipped())
    raise InputError(
        f"{listing.folder} holds no file of tracks. {skipped}Check the folder, or name a file "
        "by itself to read it whatever its extension."
    )


def list_track_files(
    paths: PathLike | Iterable[PathLike], design: Path | None, wanted_format: str
) -> Listing:
    """ROIs beside tables are seldom tracks, so they are listed only if alone or asked for."""
    paths = [*paths] if isinstance(paths, Iterator) else paths
    listing = list_sources(paths, design)
    if listing.sources and wanted_format not in (EACH_LINE, ONE_TIP):
        return listing
    return list_sources(paths, design, ROI_SUFFIXES)


def _read_file(
    source: Source,
    request: Request,
    design: DesignSheet | None,
    encoding: str | None,
    skipped: dict[str, str],
) -> Iterator[tuple[Source, ReadSheet | InputError]]:
    """The entry of each sheet, or the error which shows that it holds no tracks."""
    for sheet in open_sheets(source, request.format, encoding, skipped):
        match = match_row(design, sheet.source)
        calibration = with_scales(request.calibration, match)
        try:
            recording = sheet.read(replace(request, calibration=calibration))
        except InputError as error:
            if not sheet.is_stray(error):
                raise
            yield sheet.source, error
        else:
            yield sheet.source, ReadSheet(recording, sheet.source, match, calibration)


def _reason(source: Source, error: InputError) -> str:
    if isinstance(error, CompanionError):
        return error.description
    return "sheets with no tracks" if source.sheet else "text with no rows of numbers"
