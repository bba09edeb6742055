"""What a report adds when its tracks were traced on kymographs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from biotempo import plot
from biotempo.core.phrases import counted, quoted
from biotempo.core.results import Table
from biotempo.microtubules import MicrotubuleEvents
from biotempo.plot.kymographs import OVERLAY_COLOURS, Analysed
from biotempo.plot.selection import states_of
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart, Report, Section
from biotempo.transport import ParsedTracks

# Each overlay adds a few hundred kilobytes to the page.
MOST_DRAWN = 48
# An image is pointed out if more than this share of its points are in doubt.
DOUBTFUL_SHARE = 0.25
_MEASURES = ["signal_to_noise", "precision", "doubtful_share"]
_TIP_DOUBT = (
    "it is unsure by over a pixel, the trace leaps to it, or one lattice fits its row badly"
)
_PARTICLE_DOUBT = "the particle is unseen, or overlaps another and could be swapped with it"
_TIP_METHOD = (
    "Tips were traced on kymographs as the posterior mean of a hidden Markov model of growth, "
    "shortening and pauses, fitted in turn with the lattice and the background."
)
_PARTICLE_METHOD = (
    "Particles were traced on kymographs by subtracting the likeliest paths in turn (Viterbi "
    "algorithm), and were linked through crossings by their motion and brightness."
)


def with_kymographs(report: Report, result: Analysed) -> Report:
    """Add the overlays and the sureness of the tracing, if the tracks came from images."""
    if not result.tracks.previews:
        return report
    tracks = result.tracks.per_track.assign(points=np.diff(result.tracks.offsets))
    caption = "How sure the tracing of each track is. Precision is a point's standard error."
    columns = ["track", "condition", "replicate", "file", "points", *_MEASURES]
    saved = Table("tracing", caption, tracks[columns], {"precision": "µm"})
    points = result.tracks.table
    traces = Table(
        "traces",
        "Each traced point, in the image's coordinates. This table can be given as input.",
        points,
        {
            column: "s" if column == "time" else "µm"
            for column in {"time", "x", "seed_x"} & {*points}
        },
    )
    images = _by_image(tracks)
    method = _TIP_METHOD if isinstance(result, MicrotubuleEvents) else _PARTICLE_METHOD
    return replace(
        report,
        answer=report.answer
        and replace(report.answer, caveats=[*report.answer.caveats, *_doubts(images)]),
        findings=[*report.findings, _finding(tracks, images)],
        sections=[*report.sections, _section(result, images)],
        files=[*report.files, saved, traces],
        methods=f"{method} {report.methods}",
    )


def _by_image(tracks: pd.DataFrame) -> pd.DataFrame:
    """Means over each image's points, the most doubtful image first."""
    sums = tracks[_MEASURES].mul(tracks["points"], axis=0).groupby(tracks["file"], sort=False).sum()
    sizes = tracks.groupby("file", sort=False)["points"]
    means = sums.div(sizes.sum(), axis=0).assign(tracks=sizes.size())
    return means.sort_values("doubtful_share", ascending=False, kind="stable")


def _finding(tracks: pd.DataFrame, images: pd.DataFrame) -> str:
    doubt = np.average(tracks["doubtful_share"], weights=tracks["points"])
    return (
        f"{counted(len(tracks), 'track')} traced on {counted(len(images), 'kymograph')}, typically "
        f"to {1000 * tracks['precision'].median():.0f} nm, with {doubt:.0%} of points in doubt."
    )


def _doubts(images: pd.DataFrame) -> Iterator[str]:
    doubtful = images.index[images["doubtful_share"] > DOUBTFUL_SHARE]
    if len(doubtful):
        yield (
            f"Over {DOUBTFUL_SHARE:.0%} of the traced points are in doubt in "
            f"{quoted(doubtful.tolist()) if any(doubtful) else 'the kymograph'}. Look at the "
            "overlays, and check that time runs down each image or as `time_runs=` says."
        )


def _section(result: Analysed, images: pd.DataFrame) -> Section:
    doubt = _TIP_DOUBT if isinstance(result, MicrotubuleEvents) else _PARTICLE_DOUBT
    paragraphs = [
        "Each trace is a thin white line that starts at a dot, under its fit in colour. A point is "
        f"in doubt if {doubt}. No figure can say whether the right object was "
        "followed, so look at these overlays. The most doubtful come first."
    ]
    if len(images) > MOST_DRAWN:
        paragraphs.append(f"{MOST_DRAWN} are drawn; biotempo.plot.kymograph draws any other.")
    charts = [
        Chart(
            f"kymograph-{number}-{file_name_part(file)}".rstrip("-"),
            f"{file or 'The kymograph'}: {counted(int(image['tracks']), 'track')}; signal "
            f"{image['signal_to_noise']:.1f} times the noise; {image['doubtful_share']:.0%} of "
            "points in doubt.",
            partial(plot.kymograph, result, str(file)),
        )
        for number, (file, image) in enumerate(images.head(MOST_DRAWN).iterrows(), start=1)
    ]
    kinds = _kinds(result)
    key = {kind: colour for kind, colour in OVERLAY_COLOURS.items() if kind in kinds}
    return Section("Tracing", paragraphs, key, charts)


def _kinds(result: Analysed) -> set[str]:
    if isinstance(result, MicrotubuleEvents):
        return {*result.events["kind"].astype(str).mask(result.events["at_seed"], "at seed")}
    return {*states_of(result.segments)} if isinstance(result, ParsedTracks) else {"growth"}
