import numpy as np
import pytest

from biotempo import InputError, simulate


def test_the_time_in_each_state_follows_the_arguments():
    states = simulate.cell_cargo(800, run_time=0.5, rest_time=1.5, rng=0).states
    time = (states["end"] - states["start"]).groupby(states["kind"]).sum()
    running = 0.6 * 0.5 / (0.5 + 1.5)
    expected = [0.6 * running, 0.4 * running, 0.4 * (1 - running)]
    assert (time / time.sum())[["plus", "minus", "diffusive"]].tolist() == pytest.approx(
        expected, rel=0.1
    )


def test_cargo_moves_as_its_states_say():
    exact = {"noise": simulate.Noise(), "rng": 0}
    runners = simulate.cell_cargo(diffusive_share=0, dimensions=1, **exact)
    moved = runners.states.eval("velocity * (end - start)").groupby(runners.states["track"]).sum()
    x = runners.tracks.table.groupby("track", observed=True)["x"]
    assert (x.last() - x.first()).tolist() == pytest.approx(moved.tolist())
    walkers = simulate.cell_cargo(100, motile_share=0, diffusive_share=1, **exact).tracks.table
    steps = walkers.groupby("track", observed=True)["y"].diff()
    assert np.nanvar(steps) == pytest.approx(2 * 0.02 * 0.1, rel=0.1)


def test_impossible_designs_are_refused():
    with pytest.raises(InputError, match="share"):
        simulate.cell_cargo(motile_share=2)
    with pytest.raises(InputError, match="above zero"):
        simulate.single_motors(dwell_time=0)
