"""The findings and sections on motility: how much cargo moves, which way, and how it spreads."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.plot.conditions import measure_label
from biotempo.report.content import Chart, Section
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.estimates import Row, across, interval_basis, stated, with_intervals
from biotempo.report.transport.tables import page_table
from biotempo.report.wording import percent, quantity
from biotempo.transport.traffic import CLASSES

MOST_CONDITIONS_DRAWN = 8
SHARES = ("time_motile", "diffusive_share", *(f"{name}_share" for name in CLASSES))


def findings(analysis: TransportResults) -> list[str]:
    """The answer, as a paper would state it."""
    table = analysis.motility.conditions.dropna(subset="value")
    if len(analysis.conditions) > 1:
        openings = {
            "time_motile": "Time motile",
            "stationary_share": "The share of stationary cargo",
            "dwell_time": "The mean dwell time",
            "net_velocity": "Net velocity towards the plus end",
        }
        rows = {name: table[table["measure"] == name] for name in openings}
        sentences = [
            f"{opening} {across(rows[name], name in SHARES)}."
            for name, opening in openings.items()
            if len(rows[name])
        ]
        return [" ".join([*sentences, interval_basis(analysis)])] if sentences else []
    values = {row["measure"]: row for row in table.to_dict("records")}
    return [text for text in (_motile(analysis, values), _transport(values)) if text]


def spreading(analysis: TransportResults) -> list[str]:
    """Diffusion and the MSD, of a single condition."""
    table = analysis.motility.conditions.dropna(subset="value")
    values = {row["measure"]: row for row in table.to_dict("records")}
    sentences = []
    if "diffusion_coefficient" in values:
        share = (analysis.statistics.conditions.query("state == 'diffusive'"))["value"].max()
        when = f" for {percent(share)} of the time," if share > 0 else ""
        sentences.append(
            f"Cargo diffused{when} with a mean "
            f"coefficient of {stated(values['diffusion_coefficient'])}."
        )
    # An interval as wide as that from diffusion to running says nothing.
    if (exponent := values.get("msd_exponent")) and exponent["high"] - exponent["low"] < 1:
        lag = quantity(analysis.motility.msd["lag"].max(), analysis.units.time)
        sentences.append(
            f"Up to a lag of {lag}, the MSD rises with an exponent of "
            f"{stated(exponent)}, where 1 is diffusion and 2 is steady running."
        )
    return [" ".join(sentences)] if sentences and len(analysis.conditions) == 1 else []


def _motile(analysis: TransportResults, values: Mapping[str, Row]) -> str:
    if "time_motile" not in values:
        return ""
    *others, last = (
        f"{percent(row['value'])} were {name}"
        for name in CLASSES
        if (row := values.get(f"{name}_share")) and row["value"] > 0
    )
    classes = f"{', '.join(others)} and {last}" if others else last
    return (
        f"Cargo was motile for {stated(values['time_motile'], share=True)} of the time. "
        f"Of {counted(len(analysis.motility.tracks), 'track')}, {classes}. "
        f"{interval_basis(analysis)}"
    ).strip()


def _transport(values: Mapping[str, Row]) -> str:
    sentences = {
        "dwell_time": "Motors stayed for {} on average, allowing for visits too brief to see.",
        "net_velocity": "Net velocity towards the plus end was {}, stationary cargo included.",
        "flux": "Running cargo passed a point at a rate of {}.",
    }
    return " ".join(
        text.format(stated(values[name]))
        for name, text in sentences.items()
        if name in values and values[name]["value"] != 0
    )


def section(analysis: TransportResults) -> Section:
    """The classes of cargo, the MSD, and every measure of motility."""
    motility, units, charts = analysis.motility, analysis.units, []
    if "cargo_class" in motility.tracks and len(analysis.conditions) <= MOST_CONDITIONS_DRAWN:
        travel = quantity(float(motility.settings.min_travel or 0), units.length)
        caption = (
            f"Cargo by the ways in which its runs carried it over {travel} (`min_travel=`). "
            + "Anterograde is towards the plus end. " * bool(motility.parsed.settings.polarity)
            + "Unidirectional cargo went one way, on a filament of unknown polarity."
            * bool((motility.tracks["cargo_class"] == "unidirectional").any())
        )
        charts.append(Chart("cargo-classes", caption, partial(plot.cargo_classes, motility)))
    if (motility.msd["msd"] > 0).any():
        caption = (
            "Mean squared displacement, with its 95% band. Localisation error flattens it at short "
            "lags; the exponent in the legend allows for that."
        )
        charts.append(Chart("msd", caption, partial(plot.msd, motility)))
    caption = "With 95% intervals. Where a number is missing, tables/motility.csv says why."
    table = page_table(analysis, "motility", _table(motility.conditions), caption)
    paragraphs = [" ".join(motility.notes)] if motility.notes else []
    return Section("Motility", paragraphs, charts=charts, tables=[table])


def _table(long: pd.DataFrame) -> pd.DataFrame:
    """Measures against conditions, with shares in percent."""
    is_share = long["measure"].isin(SHARES)
    numbers = long[["value", "low", "high"]].mul(is_share.map({True: 100, False: 1}), axis=0)
    labels = map(measure_label, long["measure"], long["unit"].mask(is_share, "%"))
    table = pd.DataFrame(
        {
            "measure": list(labels),
            "condition": long["condition"],
            "value": with_intervals(numbers, "value", "low", "high"),
        }
    )
    conditions = long["condition"].nunique()
    if conditions == 1:
        return table
    if conditions > MOST_CONDITIONS_DRAWN:
        return _spread(table, "condition", "measure")
    return _spread(
        table.assign(condition="in " + table["condition"].astype(str)), "measure", "condition"
    )


def _spread(table: pd.DataFrame, rows: str, columns: str) -> pd.DataFrame:
    wide = table.pivot(index=rows, columns=columns, values="value")
    return wide.reindex(table[rows].unique(), columns=table[columns].unique()).reset_index()
