"""A run's output: its report, and the settings that repeat it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from biotempo.core.errors import InputError
from biotempo.report.content import Report
from biotempo.report.folder import OutputFolder
from biotempo.report.writing import in_every_format, write_files
from biotempo.workflow.checksums import checksums_of, input_paths
from biotempo.workflow.settings import CommandSettings
from biotempo.workflow.settings_file import FILE_NAME, read_settings, settings_text


@dataclass(frozen=True)
class RunOutput:
    """An output folder that has been checked, and the settings file to put there, if any."""

    folder: OutputFolder
    settings_text: str | None

    @classmethod
    def checked(
        cls, settings: CommandSettings, inputs: Iterable[Path], patterns: Iterable[str]
    ) -> Self:
        """Refuse the folder unless the settings and files matching `patterns` can be written."""
        folder = OutputFolder(settings.output, (*inputs, *input_paths(vars(settings))))
        folder.check(in_every_format(patterns))
        # Editing the settings in place and running them again is natural, so such a file stays.
        if not folder.owns(FILE_NAME) and _repeats(folder.path / FILE_NAME, settings):
            return cls(folder, None)
        folder.check([FILE_NAME])
        return cls(folder, settings_text(settings, checksums_of(input_paths(vars(settings)))))

    def write(self, report: Report) -> None:
        """Replace the previous output."""
        with self.folder.replacing() as staged:
            write_files(report, staged)
            if self.settings_text is not None:
                (staged / FILE_NAME).write_text(self.settings_text, "utf-8", errors="replace")


def _repeats(file: Path, settings: CommandSettings) -> bool:
    kind = type(settings)
    try:
        stored = kind(**read_settings(file, kind))
    except (InputError, OSError, TypeError):
        return False
    is_same_folder = stored.output.resolve() == settings.output.resolve()
    return is_same_folder and settings_text(stored) == settings_text(settings)
