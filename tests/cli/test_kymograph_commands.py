from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import roifile
import tifffile
from matplotlib.figure import Figure
from scipy.special import ndtr

import biotempo as bt
from biotempo.cli import main

SCALE = {"pixel_size": "0.1um", "frame_interval": "1s"}
FLAGS = ["--pixel-size", "0.1um", "--frame-interval", "1s"]
# Growth at 3 um/min, and shortening at 30.
CORNERS = np.array([(20, 0), (60, 80), (20, 88), (70, 188), (20, 198), (40, 238)])


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    monkeypatch.setattr("matplotlib.figure.Figure.draw", lambda *_: None)


def write_image(file, contrast=5, way=1):
    tip = np.interp(np.arange(239), *CORNERS.T[::-1])
    signal = contrast * ndtr((tip[:, None] - np.arange(90)) / 1.2)[:, ::way]
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    tifffile.imwrite(file, np.random.default_rng(list(file.encode())).normal(signal).astype("f"))


def write_rois(file):
    rois = [roifile.ImagejRoi.frompoints(CORNERS[n : n + 3], name=f"e{n}") for n in (0, 2, 4)]
    for roi in rois:
        roi.roitype = roifile.ROI_TYPE.POLYLINE
    roifile.roiwrite(file, rois)


def table(name):
    return pd.read_csv(f"out/tables/{name}.csv")


def growth_rates():
    return table("per_condition").query("measure == 'growth_rate'").set_index("condition")["value"]


def test_a_folder_of_kymographs_gives_dynamics_and_lists_what_gave_no_track():
    for file, contrast in {"wt/1/a.tif": 5, "wt/1/blank.tif": 0, "wt/2/a.tif": 5}.items():
        write_image(f"images/{file}", contrast)
    tifffile.imwrite("images/wt/2/movie.tif", np.zeros((9, 20, 20), np.uint8))
    Path("images/notes.txt").write_text("Imaged on Tuesday.")
    assert main(["microtubules", "images", "-o", "out", *FLAGS]) == 0
    assert growth_rates().to_dict() == pytest.approx({"wt": 3}, rel=0.03)
    assert table("excluded")["track"].tolist() == ["wt/1/blank.tif", "wt/2/movie.tif"]
    assert table("tracing")["replicate"].tolist() == [1, 2]
    assert len([*Path("out/figures").glob("kymograph-*.svg")]) == 2
    assert len(bt.read_tracks("out/tables/traces.csv")) == 2
    write_image("images/wt/1/a.tif", 6)
    assert main(["microtubules", "--config", "out/settings.toml"]) == 2


def test_a_design_sheet_gives_each_image_its_scale_on_any_executor():
    write_image("images/a.tif")
    write_image("images/b.tif")
    sheet = pd.DataFrame(
        {"file": ["a", "b"], "condition": ["x", "y"], "frame_interval": ["1s", "2s"]}
    )
    tracks = bt.trace_tip("images", design=sheet, pixel_size=0.1)
    assert tracks.per_track[["condition", "frame_interval"]].to_numpy().tolist() == [
        ["x", 1],
        ["y", 2],
    ]
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        again = bt.trace_tip("images", design=sheet, pixel_size=0.1, executor=processes)
    pd.testing.assert_frame_equal(again.table, tracks.table)


def test_rois_beside_their_images_check_the_tracing_or_stand_alone():
    for name in "ab":
        write_image(f"images/{name}.tif")
        write_rois(f"images/{name}_RoiSet.zip")
    assert main(["microtubules", "images", "--marked", "images", "-o", "out", *FLAGS]) == 0
    assert table("agreement_scores").loc[0, ["marked", "matched"]].tolist() == [4, 4]
    assert main(["microtubules", "images/a_RoiSet.zip", "-o", "out", *FLAGS]) == 0
    assert growth_rates().item() == pytest.approx(3)


def test_cargo_is_traced_and_parsed():
    simulated = bt.simulate.cargo_kymograph(4, speed=0.5, diffusive_share=0, rng=0)
    tifffile.imwrite("axon.tif", simulated.kymograph.image)
    flags = ["--pixel-size", "0.16", "--frame-interval", "0.25"]
    assert main(["transport", "axon.tif", "-o", "out", *flags]) == 0
    assert len(table("tracing")) == 4
    assert "4 tracks traced on 1 kymograph" in Path("out/report.html").read_text(encoding="utf-8")


def test_an_image_on_its_side_puts_the_answer_in_doubt(capsys):
    write_image("a.tif")
    tifffile.imwrite("a.tif", tifffile.imread("a.tif").T)
    assert main(["microtubules", "a.tif", "-o", "out", *FLAGS]) == 0
    assert "! Over 25% of the traced points are in doubt in 'a.tif'" in capsys.readouterr().out


def test_an_image_without_a_scale_is_refused_and_can_be_inspected(capsys):
    write_image("a.tif")
    assert main(["microtubules", "a.tif", "-o", "out"]) == 2
    assert "--pixel-size 0.1um and --frame-interval 1s" in capsys.readouterr().err
    assert main(["inspect", "a.tif", *FLAGS]) == 0
    assert "239 frames of 1 s" in capsys.readouterr().out


@pytest.mark.parametrize("way", [1, -1])
def test_the_fit_is_drawn_over_the_tip(way):
    write_image("a.tif", way=way)
    events = bt.microtubule_events(bt.trace_tip("a.tif", **SCALE))
    ax = bt.plot.kymograph(events, ax=Figure().subplots())
    x, time = np.vstack(ax.collections[0].get_segments()).T
    pixels = np.interp(time, *CORNERS.T[::-1])
    assert x == pytest.approx(0.1 * (pixels if way == 1 else 89 - pixels), abs=0.4)


def test_a_tubulin_channel_gives_no_comets():
    write_image("images/tubulin.tif")
    rows, columns = np.ogrid[:100, :90]
    comet = 5 * np.exp(-0.5 * ((columns - 20 - rows / 2) / 1.3) ** 2)
    tifffile.imwrite("images/eb.tif", np.random.default_rng(0).normal(comet).astype("f"))
    assert main(["comets", "images", "-o", "out", *FLAGS]) == 0
    assert table("comets")["speed (um/min)"].tolist() == pytest.approx([3], rel=0.03)
    assert "lattice" in table("excluded").set_index("track")["reason"]["tubulin.tif"]
