"""TrackMate's XML, MTrackJ's data files and KymoButler's JSON. The examples are made up."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from biotempo.core.errors import InputError
from biotempo.io import text


def model(tracks, frames, kept, units=("µm", "min"), interval=0.5):
    """A model in which each spot's x is its ID."""
    spots = "".join(
        f'<Spot ID="{spot}" POSITION_X="{spot}" POSITION_Y="0" POSITION_Z="0" '
        f'POSITION_T="{frame * interval}" FRAME="{frame}"/>'
        for spot, frame in enumerate(frames)
    )
    links = "".join(
        f'<Track name="T{track}" TRACK_ID="{track}">'
        + "".join(f'<Edge SPOT_SOURCE_ID="{a}" SPOT_TARGET_ID="{b}"/>' for a, b in edges)
        + "</Track>"
        for track, edges in enumerate(tracks)
    )
    filtered = "".join(f'<TrackID TRACK_ID="{track}"/>' for track in kept)
    return (
        '<?xml version="1.0" encoding="UTF-8"?><TrackMate><Log>done</Log>'
        f'<Model spatialunits="{units[0]}" timeunits="{units[1]}"><AllSpots>{spots}</AllSpots>'
        f"<AllTracks>{links}</AllTracks><FilteredTracks>{filtered}</FilteredTracks></Model></TrackMate>"
    )


MODEL = model([[(0, 1)], [(2, 3)]], frames=[0, 1, 0, 1, 0], kept=[1])
SIMPLE = (
    '<Tracks nTracks="9" spaceUnits="nm" frameInterval="250" timeUnits="ms">'
    '<particle/><particle><detection t="2" x="500" y="250" z="0"/></particle></Tracks>'
)
MDF = """MTrackJ 1.5.1 Data File
Displaying true true
Assembly 1 FF0000
Cluster 1 FF0000
Track 1 FF0000 true
Point 1 1.5 2.0 1.0 4.0 1.0
Cluster 2
Track 1
Point 1 3.5 4.0 1.0 5.0 1.0
End of MTrackJ Data File
"""
JSON = '{"ant": [[{"time": 1, "space": 47}]], "ret": [[{"space": 9, "time": 2}]]}'

DOCUMENTS = {
    "model": (MODEL, [["T1", 0, 2, 0], ["T1", 30, 3, 0]], ("um", "s")),
    "simple": (SIMPLE, [["1", 0.5, 0.5, 0.25]], ("um", "s")),
    "simple, no interval": (
        SIMPLE.replace('l="250"', 'l="0"'),
        [["1", 2, 0.5, 0.25]],
        ("um", "frame"),
    ),
    "mdf": (MDF, [["1/1", 4, 1.5, 2], ["2/1", 5, 3.5, 4]], ("px", "frame")),
    "two lists": (JSON, [["ant1", 1, 47], ["ret1", 2, 9]], ("px", "frame")),
    "pairs": ('{"tracks": [[[1, 47], [2, 48]]]}', [["1", 1, 47], ["1", 2, 48]], ("px", "frame")),
}


@pytest.mark.parametrize(("document", "expected", "units"), DOCUMENTS.values(), ids=DOCUMENTS)
def test_each_document_is_read_however_it_was_saved(read, points, document, expected, units):
    saved = [document.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    for content in [*saved, gzip.compress(saved[0]), document.replace("\n", "\r")]:
        tracks = read(content)
        assert points(tracks) == expected
        assert (tracks.length_unit, tracks.time_unit) == units


def test_xml_is_read_across_chunks(read, points, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK_BYTES", 70)
    assert points(read(MODEL)) == DOCUMENTS["model"][1]


def test_filtered_tracks_and_loose_spots_are_accounted_for(read):
    tracks = read(MODEL)
    assert tracks.excluded.to_numpy().tolist() == [["T0", "filtered out in TrackMate"]]
    assert "Left out 3 spots" in " ".join(tracks.notes)


def test_a_track_is_cut_where_it_splits_and_merges(read):
    edges = [(0, 1), (1, 2), (1, 3), (4, 2), (3, 5), (4, 6), (5, 6), (6, 7)]
    table = read(model([edges], frames=[0, 1, 2, 2, 3, 3, 4, 5], kept=[0])).table
    pieces = table.groupby("track", observed=True)["x"].agg(tuple).to_dict()
    assert pieces == {"T0.1": (0, 1), "T0.2": (2, 4), "T0.3": (3, 5), "T0.4": (6, 7)}


@pytest.mark.parametrize(
    ("length_unit", "interval", "options", "unit", "step"),
    [
        ("pixel", 1, {}, "frame", 1),
        ("pixel", 2, {}, "s", 2),
        ("pixel", 1, {"frame_interval": 0.25}, "s", 0.25),
        ("micron", 1, {}, "s", 1),
        ("micron", 1, {"frame_interval": 0.25}, "s", 0.25),
        ("micron", 2, {"frame_interval": 0.25, "columns": {"frame": "FRAME"}}, "s", 0.25),
    ],
)
def test_imagejs_default_second_is_not_trusted(read, length_unit, interval, options, unit, step):
    tracks = read(model([[(0, 1)]], [0, 1], [0], (length_unit, "sec"), interval), **options)
    assert (tracks.time_unit, tracks.table["time"].max()) == (unit, step)


REFUSALS = [
    (MODEL[:-30], "damaged or incomplete XML"),
    (MODEL.replace('SOURCE_ID="2"', 'SOURCE_ID="9"'), "links spots that it lacks"),
    (MODEL.replace('POSITION_Y="0"', ""), "<Spot> with a missing"),
    (model([], [0], []), "holds no tracks"),
    ('<?xml version="1.0"?><OME/>', "XML of an unknown program"),
    ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><Tracks>&b;</Tracks>', "entities"),
    ("<Tracks>" + "<a>" * 100, "past the limit of 64 levels"),
    (MDF[:-30], "cut short"),
    (MDF.replace(" 4.0 1.0\nC", "\nC"), "line 6: a point needs"),
    (MDF.replace("3.5", "far"), "line 9, column 'x"),
    (JSON[:-3], "damaged or incomplete JSON"),
    ("[" * 100_000, "damaged or incomplete JSON"),
    ('{"tracks": [[0, 1]]}', "not a list of points"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_refusal_names_the_file_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"^spots\.csv.*{cause}"):
        read(content)


@settings(
    max_examples=80,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    kind=st.sampled_from(list(DOCUMENTS)),
    place=st.floats(0, 1),
    length=st.sampled_from([0, 1, 5, 10**6]),
    damage=st.binary(max_size=4) | st.text('"<>[]{}, \n.e-9', max_size=4).map(str.encode),
)
def test_damage_raises_only_input_errors(read, kind, place, length, damage):
    whole = DOCUMENTS[kind][0].encode()
    start = int(place * len(whole))
    with suppress(InputError):
        read(whole[:start] + damage + whole[start + length :])
