"""The groups that the statistics are taken over."""

from collections.abc import Iterator

import pandas as pd

from biotempo.core.errors import require_result
from biotempo.stats import holm
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIRECTIONS, ORIENTED, UNORIENTED

POOLED = "unoriented"
NO_PAUSE_SPEED = "runs were skipped: give the tracks' units, or `pause_speed=`"


def require_parsed(parsed: object) -> None:
    """Refuse arguments that no statistic can use."""
    require_result(parsed, ParsedTracks, "parse_tracks")


def by_direction(
    parsed: ParsedTracks, table: pd.DataFrame, pool: bool
) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The moving rows of runs or segments, by condition and direction. No condition is skipped."""
    kinds = {kind: [kind] for kind in (ORIENTED if pool else DIRECTIONS)}
    if pool:
        kinds[POOLED] = list(UNORIENTED)
    for condition in parsed.segments["condition"].unique():
        rows = table[table["condition"] == condition]
        groups = {name: rows[rows["kind"].isin(members)] for name, members in kinds.items()}
        found = [name for name, group in groups.items() if len(group)]
        for name in found or [POOLED if parsed.settings.polarity is None else ORIENTED[0]]:
            yield condition, name, groups.get(name, rows.head(0))


def adjusted_for_directions(tests: pd.DataFrame) -> "pd.Series[float]":
    """Each p_value, allowing for the other tests of its condition."""
    return tests.groupby("condition")["p_value"].transform(lambda p: holm(p.to_numpy(float)))


def summary(name: str, table: pd.DataFrame) -> str:
    """A result's repr: its name above a few columns of its main table."""
    rows = table.to_string(index=False, max_rows=24, float_format="{:.3g}".format)
    return f"{name}\n{rows}"
