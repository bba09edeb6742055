"""TrackMate's two XML files: the model that it saves, and the simple export of tracks."""

from array import array
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.core.phrases import counted
from biotempo.core.units import LENGTH, TIME
from biotempo.io.labels import Labels
from biotempo.io.table import FrameTable, SourceTable
from biotempo.io.tracks.formats.base import Document, FileFormat
from biotempo.io.tracks.formats.branches import unbranched_pieces
from biotempo.io.tracks.formats.trackmate_table import FILTERED, SPOTS
from biotempo.io.tracks.formats.xml_stream import PROLOGUE, visit_elements
from biotempo.io.tracks.long_table import read_long_table
from biotempo.io.tracks.points import Points
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request
from biotempo.io.tracks.track_names import name_pieces

_COLUMNS = ("POSITION_X", "POSITION_Y", "POSITION_Z", "POSITION_T", "FRAME")


class _Contents:
    """What either file holds, gathered element by element."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.root = ""
        self.length_unit = self.time_unit = ""
        self.interval = 0.0
        self.spots = array("d")  # Each spot's _COLUMNS in turn.
        self.spot_ids = array("q")  # In the simple file, the spot's track.
        self.edges = array("q")  # Each edge's source, target and track in turn.
        self.track_ids: list[str] = []
        self.track_names: list[str] = []
        self.stated_sizes: list[int] = []
        self.kept_ids: set[str] | None = None

    def visit(self, tag: str, values: dict[str, str]) -> None:
        self.root = self.root or tag
        match tag:
            case "Spot":
                self.spots.extend([float(values[column]) for column in _COLUMNS])
                self.spot_ids.append(int(values["ID"]))
            case "Edge" if self.track_ids:
                ends = int(values["SPOT_SOURCE_ID"]), int(values["SPOT_TARGET_ID"])
                self.edges.extend((*ends, len(self.track_ids) - 1))
            case "detection" if self.track_ids:
                x, y, z, frame = (float(values[key]) for key in "xyzt")
                self.spots.extend((x, y, z, frame * self.interval, frame))
                self.spot_ids.append(len(self.track_ids) - 1)
            case "Track":
                self.track_ids.append(values["TRACK_ID"])
                self.track_names.append(values.get("name", ""))
            case "particle":
                self.track_ids.append(str(len(self.track_ids)))
                self.stated_sizes.append(int(values.get("nSpots", 0)))
            case "FilteredTracks":
                self.kept_ids = set()
            case "TrackID" if self.kept_ids is not None:
                self.kept_ids.add(values["TRACK_ID"])
            case "Model":
                self.length_unit = values.get("spatialunits", "")
                self.time_unit = values.get("timeunits", "")
            case "Tracks" if self.root == tag:
                self.length_unit = values.get("spaceUnits", "")
                self.time_unit = values.get("timeUnits", "")
                self.interval = float(values.get("frameInterval", 0))


def read_xml(document: Document, request: Request) -> Recording:
    """The tracks that TrackMate's filters kept, cut where they split or merge."""
    contents = _Contents(document.name)
    visit_elements(document, contents.visit)
    spots = pd.DataFrame(np.array(contents.spots).reshape(-1, len(_COLUMNS)), columns=_COLUMNS)
    if contents.root == "Tracks":
        return _read_particles(contents, spots.set_axis(spots.index + 1), request)

    names = _track_names(contents)
    kept = np.array(
        [contents.kept_ids is None or id_ in contents.kept_ids for id_ in contents.track_ids], bool
    )
    spots.index = pd.Index(np.array(contents.spot_ids))
    track, piece = _follow_edges(contents, spots, kept)
    tracked = track >= 0
    recording = _read_spots(
        contents, spots[tracked], Labels(track[tracked], names), piece[tracked], request
    )
    filtered = {names[index]: FILTERED for index in np.flatnonzero(~kept)}
    notes = (
        []
        if tracked.all()
        else [f"Left out {counted(int((~tracked).sum()), 'spot')} in no track that TrackMate kept."]
    )
    return replace(
        recording, excluded=recording.excluded | filtered, notes=(*recording.notes, *notes)
    )


def _read_particles(contents: _Contents, spots: pd.DataFrame, request: Request) -> Recording:
    """The simple file keeps one spot a frame, so a track that splits hops between its branches."""
    codes = np.array(contents.spot_ids)
    is_branched = np.bincount(codes, minlength=len(contents.track_ids)) < contents.stated_sizes
    remedy = "Give the XML file that TrackMate saves, which has every branch"
    if is_branched.any() and is_branched[codes].all():
        raise InputError(f"{contents.name} has only tracks that split or merge. {remedy}.")
    kept = ~is_branched[codes]
    particle = Labels(codes[kept], contents.track_ids)
    recording = _read_spots(contents, spots[kept], particle, None, request)
    reason = f"splits or merges, and so hops between branches. {remedy}"
    branched = {contents.track_ids[index]: reason for index in np.flatnonzero(is_branched)}
    return replace(recording, excluded=recording.excluded | branched)


def _track_names(contents: _Contents) -> list[str]:
    """The names that TrackMate shows if each track has its own, else the IDs, else numbers."""
    count = len(contents.track_ids)
    for names in (contents.track_names, contents.track_ids):
        if len(set(names) - {""}) == count:
            return names
    return [str(number) for number in range(count)]


def _follow_edges(
    contents: _Contents, spots: pd.DataFrame, kept: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each spot's track, or -1 if it is in none that was kept; and its unbranched piece."""
    edges = np.array(contents.edges).reshape(-1, 3)
    edges = edges[kept[edges[:, 2]]]
    ends = (
        spots.index.get_indexer(pd.Index(edges[:, :2].ravel())) if spots.index.is_unique else None
    )
    if ends is None or (ends < 0).any():
        raise InputError(
            f"{contents.name} links spots that it lacks or repeats. Save it again from TrackMate."
        )
    sources, targets = ends[::2], ends[1::2]
    track = np.full(len(spots), -1)
    track[sources] = track[targets] = edges[:, 2]
    # Links that were drawn by hand may point back in time.
    frames = spots["FRAME"].to_numpy()
    forward, backward = frames[sources] < frames[targets], frames[sources] > frames[targets]
    earlier = np.concatenate([sources[forward], targets[backward]])
    later = np.concatenate([targets[forward], sources[backward]])
    return track, unbranched_pieces(len(spots), earlier, later)


def _read_spots(
    contents: _Contents,
    spots: pd.DataFrame,
    track: Labels,
    piece: NDArray[np.intp] | None,
    request: Request,
) -> Recording:
    """Read the spots as TrackMate's table of them is read, so that the same options apply."""
    if spots.empty:
        raise InputError(
            f"{contents.name} holds no tracks. Finish tracking in TrackMate, check its track "
            "filters, and save again."
        )
    if not spots["POSITION_T"].abs().max() > 0:
        request = request.with_defaults({"frame": "FRAME"})

    def read(table: SourceTable, request: Request) -> Points:
        points = read_long_table(table, request)
        length = LENGTH.stated_unit(f"({contents.length_unit})")
        units = {column: length for column in points.units if column != "time"}
        units["time"] = points.units["time"] or TIME.stated_unit(f"({contents.time_unit})")
        return _in_pieces(replace(points, units=units, notes=()), piece)

    table = FrameTable(spots.assign(TRACK_ID=track.as_categorical()), contents.name, "spot")
    kind = "simple XML" if piece is None else "model XML"
    return replace(SPOTS, description=f"TrackMate's {kind}", points=read).read(table, request)


def _in_pieces(points: Points, piece: NDArray[np.intp] | None) -> Points:
    if piece is None or "track" not in points.labels:
        return points
    order = np.argsort(points.numbers["time"], kind="stable")
    cut = name_pieces(points.take(order), piece[order])
    before, after = set(points.labels["track"].used()), set(cut.labels["track"].names)
    if branched := before - after:
        note = (
            f"Cut {counted(len(branched), 'track')} with splits or merges into unbranched pieces."
        )
        return cut.with_notes(note)
    return points


FORMATS = (FileFormat("trackmate", rf"{PROLOGUE}<(TrackMate|Tracks)\b", read_xml),)
