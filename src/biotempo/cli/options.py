"""Options that several commands share, and their way into a run's settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cyclopts import Group, Parameter

from biotempo.cli.terminal import print_heading
from biotempo.core.errors import InputError
from biotempo.core.version import __version__
from biotempo.workflow.checksums import input_paths, require_unchanged
from biotempo.workflow.settings import CommandSettings
from biotempo.workflow.settings_file import read_provenance, read_settings

Settings = TypeVar("Settings", bound=CommandSettings)

Output = Annotated[Path | None, Parameter(alias="-o", help="The folder to write to.")]
Config = Annotated[
    Path | None,
    Parameter(help="The settings.toml of a run to repeat. Options given here override it."),
]
EditsFile = Annotated[
    Path | None, Parameter(help="Corrections by hand, as downloaded from an earlier report.")
]


@Parameter(name="*", group=Group("Reading", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read track files.

    Parameters
    ----------
    pixel_size
        The size of a pixel, such as 0.1um, for positions in pixels.
    frame_interval
        The time between frames, such as 50ms, for times in frames.
    length_unit
        The unit of positions, such as um or nm, if the file does not say.
    time_unit
        The unit of times, such as s or min, if the file does not say.
    columns
        Columns that were not recognised, each as ROLE=NAME, such as track=ID time=T. With
        no name, the role is left unfilled.
    design
        A sheet with each file's condition, replicate, pixel_size or frame_interval. Without one,
        conditions and replicates come from columns, or from folders condition/replicate/file.
    encoding
        The text encoding, such as cp1252, if it was not recognised.
    """

    pixel_size: str | None = None
    frame_interval: str | None = None
    length_unit: str | None = None
    time_unit: str | None = None
    columns: Annotated[tuple[str, ...], Parameter(consume_multiple=True)] = ()
    design: Path | None = None
    encoding: str | None = None

    def as_settings(self) -> dict[str, Any]:
        """The options under the names, and with the types, of `ReadSettings`."""
        return vars(self) | {"columns": dict(map(role_and_name, self.columns)) or None}


NO_READ_OPTIONS = ReadOptions()


@Parameter(name="*", group=Group("Comparing conditions", sort_key=5))
@dataclass(frozen=True, kw_only=True)
class CompareOptions:
    """How to compare the conditions, when there are several.

    Parameters
    ----------
    control
        The condition to test each of the others against. By default all pairs are tested.
    paired
        Replicates of one name belong together, as those of one day or preparation do.
    measures
        What to test, as named in tests.csv; by default everything.
    models
        What to map, such as histogram haar markov. By default every model.
    bins
        The number of bins of the histogram model. The default is the paper's.
    """

    control: str | None = None
    paired: bool | None = None
    measures: Annotated[tuple[str, ...], Parameter(consume_multiple=True)] = ()
    models: Annotated[tuple[str, ...], Parameter(consume_multiple=True)] = ()
    bins: int | None = None


NO_COMPARE_OPTIONS = CompareOptions()


def run_settings(kind: type[Settings], config: Path | None, given: Mapping[str, Any]) -> Settings:
    """The settings in the file, if there is one, overridden by the options that were given."""
    values = {name: value for name, value in given.items() if value not in (None, ())}
    if config:
        stored = read_settings(config, kind)
        _check_provenance(config, {key: stored[key] for key in stored if key not in values})
        values = stored | values
    if not values.get("files"):
        raise InputError(
            f"Name the files to read, as in: biotempo {kind.command} {kind.example_file}"
        )
    if "output" not in values:
        raise InputError("Name a folder to write to, such as -o out.")
    return kind(**values)


def _check_provenance(config: Path, kept: Mapping[str, object]) -> None:
    """Refuse inputs that have changed, and point out another release."""
    version, checksums = read_provenance(config)
    require_unchanged(input_paths(kept), checksums, config)
    if version not in (None, __version__):
        print_heading(
            f"{config} is from biotempo {version}, and this is {__version__}. Results may differ."
        )


def role_and_name(pair: str) -> tuple[str, str]:
    """One word of --columns, split at its equals sign."""
    role, equals, name = pair.partition("=")
    if not equals:
        raise InputError(
            f"--columns takes ROLE=NAME, such as time=T, not {pair!r}. Files go before it."
        )
    return role, name
