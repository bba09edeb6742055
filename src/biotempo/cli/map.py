"""`biotempo map`."""

from pathlib import Path

from biotempo.cli.options import Config, Output, run_settings
from biotempo.cli.terminal import print_summary, progress_bar
from biotempo.workflow.map_settings import MapRunSettings


def sammon_map(
    *files: Path,
    output: Output = None,
    method: str | None = None,
    dimensions: int | None = None,
    kind: str | None = None,
    names: str | None = None,
    metric: str | None = None,
    scale: str | None = None,
    encoding: str | None = None,
    config: Config = None,
) -> None:
    """Draw a Sammon map of any distance matrix or table of measures.

    Parameters
    ----------
    files
        One table: a square matrix, or a row for each point and a column for each measure.
    method
        lbfgs (the default), or descent, the iteration of Bhattacharya et al. (2008).
    dimensions
        The number of axes. The default is 2.
    kind
        distances or measures, if the table was taken for the other.
    names
        The header of a column of numbers that names the points. Columns of text always do.
    metric
        For measures: euclidean (the default), cityblock, chebyshev, cosine or correlation.
    scale
        For measures: sd (the default) gives each the same spread, and none leaves them as they are.
    encoding
        The text encoding, such as cp1252, if it was not recognised.
    """
    given = {
        "files": files,
        "output": output,
        "method": method,
        "dimensions": dimensions,
        "kind": kind,
        "names": names,
        "metric": metric,
        "scale": scale,
        "encoding": encoding,
    }
    settings = run_settings(MapRunSettings, config, given)
    with progress_bar():
        from biotempo.report.writing import PAGE
        from biotempo.workflow.map import run_map

        report = run_map(settings)
    print_summary(report.findings, report.notes, settings.output / PAGE)
