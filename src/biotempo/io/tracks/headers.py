"""What a header says: the role of its column, and its unit."""

import re
from dataclasses import dataclass
from functools import lru_cache

from biotempo.core.units import FRAME, LENGTH, PIXEL, TIME, Dimension, Unit
from biotempo.data.tracks import AXES, LABELS, SEEDS
from biotempo.io.headers import words_of

_SERIAL = "(id|index|number|num|nr|no|n|name)?"
_POSITION = "(position|pos|coordinate|coord|centroid)?"
_ALONG_PATH = "(mt|microtubule|tip)?(length|len|position|pos)"

# The usual headers of each role, in lower case and without spaces, punctuation or units.
_USUAL_HEADERS = {
    "track": f"(track|trajectory|traj|particle|cargo|microtubule|mt){_SERIAL}",
    "time": "t|time(point|stamp)?|elapsedtime|positiont|(milli)?seconds?|m?secs?|minutes?|hours?",
    "frame": f"(frame|slice)s?{_SERIAL}",
    "x": f"{_POSITION}x{_POSITION}|{_ALONG_PATH}",
    "y": f"{_POSITION}y{_POSITION}",
    "z": f"{_POSITION}z{_POSITION}",
    "condition": f"condition{_SERIAL}",
    "replicate": f"(replicate|rep){_SERIAL}",
    "movie": f"(movie|video){_SERIAL}",
    "polyline": f"polyline{_SERIAL}",
    "seed_x": f"seed{_POSITION}x|xseed|seed(position|pos)",
    "seed_y": f"seed{_POSITION}y|yseed",
    "polarity": "polarity",
}
ROLES = tuple(_USUAL_HEADERS)
DIMENSIONS = {"time": TIME, "frame": TIME} | dict.fromkeys((*AXES, *SEEDS), LENGTH)
NAME_ROLES = (*LABELS, "movie", "polyline")
# Words in the headers of columns that are neither names nor positions.
MEASUREMENTS = {"intensity", "brightness", "signal", "counts", "area", "size", "mass", "quality"}

_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")


@dataclass(frozen=True)
class Header:
    """A header, read for one role.

    Attributes
    ----------
    name
        The header in lower case, without spaces, punctuation or unit.
    unit
        The unit that it states, if that is one of the role's dimension.
    """

    name: str
    unit: Unit | None

    @property
    def is_physical(self) -> bool:
        """Whether its unit converts to um or s."""
        return self.unit is not None and self.unit.size is not None

    @property
    def is_along_path(self) -> bool:
        """Whether it is a whole position by itself, rather than one of several axes."""
        return re.fullmatch(_ALONG_PATH, self.name) is not None

    @property
    def is_length(self) -> bool:
        """Whether it names a length, whose direction is known."""
        return "length" in self.name or self.name.endswith("len")


@lru_cache(maxsize=1024)
def read_header(text: str, role: str) -> Header:
    """Split a header such as "Length (µm)" or "time_min" into its name and unit."""
    words = words_of(_BRACKETS.sub(" ", text))
    unit = None
    if dimension := DIMENSIONS.get(role):
        bracketed = map(dimension.find_unit, _BRACKETS.findall(text))
        unit = next(filter(None, bracketed), None)
        if unit is None:
            words, unit = _split_last_word(words, dimension)
    name = "".join(words)
    if dimension is TIME and not unit:
        # The pixels along a kymograph's time axis are frames.
        is_in_pixels = PIXEL in map(LENGTH.find_unit, _BRACKETS.findall(text))
        is_frame = is_in_pixels or re.fullmatch(_USUAL_HEADERS["frame"], name)
        unit = FRAME if is_frame else TIME.find_unit(name) if len(name) > 1 else None
    return Header(name, unit)


def without_unit(text: str) -> str:
    """A header without a unit of length in brackets.

    Examples
    --------
    >>> without_unit("MT 1 (µm)"), without_unit("MT 1 (ko)")
    ('MT 1', 'MT 1 (ko)')
    """
    return _BRACKETS.sub(lambda part: "" if LENGTH.find_unit(part[1]) else part[0], text).strip()


@lru_cache(maxsize=1024)
def usual_role(text: str) -> str | None:
    """The role of a column with this header, if the header is a familiar one."""
    for role, usual in _USUAL_HEADERS.items():
        if re.fullmatch(usual, read_header(text, role).name):
            return role
    return None


def _split_last_word(words: list[str], dimension: Dimension) -> tuple[list[str], Unit | None]:
    """Take a unit off the end of "time_min" or "time in min", but not of "time per 10 min"."""
    if len(words) < 2 or words[-2].isdigit() or not (unit := dimension.find_unit(words[-1])):
        return words, None
    return words[: -2 if words[-2] == "in" else -1], unit
