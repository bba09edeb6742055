"""Write the report on a result that was computed in Python."""

from collections.abc import Callable
from concurrent.futures import Executor
from os import PathLike
from pathlib import Path
from typing import Any

from biotempo.bands.result import Bands
from biotempo.comparison.maps.result import SammonMap
from biotempo.comparison.options import ComparisonOptions
from biotempo.comparison.result import Comparison
from biotempo.core.errors import InputError
from biotempo.core.files import with_home
from biotempo.core.notebook import Summarised
from biotempo.core.options import Options
from biotempo.core.results import Result
from biotempo.features import Changes, Clusters, Differences, Rhythms
from biotempo.microtubules.agreement import Agreement
from biotempo.microtubules.comets import Comets
from biotempo.microtubules.result import MicrotubuleEvents
from biotempo.phases.options import NetworkOptions
from biotempo.phases.result import Phases
from biotempo.report.comparison import comparison_report
from biotempo.report.content import Report
from biotempo.report.folder import PAGE, OutputFolder
from biotempo.report.maps import map_report
from biotempo.report.options import WritingOptions
from biotempo.report.writing import files_of
from biotempo.transport.result import ParsedTracks
from biotempo.workflow import bands, comets, features, microtubules, phases, transport
from biotempo.workflow.commands.bands import BandsReportOptions
from biotempo.workflow.commands.transport import TransportReportOptions

Reporter = Callable[[Any, Any, Executor | None], Report]

# For each type of result, the options of its report and what makes that.
REPORTERS: dict[type[Result], tuple[type[Options], Reporter]] = {
    ParsedTracks: (TransportReportOptions, transport.report_on),
    MicrotubuleEvents: (ComparisonOptions, microtubules.report_on),
    Agreement: (ComparisonOptions, microtubules.report_on),
    **dict.fromkeys((Changes, Differences, Rhythms, Clusters), (Options, features.report_on)),
    Comets: (ComparisonOptions, comets.report_on),
    Phases: (NetworkOptions, phases.report_on),
    Bands: (BandsReportOptions, bands.report_on),
    Comparison: (Options, lambda result, *_: comparison_report(result)),
    SammonMap: (Options, lambda result, *_: map_report(result)),
}


def write_report(
    result: Result, folder: str | PathLike[str], *, executor: Executor | None = None, **options: Any
) -> Path:
    """Write a result's offline page, its tables (CSV, Excel) and its figures.

    An earlier report in the folder is replaced, but only once the new one is complete. No other
    file there is touched.

    Parameters
    ----------
    result
        The result of an analysis, such as `parse_tracks` or `find_phases`. The conditions of
        tracks are compared.
    folder
        Where to write. It is made if need be.
    executor
        Where any further work runs. The default is a thread for each core.
    **options
        Those of the result's command that apply once the result is known, such as `control=`,
        `censor=` or `figures=["pdf", "png"]`.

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
    name = type(result).__name__
    if type(result) not in REPORTERS:
        known = ", ".join(kind.__name__ for kind in REPORTERS)
        raise InputError(f"There is no report on the type {name}. Give one of {known}.")
    kind, report_on = REPORTERS[type(result)]
    allowed = kind.options() | WritingOptions.options()
    if unknown := [option for option in options if option not in allowed]:
        raise InputError(
            f"The report on a {name} does not take `{unknown[0]}=`. It takes {', '.join(allowed)}."
        )
    formats = WritingOptions.of(options).figures
    output = OutputFolder(with_home(folder), tuple(map(Path, _inputs(result))))
    output.check([PAGE])
    output.replace(files_of(report_on(result, kind.of(options), executor), formats))
    return output.path / PAGE


def _inputs(holder: object) -> list[str]:
    """The files that a result came from, which its report must not replace."""
    parts = [part for part in vars(holder).values() if isinstance(part, Summarised)]
    return [*getattr(holder, "sources", ()), *(file for part in parts for file in _inputs(part))]
