"""Everything that decides a run's output. Fields are named as the options of the command."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar


@dataclass(frozen=True, kw_only=True)
class ReadSettings:
    """Track files or folders, and the options of `read_tracks`."""

    files: tuple[Path, ...]
    pixel_size: float | str | None = None
    frame_interval: float | str | None = None
    length_unit: str | None = None
    time_unit: str | None = None
    columns: Mapping[str, str] | None = None
    design: Path | None = None
    encoding: str | None = None


@dataclass(frozen=True, kw_only=True)
class CommandSettings:
    """What every command that writes an output folder has."""

    command: ClassVar[str]
    example_file: ClassVar[str]

    files: tuple[Path, ...]
    output: Path


@dataclass(frozen=True, kw_only=True)
class RunSettings(ReadSettings, CommandSettings):
    """What the commands that analyse tracks have in common. It adds the options of `compare`."""

    example_file: ClassVar[str] = "tracks.csv"

    edits: Path | None = None
    control: str | None = None
    paired: bool = False
    measures: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    bins: int | None = None

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the run reads."""
        return [*self.files, *([self.design] if self.design else [])]


@dataclass(frozen=True, kw_only=True)
class TransportSettings(RunSettings):
    """A run of `biotempo transport`. It adds the options of `parse_tracks` and its statistics."""

    command: ClassVar[str] = "transport"

    calibration: tuple[Path, ...] = ()
    method: str = "kalman"
    band: str = "wide"
    prior: float = 0.0
    pause_speed: float | str | None = None
    drift: tuple[Path, ...] = ()
    polarity: int | None = None
    minus_end: tuple[float, ...] = ()
    plus_end: tuple[float, ...] = ()
    polarities: Path | None = None
    minus_ends: Path | None = None
    plus_ends: Path | None = None
    min_length: float | str | None = None
    max_rms: float | str | None = None
    min_duration: float | str | None = None
    censor: bool = True
    pool: bool = True
    seed: int = 0

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the run reads."""
        sheets = filter(None, [self.polarities, self.minus_ends, self.plus_ends])
        return [*super().inputs, *self.calibration, *self.drift, *sheets]
