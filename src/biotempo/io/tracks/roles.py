"""Which column of a long table plays each role."""

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.core.units import TIME
from biotempo.io.cells import NUMBER
from biotempo.io.choices import check_roles, columns_called
from biotempo.io.table import SourceTable
from biotempo.io.tracks.errors import NoTracksError
from biotempo.io.tracks.headers import ROLES, read_header, usual_role
from biotempo.io.tracks.request import CLOCKS, Request

_ALONG_ROWS = "Tracks along rows are not read: save them with the columns track, time and x."


def check_choices(columns: ColumnChoices | None) -> ColumnChoices:
    """The user's choice of columns, once it is known to name only real roles."""
    columns = check_roles(columns, ROLES)
    if columns.get("time") and columns.get("frame"):
        raise InputError("`columns=` names both time and frame. Give only the one to use.")
    return columns


def count_known_headers(cells: list[str], choices: ColumnChoices) -> int:
    """How many roles these cells would fill, were they a header."""
    words = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    chosen = {role for role, header in choices.items() if header and header in words}
    return len(chosen.union(filter(None, map(usual_role, words))))


def find_roles(table: SourceTable, request: Request) -> dict[str, list[int]]:
    """The columns that could play each role; several only if their headers cannot decide.

    One of time and frame is kept: the time, unless it has no unit and the user speaks of frames.
    """
    choices, prefer_frames = request.choices, request.calibration.expects_frames
    if not table.has_header and not choices:
        raise InputError(
            f"{table.name} has no header row with names in it. Add one, or give the columns' "
            "numbers, such as `columns={'track': '1', 'time': '2', 'x': '3'}`. If each column "
            "is a track, give `format='wide'`. " + _ALONG_ROWS
        )
    chosen = {
        role: columns_called(table, header, role)
        for role, header in choices.items()
        if header not in (None, "")
    }
    taken = [column for columns in chosen.values() for column in columns]
    if len(set(taken)) < len(taken):
        raise InputError(
            f"`columns=` gives one column of {table.name} two roles. Give each its own."
        )

    usual: dict[str, list[int]] = {}
    for column, header in enumerate(table.headers):
        if (role := usual_role(header)) and role not in choices and column not in taken:
            usual.setdefault(role, []).append(column)
    named = [c for c in usual.get("time", []) if not _is_weak_time(table.headers[c])]
    if named or "frame" in usual | chosen:
        usual = {role: found for role, found in (usual | {"time": named}).items() if found}
    if "y" in usual | chosen and "x" in usual:
        usual["x"] = [c for c in usual["x"] if not _is_along_path(table, c)] or usual["x"]
    roles = {role: _physical(table, role, found) or found for role, found in usual.items()} | chosen

    unused = {_spare_clock(table, roles, chosen, prefer_frames)}
    if "x" in roles and _is_along_path(table, roles["x"][0]):
        unused |= {"y", "z"} - set(chosen)
    return {role: roles[role] for role in ROLES if role in roles and role not in unused}


def _is_weak_time(header: str) -> bool:
    """Beside another clock, "hours" or "timepoint" says when the movie was taken."""
    return bool(TIME.find_unit(header)) or read_header(header, "time").name == "timepoint"


def _is_along_path(table: SourceTable, column: int) -> bool:
    return read_header(table.headers[column], "x").is_along_path


def _physical(table: SourceTable, role: str, columns: list[int]) -> list[int]:
    return [column for column in columns if read_header(table.headers[column], role).is_physical]


def _spare_clock(
    table: SourceTable,
    roles: dict[str, list[int]],
    chosen: dict[str, list[int]],
    prefer_frames: bool,
) -> str:
    """Which of time and frame to leave out."""
    if "time" not in roles or "frame" in chosen:
        return "time"
    if "frame" not in roles or "time" in chosen or _physical(table, "time", roles["time"]):
        return "frame"
    return "time" if prefer_frames else "frame"


def require_time_and_position(
    table: SourceTable, roles: dict[str, list[int]], request: Request
) -> None:
    """Refuse a table in which these were not found. Given an interval, rows may be the frames."""
    if "x" not in roles:
        lack = "position (x, length or position)"
        remedy = (
            "`columns={'x': 'NAME'}`, and any y with it, if the table has a row for each point. "
            f"If each track has columns of its own, give `format='wide'`. {_ALONG_ROWS[:-1]}"
        )
    elif CLOCKS.isdisjoint(roles) and not request.calibration.expects_frames:
        lack, remedy = "time or frame", "`columns={'time': 'NAME'}` or `columns={'frame': 'NAME'}`"
        remedy += ". If each row is the next frame, give `frame_interval=`"
    elif "z" in roles and "y" not in roles:
        lack, remedy = (
            "y to go with z",
            "`columns={'y': 'NAME'}`, or leave z out with `columns={'z': None}`",
        )
    else:
        return
    error = InputError if roles.keys() & {"time", "frame", "x"} else NoTracksError
    raise error(
        f"{table.name} has no column recognised as {lack}. "
        f"Its columns are {quoted(table.headers)}. Name one with {remedy}."
    )
