"""The commands that write a report. They differ only in their settings."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from biotempo.cli.parameters import KEYWORD, as_command
from biotempo.cli.terminal import print_heading, print_summary, progress_bar
from biotempo.cli.workers import EVERY_CORE, Workers
from biotempo.core.errors import InputError
from biotempo.core.version import __version__
from biotempo.workflow.checksums import input_paths, require_unchanged
from biotempo.workflow.commands.base import Command
from biotempo.workflow.settings_file import read_provenance, read_settings

Config = Annotated[
    Path | None,
    Parameter(help="The settings.toml of a run to repeat. Options given here override it."),
]


def analysis_command(kind: type[Command]) -> Callable[..., None]:
    """The function that cyclopts calls for a command."""
    config = inspect.Parameter("config", KEYWORD, default=None, annotation=Config)
    workers = inspect.Parameter("workers", KEYWORD, default=EVERY_CORE, annotation=Workers)
    extra = [config, workers] if kind.is_parallel else [config]
    return as_command(kind, partial(_start, kind), extra)


def run_and_summarise(command: Command, workers: Workers) -> None:
    """Run the analysis behind a progress bar, and print its findings."""
    with workers.executor() as executor, progress_bar() as stage:
        from biotempo.report.folder import PAGE
        from biotempo.workflow.running import run

        report = run(command, executor=executor, stage=stage)
    print_summary(report, command.output / PAGE)


def _start(
    command: type[Command],
    /,
    config: Path | None = None,
    workers: Workers = EVERY_CORE,
    **given: Any,
) -> None:
    if config:
        stored = read_settings(config, command)
        _check_provenance(config, {key: stored[key] for key in stored if key not in given})
        given = stored | given
    if "files" not in given:
        example = f"biotempo {command.name} {command.example_file}"
        raise InputError(f"Name the files to read, as in: {example}")
    if "output" not in given:
        raise InputError("Name a folder to write to, such as -o out.")
    run_and_summarise(command.of(given), workers)


def _check_provenance(config: Path, kept: Mapping[str, object]) -> None:
    """Refuse inputs that have changed, and point out another release."""
    version, checksums = read_provenance(config)
    require_unchanged(input_paths(kept), checksums, config)
    if version not in (None, __version__):
        print_heading(
            f"{config} is from biotempo {version}, and this is {__version__}. Results may differ."
        )
