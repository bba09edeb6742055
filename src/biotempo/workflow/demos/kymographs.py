"""Simulated kymographs in folders, and the settings that trace and analyse them."""

from functools import partial
from pathlib import Path

import numpy as np

from biotempo import simulate
from biotempo.core.results import Table
from biotempo.data import Kymograph
from biotempo.report.folder import Writer
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.microtubules import MicrotubulesCommand

TITLE = "Simulated kymographs"
TIPS, CARGO = "simulated-kymographs", "simulated-axon.tif"
GROWTH_RATES = {"control": 1.5, "polymerase": 3.0}
CAPTIONS = {
    TIPS: "Kymographs of microtubules that grow from seeds, as condition/replicate/file. A "
    "polymerase doubles the growth rate.",
    CARGO: "A kymograph of cargoes in an axon, for biotempo transport.",
}


def tables() -> list[Table]:
    """It has images instead."""
    return []


def images() -> dict[str, Writer]:
    """What writes each image, by its path."""
    rng = np.random.default_rng(0)
    simulated = {
        f"{TIPS}/{condition}/rep{replicate}/microtubule.tif": simulate.microtubule_kymograph(
            growth_rate=rate, catastrophe_frequency=0.5, rescue_frequency=1, seed_wait=10, rng=rng
        )
        for condition, rate in GROWTH_RATES.items()
        for replicate in (1, 2, 3)
    }
    simulated[CARGO] = simulate.cargo_kymograph(rng=rng)
    return {path: partial(_write_tiff, each.kymograph) for path, each in simulated.items()}


def command(examples: Path, output: Path) -> Command:
    """The images state their own scales."""
    return MicrotubulesCommand(files=(examples / TIPS,), output=output / "kymographs")


def _write_tiff(kymograph: Kymograph, file: Path) -> None:
    import tifffile

    resolution = 1 / kymograph.pixel_size, 1 / kymograph.frame_interval
    metadata = {"unit": "um", "yunit": "sec"}
    tifffile.imwrite(file, kymograph.image, imagej=True, resolution=resolution, metadata=metadata)
