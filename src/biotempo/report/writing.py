"""From a result to the files of its report."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from biotempo.bands import Bands
from biotempo.comparison import Comparison, SammonMap
from biotempo.microtubules import Agreement, MicrotubuleEvents
from biotempo.phases import Phases, phase_networks
from biotempo.report import bands, comparison, maps, microtubules, phases, transport
from biotempo.report.charts import FORMATS, write_chart
from biotempo.report.content import Report
from biotempo.report.folder import PAGE, OutputFolder
from biotempo.report.page import write_page
from biotempo.report.tables import write_csv
from biotempo.report.workbook import WORKBOOK, write_workbook
from biotempo.transport import ParsedTracks

__all__ = ["PAGE", "in_every_format", "write_files", "write_report"]


def write_report(
    result: ParsedTracks | MicrotubuleEvents | Agreement | Phases | Bands | Comparison | SammonMap,
    folder: str | PathLike[str],
) -> Path:
    """Write a result's offline page, its tables (CSV, Excel) and its figures (SVG, PDF, PNG).

    An earlier report in the folder is replaced, but only once the new one is complete. No other
    file there is touched.

    Parameters
    ----------
    result
        The result of `parse_tracks`, `microtubule_events` (whose conditions are compared),
        `microtubule_agreement`, `compare`, `sammon`, `find_phases` or `estimate_bands`.
    folder
        Where to write. It is made if need be.

    Returns
    -------
    Path
        The page, `report.html`.

    Raises
    ------
    InputError
        If the folder cannot be written, or a file that biotempo did not write is in the way.

    Examples
    --------
    >>> import biotempo as bt
    >>> from tempfile import TemporaryDirectory
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(2, rng=0).tracks)
    >>> with TemporaryDirectory() as folder:
    ...     bt.write_report(parsed, folder).name
    'report.html'
    """
    if isinstance(result, Phases):
        sources, patterns = result.course.sources, phases.FILE_PATTERNS
        report = phases.phases_report([phases.Condition(result, phase_networks(result))])
    elif isinstance(result, Bands):
        sources, patterns = result.course.sources, bands.FILE_PATTERNS
        report = bands.bands_report([bands.Condition.of(result)])
    elif isinstance(result, MicrotubuleEvents | Agreement):
        sources, patterns, report = microtubules.standalone(result)
    elif isinstance(result, Comparison):
        sources, patterns = result.sources, comparison.FILE_PATTERNS
        report = comparison.comparison_report(result)
    elif isinstance(result, SammonMap):
        sources, patterns, report = (), maps.FILE_PATTERNS, maps.map_report(result)
    else:
        sources, patterns, report = transport.standalone(result)
    output = OutputFolder(Path(folder).expanduser(), tuple(map(Path, sources)))
    output.check(in_every_format(patterns))
    with output.replacing() as staged:
        write_files(report, staged)
    return output.path / PAGE


def in_every_format(patterns: Iterable[str]) -> Iterator[str]:
    """A report's file patterns, which name figures as SVG, with the files that go with them."""
    yield WORKBOOK
    for pattern in patterns:
        stem = pattern.removesuffix(".svg")
        yield from [pattern] if stem == pattern else (f"{stem}.{suffix}" for suffix in FORMATS)


def write_files(report: Report, folder: Path) -> None:
    """Write every file of a report into an empty folder."""
    tables, figures = folder / "tables", folder / "figures"
    tables.mkdir()
    figures.mkdir()
    for table in report.files:
        write_csv(table, tables / f"{table.name}.csv")
    write_workbook(report.files, folder / WORKBOOK)
    for section in report.sections:
        for chart in section.charts:
            write_chart(chart, figures)
    write_page(report, figures, folder / PAGE)
