"""A simulated course of which a third has been assayed, and the settings that analyse it."""

from pathlib import Path

from biotempo import simulate
from biotempo.core.results import Table
from biotempo.workflow.commands.bands import BandsCommand
from biotempo.workflow.commands.base import Command

TITLE = "Simulated responses"
RESPONSES = "simulated-responses"
ASSAYED = (0, 2, 4, 6, 9, 12, 18, 24)
FROZEN = tuple(float(hour) for hour in range(25) if hour not in ASSAYED)


def tables() -> list[Table]:
    """Log2 expression, with each sample's time and replicate in its name."""
    course = simulate.responses(500, times=ASSAYED, rng=4).course
    names = [f"{row.time:g}h_rep{row.replicate}" for row in course.samples.itertuples()]
    frame = course.values.set_axis(names, axis=1).round(3).reset_index(names="gene")
    caption = "Log2 expression after a stimulus, at 8 of the 25 hours that were sampled."
    return [Table(RESPONSES, caption, frame)]


def command(examples: Path, output: Path) -> Command:
    """Choose among the other hours."""
    files = [examples / f"{RESPONSES}.csv"]
    return BandsCommand.of({"files": files, "output": output / "bands", "candidates": FROZEN})
