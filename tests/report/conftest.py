import numpy as np
import pandas as pd
import pytest

from biotempo.data import Tracks
from biotempo.transport.result import ParsedTracks, ParseSettings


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
    segments = labels.merge(segments)
    runs = segments.drop(columns="velocity").assign(
        length=[4.0, 0, 1, 0, 0],
        speed=[1.0, 0, 0.5, 0, 0],
        censored=[True, False, False, True, True],
    )
    distances = [0.0, 4, 4, 3, 3, 0, 0]
    vertices = pd.DataFrame(
        {
            "track": [runner] * 5 + [sitter] * 2,
            "time": [0.0, 4, 6, 8, 10, 0, 10],
            "x": distances,
            "y": np.ones(7),
            "distance": distances,
        }
    )
    table = vertices.drop(columns="distance").merge(labels)
    table = table.astype(dict.fromkeys(labels, "category"))
    return ParsedTracks(
        segments=segments,
        runs=runs,
        vertices=vertices,
        points=vertices.assign(fitted_distance=distances),
        noise=pd.DataFrame({"condition": ["all"], "tracks": 2, "localisation_sd": 0.02}),
        excluded=pd.DataFrame({"track": ["stub"], "reason": "It has only 2 points."}),
        notes=("The noise was assumed.",),
        tracks=Tracks(table, "um", "s", sources=sources, notes=("Column t was read as time.",)),
        settings=ParseSettings("kalman", calibrated=False, pause_speed=0.1),
    )


@pytest.fixture(scope="session")
def make_result():
    return build_result
