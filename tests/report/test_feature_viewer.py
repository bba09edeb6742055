"""The feature viewer of the three course reports, in a real browser."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import biotempo as bt
from biotempo.cli import main
from biotempo.report.viewers import features
from biotempo.report.viewers.feature_list import FeatureList

MARKUP = '</script><img src=x onerror="alert(1)">'
TIMES = [0, 1, 2, 4, 6, 8]


def write_course():
    """Ten genes step up by 4 after time 2, in both conditions. Each of the last three is odd."""
    samples = pd.DataFrame(
        [(f"{c}{t}{r}", c, t, r) for c in ("wt", "mut") for t in TIMES for r in "ab"],
        columns=["sample", "condition", "time", "replicate"],
    )
    values = np.random.default_rng(0).normal(5, 0.2, (40, len(samples)))
    values[:10] += 4 * (samples["time"] > 2).to_numpy()
    values[-3] = np.r_[1.0:13, 21.0:33] / 4
    values[-2, 12:], values[-1] = np.nan, np.nan
    names = [*(f"g{number}" for number in range(37)), "known", "half", "empty"]
    table = pd.DataFrame(values, pd.Index(names, name="gene_id"), samples["sample"])
    table.insert(0, "symbol", ["Fosb", "Fos", MARKUP, *(f"Sym{n}" for n in range(3, 40))])
    table.to_csv("course.csv")
    samples.to_csv("samples.csv", index=False)


def visit(page, command, *options):
    write_course()
    main([command, "course.csv", "--samples", "samples.csv", "--output", "out", *options])
    page.goto(Path("out/report.html").resolve().as_uri())
    expect(part(page, "name")).not_to_be_empty(timeout=30_000)


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def find(page, query, name):
    part(page, "search").fill(query)
    expect(part(page, "name")).to_have_text(name)


def values_at(page, share):
    """The lines that are shown with the pointer at a share of the chart's width."""
    width = part(page, "chart").bounding_box()["width"]
    part(page, "chart").hover(position={"x": share * width, "y": 150})
    return part(page, "values").locator("div").all_inner_texts()


def test_a_gene_is_found_by_symbol_or_identifier_with_its_values_in_every_condition(page):
    visit(page, "features")
    find(page, "fos", "Fos · g1")
    find(page, "G2", f"{MARKUP} · g2")
    find(page, "known", "Sym37 · known")
    expect(part(page, "key")).to_contain_text("wtmut")
    time, wild_type, mutant = values_at(page, 0.99)
    assert time == "Time: 8"
    assert re.fullmatch(r"wt: mean 2.8[78] of 2.75, 3.00", wild_type)
    assert re.fullmatch(r"mut: mean 7.8[78] of 7.75, 8.00", mutant)
    page.get_by_label("condition").select_option(label="mut")
    assert [line[:4] for line in values_at(page, 0.01)] == ["Time", "mut:"]
    find(page, "nothing", "No match")
    expect(part(page, "chart")).to_be_hidden()


def test_a_driver_is_clicked_phases_are_switched_and_an_excluded_gene_says_why(page):
    visit(page, "phases")
    expect(part(page, "detail")).to_contain_text("up at break 1")
    link = page.locator("td a", has_text="Sym").nth(1)
    link.click()
    expect(part(page, "name")).to_contain_text(f"{link.inner_text()} · ")
    expect(part(page, "chart")).to_be_in_viewport()
    assert values_at(page, 0.99)[1].endswith("phase 2; state B")
    page.get_by_label("phases").select_option(label="3 phases")
    expect(part(page, "status")).to_contain_text("--n-breaks 2")
    assert values_at(page, 0.99)[1].endswith("phase 3")

    find(page, "half", "Sym38 · half")
    expect(part(page, "status")).to_contain_text("Left out: no values in mut.")
    find(page, "sym39", "Sym39 · empty")
    expect(part(page, "status")).to_have_text("Left out: no values.")
    expect(part(page, "chart")).to_be_hidden()


def test_the_band_on_hover_is_the_one_in_the_table(page):
    visit(page, "bands")
    find(page, "g5", "Sym5 · g5")
    table = pd.read_csv("out/tables/bands.csv").query("feature == 'g5' and time == 8")
    shown = [
        re.search(r"95% band (\S+) to (\S+)", line).groups() for line in values_at(page, 0.99)[1:]
    ]
    assert np.array(shown, float) == pytest.approx(table[["low_95", "high_95"]].values, abs=0.01)
    assert "mean" not in values_at(page, 0.85)[1]


def test_past_its_limit_the_viewer_keeps_the_leading_features_and_says_so(monkeypatch):
    course = bt.simulate.responses(5, rng=0).course
    course = replace(course, values=course.values.set_axis(list("abcde")))
    monkeypatch.setattr(features, "MOST_VALUES", 2 * len(course.samples))
    listed = FeatureList([""] * 5, {"Best": np.array([0, 3, 1, 4, 2.0])}, course.excluded)
    section = features.course_section(course, listed)
    content = section.viewer.content
    assert content["names"] == list("bdace")
    assert "no room" in content["reasons"][content["reasonOf"][2]]
    assert "first 2 features" in section.paragraphs[0]


def test_a_reason_is_not_pinned_on_another_feature_of_the_same_name():
    course = bt.simulate.responses(3, rng=0).course
    course = replace(course, values=course.values.set_axis(["twin", "twin", "other"]))
    course = course.exclude(np.array([True, False, False]), "constant")
    section = features.course_section(course, FeatureList(["", ""], {}, course.excluded))
    content = section.viewer.content
    assert "features with this name" in content["reasons"][content["reasonOf"][0]]
