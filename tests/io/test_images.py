import numpy as np
import pytest
import roifile
import tifffile
from PIL import Image

import biotempo as bt

PIXELS = np.random.default_rng(0).integers(0, 255, (40, 30), np.uint8)
SCALE = {"pixel_size": "0.1um", "frame_interval": "2s"}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imagej(pixels=PIXELS, resolution=(10, 0.5), **metadata):
    tifffile.imwrite("a.tif", pixels, imagej=True, resolution=resolution, metadata=metadata)
    return "a.tif"


def scales(kymograph):
    return pytest.approx((kymograph.pixel_size, kymograph.frame_interval))


@pytest.mark.parametrize(
    "metadata",
    [
        {"unit": "micron", "yunit": "sec"},
        {"unit": "\\u00B5m", "finterval": 2},
        {"unit": "um", "finterval": 2000, "tunit": "ms"},
    ],
)
def test_imagej_states_the_scales(metadata):
    assert scales(bt.read_kymograph(imagej(**metadata))) == (0.1, 2)


def test_ome_states_the_scales():
    stated = {"PhysicalSizeX": 100, "PhysicalSizeXUnit": "nm", "TimeIncrement": 2}
    tifffile.imwrite("a.ome.tif", PIXELS, ome=True, metadata=stated)
    assert scales(bt.read_kymograph("a.ome.tif")) == (0.1, 2)


@pytest.mark.parametrize("unit", ["inch", "cm", "pixel"])
def test_a_size_on_paper_is_no_scale(unit):
    with pytest.raises(bt.InputError, match=r"pixel_size=.*frame_interval="):
        bt.read_kymograph(imagej(unit=unit))


def test_imagejs_placeholder_of_one_is_no_pixel_size():
    file = imagej(resolution=(1, 1), unit="micron", finterval=2)
    with pytest.raises(bt.InputError, match="pixel_size="):
        bt.read_kymograph(file)
    assert scales(bt.read_kymograph(file, pixel_size=0.1)) == (0.1, 2)


@pytest.mark.parametrize(("rows_per_um", "is_noted"), [(10, True), (1, False)])
def test_square_pixels_may_mean_that_reslice_stretched_time(rows_per_um, is_noted):
    kymograph = bt.read_kymograph(imagej(resolution=(10, rows_per_um), unit="um", finterval=2))
    assert ("Avoid interpolation" in kymograph.notes[-1]) == is_noted


def test_a_movie_saved_frame_by_frame_is_not_read_as_its_first_frame():
    for _ in range(3):
        tifffile.imwrite("a.tif", PIXELS, append=True)
    with pytest.raises(bt.InputError, match="movie or stack of 3"):
        bt.read_kymograph("a.tif", **SCALE)


def test_a_scale_that_conflicts_with_the_files_is_refused():
    with pytest.raises(bt.InputError, match="conflicts"):
        bt.read_kymograph(imagej(unit="um", yunit="sec"), pixel_size=0.2)


def test_time_may_run_across():
    file = imagej(resolution=(0.5, 10), unit="sec", yunit="um")
    kymograph = bt.read_kymograph(file, time_runs="across")
    assert np.array_equal(kymograph.image, PIXELS.T)
    assert scales(kymograph) == (0.1, 2)
    with pytest.raises(bt.InputError, match="time_runs='across'"):
        bt.read_kymograph(file)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "I;16"])
@pytest.mark.parametrize("file", ["a.png", "a.tif"])
def test_grey_pixels_survive_any_mode_and_compression(mode, file):
    Image.fromarray(PIXELS).convert(mode).save(file, compression="tiff_lzw")
    assert np.array_equal(bt.read_kymograph(file, **SCALE).image, PIXELS)


def test_one_of_several_channels_must_be_chosen():
    file = imagej(np.stack([PIXELS, 255 - PIXELS]), axes="CYX")
    assert np.array_equal(bt.read_kymograph(file, channel=2, **SCALE).image, 255 - PIXELS)
    for channel, message in {None: "has 2 channels", 3: "no channel 3"}.items():
        with pytest.raises(bt.InputError, match=message):
            bt.read_kymograph(file, channel=channel, **SCALE)


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (np.zeros((20, 30, 30)), "movie.*Reslice"),
        (np.broadcast_to(0, (5000, 5000)), "limit"),
        (np.zeros((5, 100)), "only 5 rows"),
        (np.zeros(100), "no rows and columns"),
        (np.full((20, 20), np.nan), "NaN"),
        (np.full((20, 20), "a"), "brightnesses"),
    ],
)
def test_what_is_no_kymograph_is_refused(pixels, message):
    with pytest.raises(bt.InputError, match=message):
        bt.read_kymograph(pixels, **SCALE)


@pytest.mark.parametrize("file", ["a.png", "a.tif"])
def test_a_damaged_image_is_refused(file, tmp_path):
    (tmp_path / file).write_bytes(b"not an image")
    with pytest.raises(bt.InputError, match="cannot be read as an image"):
        bt.read_kymograph(file, **SCALE)


def write_rois(file, **lines):
    rois = [roifile.ImagejRoi.frompoints(points, name=name) for name, points in lines.items()]
    for roi in rois:
        roi.roitype = (
            roifile.ROI_TYPE.POLYLINE if len(roi.coordinates()) < 4 else roifile.ROI_TYPE.POLYGON
        )
    roifile.roiwrite(file, rois if file.endswith("zip") else rois[0])
    return file


def test_each_line_of_a_roi_set_is_a_traced_track():
    cell = [(0, 0), (5, 0), (5, 5), (0, 5)]
    file = write_rois("RoiSet.zip", a=[(10, 0), (30, 20)], b=[(5.5, 40), (8.5, 10)], cell=cell)
    tracks = bt.read_tracks(file, **SCALE)
    expected = [[0, 1], [40, 3], [20, 0.85], [80, 0.55]]
    assert tracks.table[["time", "x"]].to_numpy() == pytest.approx(np.array(expected))
    assert tracks.per_track["traced"].tolist() == [True, True]
    assert tracks.excluded["track"].tolist() == ["cell"]
    with pytest.raises(bt.InputError, match="overlap in time"):
        bt.read_tracks(file, format="imagej-roi-tip")


def test_a_single_roi_may_have_time_across():
    tracks = bt.read_tracks(write_rois("a.roi", a=[(0, 10), (20, 30)]), time_runs="across")
    assert tracks.table[["time", "x"]].to_numpy().tolist() == [[0, 10], [20, 30]]


def test_rois_beside_tables_are_left_alone(tmp_path):
    write_rois("a.roi", a=[(0, 10), (20, 30)])
    (tmp_path / "tracks.csv").write_text("time,x\n0,1\n1,2\n")
    assert bt.read_tracks(tmp_path).skipped == ("a.roi",)
