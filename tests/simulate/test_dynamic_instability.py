import pytest

import biotempo as bt


def test_events_have_the_rates_and_frequencies_that_were_asked_for():
    events = bt.simulate.dynamic_instability(
        1000, start_length=1e3, pause_frequency=1, rng=0
    ).events
    minutes = (events["end"] - events["start"]) / 60
    rates = (events["change"] / minutes).groupby(events["kind"]).mean()
    assert rates.tolist() == pytest.approx([0, 2, -25], rel=0.03)
    time, count = minutes.groupby(events["kind"]).sum(), events["kind"].value_counts()
    assert count["shortening"] / time.drop("shortening").sum() == pytest.approx(0.3, rel=0.1)
    assert count["shortening"] / time["shortening"] == pytest.approx(3, rel=0.1)
    assert count["attenuation"] / time["growth"] == pytest.approx(1, rel=0.1)


def test_no_microtubule_shortens_past_its_seed():
    lengths = bt.simulate.dynamic_instability(rescue_frequency=0, rng=0).traced.table["x"]
    assert lengths.min() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("setting", [{"growth_rate": 0}, {"seed_wait": -1}, {"count": 0}])
def test_impossible_settings_are_refused(setting):
    with pytest.raises(bt.InputError):
        bt.simulate.dynamic_instability(**setting)
