"""Which columns of a wide table belong to which track."""

import re
from collections import Counter

from biotempo.io.cells import is_fractional, is_text
from biotempo.io.headers import plain_header
from biotempo.io.table import SourceTable
from biotempo.io.tracks.headers import MEASUREMENTS, usual_role, without_unit
from biotempo.io.tracks.request import CLOCKS

# Each track's name, and its column for each role.
TrackColumns = list[tuple[str, dict[str, int]]]

# Columns that sit beside the tracks: a row number, or a summary of the tracks.
_BESIDE = re.compile(
    r"|unnamed \d+|index|row|n|(sd|std|sem?|sum|total)( \D*)?"
    r"|(.* )?(mean|average|avg|median|(std?|standard) ?(dev|deviation|err|error))( .*)?"
)
# Words that give a table away as something other than a position for each track.
_NOT_TRACKS = MEASUREMENTS | {"y", "z", "time", "frame", "id", "speed", "velocity"}
# Words that do so unless the headers form a series, with a number or a letter each.
_MEASURES = {"distance", "displacement", "length", "width", "height", "radius", "angle", "error"}
_SERIAL = re.compile(r"\d|(^|[\W_])[a-z]$", re.IGNORECASE)
_POSITION = "(?:position|pos|coordinate|coord|centroid)"
_ROLE = re.compile(
    rf"(?<![^\W\d_])((?:{_POSITION}[ _]?)?[xyz](?:[ _]?{_POSITION})?"
    r"|t|time|frame|length|position|pos)(?![^\W\d_])",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[].*?[)\]]|(?<=_)(px|[unµ]m|m?s|min)(?![^\W\d_])")


def paired_columns(table: SourceTable, *, is_certain: bool) -> TrackColumns:
    """Tracks with several columns each, as in x1,y1,x2,y2 or time,x,time,x; or else none."""
    seen, headers = Counter[tuple[str, str]](), set(table.headers)
    groups: dict[tuple[str, int], dict[str, int]] = {}
    for column, header in enumerate(table.headers):
        # pandas renames the repeats of "x" as "x.1" and "x.2".
        original = re.sub(r"\.\d+$", "", header)
        bare = _UNIT.sub(" ", original if original in headers else header)
        if (word := _ROLE.search(bare)) and (role := usual_role(word[0])):
            name = " ".join(f"{bare[: word.start()]} {bare[word.end() :]}".split()).strip("_#-:. ")
            seen[name, role] += 1
            groups.setdefault((name, seen[name, role]), {})[role] = column
    if len(groups) > 1 and (named := _named_after_times(table, list(groups.values()))):
        return named
    tracks = {key: roles for key, roles in groups.items() if "x" in roles}
    names = {name for name, _ in tracks}
    is_repeated = names == {""} and len(tracks) > 1
    # Without numbers, x_raw and x_smooth are as likely to be one track as two.
    is_series = "" not in names and (is_certain or all(map(_SERIAL.search, names)))
    if not (is_repeated or is_series) or len({frozenset(each) for each in tracks.values()}) != 1:
        return []
    if len(next(iter(tracks.values()))) == 1:
        return []
    titles = dict(enumerate(table.titles))
    above = [titles.get(min(roles.values()), "") for roles in tracks.values()]
    if is_repeated and len(set(above) - {""}) == len(tracks):
        return list(zip(above, tracks.values(), strict=True))
    return [(name or str(count), roles) for (name, count), roles in tracks.items()]


def _named_after_times(table: SourceTable, groups: list[dict[str, int]]) -> TrackColumns:
    """The tracks of a table like time,MT1,time,MT2, in which names stand where x would."""
    if {tuple(roles) for roles in groups} not in ({("time",)}, {("frame",)}):
        return []
    clocks = [column for roles in groups for column in roles.values()]
    headed = [column for column, header in enumerate(table.headers) if header]
    if headed != [column + step for column in clocks for step in (0, 1)]:
        return []
    return [
        (without_unit(table.headers[column + 1]), roles | {"x": column + 1})
        for roles, column in zip(groups, clocks, strict=True)
    ]


def single_columns(table: SourceTable, clocks: list[int]) -> TrackColumns:
    """A track for each column but the times, remarks and summaries."""
    return [
        (without_unit(header), {"x": column})
        for column, header in enumerate(table.headers)
        if column not in clocks and usual_role(header) not in CLOCKS
        if not _is_beside(table, column)
    ]


def are_tracks(table: SourceTable, tracks: TrackColumns, *, has_clock: bool) -> bool:
    """Whether single columns hold numbers under headers that name things, rather than measures."""
    headers = [name.casefold() for name, _ in tracks]
    words = {word for header in headers for word in re.findall(r"[^\W\d_]+", header)}
    # Wells and lettered tracks reach Y and Z too, but only after the other letters.
    if not words.isdisjoint(_NOT_TRACKS - {"y", "z"} if "w" in words else _NOT_TRACKS):
        return False
    # Such as ImageJ's XM and YM: two axes of one track.
    if "w" not in words and not {h.replace("x", "y") for h in headers if "x" in h}.isdisjoint(
        headers
    ):
        return False
    if all(map(_SERIAL.search, headers)):
        return len(tracks) > 1 or bool(re.search(r"\d", "".join(headers)))
    # Under other headers, a column of whole numbers is more likely to name tracks than to be one.
    are_measured = all(is_fractional(table.preview(roles["x"])) for _, roles in tracks)
    return has_clock and len(tracks) > 1 and are_measured and words.isdisjoint(_MEASURES)


def _is_beside(table: SourceTable, column: int) -> bool:
    """Whether a column is a row number, a summary of the tracks, or remarks."""
    header = plain_header(without_unit(table.headers[column]))
    cells = [cell for cell in table.preview(column) if cell]
    is_remarks = cells and not _SERIAL.search(header) and all(map(is_text, cells))
    return bool(_BESIDE.fullmatch(header) or is_remarks)
