"""The page in a real browser, from file://."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import biotempo as bt
from biotempo.cli import main
from biotempo.comparison.maps.matrix import measure_distances
from biotempo.core.results import Table
from biotempo.report import charts, writing
from biotempo.report.content import Chart, Report, Section
from biotempo.report.folder import OutputFolder
from biotempo.report.viewers import packing, tracks

MARKUP = '=</script><img src=x onerror="alert(1)">$細胞$'
UNITS = ["--length-unit", "um", "--time-unit", "s"]


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def visit_page(page, folder):
    page.goto(Path(folder, "report.html").resolve().as_uri())


def visit(page, folder="out"):
    visit_page(page, folder)
    expect(part(page, "name")).not_to_be_empty(timeout=30_000)


def find(page, name):
    part(page, "search").fill(name)
    expect(part(page, "name")).to_have_text(name)
    part(page, "search").press("Enter")


def column(page, place):
    return [float(re.search(r"-?[\d.]+", text.replace("−", "-"))[0]) for text in texts(page, place)]


def download(page):
    with page.expect_download() as started:
        part(page, "download").click()
    started.value.save_as("edits.json")
    return {edit["track"]: edit for edit in json.loads(Path("edits.json").read_bytes())["tracks"]}


def picture(page):
    return part(page, "chart").evaluate("canvas => canvas.toDataURL()")


def handle(page):
    """Where on the screen the first vertex is: once chosen, it is the only solid dark spot."""
    page.keyboard.press("ArrowRight")
    part(page, "chart").scroll_into_view_if_needed()
    return part(page, "chart").evaluate(
        """canvas => {
          const {width, height} = canvas, box = canvas.getBoundingClientRect();
          const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
          const pixels = new Uint32Array(data.buffer);
          const isInk = (x, y) => pixels[y * width + x] == 0xff26211c;
          for (let y = 3; y < height - 3; y++) for (let x = 70; x < width - 3; x++)
            if (isInk(x - 3, y) && isInk(x + 3, y) && isInk(x, y - 3) && isInk(x, y + 3))
              return [box.x + x, box.y + y + 1];
        }"""
    )


def run_cargo(*options):
    """Three tracks of 20 s: one stops at 10 s, one sits in thrice the noise, and one runs on."""
    rng, time = np.random.default_rng(0), np.arange(200) / 10
    paths = {"stops": (np.minimum(time, 10), 0.01), MARKUP: (0, 0.03), "goes": (time / 2, 0.01)}
    pd.concat(
        pd.DataFrame({"track": name, "time": time, "x": x + rng.normal(0, noise, 200)})
        for name, (x, noise) in paths.items()
    ).to_csv("tracks.csv", index=False)
    assert main(["transport", "tracks.csv", "-o", "out", *UNITS, *options]) == 0


def segments(name):
    return pd.read_csv("out/tables/segments.csv").query("track == @name")


def test_move_a_vertex_exclude_a_track_download_rerun_and_see_the_numbers_change(page):
    run_cargo()
    visit(page)
    expect(part(page, "name")).to_have_text(MARKUP)  # the worst residuals
    find(page, "stops")
    assert column(page, 1) == pytest.approx([0, 10], abs=0.05)

    x, y = handle(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 40, steps=3)
    page.mouse.up()
    (_, moved), previewed = column(page, 1), column(page, 3)
    assert 10.5 < moved < 12
    find(page, MARKUP)
    part(page, "exclude").click()

    page.reload()
    expect(part(page, "pending")).to_contain_text("2 tracks")
    assert download(page).keys() == {"stops", MARKUP}
    assert main(["transport", "--config", "out/settings.toml", "--edits", "edits.json"]) == 0
    assert segments("stops")["start (s)"].tolist() == pytest.approx([0, moved], abs=0.01)
    assert segments("stops")["velocity (um/s)"].tolist() == pytest.approx(previewed, abs=0.06)

    page.reload()
    expect(page.locator("#findings")).to_contain_text("1 track was excluded and 1 track was corr")
    find(page, "stops")
    assert column(page, 1) == pytest.approx([0, moved], abs=0.01)
    expect(part(page, "pending")).to_be_hidden()

    # A second round keeps the first one's edits, with nothing left in the browser.
    page.evaluate("localStorage.clear()")
    page.reload()
    find(page, "goes")
    page.keyboard.press("a")
    assert download(page).keys() == {"stops", MARKUP, "goes"}
    find(page, MARKUP)
    expect(part(page, "status")).to_have_text("Left out: excluded by hand.")
    page.keyboard.press("x")
    assert download(page).keys() == {"stops", "goes"}


def exclude(page, name):
    find(page, name)
    part(page, "exclude").click()


def rerun(folder="out"):
    shutil.move("edits.json", Path(folder, "edits.json"))
    options = ["--config", f"{folder}/settings.toml", "--edits", f"{folder}/edits.json"]
    assert main(["transport", *options]) == 0


def test_two_reports_of_one_file_keep_their_edits_apart(page):
    run_cargo()
    shutil.copytree("out", "other")
    visit(page)
    exclude(page, "stops")
    visit(page, "other")
    exclude(page, "goes")
    assert download(page).keys() == {"goes"}
    part(page, "offers").get_by_role("button").click()
    assert download(page).keys() == {"goes", "stops"}
    page.once("dialog", lambda dialog: dialog.accept())
    part(page, "discard").click()
    visit(page)
    assert download(page).keys() == {"stops"}


def test_a_tab_from_before_a_rerun_downloads_every_round(page):
    run_cargo()
    visit(page)
    exclude(page, "stops")
    download(page)
    rerun()
    visit(new_tab := page.context.new_page())
    exclude(new_tab, "goes")
    expect(part(page, "outdated")).to_be_visible()
    find(page, MARKUP)
    page.keyboard.press("a")
    assert download(page).keys() == {"stops", "goes", MARKUP}


def test_an_old_change_does_not_undo_a_colleagues_newer_one(page):
    run_cargo()
    visit(page)
    exclude(page, "stops")
    download(page)
    bt.Edits([bt.Edit("stops", vertices=[5])]).write("edits.json")
    rerun()
    visit(page)
    assert download(page) == {"stops": {"track": "stops", "vertices": [5]}}
    expect(part(page, "offers")).to_contain_text("set aside")


def test_a_renamed_folder_reads_its_own_edits(page):
    run_cargo()
    bt.Edits([bt.Edit("stops", exclude=True)]).write("edits.json")
    rerun()
    Path("out").rename("moved")
    assert main(["transport", "--config", "moved/settings.toml"]) == 0
    assert pd.read_csv("moved/tables/excluded.csv")["track"].tolist() == ["stops"]


def test_the_keyboard_steps_zooms_and_edits(page):
    run_cargo()
    visit(page)
    part(page, "order").select_option("Most mobile first")
    expect(part(page, "name")).to_have_text("stops")
    part(page, "chart").focus()
    page.keyboard.press("ArrowDown")
    expect(part(page, "name")).to_have_text("goes")
    whole = picture(page)
    page.keyboard.press("+")
    assert picture(page) != whole
    page.keyboard.press("0")
    assert picture(page) == whole

    for key in ("a", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    assert column(page, 1) == pytest.approx([0, 9.95 + 0.2])
    assert column(page, 3) == pytest.approx([0.5, 0.5], abs=0.005)
    page.keyboard.press("Delete")
    assert column(page, 1) == [0]
    page.keyboard.press("u")
    assert len(column(page, 1)) == 2
    page.keyboard.press("r")
    expect(part(page, "download")).to_be_disabled()


def test_no_match_shows_nothing_and_no_key_edits_the_last_track(page):
    run_cargo()
    visit(page)
    first = part(page, "name").inner_text()
    part(page, "search").fill("no such track")
    expect(part(page, "name")).to_have_text("No match")
    expect(part(page, "chart")).to_be_hidden()
    part(page, "list").press("x")
    find(page, first)
    expect(part(page, "chart")).to_be_visible()
    expect(part(page, "pending")).to_be_hidden()


def test_a_microtubule_with_a_gap_is_edited_piece_by_piece(page):
    time = np.r_[0:150:2, 250:400:2]
    length = np.interp(time, [0, 100, 120, 400], [2, 7, 3, 17])
    length += np.random.default_rng(0).normal(0, 0.01, len(time))
    pd.DataFrame({"track": "a", "time": time, "length": length}).to_csv("mt.csv", index=False)
    arguments = ["microtubules", "mt.csv", "-o", "out", *UNITS]
    assert main(arguments) == 0
    visit(page)
    part(page, "add").click()
    assert column(page, 3) == pytest.approx([3, -12, 3, 3, 3], rel=0.03)
    assert download(page)["a"]["vertices"] == pytest.approx([100, 120, 324], abs=0.5)
    assert main([*arguments, "--edits", "edits.json"]) == 0
    assert 324 in pd.read_csv("out/tables/vertices.csv")["time (s)"].round(6).tolist()


def texts(page, place):
    return part(page, "stretches").locator(f"td:nth-child({place})").all_inner_texts()


def choose_segment(page, number):
    part(page, "chart").focus()
    for key in "." * number:
        page.keyboard.press(key)


def test_the_previewed_states_of_cargo_are_those_of_the_rerun(page):
    run_cargo()
    visit(page)
    find(page, "stops")
    page.keyboard.press("a")
    page.keyboard.press("a")
    assert texts(page, 4) == ["run", "run", "pause", "pause"]
    choose_segment(page, 2)
    part(page, "state").select_option("diffusive")
    choose_segment(page, 2)
    part(page, "state").select_option("run")
    assert texts(page, 4) == ["run", "diffusive", "pause", "run"]
    download(page)
    rerun()
    kinds = segments("stops")["kind"].replace({"forward": "run", "backward": "run"})
    assert kinds.tolist() == texts(page, 4)


def test_the_previewed_turns_of_a_microtubule_are_those_of_the_rerun(page):
    # The first fall is under the cut-off.
    time = np.arange(0, 500, 2)
    length = np.interp(time, [0, 100, 110, 200, 220, 300, 315, 500], [2, 7, 6.6, 11, 5, 9, 5, 14])
    length += np.random.default_rng(0).normal(0, 0.01, len(time))
    pd.DataFrame({"track": "a", "time": time, "length": length}).to_csv("mt.csv", index=False)
    arguments = ["microtubules", "mt.csv", "-o", "out", *UNITS]
    assert main(arguments) == 0
    visit(page)
    assert texts(page, 5).count("catastrophe") == 2
    choose_segment(page, 2)
    part(page, "state").select_option("shortening")
    assert texts(page, 5)[:2] == ["catastrophe", "judged in the next run"]
    part(page, "seed").press_sequentially("5.0")
    part(page, "seed").press("Enter")
    choose_segment(page, 4)
    part(page, "outcome").select_option("rescue")
    previewed = texts(page, 4), texts(page, 5)
    assert previewed[1][1::2] == ["rescue", "seed", "rescue"]

    download(page)
    assert main([*arguments, "--edits", "edits.json"]) == 0
    page.reload()
    expect(part(page, "status")).to_have_text("Corrected by hand.")
    assert (texts(page, 4), texts(page, 5)) == previewed
    expect(part(page, "pending")).to_be_hidden()


def test_packed_arrays_come_back_to_their_precision(page, monkeypatch):
    run_cargo()
    visit(page)
    monkeypatch.setattr(packing, "BLOCK_VALUES", 4)
    items = [[1e6, -3.5, np.nan, 2], [], [7, 7], [np.nan], [1e-9, 3e-9, 2e-9], []]
    offsets = np.cumsum([0, *map(len, items)])
    packed = packing.packed({"a": packing.Series(np.concatenate(items), offsets, packing.EXACT)})
    script = """async ([packed, index]) => {
      const {PackedArrays} = await import("biotempo/unpack.js");
      return [...(await new PackedArrays(packed).item(index)).a];
    }"""
    assert len(packed["blocks"]) > 1
    for index, item in enumerate(items):
        precision = 1e-9 * max(item, default=0) if np.isfinite(item).any() else 0
        expected = pytest.approx(item, abs=precision, nan_ok=True)
        assert page.evaluate(script, [packed, index]) == expected


def test_past_its_limit_the_viewer_keeps_the_edited_tracks_and_says_so(monkeypatch):
    monkeypatch.setattr(tracks, "MOST_POINTS", 200)
    simulated = bt.simulate.still(5, points=100, rng=0).tracks
    parsed = bt.parse_tracks(simulated, edits=bt.Edits([bt.Edit("t0004", exclude=True)]))
    worst = parsed.segments.set_index("track")["rms"].idxmax()
    section = tracks.tracks_section(parsed)
    assert section.viewer.content["names"] == [worst, "t0004"]
    assert "2 of the 5 tracks" in section.paragraphs[-1]


def test_a_map_names_its_points_on_hover_and_by_search(page):
    names = [f"point {number}" for number in range(60)]
    measures = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), names)
    page.goto(bt.write_report(bt.sammon(measure_distances(measures)), "out").resolve().as_uri())
    page.get_by_label("Search the map").fill("point 57")
    expect(page.locator(".map text")).to_have_text(["point 57"])
    page.locator(".map circle").nth(59).hover()
    expect(page.locator(".map text")).to_have_text(["point 59"])


def test_a_page_sent_on_alone_saves_its_figures(page, monkeypatch):
    monkeypatch.setattr(writing, "write_chart", charts.write_chart)
    shutil.move(bt.write_report(bt.sammon([[0, 3], [3, 0]]), "out"), "report.html")
    visit_page(page, ".")
    saved = {}
    for suffix in ("svg", "png"):
        with page.expect_download() as started:
            page.locator(f'[data-save="{suffix}"]').first.click()
        saved[started.value.suggested_filename] = started.value.path().read_bytes()
    assert saved["map.svg"] == Path("out/figures/map.svg").read_bytes()
    assert int.from_bytes(saved["map.png"][16:20]) == pytest.approx(5.6 * 300, abs=2)


def test_printing_keeps_every_column_and_figure(page):
    frame = pd.DataFrame({f"a long heading {number}": [1234.5] for number in range(14)})
    section = Section(
        "All",
        charts=[Chart(f"c{n}", "A figure.", None) for n in range(12)],
        tables=[Table("t", "A table.", frame)],
    )
    report = Report("Title", [], [], [section], Table("excluded", "", frame[:0]), [], [], [], "")
    OutputFolder(Path("out")).replace(writing.files_of(report, ()))
    visit_page(page, "out")
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("figcaption:visible")).to_have_count(13)
    assert page.locator("table").evaluate("table => table.getBoundingClientRect().right") <= 700


@pytest.mark.parametrize("units", [{"length_unit": "um", "time_unit": "s"}, {}])
def test_diffusion_is_not_ranked_as_a_poor_fit(units):
    rng, time = np.random.default_rng(2), np.arange(400) / 10
    paths = {"wanders": rng.normal(0, 0.1, 400).cumsum(), "goes": time / 2, "sits": 0}
    table = pd.concat(
        pd.DataFrame({"track": name, "time": time, "x": x + rng.normal(0, 0.02, 400)})
        for name, x in paths.items()
    )
    content = tracks.tracks_section(bt.parse_tracks(bt.read_tracks(table, **units))).viewer.content
    _, worst_first = content["orders"][0]
    assert content["names"][worst_first[-1]] == "wanders"
    assert "diffusive" in content["kinds"]
