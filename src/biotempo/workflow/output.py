"""A run's output: its report, and the settings that repeat it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.report.content import Report
from biotempo.report.folder import PAGE, OutputFolder
from biotempo.report.options import WritingOptions
from biotempo.report.workbook import WORKBOOK
from biotempo.report.writing import files_of
from biotempo.workflow.checksums import checksums_of, input_paths
from biotempo.workflow.commands.base import Command
from biotempo.workflow.settings_file import FILE_NAME, read_settings, settings_text


@dataclass(frozen=True)
class RunOutput:
    """An output folder that has been checked, and the settings file to put there, if any."""

    folder: OutputFolder
    settings_text: str | None

    @classmethod
    def checked(cls, command: Command) -> Self:
        """Refuse a folder in which the page, the workbook or the settings cannot be written."""
        inputs = input_paths(command.values())
        folder = OutputFolder(command.output, tuple(inputs))
        folder.check([PAGE, WORKBOOK])
        # Editing the settings in place and running them again is natural, so such a file stays.
        if not folder.owns(FILE_NAME) and _repeats(folder.path / FILE_NAME, command):
            return cls(folder, None)
        folder.check([FILE_NAME])
        return cls(folder, settings_text(command, checksums_of(inputs)))

    def write(self, report: Report, options: WritingOptions, progress: Progress | None) -> None:
        """Replace the previous output."""
        files = files_of(report, options.figures)
        if (text := self.settings_text) is not None:
            files[FILE_NAME] = lambda file: file.write_text(text, "utf-8", errors="replace")
        self.folder.replace(files, progress)


def _repeats(file: Path, command: Command) -> bool:
    kind = type(command)
    try:
        stored = kind.of(read_settings(file, kind))
    except (InputError, OSError, TypeError):
        return False
    is_same_folder = stored.output.resolve() == command.output.resolve()
    return is_same_folder and settings_text(stored) == settings_text(command)
