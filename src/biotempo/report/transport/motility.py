"""The findings and sections on motility: how much cargo moves, which way, and how it spreads."""

from functools import partial

import pandas as pd

from biotempo import plot
from biotempo.plot.conditions import measure_label
from biotempo.report.charts import with_room
from biotempo.report.content import Chart, Section
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.estimates import across, interval_basis, stated, with_intervals
from biotempo.report.transport.tables import page_table
from biotempo.report.wording import percent, quantity
from biotempo.transport.traffic import CLASSES

MOST_CONDITIONS_DRAWN = 8
SHARES = ("time_motile", "diffusive_share", *(f"{name}_share" for name in CLASSES))


def across_conditions(analysis: TransportResults) -> str:
    """The main measures of motility, in each of several conditions."""
    table = analysis.motility.conditions.dropna(subset="value")
    openings = {
        "time_motile": "Time motile",
        "stationary_share": "The share of stationary cargo",
        "dwell_time": "The mean dwell time",
        "net_velocity": "Net velocity towards the plus end",
    }
    sentences = [
        f"{opening} {across(rows, name in SHARES)}."
        for name, opening in openings.items()
        if len(rows := table[table["measure"] == name])
    ]
    return " ".join([*sentences, interval_basis(analysis)])


def spreading(analysis: TransportResults) -> list[str]:
    """Diffusion and the MSD, of a single condition."""
    table = analysis.motility.conditions.dropna(subset="value")
    values = {row["measure"]: row for row in table.to_dict("records")}
    sentences = []
    if "diffusion_coefficient" in values:
        share = (analysis.statistics.conditions.query("state == 'diffusive'"))["value"].max()
        when = f" for {percent(share)} of the time," if share > 0 else ""
        line = analysis.parsed.settings.pause_diffusion
        slower = f" Rests below {quantity(line, analysis.units.diffusion)} were pauses."
        sentences.append(
            f"Cargo diffused{when} with a mean "
            f"coefficient of {stated(values['diffusion_coefficient'])}.{slower if line else ''}"
        )
    # An interval as wide as that from diffusion to running says nothing.
    if (exponent := values.get("msd_exponent")) and exponent["high"] - exponent["low"] < 1:
        lag = quantity(analysis.motility.msd["lag"].max(), analysis.units.time)
        sentences.append(
            f"Up to a lag of {lag}, the MSD rises with an exponent of "
            f"{stated(exponent)}, where 1 is diffusion and 2 is steady running."
        )
    return [" ".join(sentences)] if sentences and len(analysis.conditions) == 1 else []


def classes_chart(analysis: TransportResults) -> Chart | None:
    """The classes of cargo, unless runs were skipped or there are too many conditions to draw."""
    motility = analysis.motility
    if "cargo_class" not in motility.tracks or len(analysis.conditions) > MOST_CONDITIONS_DRAWN:
        return None
    travel = quantity(float(motility.settings.min_travel or 0), analysis.units.length)
    caption = (
        f"Cargo by the ways in which its runs carried it over {travel} (`min_travel=`)."
        + " Anterograde is towards the plus end." * bool(motility.parsed.settings.polarity)
        + " Unidirectional cargo went one way, on a filament of unknown polarity."
        * bool((motility.tracks["cargo_class"] == "unidirectional").any())
    )
    return Chart(
        "cargo-classes", caption, partial(with_room, partial(plot.cargo_classes, motility), 0)
    )


def section(analysis: TransportResults) -> Section:
    """The MSD, every measure of motility, and the classes of cargo if the answer has not."""
    motility, classes = analysis.motility, classes_chart(analysis)
    charts = [classes] if classes and len(analysis.conditions) > 1 else []
    if (motility.msd["msd"] > 0).any():
        caption = (
            "Mean squared displacement, with its 95% band. Localisation error flattens it at short "
            "lags; the exponent in the legend allows for that."
        )
        charts.append(Chart("msd", caption, partial(plot.msd, motility)))
    caption = "With 95% intervals. Where a number is missing, tables/motility.csv says why."
    table = page_table(analysis, "motility", by_measure(motility.conditions), caption)
    paragraphs = [" ".join(motility.notes)] if motility.notes else []
    return Section("Motility", paragraphs, charts=charts, tables=[table])


def by_measure(long: pd.DataFrame) -> pd.DataFrame:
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
