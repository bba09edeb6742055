"""What a transport report opens with: how much cargo moves, which way, how fast and how far."""

from collections.abc import Iterator, Mapping

import pandas as pd

from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.plot.selection import moving_runs
from biotempo.report.content import Answer
from biotempo.report.transport import motility
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.transport.estimates import UNBROKEN_DASH, Row, interval_basis, stated
from biotempo.report.transport.tables import run_measures
from biotempo.report.wording import percent
from biotempo.transport.runs import ANY_RUN
from biotempo.transport.traffic import CLASSES

NO_RUNS = "Runs were not told from pauses: that needs the tracks' units, or `pause_speed=`."
SENTENCES = {
    "dwell_time": "Motors stayed for {} on average, allowing for visits too brief to see.",
    "run_speed": "Runs had a mean speed of {}.",
    "run_length": "Their mean length was {}.",
    "net_velocity": "Net velocity towards the plus end was {}, stationary cargo included.",
}
IN_TABLE = ("time_motile", *(f"{name}_share" for name in CLASSES), *SENTENCES, "flux")
# Where the runs that can be seen fill less of the time motile than this, the model speaks for much.
LEAST_SEEN = 0.8


def answer(analysis: TransportResults) -> Answer:
    """With several conditions it has only caveats, as their comparison gives the rest."""
    if analysis.parsed.settings.pause_speed is None:
        return Answer(NO_RUNS, [NO_RUNS] * (len(analysis.conditions) > 1))
    caveats = list(_caveats(analysis))
    if len(analysis.conditions) > 1:
        return Answer("", caveats)
    runs = run_measures(analysis)
    runs = runs[runs["state"] == ANY_RUN]
    rows = pd.concat([analysis.motility.conditions, runs.assign(measure="run_" + runs["measure"])])
    rows = rows.dropna(subset="value").set_index("measure")
    rows = rows.loc[[name for name in IN_TABLE if name in rows.index]].reset_index()
    values = {row["measure"]: row for row in rows.to_dict("records")}
    sentences = [
        _motile(analysis, values),
        *(text.format(stated(values[name])) for name, text in SENTENCES.items() if name in values),
    ]
    caption = f"From {counted(len(analysis.motility.tracks), 'track')}. {interval_basis(analysis)}"
    shown = motility.by_measure(rows).drop(columns="condition")
    table = Table("summary", caption.strip(), shown.replace(UNBROKEN_DASH, " to ", regex=True))
    return Answer(" ".join(sentences), caveats, table, motility.classes_chart(analysis))


def _motile(analysis: TransportResults, values: Mapping[str, Row]) -> str:
    *others, last = (
        f"{percent(row['value'])} were {name}"
        for name in CLASSES
        if (row := values.get(f"{name}_share")) and row["value"] > 0
    )
    classes = f"{', '.join(others)} and {last}" if others else last
    return (
        f"Cargo was motile for {stated(values['time_motile'], share=True)} of the time. "
        f"Of {counted(len(analysis.motility.tracks), 'track')}, {classes}."
    )


def _caveats(analysis: TransportResults) -> Iterator[str]:
    if len(analysis.conditions) == 1 == analysis.motility.tracks["replicate"].nunique():
        yield "With one replicate, these 95% intervals hold for this preparation only."
    totals = analysis.statistics.tracks
    motile, observed = totals.loc[totals["state"] == ANY_RUN, ["time", "observed"]].sum()
    seen = moving_runs(analysis.parsed)["duration"].sum()
    if seen < LEAST_SEEN * motile:
        yield (
            f"Runs that stand out from the noise fill {percent(seen / observed)} of the time. The "
            "rest of the time motile, and the means of runs, count brief or slow runs that the "
            "model infers."
        )
