from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

import biotempo as bt
from biotempo.microtubules import microtubule_events
from biotempo.microtubules.ageing import _Lifetimes, _mixture


def test_a_lifetime_spans_pauses_but_not_a_wait_at_the_seed(trace):
    history = (0, 1), (120, 5), (180, 5), (186, 3), (246, 6), (258, 0), (318, 0), (378, 1)
    found = trace(*history)
    rows = found.lifetimes[["start", "lifetime", "start_seen", "catastrophe"]].to_numpy().tolist()
    assert rows == [[0, 180, False, True], [186, 60, True, True], [318, 60, True, False]]
    assert found.ageing["value"].isna().all()
    assert found.ageing["reason"].str.contains("fewer than").all()


def test_censored_lifetimes_get_scipys_fit():
    times = np.random.default_rng(0).gamma(3, 50, 200)
    ended, times = times < 200, np.minimum(times, 200)
    shape, _, scale = stats.gamma.fit(stats.CensoredData.right_censored(times, ~ended), floc=0)
    best, _, _ = _Lifetimes(0, times, np.ones(200, bool), ended).fit()
    assert np.exp(best[:2]) == pytest.approx([shape, shape * scale], rel=1e-3)


def test_growth_of_steady_age_survives_as_renewal_theory_says():
    beyond = integrate.quad(stats.gamma(3, scale=50).sf, 80, np.inf)[0]
    assert _mixture(80.0, 3, 150, fresh=0)[1] == pytest.approx(beyond / 150)


@pytest.mark.parametrize("steps", [1, 3])
@pytest.mark.parametrize("delay", [0, 600])
def test_the_steps_are_recovered_whenever_filming_began(steps, delay):
    tracks = bt.simulate.dynamic_instability(
        300,
        catastrophe_steps=steps,
        rescue_frequency=0,
        start_length=0,
        points=300 + delay // 2,
        rng=4,
    ).tracks
    filmed = tracks.table[tracks.table["time"] >= delay].reset_index(drop=True)
    fit = microtubule_events(replace(tracks, table=filmed)).ageing.set_index("measure")["value"]
    assert fit["ageing_shape"] == pytest.approx(steps, rel=0.25)
    assert fit["growth_lifetime"] == pytest.approx(200, rel=0.1)
    assert fit["ageing_step_rate"] == pytest.approx(0.3 * steps, rel=0.25)


def test_lifetimes_that_are_all_alike_have_no_fit(trace):
    sawtooth = [
        (70 * lap + time, length) for lap in range(20) for time, length in ((0, 0), (60, 4))
    ]
    assert set(trace(*sawtooth).ageing["reason"]) == {"the lifetimes fit no gamma distribution"}
