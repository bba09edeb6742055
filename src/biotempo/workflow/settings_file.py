"""settings.toml, which repeats a run.

It is a stored format: every later release must open what this one writes. Keys may be added, with
defaults; any other change needs a new `FORMAT_VERSION`, and must still read the older ones.
"""

import os
import re
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from biotempo.core.errors import InputError
from biotempo.core.files import with_home
from biotempo.core.options import Option, nearest_option
from biotempo.core.version import __version__
from biotempo.workflow.commands.base import Command

FILE_NAME = "settings.toml"
FORMAT_VERSION = 1
HEADER_KEYS = ("format_version", "biotempo_version", "command")
# For each command, the keys that earlier releases wrote and that no longer choose anything.
RETIRED_KEYS = {"phases": ("rule",)}
CHECKSUMS = "sha256"
CHECKSUM = re.compile("[0-9a-f]{64}")


class Provenance(NamedTuple):
    """The release that wrote a settings file, and the checksums that its inputs had."""

    version: str | None
    checksums: dict[Path, str]


def settings_text(command: Command, checksums: Mapping[Path, str] | None = None) -> str:
    """The content of the file in the output folder.

    Paths within that folder are relative, and others absolute, so that the folder can be renamed,
    and a run in a copy of it neither reads nor replaces the original.
    """
    header = dict(zip(HEADER_KEYS, (FORMAT_VERSION, __version__, command.name), strict=True))
    options, folder = command.options(), command.output.resolve()
    values = {
        key: _stored(options[key].written(value), folder)
        for key, value in command.values().items()
        if value not in (None, ())
    }
    comments = [f"To repeat this run: biotempo {command.name} --config {FILE_NAME}"]
    if unset := [key for key in options if key not in values]:
        comments += textwrap.wrap(f"Not set, so left to biotempo: {', '.join(unset)}.", 96)
    if checksums:
        values[CHECKSUMS] = {_path(file, folder): digest for file, digest in checksums.items()}
    return "".join([*(f"# {line}\n" for line in comments), *_assignments(header | values)])


def read_provenance(file: Path) -> Provenance:
    """What the file records of the run that wrote it. One written by hand records nothing."""
    stored = _read_toml(file)
    table = stored.get(CHECKSUMS, {})
    if not isinstance(table, dict):
        raise InputError(f"In {file}, {CHECKSUMS} must give each path a checksum in quotes.")
    for name, text in table.items():
        if not CHECKSUM.fullmatch(str(text)):
            raise InputError(
                f"In {file}, {name} is under {CHECKSUMS}, but {text!r} is no checksum. "
                f"If it is a setting, move it above [{CHECKSUMS}]."
            )
    # Only the folder is resolved, as a file in a folder of inputs is recorded by its name there.
    folder = file.parent.resolve()
    checksums = {Path(os.path.normpath(folder / name)): text for name, text in table.items()}
    return Provenance(stored.get("biotempo_version"), checksums)


def read_settings(file: Path, kind: type[Command]) -> dict[str, Any]:
    """The options of `kind` that the file sets. Relative paths start from the file's folder."""
    stored = _read_toml(file)
    _check_header(file, stored, kind.name)
    options = kind.options()
    values: dict[str, Any] = {}
    for key, value in stored.items():
        if key in options:
            # An empty list is how the first release wrote one that was not set.
            values |= {key: _loaded(file, options[key], value)} if value != [] else {}
        elif key not in (*HEADER_KEYS, CHECKSUMS, *RETIRED_KEYS.get(kind.name, ())):
            remedy = nearest_option(key, options)
            raise InputError(f"{file} has an unknown setting, {key}. {remedy}")
    return values


def _assignments(values: Mapping[str, object]) -> Iterator[str]:
    """TOML with dotted keys. A table's heading would swallow any setting added at the end."""
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from (f"{key}.{tomli_w.dumps({name: each})}" for name, each in value.items())
        else:
            yield tomli_w.dumps({key: value})


def _stored(value: object, folder: Path) -> object:
    if isinstance(value, tuple):
        return [_stored(item, folder) for item in value]
    if isinstance(value, Mapping):
        # TOML has no None, so an empty header stands for it.
        return {role: header or "" for role, header in value.items()}
    return _path(with_home(value).resolve(), folder) if isinstance(value, Path) else value


def _path(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)


def _loaded(file: Path, option: Option, value: object) -> object:
    try:
        return _restored(option.checked(value), file.parent)
    except ValueError:
        raise InputError(
            f"In {file}, {option.name} must be {option.expected}, not {value!r}."
        ) from None


def _restored(value: object, folder: Path) -> object:
    """The inverse of `_stored`."""
    if isinstance(value, tuple):
        return tuple(_restored(item, folder) for item in value)
    if isinstance(value, Mapping):
        return {role: header or None for role, header in value.items()}
    return folder / value if isinstance(value, Path) else value


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        # Notepad may put a byte-order mark first.
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} is not a settings file in TOML: {error}.") from error


def _check_header(file: Path, stored: Mapping[str, object], command: str) -> None:
    version = stored.get("format_version")
    if type(version) is not int or version < 1:
        raise InputError(f"{file} must begin with the line format_version = {FORMAT_VERSION}.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{file} has format_version {version}, but biotempo {__version__} reads only up to "
            f"{FORMAT_VERSION}. Upgrade biotempo."
        )
    if stored.get("command", command) != command:
        raise InputError(f"{file} is for biotempo {stored['command']}, not biotempo {command}.")
