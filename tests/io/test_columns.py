"""Which column plays which role, and how tracks are named."""

import pytest

from biotempo.core.errors import InputError


def names(tracks):
    return tracks.labels["track"].tolist()


def notes(tracks):
    return " ".join(tracks.notes)


@pytest.mark.parametrize(
    ("content", "position"),
    [
        ("t,Length\n0,1\n1,2\n", {"x": [1, 2]}),
        ("t,position,y\n0,1,5\n1,2,6\n", {"x": [1, 2]}),
        ("t,y,x,length_um\n0,3,1,9\n1,4,2,9\n", {"x": [1, 2], "y": [3, 4]}),
        ("t,x_px,length_um\n0,10,1\n1,20,2\n", {"x": [1, 2]}),
        ("t,x,y,z\n0,1,3,5\n1,2,4,6\n", {"x": [1, 2], "y": [3, 4], "z": [5, 6]}),
    ],
)
def test_axes_come_from_the_headers(read, content, position):
    tracks = read(content)
    assert tracks.table[tracks.axes].to_dict("list") == position


@pytest.mark.parametrize("z", ["0", "7.5", ""])
def test_a_z_that_never_changes_is_dropped_with_a_note(read, z):
    tracks = read(f"t,x,y,z\n0,1,2,{z}\n1,2,3,{z}\n")
    assert tracks.axes == ["x", "y"]
    assert "Dropped the z column" in notes(tracks)


def test_an_unfamiliar_track_column_is_the_one_within_which_times_do_not_repeat(read):
    tracks = read(
        "spot,blob,channel,width,t,x\n1,01,1,1.5,0,1\n2,01,1,1.5,1,2\n3,02,1,2.5,0,3\n4,02,1,2.5,1,4"
    )
    assert names(tracks) == ["01", "02"]
    assert "Took 'blob' as the track" in notes(tracks)


def test_without_repeated_times_a_table_is_one_track(read):
    tracks = read("t,x,state\n0,1,run\n1,2,run\n2,3,pause\n3,3,pause\n")
    assert len(tracks) == 1
    assert "If tracks are named by 'state', give `columns={'track': 'NAME'}`" in notes(tracks)


def test_tracks_that_follow_one_another_are_told_apart_by_an_id(read):
    assert names(read("t,x,Vesicle ID\n0,1,a\n1,2,a\n2,3,b\n3,3,b\n")) == ["a", "b"]


def test_chosen_columns_override_the_usual_ones(read):
    columns = {"track": "Cell", "frame": "t", "x": "along (nm)", "y": None}
    tracks = read("track,cell,t,x,y,along (nm)\n1,a,0,1,2,500\n", columns=columns)
    assert tracks.table.iloc[0].tolist() == ["a", 0, 0.5, "all", "1"]
    assert tracks.time_unit == "frame"


def test_a_file_with_no_header_keeps_its_first_row(read):
    tracks = read("a,0,1.5\na,1,2.5\n", columns={"track": "1", "time": "2", "x": "3"})
    assert tracks.table["x"].tolist() == [1.5, 2.5]


def test_a_copy_of_a_column_is_harmless(read):
    assert read("frame,x,frame,particle\n0,5,0,1\n1,6,1,1\n").table["time"].tolist() == [0, 1]


def test_names_stay_as_written_and_go_in_natural_order(read):
    tracks = read("track,t,x,condition\n10,0,1,NA\n7,0,1,NA\n007,0,1,None\n2,0,1,1.50\n")
    assert names(tracks) == ["2", "007", "7", "10"]
    assert tracks.labels["condition"].tolist() == ["1.50", "None", "NA", "NA"]


def test_a_name_reused_across_conditions_or_replicates_is_another_track(read):
    tracks = read("track,t,x,condition,replicate\n1,0,1,wt,a\n1,0,2,wt,b\n1,0,3,ko,a\n")
    assert names(tracks) == ["ko/a/1", "wt/a/1", "wt/b/1"]
    assert tracks.table["x"].tolist() == [3, 1, 2]


def test_untracked_spots_are_counted_and_emptied_tracks_are_listed(read):
    tracks = read("track,t,x\nNone,0,1\n,0,1\na,0,1\na,1,2\nb,0,\nb,,3\n")
    assert names(tracks) == ["a"]
    assert tracks.excluded["track"].tolist() == ["b"]
    assert "Dropped 4 rows" in notes(tracks)


def test_a_few_tracks_may_repeat_a_time(read):
    tracks = read("track,t,x\na,0,2\na,0,1\nb,0,1\nc,0,1\n")
    assert tracks.table["x"].tolist() == [1, 2, 1, 1]


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("track,x\n1,2\n", None, "no column recognised as time.*columns=.'time': 'NAME'"),
        ("track,t,size\n1,2,3\n", None, "'track', 't', 'size'.*columns=.'x': 'NAME'"),
        ("t,x,z\n0,1,2\n", None, "y to go with z"),
        ("t,x\n0,1\n", {"track": "cell"}, "no column 'cell'"),
        ("t,x\n0,1\n", {"speed": "x"}, "The roles are track, time"),
        ("t,x\n0,1\n", {"x": "x", "y": "x"}, "two roles"),
        ("t,x,length\n0,1,2\n", None, "could be x: 'x', 'length'"),
        ("track,t,x,t,x\na,0,1,0,2\n", None, "could be x.*stack them"),
        ("t,x\n0,1\n1,2\n0,3\n", None, "repeats a time at line 4.*columns=.'track': 'NAME'"),
        ("t,x,intensity\n0,1,5\n1,2,5\n0,3,6\n1,4,6\n", None, "repeats a time at line 4"),
        ("t,x,p,q\n0,1,a,a\n1,2,a,b\n0,3,b,b\n1,4,b,a\n", None, "could name the track: 'p', 'q'"),
        ("track,t,x\na,0,1\na,1,2\na,0,3\n", None, "1 of 1 track.*line 2 and line 4"),
        ("track,t,x\na,0,1\n,1,2\nb,0,3\n,1,4\n", None, "line 3.*merged"),
    ],
)
def test_doubt_about_columns_is_refused_with_the_remedy(read, content, columns, message):
    with pytest.raises(InputError, match=message):
        read(content, columns=columns)


def test_conditions_that_look_alike_are_kept_apart_and_pointed_out(read):
    tracks = read("track,t,x,condition\n1,0,1,Control\n2,0,1,control\n3,0,1,control \n")
    assert tracks.labels["condition"].tolist() == ["Control", "control", "control"]
    assert "The conditions 'Control', 'control' were kept apart" in notes(tracks)
