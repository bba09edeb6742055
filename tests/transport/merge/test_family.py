import numpy as np
import pytest

from biotempo.transport.merge._kernels import line_variances
from biotempo.transport.merge.family import Profile


def wander(points, seed=0):
    rng = np.random.default_rng(seed)
    times = np.r_[0, np.cumsum(rng.choice([0.7, 1, 1, 4], points - 1))]
    return Profile(times, np.cumsum(rng.normal(size=points)) + rng.normal(size=points))


def direct_quality(profile, times, heights):
    return np.log(np.mean((profile.heights - np.interp(profile.times, times, heights)) ** 2))


@pytest.mark.parametrize("points", [5, 7, 40, 200])
def test_every_fit_has_the_quality_of_its_own_vertices(points):
    profile = wander(points, seed=points)
    family = profile.family()
    assert len(family.quality) == (points - 1) // 3
    for segments, quality in zip(family.segments, family.quality, strict=True):
        vertices = profile.vertices(segments)
        assert len(vertices) == segments + 1
        assert np.all(np.diff(vertices["time"]) > 0)
        assert direct_quality(profile, vertices["time"], vertices["height"]) == pytest.approx(
            quality
        )


def test_the_vertex_with_the_least_triangle_is_the_one_removed():
    profile = wander(100)
    for segments in range(33, 1, -1):
        before, after = profile.vertices(segments), profile.vertices(segments - 1)
        t, y = before["time"], before["height"]
        chord = y[:-2] + (y[2:] - y[:-2]) * (t[1:-1] - t[:-2]) / (t[2:] - t[:-2])
        least = 1 + np.argmin(np.abs(y[1:-1] - chord) * (t[2:] - t[:-2]))
        # Only the two vertices on either side of it may have moved.
        moved = np.flatnonzero(np.delete(y, least) != after["height"])
        assert set(moved) <= set(range(least - 2, least + 2))


def test_one_segment_is_the_least_squares_line():
    profile = wander(300)
    line = np.polyval(np.polyfit(profile.times, profile.heights, 1), profile.times)
    expected = direct_quality(profile, profile.times, line)
    assert profile.family().quality[0] == pytest.approx(expected, abs=1e-3)


def test_vertices_between_frames_are_recovered():
    times, knots, heights = np.arange(90.0), [0, 30.4, 33.7, 89], [0, 300, 267, 820]
    noise = np.random.default_rng(0).normal(0, 0.01, 90)
    found = Profile(times, np.interp(times, knots, heights) + noise).vertices(3)
    assert found["time"] == pytest.approx(knots, abs=0.02)


def test_a_long_fast_track_loses_no_precision():
    times = np.arange(100_000.0)
    noise = np.random.default_rng(0).normal(size=len(times))
    still, fast = (Profile(times, noise + speed * times).family().quality for speed in (0, 5))
    assert fast[[0, -1]] == pytest.approx(still[[0, -1]], abs=1e-3)


def test_line_variances_match_dense_algebra():
    times = wander(30).times
    start = (times[11] + times[12]) / 2
    white, tether, phi = 0.5, 3.0, 0.9
    covariance = white * np.eye(30) + tether * phi ** np.abs(times[:, None] - times)
    # Rows give the slope, and the height at `start`, of each side's own line.
    left, right = (np.linalg.pinv(np.vander(t - start, 2)) for t in (times[:12], times[12:]))
    slopes = np.r_[left[0], np.zeros(18)], np.r_[np.zeros(12), right[0]]
    gap = np.r_[-left[1], right[1]]

    of_slope, of_gap = line_variances(
        times, np.array([0, 12]), np.array([12, 30]), np.array([0, start]), white, tether, phi
    )
    assert of_slope == pytest.approx([w @ covariance @ w for w in slopes])
    assert of_gap == pytest.approx([0, gap @ covariance @ gap])
