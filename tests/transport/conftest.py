import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.data import Tracks
from biotempo.transport import ParsedTracks, ParseSettings
from biotempo.transport.runs import PAUSES, RUNS, join_runs, label_segments

FRAME = 1 / 30


def draw_segments(rng, tracks, seconds, means, speeds=(0.5, 0.5)):
    """Pauses, and runs from equal shares of exponentials, seen from a random moment."""
    lead_in, cycles = 20, int(seconds) * 2 + 50
    speed = rng.uniform(*speeds, (tracks, cycles))
    running = rng.exponential(rng.choice(means, speed.shape)) / speed
    pausing = 0.5 + rng.exponential(0.3, speed.shape)
    durations = np.stack([running, pausing], axis=2).reshape(tracks, -1)
    ends = durations.cumsum(axis=1) - lead_in
    table = pd.DataFrame(
        {
            "track": np.arange(tracks).repeat(2 * cycles),
            "start": (ends - durations).clip(0, seconds).ravel(),
            "end": ends.clip(0, seconds).ravel(),
            "velocity": np.stack([speed, 0 * speed], axis=2).ravel(),
        }
    )
    return table[table["end"] > table["start"]].reset_index(drop=True)


def film_segments(segments, rng, noise=bt.simulate.WHITE):
    """The tracks that a camera would record."""
    times = np.arange(round(segments["end"].max() / FRAME) + 1) * FRAME
    moved = segments["velocity"] * (segments["end"] - segments["start"])
    paths = np.array(
        [
            np.interp(times, np.r_[0, own["end"]], np.r_[0, own["moved"].cumsum()])
            for _, own in segments.assign(moved=moved).groupby("track")
        ]
    )
    paths += noise.sample(paths.shape, frame_interval=FRAME, rng=rng)
    table = pd.DataFrame(
        {
            "track": np.arange(len(paths)).repeat(len(times)),
            "time": np.tile(times, len(paths)),
            "x": paths.ravel(),
        }
    )
    return bt.read_tracks(table, length_unit="um", time_unit="s")


def parse_perfectly(segments, polarity=1.0):
    """The result of a parse that found exactly these segments, in 5 nm of white noise."""
    defaults = {"condition": "all", "replicate": "1", "velocity_se": 0.01, "rms": 0.005, "piece": 0}
    duration = segments["end"] - segments["start"]
    segments = segments.assign(
        duration=duration,
        displacement=segments["velocity"] * duration,
        **{name: value for name, value in defaults.items() if name not in segments},
    )
    signs = pd.DataFrame({"track": segments["track"].unique(), "polarity": polarity})
    states = np.where(segments["velocity"].abs() < 0.1, PAUSES, RUNS)
    segments = label_segments(segments, states, signs["polarity"].to_numpy())
    noise = {"frame_interval": FRAME, "localisation_sd": 0.005, "tether_sd": 0, "tether_time": 1}
    noise["tracks"] = len(signs)
    return ParsedTracks(
        segments=segments,
        runs=join_runs(segments),
        vertices=pd.DataFrame(),
        points=pd.DataFrame(),
        noise=pd.DataFrame({"condition": segments["condition"].unique(), **noise}),
        excluded=pd.DataFrame({"track": [], "reason": []}, dtype=object),
        notes=(),
        tracks=Tracks(pd.DataFrame(), "um", "s"),
        settings=ParseSettings("kalman", calibrated=False, pause_speed=0.1),
        polarity=signs,
    )


@pytest.fixture(scope="session")
def true_segments():
    return draw_segments


@pytest.fixture(scope="session")
def film():
    return film_segments


@pytest.fixture(scope="session")
def perfect_parse():
    return parse_perfectly


@pytest.fixture
def by_hand():
    """Track a goes 5 um up x at two speeds, pauses, and goes 1 um back. Track b goes down."""
    return pd.DataFrame(
        [
            ("a", 0.0, 3.0, 1.0),
            ("a", 3.0, 4.0, 2.0),
            ("a", 4.0, 6.0, 0.05),
            ("a", 6.0, 8.0, -0.5),
            ("a", 8.0, 10.0, 0.0),
            ("b", 0.0, 2.0, 0.0),
            ("b", 2.0, 5.0, -1.0),
            ("b", 5.0, 6.0, 0.0),
            ("b", 6.0, 10.0, -0.5),
        ],
        columns=["track", "start", "end", "velocity"],
    )
