"""Simulated cargo, and the command that analyses it."""

from pathlib import Path

from biotempo import simulate
from biotempo.core.results import Table
from biotempo.transport.options import VelocityOptions
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.transport import TransportCommand, TransportReportOptions

TITLE = "Simulated tracks"
CARGO, STILL, TRUTH = "simulated-cargo", "simulated-still", "simulated-cargo-truth"
UNITS = {"time": "s", "x": "um", "y": "um", "distance": "um"}
NOISE = simulate.Noise(localisation_sd=0.06, tether_sd=0.04, tether_time=0.15)
FRAME_INTERVAL = 0.05  # s


def tables() -> list[Table]:
    """Moving cargo with its true paths, and still cargo."""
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


def command(examples: Path, output: Path) -> Command:
    """Parse the moving cargo, with the still cargo as calibration."""
    return TransportCommand(
        files=(examples / f"{CARGO}.csv",),
        output=output / "transport",
        calibration=(examples / f"{STILL}.csv",),
        # The paper's 20 nm suits its own, smaller noise.
        reporting=TransportReportOptions(velocities=VelocityOptions(max_rms="100nm")),
    )
