"""Simulated cargo, and the command that analyses it."""

from pathlib import Path

from biotempo import simulate
from biotempo.core.results import Table
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.transport import PolarityOptions, TransportCommand

TITLE = "Simulated tracks"
CARGO, STILL, TRUTH = "simulated-cargo", "simulated-still", "simulated-cargo-truth"
UNITS = {
    **dict.fromkeys(["time", "start", "end"], "s"),
    **dict.fromkeys(["x", "y"], "um"),
    "velocity": "um/s",
    "diffusion_coefficient": "um^2/s",
}
NOISE = simulate.Noise(localisation_sd=0.03, tether_sd=0.02, tether_time=0.15)


def tables() -> list[Table]:
    """Cargo in a cell with its true states, and still cargo."""
    cargo = simulate.cell_cargo(60, rest_time=10, noise=NOISE, rng=1)
    still = simulate.still(10, points=300, frame_interval=0.1, noise=NOISE, dimensions=2, rng=2)
    columns = ["track", "time", "x", "y"]
    contents = [
        (
            CARGO,
            "Cargo that runs, rests and diffuses, around a centrosome at (0, 0).",
            cargo.tracks.table[columns],
        ),
        (STILL, "Cargo that does not move, to calibrate the noise.", still.tracks.table[columns]),
        (TRUTH, "The true runs, pauses and spells of diffusion of each cargo.", cargo.states),
    ]
    return [Table(name, caption, frame.round(4), UNITS) for name, caption, frame in contents]


def command(examples: Path, output: Path) -> Command:
    """Parse the cargo in the cell, with the still cargo as calibration."""
    return TransportCommand(
        files=(examples / f"{CARGO}.csv",),
        output=output / "transport",
        calibration=(examples / f"{STILL}.csv",),
        orienting=PolarityOptions(minus_end=(0, 0)),
    )
