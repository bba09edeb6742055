"""The report on EB comets."""

import math
from collections.abc import Iterator
from functools import partial

from biotempo import plot
from biotempo.core.phrases import counted
from biotempo.core.version import __version__
from biotempo.microtubules import Comets
from biotempo.report.content import Answer, Chart, Report, Section
from biotempo.report.microtubules import measures
from biotempo.report.wording import percent

CAVEATS = (
    "Each track is taken for one whole comet. Where a tracker loses a comet, or it leaves the "
    "focus or a movie's field, lengths and lifetimes come out too short.",
)


def comets_report(found: Comets) -> Report:
    """Say how fast, how far and which way the comets went."""
    rows, tables = found.per_condition, [measures.conventions(found.conventions)]
    answer = Answer("", [*_doubts(found), *measures.scope(found.comets)])
    if rows["condition"].nunique() == 1:
        caption = "n counts all comets, those seen to end (length, lifetime), or those of a share."
        answer = Answer(
            " ".join(_sentences(found)),
            answer.caveats,
            measures.by_measure("summary", caption, rows),
            Chart("comet-speeds", "The speed of each comet.", partial(plot.comet_speeds, found)),
        )
    else:
        caption = "Each value pools its condition's comets, with its 95% CI and their number."
        tables.insert(0, measures.by_condition("per_condition", caption, rows))
    return Report(
        title="EB comets",
        sources=list(found.tracks.design["file"]) if found.tracks.sources else [],
        answer=answer,
        findings=list(_findings(found)),
        sections=[Section("Measures", tables=tables)],
        excluded=found.tables["excluded"],
        notes=found.tracks.notes,
        caveats=CAVEATS,
        files=list(found.tables.values()),
        methods=_methods(found),
    )


def _sentences(found: Comets) -> Iterator[str]:
    named = measures.by_name(found.per_condition)
    yield f"Comets moved at {measures.estimate(named['comet_speed'])}."
    if not math.isnan(named["comet_length"]["value"]):
        length, lifetime = (measures.estimate(named[f"comet_{n}"]) for n in ("length", "lifetime"))
        yield f"On average they covered {length} in {lifetime}."
    if not math.isnan(share := named["anterograde_share"]["value"]):
        yield f"Of them, {percent(share)} were anterograde, and {percent(1 - share)} retrograde."


def _doubts(found: Comets) -> Iterator[str]:
    if found.direction_assumed:
        yield (
            "Anterograde was assumed to be toward larger x. Say which way it is with "
            "`anterograde=`, or with a polarity column if it differs between files."
        )


def _findings(found: Comets) -> Iterator[str]:
    censored = int(found.comets["censored"].sum())
    yield f"Of {counted(len(found.comets), 'comet')}, {censored:,} could not be seen to their end."
    if (found.comets["direction"] == "").all():
        yield "For the share that go each way, give `cell_body=` or `anterograde=`."
    if left_out := len(found.excluded):
        yield f"{counted(left_out, 'track')} had to be left out; tables/excluded.csv says why."


def _methods(found: Comets) -> str:
    return (
        f"Comets were analysed with biotempo {__version__}. A comet's length was the distance from "
        "its first to its last point, along a line or parabola through its path, and its speed "
        f"that length over its lifetime. Tracks slower than {found.settings.least_speed:g} µm/min "
        "were left out. Mean lengths and lifetimes are totals over the number of comets that were "
        f"seen to end. {measures.INTERVALS.format(units='tracks')}"
    )
