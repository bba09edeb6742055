"""A simulated experiment in folders, and the settings that analyse it."""

from pathlib import Path

from biotempo import simulate
from biotempo.report.content import Table
from biotempo.workflow.microtubules_settings import MicrotubulesSettings

FOLDER, CONTROL = "simulated-microtubules", "no tau"
CAPTION = (
    "Microtubule lengths, as condition/replicate/file. Two isoforms of tau at rising ratios to "
    "tubulin speed up growth above a threshold. The rates are invented."
)


def experiment_tables() -> list[Table]:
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


def experiment_settings(examples: Path, output: Path) -> MicrotubulesSettings:
    """The settings that test each condition against the control, once they are in `examples`."""
    return MicrotubulesSettings(
        files=(examples / FOLDER,),
        control=CONTROL,
        measures=("growth_rate", "catastrophe_frequency"),
        output=output,
    )
