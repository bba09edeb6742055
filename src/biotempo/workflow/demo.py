"""Simulated example files, and the settings that analyse them."""

from pathlib import Path

from biotempo import simulate
from biotempo.report.content import Table
from biotempo.report.folder import OutputFolder
from biotempo.report.tables import write_csv
from biotempo.workflow.bands_demo import responses_table
from biotempo.workflow.microtubules_demo import experiment_tables
from biotempo.workflow.phases_demo import course_tables
from biotempo.workflow.settings import TransportSettings

CARGO, STILL, TRUTH = "simulated-cargo", "simulated-still", "simulated-cargo-truth"
UNITS = {"time": "s", "x": "um", "y": "um", "distance": "um"}
NOISE = simulate.Noise(localisation_sd=0.06, tether_sd=0.04, tether_time=0.15)
FRAME_INTERVAL = 0.05  # s


def write_examples(folder: Path) -> TransportSettings:
    """Write the example files to `folder/examples`, to be analysed into `folder/transport`."""
    tables = [*_simulated_tables(), *experiment_tables(), *course_tables(), responses_table()]
    examples = OutputFolder(folder / "examples")
    examples.check(["README.txt", *(f"{table.name}.csv" for table in tables)])
    with examples.replacing() as staged:
        for table in tables:
            file = staged / f"{table.name}.csv"
            file.parent.mkdir(parents=True, exist_ok=True)
            write_csv(table, file)
        (staged / "README.txt").write_text(_readme(tables), encoding="utf-8")
    return TransportSettings(
        files=(examples.path / f"{CARGO}.csv",),
        calibration=(examples.path / f"{STILL}.csv",),
        max_rms="100nm",  # the paper's 20 nm suits its own, smaller noise
        output=folder / "transport",
    )


def _simulated_tables() -> list[Table]:
    cargo = simulate.runs_and_pauses(
        30,
        speeds=(0.3, 1.2),
        shortest=0.5,
        mean_duration=2.5,
        points=400,
        frame_interval=FRAME_INTERVAL,
        noise=NOISE,
        dimensions=2,
        rng=1,
    )
    still = simulate.still(
        10, points=400, frame_interval=FRAME_INTERVAL, noise=NOISE, dimensions=2, rng=2
    )
    columns = ["track", "time", "x", "y"]
    contents = [
        (CARGO, "Cargo that runs, reverses and pauses.", cargo.tracks.table[columns]),
        (STILL, "Cargo that does not move, to calibrate the noise.", still.tracks.table[columns]),
        (TRUTH, "The true path of each moving cargo: its changes of velocity.", cargo.vertices),
    ]
    return [Table(name, caption, frame.round(4), UNITS) for name, caption, frame in contents]


def _readme(tables: list[Table]) -> str:
    # A folder of files gets one entry.
    captions = {Path(f"{table.name}.csv").parts[0]: table.caption for table in tables}
    files = "".join(f"{name}\n    {caption}\n" for name, caption in captions.items())
    return f"These files were simulated by biotempo demo. They are not measurements.\n\n{files}"
