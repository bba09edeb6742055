"""A simulated course of which a third has been assayed, and the settings that analyse it."""

from pathlib import Path

from biotempo import simulate
from biotempo.report.content import Table
from biotempo.workflow.bands_settings import BandsSettings

RESPONSES = "simulated-responses"
ASSAYED = (0, 2, 4, 6, 9, 12, 18, 24)
FROZEN = tuple(float(hour) for hour in range(25) if hour not in ASSAYED)


def responses_table() -> Table:
    """Log2 expression, with each sample's time and replicate in its name."""
    course = simulate.responses(500, times=ASSAYED, rng=4).course
    names = [f"{row.time:g}h_rep{row.replicate}" for row in course.samples.itertuples()]
    frame = course.values.set_axis(names, axis=1).round(3).reset_index(names="gene")
    caption = "Log2 expression after a stimulus, at 8 of the 25 hours that were sampled."
    return Table(RESPONSES, caption, frame)


def responses_settings(examples: Path, output: Path) -> BandsSettings:
    """The settings that choose among the other hours, once the table is in `examples`."""
    return BandsSettings(files=(examples / f"{RESPONSES}.csv",), candidates=FROZEN, output=output)
