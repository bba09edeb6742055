"""Estimates with their intervals, as they are written in a sentence or a table."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from biotempo.plot.conditions import shown_unit
from biotempo.plot.labels import short_names
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.wording import number, percent, quantity

Row = Mapping[Any, Any]

MOST_NAMED = 4
# Word joiners keep an interval on one line.
UNBROKEN_DASH = "\u2060–\u2060"


def stated(row: Row, share: bool = False) -> str:
    """A row's value with its unit and interval."""
    value, low, high = row["value"], row["low"], row["high"]
    if share:
        return percent(value) + ("" if math.isnan(low) else f" ({percent(low)} to {percent(high)})")
    unit = shown_unit(row["unit"]).replace("1/", "per ")
    return (quantity(value, unit) if unit else number(value)) + span(low, high)


def span(low: float, high: float) -> str:
    """An interval in brackets, or nothing if it is unknown."""
    return "" if math.isnan(low + high) else f" ({number(low)} to {number(high)})"


def across(rows: pd.DataFrame, share: bool = False) -> str:
    """What one measure was in each condition, or its range if there are many."""
    shown, short = rows.to_dict("records"), short_names(rows["condition"])
    if are_many := len(shown) > MOST_NAMED:
        shown = [extreme(shown, key=lambda row: row["value"]) for extreme in (min, max)]
    parts = [f"{stated(row, share)} in {short[row['condition']]}" for row in shown]
    return f"ranged from {' to '.join(parts)}" if are_many else f"was {', '.join(parts)}"


def interval_basis(analysis: TransportResults) -> str:
    """What the intervals in brackets rest on."""
    several = analysis.motility.tracks.groupby("condition")["replicate"].nunique() > 1
    if len(analysis.motility.tracks) == 1:
        return ""
    over = "replicates" + ", or over tracks where there is only one" * (not several.all())
    return f"In brackets are 95% intervals over {over if several.any() else 'tracks'}."


def with_intervals(table: pd.DataFrame, value: str, low: str, high: str) -> "pd.Series[str]":
    """A column of values, each with its interval."""
    values, lows, highs = (table[name].astype(float).map(number) for name in (value, low, high))
    dash = (table[low] < 0).map({True: " to ", False: UNBROKEN_DASH})
    return values.where(table[low].isna(), values + " (" + lows + dash + highs + ")")
