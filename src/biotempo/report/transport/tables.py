"""The tables on a transport report's page."""

from dataclasses import replace

import pandas as pd

from biotempo.core.results import Table
from biotempo.report.transport.analysis import TransportResults
from biotempo.transport.measures import MEASURES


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
    saved = analysis.tables[name]
    return replace(saved, caption=caption or saved.caption, frame=frame)
