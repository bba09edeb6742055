"""`biotempo phases`."""

from dataclasses import dataclass
from pathlib import Path

from cyclopts import Group, Parameter

from biotempo.cli.course_options import NO_COURSE_OPTIONS, CourseOptions
from biotempo.cli.options import Config, Output, run_settings
from biotempo.cli.running import run_and_summarise
from biotempo.cli.workers import EVERY_CORE, Workers
from biotempo.workflow.phases_settings import PhasesSettings


@Parameter(name="*", group=Group("Networks", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class NetworkOptions:
    """How networks are built and compared.

    Parameters
    ----------
    similarity
        What joins two features: pearson (the default), spearman, euclidean or mutual_information.
    edge_level
        The share of unrelated pairs that get an edge by chance. The default is 0.01.
    max_nodes
        The most features in the exported networks. The default is 300.
    network_property
        With the network method, what is compared: degree (the default), density, closeness or
        betweenness.
    penalty
        With the network method, what makes a break costly: count (the default), length or none.
    min_cv
        With the network method, the least coefficient of variation of a feature. The default is
        1, or no filter for signed data.
    max_features
        With the network method, keep only this many features, the most variable.
    """

    similarity: str | None = None
    edge_level: float | None = None
    max_nodes: int | None = None
    network_property: str | None = None
    penalty: str | None = None
    min_cv: float | None = None
    max_features: int | None = None


NO_NETWORK_OPTIONS = NetworkOptions()


def phases(
    *files: Path,
    output: Output = None,
    n_breaks: int | None = None,
    min_length: int | None = None,
    method: str | None = None,
    rule: str | None = None,
    config: Config = None,
    workers: Workers = EVERY_CORE,
    reading: CourseOptions = NO_COURSE_OPTIONS,
    networks: NetworkOptions = NO_NETWORK_OPTIONS,
) -> None:
    """Find where a time course changes phase, and which features drive each change.

    Parameters
    ----------
    files
        One table of features by samples, such as a count matrix.
    n_breaks
        The number of breaks. By default the data choose it, and may choose none.
    min_length
        The fewest times in a phase. The default, 1 to 4, suits the design.
    method
        subspace (the default), or network, the method of Omranian et al. (2013).
    rule
        How subspace judges a break: against replicate noise (replicate) or surrogate courses
        (surrogate). The default takes the first for replicated courses of under 20 times.
    """
    given = (reading.as_settings() | vars(networks)) | {
        "files": files,
        "output": output,
        "n_breaks": n_breaks,
        "min_length": min_length,
        "method": method,
        "rule": rule,
    }
    run_and_summarise(run_settings(PhasesSettings, config, given), workers)
