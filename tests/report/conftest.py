import os
import re
import shutil
from functools import cache

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import biotempo as bt
from biotempo.data import Tracks
from biotempo.report import writing
from biotempo.transport.result import ParsedTracks, ParseSettings
from biotempo.transport.runs import join_runs


@cache
def learned_model():
    """Detection limits need one, and it cannot be written by hand."""
    simulated = bt.simulate.runs_and_pauses(2, frame_interval=0.05, dimensions=2, rng=0)
    [model] = bt.parse_tracks(simulated.tracks).models.values()
    return model


def build_result(runner="runner", sitter="sitter", conditions=("all", "all"), sources=()):
    """A result small enough to check by hand.

    The runner goes 4 um forward in 4 s, pauses for 2 s, goes 1 um back in 2 s, and pauses for 2 s.
    The sitter pauses for all 10 s.
    """
    labels = pd.DataFrame({"track": [runner, sitter], "condition": conditions, "replicate": "1"})
    segments = pd.DataFrame(
        [
            (runner, 0.0, 4.0, 1.0, "forward"),
            (runner, 4.0, 6.0, 0.0, "pause"),
            (runner, 6.0, 8.0, -0.5, "backward"),
            (runner, 8.0, 10.0, 0.0, "pause"),
            (sitter, 0.0, 10.0, 0.0, "pause"),
        ],
        columns=["track", "start", "end", "velocity", "kind"],
    ).eval("duration = end - start")
    segments = labels.merge(segments).eval("displacement = velocity * duration")
    segments = segments.assign(
        velocity_se=0.01, rms=0.01, piece=0, points=[1, 1, 1, 2, 2], diffusion_coefficient=np.nan
    )
    groups = labels.groupby("condition", sort=False).size().rename("tracks").reset_index()
    noise = {"localisation_sd": 0.02, "tether_sd": 0.01, "tether_time": 0.2, "step_sd": 0.03}
    distances = [0.0, 4, 4, 3, 3, 0, 0]
    vertices = pd.DataFrame(
        {
            "track": [runner] * 5 + [sitter] * 2,
            "time": [0.0, 4, 6, 8, 10, 0, 10],
            "x": distances,
            "y": np.ones(7),
            "distance": distances,
            "piece": 0,
        }
    )
    table = vertices.drop(columns=["distance", "piece"]).merge(labels)
    table = table.astype(dict.fromkeys(labels, "category"))
    return ParsedTracks(
        segments=segments,
        runs=join_runs(segments),
        vertices=vertices,
        points=vertices.assign(fitted_distance=distances),
        noise=groups.assign(frame_interval=0.05, source="tracks", **noise),
        excluded=pd.DataFrame({"track": ["stub"], "reason": "It has only 2 points."}),
        notes=("The noise was assumed.",),
        tracks=Tracks(table, "um", "s", sources=sources, notes=("Column t was read as time.",)),
        settings=ParseSettings("kalman", calibrated=False, pause_speed=0.1),
        models={(name, 0.05): learned_model() for name in conditions},
        polarity=labels[["track"]].assign(polarity=np.nan),
        diagnostics=labels.assign(
            noise_ratio=1.0,
            outlier_share=0.0,
            residual_correlation=0.0,
            diffusive=False,
            diffusion_coefficient=np.nan,
            diffusion_coefficient_se=np.nan,
        ),
    )


@pytest.fixture(scope="session")
def make_result():
    return build_result


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium")) and not os.getenv("CI"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(chromium, tmp_path, monkeypatch):
    """A page that must log no error and ask for nothing. Its report has blank figures."""

    def blank(chart, file):
        file.write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')

    monkeypatch.setattr(writing, "write_chart", blank)
    monkeypatch.chdir(tmp_path)
    complaints, requests = [], []
    with chromium.new_context() as context:
        page = context.new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert complaints == []
    assert [url for url in requests if not re.match(r"data:|blob:|file:.*report.html$", url)] == []
