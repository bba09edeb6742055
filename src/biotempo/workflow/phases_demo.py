"""A simulated RNA-seq time course, and the settings that analyse it."""

from pathlib import Path

import numpy as np
import pandas as pd

from biotempo import simulate
from biotempo.report.content import Table
from biotempo.workflow.phases_settings import PhasesSettings

COUNTS, SAMPLES = "simulated-counts", "simulated-samples"
HOURS = (0, 1, 2, 4, 6, 8, 12, 24)
GENES = 2000


def course_tables() -> list[Table]:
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


def course_settings(examples: Path, output: Path) -> PhasesSettings:
    """The settings that analyse those tables, once they are in the folder `examples`."""
    return PhasesSettings(
        files=(examples / f"{COUNTS}.csv",), samples=examples / f"{SAMPLES}.csv", output=output
    )
