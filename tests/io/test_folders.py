"""Folders of files, strays among them, and design sheets."""

import pandas as pd
import pytest

from biotempo.core.errors import InputError
from biotempo.core.manifest import MANIFEST, entry_of, write_manifest
from biotempo.io import design_sheet, read_tracks, sources

PIXELS = "frame,x\n0,0\n1,10\n"


@pytest.fixture
def folder(write, tmp_path):
    def folder(*names, content=PIXELS):
        for name in names:
            write(content, f"data/{name}")
        return tmp_path / "data"

    return folder


def groups(tracks):
    return tracks.labels[["condition", "replicate"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a.csv", "b.csv"], [["all", "1"], ["all", "1"]]),
        (["ko/a.csv", "wt/a.csv"], [["ko", "1"], ["wt", "1"]]),
        (["ko/mon/a.csv", "wt/tue/a.csv"], [["ko", "mon"], ["wt", "tue"]]),
        (["rep1/a.csv", "rep2/a.csv"], [["all", "rep1"], ["all", "rep2"]]),
        (["rep1/ko/a.csv", "rep1/wt/a.csv"], [["ko", "rep1"], ["wt", "rep1"]]),
        (["raw/ko/mon/a.csv", "raw/wt/mon/a.csv"], [["ko", "mon"], ["wt", "mon"]]),
    ],
)
def test_folders_give_conditions_and_replicates_but_files_do_not(folder, names, expected):
    tracks = read_tracks(folder(*names))
    assert groups(tracks) == expected
    assert tracks.labels["track"].tolist() == [f"{name}/1" for name in names]


def test_a_folder_its_subfolders_and_its_files_give_the_same_tracks(folder):
    data = folder("ko/1/a.csv", "wt/1/a.csv", "wt/2/a.csv")
    for source in (data.iterdir(), data.rglob("*.csv")):
        pd.testing.assert_frame_equal(read_tracks(source).table, read_tracks(data).table)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.csv", "wt/a.csv"], "different depths"),
        (["a/b/c/d.csv", "e/b/c/d.csv"], "two folders deep"),
    ],
)
def test_another_layout_asks_for_a_design_sheet(folder, names, message):
    with pytest.raises(InputError, match=f"{message}.*design="):
        read_tracks(folder(*names))


def test_columns_come_before_folders(folder):
    data = folder("x/mon/a.csv", "y/tue/a.csv", content="t,x,condition\n0,1,wt\n")
    assert groups(read_tracks(data)) == [["wt", "mon"], ["wt", "tue"]]


def test_a_condition_for_some_files_only_is_refused(folder):
    folder("a.csv", content="frame,x,condition\n0,1,wt\n")
    with pytest.raises(InputError, match=r"No condition is given for 'b\.csv'"):
        read_tracks(folder("b.csv"))


def test_strays_are_skipped_and_listed(folder, write):
    strays = {
        ".DS_Store": b"\0\0\0\1Bud1",
        "README": "Frames 1, 2\n1,2\n",
        "design.csv": "file,condition\na.csv,wt\n",
        "empty.txt": "",
        "notes.txt": "Imaged at 37 C, with 2 dishes.\n",
        "wt/movie.tif": b"II*\0",
        "wt/settings.json": '{"exposure": 50}',
        "wt/summary.csv": "TRACK_ID,NUMBER_SPOTS\n1,20\n",
        "wt/~$a.xlsx": b"\5owner",
    }
    for name, content in strays.items():
        write(content, f"data/{name}")
    data = folder("wt/a.csv", "ko/a.txt", "results/tables/points.csv", f"results/{MANIFEST}")
    tracks = read_tracks(data)
    assert groups(tracks) == [["ko", "1"], ["wt", "1"]]
    assert set(tracks.skipped) == {*strays, "results"}
    assert all(repr(name) in " ".join(tracks.notes) for name in tracks.skipped)


def test_output_written_beside_the_data_is_skipped(folder):
    data = folder("a.csv", "tables/points.csv")
    write_manifest(data / MANIFEST, [entry_of(data, "tables/points.csv")])
    assert read_tracks(data).sources == (str(data / "a.csv"),)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", ""),
        ("b.csv", "when,where\n0,1\n"),
        ("b.txt", "0 1\n1 2\n"),
        ("b.xml", "<Tracks>"),
        ("b.xlsx", b"PK\3\4"),
    ],
)
def test_an_unreadable_data_file_stops_the_batch(folder, name, content):
    folder(name, content=content)
    with pytest.raises(InputError, match=f"^{name}"):
        read_tracks(folder("a.csv"))


def test_a_folder_with_no_tracks_says_what_it_holds(folder):
    with pytest.raises(InputError, match=r"holds no file of tracks.*'movie\.tif'"):
        read_tracks(folder("movie.tif"))


def test_a_link_back_to_a_folder_is_refused(folder):
    data = folder("wt/a.csv")
    (data / "wt" / "again").symlink_to(data)
    with pytest.raises(InputError, match="given twice"):
        read_tracks(data)


def test_too_many_files_are_refused(folder, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILES", 2)
    with pytest.raises(InputError, match="limit of 2 files"):
        read_tracks(folder("a.csv", "b.csv", "c.csv"))


def test_copies_of_a_file_are_pointed_out(folder):
    content = "t,x\n" + "".join(f"{time},{time / 7}\n" for time in range(10))
    assert "count twice" in " ".join(read_tracks(folder("a.csv", "b.csv", content=content)).notes)


def test_a_sheet_gives_each_file_its_labels_and_scales(folder, write, points):
    sheet = write(
        "File;Condition;Replicate;Pixel size (nm);Frame interval\n"
        "b;ko;007;0,25 um;\na.csv;NA;1;100;500ms\n",
        "data/sheet.csv",
    )
    tracks = read_tracks(folder("a.csv", "b.csv"), design=sheet, frame_interval=2)
    assert points(tracks)[1::2] == [["a.csv/1", 0.5, 1], ["b.csv/1", 2, 2.5]]
    assert groups(tracks) == [["NA", "1"], ["ko", "007"]]
    assert tracks.has_physical_units


def test_the_most_exact_row_counts_and_a_folder_covers_its_files(folder):
    sheet = pd.DataFrame(
        {"file": ["x", r"x\deep\b.csv", "gone.csv"], "condition": ["wt", "ko", "ko"]}
    )
    tracks = read_tracks(folder("x/a.csv", "x/deep/b.csv", "x/deep/c.csv"), design=sheet)
    assert tracks.labels["condition"].tolist() == ["wt", "ko", "wt"]
    assert "match nothing that was read: 'gone.csv'" in " ".join(tracks.notes)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("file,condition\nko/a.csv,ko\n", "no row for 'wt/a.csv'"),
        ("file,condition\na.csv,ko\n", "fits both ko/a.csv and wt/a.csv"),
        ("file,condition\nko,a\nko,b\n", "line 3.*an earlier row that differs"),
        ("file,replicate\nko,a\nwt,\n", "No replicate is given for 'wt/a.csv'"),
        ("file,pixel_size\nko,1\nwt,-1\n", "line 3, column 'pixel_size'.*not a usable length"),
        ("file;pixel_size\nko;1\nwt;1,000nm\n", "decimals or thousands"),
        ("file,pixel_size\nko,1\nwt,\n", "length unit 'um', but wt/a.csv has.*'unknown'"),
        ("name,group\nko,a\n", "A design sheet needs"),
    ],
)
def test_a_doubtful_sheet_is_refused(folder, write, sheet, message):
    with pytest.raises(InputError, match=message):
        read_tracks(folder("ko/a.csv", "wt/a.csv"), design=write(sheet, "sheet.csv"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"condition": "ko"}, "condition 'wt', but the design sheet says 'ko'"),
        ({"pixel_size": 0.1}, "design sheet's pixel size would scale them twice"),
        ({"frame_interval": 2}, "conflicts with the design sheet's interval"),
    ],
)
def test_a_sheet_that_contradicts_a_file_is_refused(read, row, message):
    with pytest.raises(InputError, match=message):
        read(
            "t_s,x_um,condition\n0,0,wt\n1,1,wt\n", design=pd.DataFrame([{"file": "spots", **row}])
        )


def test_the_sheet_to_fill_in_changes_nothing_until_it_is_filled(folder, tmp_path):
    data, saved = folder("ko/a.csv", "wt/a.csv", "wt/b.csv"), tmp_path / "sheet.csv"
    tracks = read_tracks(data)
    sheet = design_sheet(tracks)
    assert sheet.iloc[0].tolist() == ["ko/a.csv", "ko", "", "", ""]
    sheet.to_csv(saved, index=False)
    pd.testing.assert_frame_equal(read_tracks(data, design=saved).table, tracks.table)
    filled = read_tracks(data, design=sheet.assign(replicate=[1, 1, 2]))
    assert groups(filled) == [["ko", "1"], ["wt", "1"], ["wt", "2"]]


def test_the_sheet_of_one_file_lists_its_tracks(read):
    content = "t,mt1,mt2\n0,1,2\n"
    sheet = design_sheet(read(content)).assign(condition=["wt", "ko"])
    assert groups(read(content, design=sheet)) == [["wt", "1"], ["ko", "1"]]
    with pytest.raises(InputError, match="no row for the tracks 'mt2'"):
        read(content, design=sheet[:1])
