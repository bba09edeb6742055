import itertools

import numpy as np
import pytest

import biotempo as bt
from biotempo.microtubules import Cutoffs, microtubule_events


def kinds(found):
    return " ".join(found.events["kind"])


def naive_kind(duration, change, growth=0.06, shortening=0.6, attenuation=30):
    rate = 60 * change / duration
    if abs(rate) < 0.5:
        return "attenuation" if duration >= attenuation else None
    if rate > 0:
        return "growth" if change >= growth else None
    return "shortening" if -change >= shortening else None


def naive_rules(time, length):
    """The published rules on lists of [kind, first point, last point]."""

    def span(first, last):
        return time[last] - time[first], length[last] - length[first]

    def merged(items):
        runs = [list(run) for _, run in itertools.groupby(items, key=lambda item: item[0])]
        return [[run[0][0], run[0][1], run[-1][2]] for run in runs]

    items = merged(
        [naive_kind(*span(i, i + 1), 0.05, 0.5, 4), i, i + 1] for i in range(len(time) - 1)
    )
    for before, item, after in zip(items, items[1:], items[2:], strict=False):
        if item[0] is None and before[0] == after[0]:
            item[0] = before[0]
    items = [[naive_kind(*span(first, last)), first, last] for _, first, last in merged(items)]
    at = 0
    while at < len(items):
        if items[at][0] is None:
            duration, change = span(*items[at][1:])
            order = ["attenuation", "growth" if change >= 0 else "shortening"]
            order = order if abs(60 * change / duration) < 0.5 else order[::-1]
            for kind, (a, b) in itertools.product(order, [(-1, 1), (-1, 0), (0, 1)]):
                a, b = at + a, at + b
                if a < 0 or b == len(items) or any(items[i][0] != kind for i in {a, b} - {at}):
                    continue
                if naive_kind(*span(items[a][1], items[b][2])) == kind:
                    items[a : b + 1], at = [[kind, items[a][1], items[b][2]]], a
                    break
        at += 1
    return [(kind or "unclassified", time[a], time[b]) for kind, a, b in merged(items)]


@pytest.mark.parametrize(("interval", "noise"), [(2, 0.02), (4, 0.02), (4, 0.2), (10, 0.05)])
def test_published_rules_match_a_naive_twin(interval, noise):
    tracks = bt.simulate.dynamic_instability(
        8, pause_frequency=1, frame_interval=interval, noise=bt.simulate.Noise(noise), rng=1
    ).tracks
    events = microtubule_events(tracks, method="rules").events
    for name, points in tracks.table.groupby("track", observed=True):
        own = events.loc[events["track"] == name, ["kind", "start", "end"]]
        expected = naive_rules(points["time"].to_numpy(), points["x"].to_numpy())
        assert list(own.itertuples(index=False, name=None)) == expected


def test_a_brief_pause_is_part_of_the_growth_around_it(trace):
    vertices = (0, 1), (60, 3), (80, 3.05), (140, 5)
    assert kinds(trace(*vertices)) == "growth"
    lenient = trace(*vertices, cutoffs=Cutoffs(attenuation_duration=20))
    assert kinds(lenient) == "growth attenuation growth"


def test_a_small_fall_is_no_catastrophe_even_at_the_end(trace):
    found = trace((0, 1), (60, 3), (62, 2.6), (120, 5), (122, 4.6))
    assert kinds(found) == "growth unclassified growth unclassified"
    assert found.transitions.empty


def test_a_brief_wait_does_not_slow_a_fall(trace):
    events = trace((0, 1), (120, 5), (130, 0), (150, -0.05), (200, 2)).events
    assert events.loc[events["kind"] == "shortening", "rate"].tolist() == [-30]


def test_a_pause_that_the_recording_cuts_short_is_still_one(trace):
    assert kinds(trace((0, 1), (60, 3), (70, 3))) == "growth attenuation"


def test_a_value_on_a_cutoff_passes(trace):
    assert kinds(trace((0, 1), (60, 2.3), (62, 1.7), (122, 2.2))) == "growth shortening growth"


def test_cutoffs_are_read_with_their_units():
    parsed = Cutoffs.parse(growth_rate="10nm/s", shortening_length="300nm", gap_duration="1min")
    read = parsed.growth_rate, parsed.shortening_length, parsed.gap_duration
    assert read == pytest.approx((0.6, 0.3, 60))


@pytest.mark.parametrize("value", [-1, 0, np.nan, np.inf, "fast", "3um"])
def test_a_bad_cutoff_is_refused_by_its_option(value):
    with pytest.raises(bt.InputError, match="growth_rate="):
        Cutoffs.parse(growth_rate=value)
