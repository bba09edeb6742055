"""EB comets, each of which marks one growth of a plus end from its start to its end."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.results import Result, Saved
from biotempo.data import Tracks
from biotempo.data.sampling import line_starts
from biotempo.data.tracks import LABELS
from biotempo.microtubules.calibration import require_calibrated
from biotempo.microtubules.cutoffs import MINUTE
from biotempo.microtubules.options import CometOptions
from biotempo.microtubules.tips import along_paths
from biotempo.states.design import TrackDesign
from biotempo.states.measures import Measure, Tally, conventions, tallies
from biotempo.states.pieces import source_of
from biotempo.states.summary import summarise

DIRECTIONS = ("anterograde", "retrograde")
# A spot this near to the side of an image is partly outside it.
EDGE_PIXELS = 2
MEASURES = {
    "comet_speed": Measure(
        *("mean", "speed", "comets", "comets", "um/min"),
        convention="Mean over comets of the distance from first to last point, along the path, "
        "over the time between them.",
        lacking="no comet",
    ),
    **{
        f"comet_{name}": Measure(
            *("spacing", name, "ends", "ends", unit),
            convention=f"Total {name} of the comets, over the number that were seen to end.",
            lacking="no comet was seen to end",
        )
        for name, unit in (("length", "um"), ("lifetime", "s"))
    },
    **{
        f"{direction}_share": Measure(
            *("share", direction, "directed", direction, ""),
            convention=f"Share of the comets that move {way} the cell body.",
            lacking="no known side of the cell body",
            whole_count="directed",
        )
        for direction, way in zip(DIRECTIONS, ("away from", "toward"), strict=True)
    },
}


@dataclass(frozen=True, eq=False, repr=False)
class Comets(Result):
    """The speed, length, lifetime and direction of EB comets.

    Attributes
    ----------
    comets
        One row a comet: track, condition, replicate, start and lifetime (s), length (um), speed
        (um/min), direction ("anterograde", "retrograde" or "") and censored (its end was not seen).
    per_replicate, per_condition, conventions
        As those of `MicrotubuleEvents`.
    excluded
        What counts toward no measure: track, reason.
    direction_assumed
        Whether the cell body had to be taken to lie toward smaller x.
    tracks, settings
        The input, and how it was measured.
    """

    comets: Annotated[
        pd.DataFrame,
        Saved("Each comet.", {"s": "start lifetime", "µm": "length", "µm/min": "speed"}),
    ]
    per_replicate: Annotated[
        pd.DataFrame, Saved("The measures of each replicate, with 95% intervals and counts.")
    ]
    per_condition: Annotated[pd.DataFrame, Saved("The same for each condition.")]
    conventions: Annotated[pd.DataFrame, Saved("How each measure is defined.")]
    excluded: Annotated[pd.DataFrame, Saved("Each track that was left out, with the reason.")]
    direction_assumed: bool
    tracks: Tracks
    settings: CometOptions

    def _summary_tables(self) -> dict[str, pd.DataFrame]:
        return {"per_condition": self.per_condition, **super()._summary_tables()}

    def __repr__(self) -> str:
        return f"Comets({len(self.comets):,} comets, {len(self.excluded):,} excluded)"


@takes(CometOptions)
def comet_dynamics(tracks: Tracks, **options: Any) -> Comets:
    """Measure the speed, length and lifetime of EB comets, and the share that go each way.

    Parameters
    ----------
    tracks
        From `read_tracks`, in known units: a track or a clicked line for each comet.

    Examples
    --------
    >>> import biotempo as bt
    >>> lines = {"track": list("aabb"), "time": [0, 10, 5, 25], "x": [0, 2, 9, 7]}
    >>> tracks = bt.read_tracks(pd.DataFrame(lines), length_unit="um", time_unit="s")
    >>> comet_dynamics(tracks, anterograde="increasing").per_condition["value"].tolist()
    [9.0, 2.0, 15.0, 0.5, 0.5]
    """
    settings = CometOptions(**options)
    require_calibrated(tracks, "The measures of comets")
    first = np.flatnonzero(line_starts(tracks.table))
    last = np.append(first[1:], len(tracks.table)) - 1
    outward, is_assumed = _outward(tracks, first, last, settings)
    comets = _measured(tracks, first, last).assign(
        direction=np.select([outward > 0, outward < 0], DIRECTIONS, ""),
        censored=_leave_the_image(tracks) if tracks.previews else _outlast_the_film(tracks, last),
    )

    faults = {
        "it was seen at only one time": comets["lifetime"] == 0,
        "it moves more slowly than `least_speed=`": comets["speed"] < settings.least_speed,
    }
    reasons = np.select([*faults.values()], [*faults], "")
    if (reasons != "").all():
        raise InputError(
            f"No comet in {source_of(tracks)} can be measured. Of the first, {reasons[0]}."
        )
    unused = comets[["track"]].assign(reason=reasons)[reasons != ""].astype(object)
    comets = comets[reasons == ""].reset_index(drop=True)
    measured = tally_comets(comets, TrackDesign(tracks.labels))
    noun = "tracks" if "polyline" in tracks.table else "comets"
    return Comets(
        comets=comets,
        per_replicate=summarise(measured, "replicate", noun, "no comet"),
        per_condition=summarise(measured, "condition", noun, "no comet"),
        conventions=conventions(MEASURES),
        excluded=pd.concat([tracks.excluded, unused], ignore_index=True),
        direction_assumed=is_assumed,
        tracks=tracks,
        settings=settings,
    )


def tally_comets(comets: pd.DataFrame, design: TrackDesign) -> dict[str, Tally]:
    """Each of `MEASURES`, over a table of comets."""
    terms = comets.assign(
        comets=1,
        ends=~comets["censored"],
        directed=comets["direction"] != "",
        **{direction: comets["direction"] == direction for direction in DIRECTIONS},
    )
    return tallies(MEASURES, terms, design)


def _measured(tracks: Tracks, first: Integers, last: Integers) -> pd.DataFrame:
    """Distances are along a smooth path, as a sum of steps would count noise as growth."""
    time, positions = tracks.table["time"].to_numpy(), tracks.table[tracks.axes].to_numpy()
    along = along_paths(positions, first, last - first + 1)
    lifetime, length = time[last] - time[first], np.abs(along[last] - along[first])
    labels = {name: tracks.table[name].iloc[first].to_numpy() for name in LABELS}
    speed = MINUTE * length / np.where(lifetime > 0, lifetime, np.nan)
    return pd.DataFrame(labels).assign(
        start=time[first], lifetime=lifetime, length=length, speed=speed
    )


def _outward(
    tracks: Tracks, first: Integers, last: Integers, settings: CometOptions
) -> tuple[Floats, bool]:
    """How far each comet moves from the cell body, or NaN; and whether its side was assumed."""
    positions = tracks.table[tracks.axes].to_numpy()
    if settings.cell_body is not None:
        if len(settings.cell_body) != len(tracks.axes):
            raise InputError(f"`cell_body=` needs a number for each of {', '.join(tracks.axes)}.")
        distances = np.linalg.norm(positions - settings.cell_body, axis=1)
        return distances[last] - distances[first], False
    moves = positions[last, 0] - positions[first, 0]
    if settings.anterograde is not None:
        return moves if settings.anterograde == "increasing" else -moves, False
    if "polarity" in tracks.table:
        return moves * tracks.table["polarity"].to_numpy(float)[first], False
    is_line = len(tracks.axes) == 1
    return moves if is_line else np.full(len(moves), np.nan), is_line


def _leave_the_image(tracks: Tracks) -> Flags:
    """Whether each comet was last seen in the last row of its kymograph, or at either side."""
    images = [tracks.previews[file] for file in tracks.per_track["file"]]
    left, right, bottom, _ = np.array([image.extent for image in images]).T
    dx, dt = np.array([(image.pixel_size, image.frame_interval) for image in images]).T
    points = tracks.table[["time", "x"]].to_numpy()
    time, x = points[tracks.offsets[1:] - 1].T
    step = abs(x - points[tracks.offsets[:-1], 1]) / np.diff(tracks.offsets)
    at_side = np.minimum(x - left, right - x) < step + EDGE_PIXELS * dx
    return np.asarray(at_side | (time > bottom - dt))


def _outlast_the_film(tracks: Tracks, last: Integers) -> Flags:
    """A film is taken to end with its last comet, if another last comet ends at that time too."""
    track = np.searchsorted(tracks.offsets, last, side="right") - 1
    films = tracks.per_track.iloc[track].assign(end=tracks.table["time"].to_numpy()[last])
    ends = films.groupby(["condition", "replicate", "file", "movie"])["end"].transform("max")
    latest = films["end"].where(films["end"] == ends)
    return np.asarray(latest.notna() & latest.duplicated(keep=False), bool)
