"""Redraw the README's picture from the demo's files.

biotempo demo
python docs/_tools/gallery.py biotempo-demo/examples
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

import biotempo as bt

PICTURE = Path(__file__).parents[1] / "gallery.png"


def draw(examples: Path) -> Figure:
    """A microtubule's events, an axon's tracks, and the gene that differs most in a mutant."""
    figure = Figure(figsize=(12, 3.9), layout="constrained")
    tip, axon, gene = figure.subplots(1, 3)

    events = bt.microtubule_events(bt.trace_tip(examples / "simulated-kymographs"))
    bt.plot.kymograph(events, "control/rep3/microtubule.tif", ax=tip)
    tip.set_title("When does a microtubule grow or shorten?")

    bt.plot.kymograph(bt.trace_particles(examples / "simulated-axon.tif"), ax=axon)
    axon.set_title("Where does each cargo go?")

    course = bt.read_time_course(
        examples / "simulated-mutant-counts.csv", samples=examples / "simulated-mutant-samples.csv"
    )
    differing = bt.compare_courses(course, control="control").significant["feature"]
    bt.plot.feature_profile(course, differing.iloc[0], ax=gene)
    gene.set_title("Which genes respond differently?")
    return figure


if __name__ == "__main__":
    draw(Path(sys.argv[1])).savefig(PICTURE, dpi=110)
