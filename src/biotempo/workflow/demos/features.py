"""A simulated RNA-seq course of a mutant and its control, and the settings that analyse it."""

from pathlib import Path

import numpy as np

from biotempo import simulate
from biotempo.core.results import Table
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.features import FeaturesCommand

TITLE = "Simulated mutant and control"
COUNTS, SAMPLES = "simulated-mutant-counts", "simulated-mutant-samples"
GENES, SHARE_THAT_DIFFERS = 3000, 0.03


def tables() -> list[Table]:
    """Counts and their sample sheet."""
    course = simulate.differing_features(GENES, share=SHARE_THAT_DIFFERS, rng=0).course
    assert course.raw is not None
    caption = (
        "Read counts. A control and a mutant share a response of four shapes, but "
        f"{SHARE_THAT_DIFFERS:.0%} of the genes respond otherwise in the mutant, and as many "
        "differ in level."
    )
    return [
        Table(COUNTS, caption, course.raw.astype(np.int64).reset_index(names="gene")),
        Table(SAMPLES, "The sample sheet of the mutant's counts.", course.samples, {"time": "h"}),
    ]


def command(examples: Path, output: Path) -> Command:
    """Compare the mutant with its control."""
    counts, sheet = (examples / f"{name}.csv" for name in (COUNTS, SAMPLES))
    given = {"files": [counts], "output": output / "features", "samples": sheet}
    return FeaturesCommand.of(given | {"control": "control"})
