"""The tables of a transport report, with their captions and units."""

from dataclasses import replace

import pandas as pd

from biotempo.core.results import DIFFUSIVITY, Table, units_of
from biotempo.report.transport.analysis import TransportResults
from biotempo.transport.measures import MEASURES

COEFFICIENTS = {DIFFUSIVITY: "median_coefficient lower_quartile upper_quartile"}


def tables(analysis: TransportResults) -> dict[str, Table]:
    """Every table that is saved."""
    parsed = analysis.parsed
    of_runs = analysis.statistics, analysis.lengths, analysis.preferred
    results = [analysis.motility, parsed, analysis.limits]
    results += of_runs if parsed.settings.pause_speed else ()
    found = {name: table for result in results for name, table in result.tables.items()}
    found["noise"] = replace(found["noise"], frame=analysis.noise)
    found["diffusion"] = Table(
        "diffusion",
        "The tracks of each condition that diffuse at any time, and their coefficients.",
        analysis.diffusion,
        units_of(COEFFICIENTS, parsed.unit_names),
    )
    if not parsed.settings.polarity:
        del found["polarity"]
    return found


def run_measures(analysis: TransportResults) -> pd.DataFrame:
    """The statistics of each condition, with their units as a reader knows them."""
    units = analysis.units
    shown = {
        "{length}": units.length,
        "{time}": units.time,
        "{length}/{time}": units.speed,
        "1/{time}": units.frequency,
        "": "",
    }
    table = analysis.statistics.conditions
    return table.assign(
        unit=table["measure"].map({name: shown[each.unit] for name, each in MEASURES.items()})
    )


def page_table(
    analysis: TransportResults, name: str, frame: pd.DataFrame, caption: str = ""
) -> Table:
    """A table for the page, without the columns that would tell a reader nothing."""
    frame = frame.loc[:, (frame.notna() & (frame != "")).any()]
    if len(analysis.conditions) == 1:
        frame = frame.drop(columns="condition")
    saved = tables(analysis)[name]
    return replace(saved, caption=caption or saved.caption, frame=frame)
