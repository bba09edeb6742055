"""`biotempo demo`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from biotempo.cli.analysis import run_and_summarise
from biotempo.cli.terminal import print_heading
from biotempo.cli.workers import EVERY_CORE, Workers


def demo(
    *,
    output: Annotated[Path, Parameter(alias="-o", show_default=True)] = Path("biotempo-demo"),
    workers: Workers = EVERY_CORE,
) -> None:
    """Write simulated example files, and analyse them.

    Parameters
    ----------
    output
        The folder to write to.
    """
    from biotempo.workflow.demos.examples import write_examples

    for title, command in write_examples(output).items():
        print_heading(f"{title}: {command.files[0]}")
        run_and_summarise(command, workers)
