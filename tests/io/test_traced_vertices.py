import pandas as pd
import pytest

from biotempo import InputError, microtubule_events, read_tracks

# Growth to 5 um, a fall within one frame, and regrowth.
VERTICES = pd.DataFrame(
    {"mt": "a", "time_s": [0, 41, 100, 100, 117, 190], "length_um": [1, 3, 5, 2, 3, 6]}
)


def test_a_vertical_leg_needs_no_polyline_column_and_keeps_the_order_of_the_clicks():
    tracks = read_tracks(VERTICES)
    assert tracks.table["x"].tolist() == [1, 3, 5, 2, 3, 6]
    assert any("one traced polyline" in note for note in tracks.notes)
    assert microtubule_events(tracks).events["change"].tolist() == [4, -3, 4]


def test_such_a_file_joins_one_with_no_vertical_leg(tmp_path):
    VERTICES.to_csv(tmp_path / "a.csv", index=False)
    VERTICES.drop(index=3).to_csv(tmp_path / "b.csv", index=False)
    assert read_tracks(tmp_path).table["x"].tolist() == [1, 3, 5, 2, 3, 6, 1, 3, 5, 3, 6]


@pytest.mark.parametrize(
    "table",
    [
        pd.concat([VERTICES, VERTICES.assign(length_um=0)]),
        VERTICES.iloc[[0, 1, 2, 2, 4, 5]],
        VERTICES.assign(time_s=[0, 1, 2, 2, 3, 4]),
    ],
    ids=["time runs back", "a copied row", "frames"],
)
def test_other_repeats_are_refused_with_the_remedy_for_a_tracing(table):
    with pytest.raises(InputError, match="add a column polyline"):
        read_tracks(table)
