import csv
import os
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest

import biotempo as bt
from biotempo import parse_tracks, simulate, write_report
from biotempo.report.transport import sections
from biotempo.workflow.commands.transport import TransportReportOptions
from biotempo.workflow.transport import report_on

FORMULA = '=cmd|"<b>$x_$</b>"/../細胞'
MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def folder(make_result, tmp_path_factory):
    result = make_result(FORMULA, "-2", conditions=(MARKUP, "@home"), sources=("<i>.csv",))
    return write_report(result, tmp_path_factory.mktemp("report")).parent


def section(result, title):
    return next(
        each
        for each in report_on(result, TransportReportOptions(), None).sections
        if each.title == title
    )


def findings(result):
    report = report_on(result, TransportReportOptions(), None)
    return " ".join([report.answer.text, *report.findings]).replace("\u00a0", " ")


def test_the_findings_are_those_worked_out_by_hand(make_result):
    text = findings(make_result())
    assert text.startswith("Cargo was motile for 30% ")
    assert "Of 2 tracks, 50% were reversing and 50% were stationary" in text
    assert "1 track made 2 runs" in text
    assert "at 0.1 µm/s or faster" in text
    assert "mean speed of 0.833 µm/s" in text  # 5 um in 6 s
    assert "Reversals came at a rate of 0.05 per s" in text  # 1 in 20 s
    assert "1 track had to be left out" in text


def test_a_batch_that_only_pauses_has_no_run_statistics(make_result):
    result = make_result()
    text = findings(replace(result, runs=result.runs.assign(kind="pause")))
    assert "No run was found" in text
    assert "mean" not in text


def test_a_condition_without_runs_has_a_count_of_zero_and_no_mean(make_result):
    [table] = section(make_result(conditions=("moving", "still")), "Run statistics").tables
    runs = table.frame.query("state == 'any run'").set_index("condition")
    assert runs["count"].to_dict() == {"moving": 2, "still": 0}
    assert runs["speed"].to_dict() == {"moving": "0.833", "still": "–"}


def test_the_stated_limit_is_that_of_the_tracks_that_move():
    moving = bt.simulate.runs_and_pauses(4, rng=0).tracks.table.assign(condition="moving")
    still = bt.simulate.still(4, rng=1).tracks.table
    still = still.assign(track="s" + still["track"].astype(str), condition="still")
    tracks = bt.read_tracks(pd.concat([moving, still]), length_unit="um", time_unit="s")
    text = findings(bt.parse_tracks(tracks))
    assert "hardest group of moving tracks, a run from rest of about" in text
    assert "between runs of 1 s" in text  # 30 frames
    assert "too short for two such runs" not in text


def test_a_tether_that_outlasts_the_tracks_is_called_free_wander(make_result):
    result = make_result()
    assert "wanders" not in " ".join(section(result, "Noise").paragraphs)
    slack = replace(result, noise=result.noise.assign(tether_sd=0.3, tether_time=45.0))
    noise = section(slack, "Noise")
    assert "wanders freely, with a diffusion coefficient of 0.002" in noise.paragraphs[1]
    assert "tether_sd" not in noise.tables[0].frame
    slight = replace(slack, noise=slack.noise.assign(tether_sd=0.001))
    assert "no wobble stands out" in section(slight, "Noise").paragraphs[1]


def test_tracks_that_only_diffuse_have_their_coefficient_and_no_runs(tmp_path):
    parsed = parse_tracks(simulate.diffusion(8, coefficient=0.05, rng=0).tracks)
    write_report(parsed, tmp_path)
    text = findings(parsed)
    assert "100% were stationary" in text
    assert "No run was found" in text
    mean = re.search(r"mean coefficient of ([.\d]+) µm²/s", text)[1]
    assert float(mean) == pytest.approx(0.05, rel=0.15)


def test_two_preferred_speeds_are_stated_with_their_places():
    parsed = parse_tracks(simulate.speed_changes(20, slow=0.3, rng=0).tracks)
    peaks = re.search(r"peaks at ([.\d]+) and ([.\d]+) µm/s", findings(parsed)).groups()
    assert list(map(float, peaks)) == pytest.approx([0.3, 0.5], abs=0.02)


def test_several_conditions_are_compared(folder):
    assert (folder / "tables/tests.csv").exists()


def test_the_most_mobile_tracks_are_drawn_and_the_cap_is_stated(make_result, monkeypatch):
    monkeypatch.setattr(sections, "MOST_TRACKS_DRAWN", 1)
    section = sections.mobile_tracks(make_result(runner="z", sitter="a"))
    assert [chart.name for chart in section.charts] == ["track-01-z", "path-01-z"]
    assert "1 most mobile of 2 tracks" in section.paragraphs[0]


def test_tables_have_units_and_names_stay_text_while_numbers_stay_numbers(folder):
    with (folder / "tables/segments.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["velocity (um/s)"] for row in rows] == ["1.0", "0.0", "-0.5", "0.0", "0.0"]
    assert {row["track"] for row in rows} == {f"'{FORMULA}", "'-2"}
    assert rows[-1]["condition"] == "'@home"


def test_names_stay_text_in_figures_and_their_file_names(folder):
    svg = ElementTree.parse(folder / "figures/track-01-cmd-b-x_-b-細胞.svg")
    assert f"Track {FORMULA}" in svg.getroot().itertext()


def test_the_report_neither_follows_nor_changes_matplotlib_settings(make_result, tmp_path):
    with mpl.rc_context({"axes.facecolor": "#123456"}):
        before = mpl.rcParams.copy()
        write_report(make_result(), tmp_path)
        assert dict.items(mpl.rcParams) == dict.items(before)
    assert "#123456" not in (tmp_path / "figures/velocities.svg").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("chromium") and not os.getenv("CI"), reason="needs chromium")
def test_the_page_works_alone_and_offline_in_a_browser(folder, tmp_path):
    from playwright.sync_api import sync_playwright

    url = (tmp_path / "report.html").as_uri()
    shutil.copy(folder / "report.html", tmp_path)
    problems, requests = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 375, "height": 700}, offline=True)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda problem: problems.append(problem))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        text = page.inner_text("body")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        page_width = page.evaluate("document.documentElement.scrollWidth")

    assert (problems, requests) == ([], [url])
    assert len(widths) >= 10
    assert all(widths)
    assert page_width == 375
    for shown in (MARKUP, "<i>.csv", "It has only 2 points.", "Column t was", "noise was assumed"):
        assert shown in text
