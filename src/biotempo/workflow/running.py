"""Run a command: check its folder, analyse, and write."""

from collections.abc import Callable
from concurrent.futures import Executor
from importlib import import_module

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.io.drafts import UnclearDesignError
from biotempo.report.content import Report
from biotempo.workflow.commands.base import Command
from biotempo.workflow.output import RunOutput


def run(
    command: Command,
    *,
    executor: Executor | None = None,
    stage: Callable[[str], Progress | None] = lambda _: None,
) -> Report:
    """Write the command's output folder, and return what its report says.

    `stage` is called with the name of each stage, and gives what to tell of its progress.
    """
    output = RunOutput.checked(command)
    # Only the analysis that is wanted is imported, as each takes a while to load.
    workflow = import_module(f"biotempo.workflow.{command.name}")
    try:
        report: Report = workflow.analyse(command, executor, stage("Analysing"))
    except UnclearDesignError as error:
        draft = error.write_draft(command.output)
        raise InputError(
            f"{error} A draft is in {draft}. Check and correct it, and run again with "
            f"`{error.option}={draft.as_posix()!r}`."
        ) from error
    output.write(report, command.writing, stage("Writing the report"))
    return report
