import pytest

from biotempo.io.options import PointFileOptions
from biotempo.io.points import read_points


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (tmp_path / "points.csv").write_text(text, encoding="utf-8")
        return read_points(tmp_path / "points.csv", PointFileOptions(**options))

    return from_text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",a,b,c\na,0,3,4.5\nb,3,0,5\nc,4.5,5,0\n", "abc"),
        ("city;a;b;c\na;0;3;4,5\nb;3;0;5\nc;4,5;5;0\n", "abc"),
        ("a,b,c\n0,3,4.5\n3,0,5\n4.5,5,0\n", "abc"),
        ("a,0,3,4.5\nb,3,0,5\nc,4.5,5,0\n", "abc"),
        ("0,3,4.5\n3,0,5\n4.5,5,0\n", "123"),
        (",7,8,9\n7,0,3,4.5\n8,3,0,5\n9,4.5,5,0\n", "789"),
        ("id,7,8,9\n7,0,3,4.5\n8,3,0,5\n9,4.5,5,0\n", "789"),
        (",X7,X8,X9\n7,0,3,4.5\n8,3,0,5\n9,4.5,5,0\n", "789"),
        (",a,b,c\na,,,\nb,3,,\nc,4.5,5,\n", "abc"),
        (",a,b,c\na,0,3,4.5\nb,,0,5\nc,,,0\n", "abc"),
        (",3\u00b5,b,c,\n3\u00b5,0,3,4.5,\nb,3,0,5,\nc,4.5,5,0,\n,,,,\n", ["3µ", "b", "c"]),
    ],
)
def test_a_matrix_is_recognised_however_it_is_written(read, text, names):
    points = read(text)
    assert points.is_matrix
    assert list(points.table.index) == list(names)
    assert points.table.to_numpy().tolist() == [[0, 3, 4.5], [3, 0, 5], [4.5, 5, 0]]


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ("cell,w,h\na,1,2\nb,3,4\n", {}, ["a", "b"]),
        ("w,h\n1,2\n3,4\n", {}, ["1", "2"]),
        ("cell,w,h\na,1,2\na,3,4\n", {}, ["a #1", "a #2"]),
        ("condition,replicate,w,h\na,1,1,2\na,2,3,4\n", {}, ["a/1", "a/2"]),
        ("w,h,well\n1,2,11\n3,4,12\n", {"names": "well"}, ["11", "12"]),
    ],
)
def test_names_are_not_taken_for_measures(read, text, options, names):
    points = read(text, **options)
    assert not points.is_matrix
    assert list(points.table.index) == names
    assert points.table.to_numpy().tolist() == [[1, 2], [3, 4]]


def test_remarks_empty_columns_and_totals_are_no_part_of_the_map(read):
    points = read("cell,w,spare,h,remark\na,1,,2,fine\nb,3,,4,dim\nTotal,4,,6,\n")
    assert points.table.to_dict("index") == {"a": {"w": 1, "h": 2}, "b": {"w": 3, "h": 4}}
    assert points.excluded["point"].tolist() == ["Total"]
