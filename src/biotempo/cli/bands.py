"""`biotempo bands`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from biotempo.cli.course_options import NO_COURSE_OPTIONS, CourseOptions
from biotempo.cli.options import Config, Output, run_settings
from biotempo.cli.running import run_and_summarise
from biotempo.cli.workers import EVERY_CORE, Workers
from biotempo.workflow.bands_settings import BandsSettings

Times = Annotated[tuple[float, ...], Parameter(consume_multiple=True)]


@Parameter(name="*", group=Group("The inflexion method", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class SolverOptions:
    """How the published method is solved.

    Parameters
    ----------
    solver
        direct (the default), or monte_carlo, which suits only a few times.
    cells
        The direct solver's cells at each guide point. The default is 128.
    paths
        The plausible paths that the Monte Carlo solver collects. The default is 10000.
    seed
        The seed of the random paths and measurement errors. The default is 0.
    """

    solver: str | None = None
    cells: int | None = None
    paths: int | None = None
    seed: int | None = None


NO_SOLVER_OPTIONS = SolverOptions()


def bands(
    *files: Path,
    output: Output = None,
    suggest: int | None = None,
    candidates: Times = (),
    criterion: str | None = None,
    features: Annotated[tuple[str, ...], Parameter(consume_multiple=True)] = (),
    components: int | None = None,
    times: Times = (),
    axis: str | None = None,
    method: str | None = None,
    withhold: Times = (),
    config: Config = None,
    workers: Workers = EVERY_CORE,
    reading: CourseOptions = NO_COURSE_OPTIONS,
    solving: SolverOptions = NO_SOLVER_OPTIONS,
) -> None:
    """Show what may lie between the measured times, and which sample to assay next.

    Parameters
    ----------
    files
        One table of features by samples, such as a count matrix.
    suggest
        How many times to suggest. The default is 3.
    candidates
        The times of the samples that you could assay, such as 1 3 5. By default, any time.
    criterion
        How to choose: change (the default), or the paper's width or area.
    features
        The names of the features that matter. By default, all.
    components
        Describe this many principal components instead of the features.
    times
        The times to tabulate. By default the measured, halfway and suggested ones.
    axis
        linear or log. By default log for a dilution series of a treatment, and otherwise linear.
    method
        gp (the default), or inflexion, the method of Falin and Tyler (2011), whose bands are
        often far too narrow.
    withhold
        The measured times to check the bands against. By default each inner time, in two rounds.
    """
    chosen = {"suggest": suggest, "candidates": candidates, "criterion": criterion}
    described = {"features": features, "components": components, "times": times, "axis": axis}
    run = {"files": files, "output": output, "method": method, "withhold": withhold}
    given = reading.as_settings() | vars(solving) | chosen | described | run
    run_and_summarise(run_settings(BandsSettings, config, given), workers)
