"""A simulated RNA-seq time course, and the settings that analyse it."""

from pathlib import Path

import numpy as np
import pandas as pd

from biotempo import simulate
from biotempo.core.results import Table
from biotempo.workflow.commands.base import Command
from biotempo.workflow.commands.phases import PhasesCommand

TITLE = "Simulated time course"
COUNTS, SAMPLES = "simulated-counts", "simulated-samples"
HOURS = (0, 1, 2, 4, 6, 8, 12, 24)
GENES = 2000


def tables() -> list[Table]:
    """Counts and their sample sheet, for a treatment with three phases and a drifting control."""
    rng = np.random.default_rng(3)
    courses = {
        "treated": simulate.replicated_steps(GENES, times=HOURS, breaks=(2, 8), noise=0.3, rng=rng),
        "control": simulate.replicated_steps(
            GENES, times=HOURS, breaks=(), drift=1.0, noise=0.3, rng=rng
        ),
    }
    sheet = pd.concat(
        each.course.samples.assign(
            sample=f"{name}_" + each.course.samples["sample"], condition=name
        )
        for name, each in courses.items()
    )
    log_levels = pd.concat([each.course.values for each in courses.values()], axis=1)
    expected = 2 ** (log_levels.to_numpy() + rng.normal(8, 1.5, (GENES, 1)))
    counts = pd.DataFrame(rng.poisson(expected), log_levels.index, sheet["sample"].tolist())
    caption = (
        "Read counts. Treated cells change phase between 1 and 2 h and between 6 and 8 h; "
        "control cells only drift."
    )
    return [
        Table(COUNTS, caption, counts.reset_index(names="gene")),
        Table(SAMPLES, "The sample sheet of the counts.", sheet, {"time": "h"}),
    ]


def command(examples: Path, output: Path) -> Command:
    """Find the phases of both conditions."""
    counts, sheet = (examples / f"{name}.csv" for name in (COUNTS, SAMPLES))
    return PhasesCommand.of({"files": [counts], "output": output / "phases", "samples": sheet})
