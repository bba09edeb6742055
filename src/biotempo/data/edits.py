"""A user's corrections to tracks, and the file that holds them.

The file is a stored format: every later release must open what this one writes. Keys may be added,
with defaults, since a release refuses those that it does not know. Any other change needs a new
`FORMAT_VERSION`, and must still read the older ones.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from numbers import Real
from os import PathLike
from typing import Any, Self, TypeAlias, cast

from biotempo.core.errors import InputError
from biotempo.core.files import with_home
from biotempo.core.version import __version__

FORMAT_VERSION = 1
REMEDY = "Download the edits from the report again."

Choices: TypeAlias = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Edit:
    """What was decided about one track.

    Attributes
    ----------
    track
        Its name, as the tables give it.
    exclude
        Whether to leave it out.
    vertices
        Every time at which its velocity changes, in the time unit of the tables. Its first and
        last points are not listed. With None, the changes are found automatically.
    states
        Pairs of a time and the state of the segment that holds it, or a mapping of them. Cargo:
        "run", "pause" or "diffusive". Microtubules: "growth", "shortening", "attenuation" or
        "unclassified". No cut-off overrules them.
    outcomes
        The same for how a shortening event ends: in a "rescue", or at the "seed".
    seed
        The length at a microtubule's seed, in um, as in the table of its points.
    checksum
        Of the track's points when the edit was made. With None, they are not checked.
    """

    track: str
    _: KW_ONLY
    exclude: bool = False
    vertices: tuple[float, ...] | None = None
    states: Choices | None = None
    outcomes: Choices | None = None
    seed: float | None = None
    checksum: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "track", str(self.track))
        if not isinstance(self.exclude, bool):
            raise self._refusal("exclude must be true or false")
        if not isinstance(self.checksum, str | None):
            raise self._refusal("checksum must be text in quotes")
        if self.vertices is not None:
            is_list = isinstance(self.vertices, Iterable) and not isinstance(self.vertices, str)
            times: list[Any] = list(self.vertices) if is_list else [None]
            if not all(map(_is_number, times)):
                raise self._refusal("vertices must be a list of times, such as [1.5, 4]")
            object.__setattr__(self, "vertices", tuple(sorted(map(float, times))))
        for key in ("states", "outcomes"):
            object.__setattr__(self, key, self._choices(key))
        if self.seed is not None:
            if not _is_number(self.seed):
                raise self._refusal("seed must be a length in um, such as 1.5")
            object.__setattr__(self, "seed", float(self.seed))

    @property
    def corrects(self) -> bool:
        """Whether it keeps the track, and changes something about it."""
        parts = self.vertices, self.states, self.outcomes, self.seed
        return not self.exclude and any(part is not None for part in parts)

    def as_stored(self) -> dict[str, object]:
        """The keys that the file holds."""
        return {
            key: value
            for key, value in vars(self).items()
            if value is not None and value is not False
        }

    def _choices(self, key: str) -> Choices | None:
        given = getattr(self, key)
        if given is None:
            return None
        pairs = list(given.items()) if isinstance(given, Mapping) else given
        if not isinstance(pairs, list | tuple) or not all(map(_is_choice, pairs)):
            raise self._refusal(f"{key} must be a list of pairs, each a time and a name in quotes")
        return tuple(sorted((float(time), name) for time, name in pairs)) or None

    def _refusal(self, rule: str) -> InputError:
        return InputError(f"In the edit of track {self.track!r}, {rule}.")


@dataclass(frozen=True)
class Edits:
    """Corrections to a batch of tracks, for `parse_tracks` or `microtubule_events`.

    Attributes
    ----------
    tracks
        One `Edit` for each track that is corrected.
    source
        The file that they came from, for messages.

    Examples
    --------
    >>> import biotempo as bt
    >>> tracks = bt.simulate.runs_and_pauses(2, rng=0).tracks
    >>> edits = Edits([Edit("t0000", exclude=True), Edit("t0001", vertices=[2.5])])
    >>> bt.parse_tracks(tracks, edits=edits).segments["start"].round(3).tolist()
    [0.0, 2.5]
    """

    tracks: tuple[Edit, ...] = ()
    source: str = field(default="the edits", compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "tracks", tuple(self.tracks))
        for name, count in Counter(edit.track for edit in self.tracks).items():
            if count > 1:
                raise InputError(f"Track {name!r} is edited {count} times. Keep one edit of it.")

    @classmethod
    def read(cls, file: str | PathLike[str]) -> Self:
        """Read a file that the report's viewer, or `write`, has saved."""
        path = with_home(file)
        try:
            # Given bytes, the parser itself allows for a byte-order mark and UTF-16.
            stored = json.loads(path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check `edits=`.") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not a file of edits: {error}. {REMEDY}") from error
        try:
            return cls(tuple(map(_edit, _entries(stored))), str(path))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def write(self, file: str | PathLike[str]) -> None:
        """Save the edits as JSON, with one line for each track."""
        entries = (json.dumps(edit.as_stored(), ensure_ascii=False) for edit in self.tracks)
        lines = ",\n".join(f"    {entry}" for entry in entries)
        text = f'{{\n  "format_version": {FORMAT_VERSION},\n  "tracks": [\n{lines}\n  ]\n}}\n'
        with_home(file).write_text(text, encoding="utf-8")


EditsLike: TypeAlias = Edits | str | PathLike[str] | None
NO_EDITS = Edits()


def as_edits(given: EditsLike) -> Edits:
    """The argument `edits=` of an analysis, read if it is a path."""
    if isinstance(given, str | PathLike):
        return Edits.read(given)
    if not isinstance(given, Edits | None):
        raise InputError(
            f"Give edits as the path of a file or as Edits, not {type(given).__name__}."
        )
    return given or NO_EDITS


def _is_choice(pair: object) -> bool:
    match pair:
        case [time, str()]:
            return _is_number(time)
    return False


def _is_number(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    # Not math.isfinite, which raises an error for a whole number beyond any float.
    return -sys.float_info.max < cast(float, value) < sys.float_info.max


def _entries(stored: Any) -> list[Any]:
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(
            f"It has format_version {version}, but biotempo {__version__} reads only up to "
            f"{FORMAT_VERSION}. Upgrade biotempo."
        )
    if version != FORMAT_VERSION or not isinstance(stored.get("tracks"), list):
        raise InputError(f'It needs "format_version": 1 and a list of "tracks". {REMEDY}')
    return list(stored["tracks"])


def _edit(entry: object) -> Edit:
    if not isinstance(entry, dict) or "track" not in entry:
        raise InputError(f'Each edit needs a "track", unlike {entry!r}.')
    keys = [each.name for each in fields(Edit)]
    if unknown := [key for key in entry if key not in keys]:
        raise InputError(
            f"The edit of track {entry['track']!r} has an unknown key, {unknown[0]}. "
            f"The keys are {', '.join(keys)}."
        )
    return Edit(**entry)
