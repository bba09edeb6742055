"""A simulated experiment in folders, and the settings that analyse it."""

from pathlib import Path

from biotempo import simulate
from biotempo.comparison.options import ComparisonOptions
from biotempo.core.results import Table
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.microtubules import MicrotubulesCommand

TITLE = "Simulated microtubules"
FOLDER, CONTROL = "simulated-microtubules", "no tau"
CAPTION = (
    "Microtubule lengths, as condition/replicate/file. Two isoforms of tau at rising ratios to "
    "tubulin speed up growth above a threshold. The rates are invented."
)


def tables() -> list[Table]:
    """A table for each replicate, named for its path."""
    table = simulate.microtubule_experiment(count=6, rng=5).tracks.table
    table = table.assign(microtubule=table["track"].str.split("/").str[-1], length=table["x"])
    return [
        Table(
            # Windows allows no colon in a name.
            f"{FOLDER}/{str(condition).replace(':', '-')}/rep{replicate}/lengths",
            CAPTION,
            rows[["microtubule", "time", "length"]].round(3),
            {"time": "s", "length": "um"},
        )
        for (condition, replicate), rows in table.groupby(["condition", "replicate"], observed=True)
    ]


def command(examples: Path, output: Path) -> Command:
    """Test each condition against the control."""
    measures = ("growth_rate", "catastrophe_frequency")
    return MicrotubulesCommand(
        files=(examples / FOLDER,),
        output=output / "microtubules",
        comparing=ComparisonOptions(control=CONTROL, measures=measures),
    )
