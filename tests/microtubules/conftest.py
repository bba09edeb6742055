import numpy as np
import pandas as pd
import pytest

import biotempo as bt
from biotempo.microtubules import microtubule_events


@pytest.fixture(scope="session")
def read():
    return lambda table: bt.read_tracks(pd.DataFrame(table), length_unit="um", time_unit="s")


@pytest.fixture(scope="session")
def trace(read):
    """The events of one microtubule that was traced through (time, length) vertices."""

    def events(*vertices, polyline=None, **options):
        time, length = np.array(vertices, float).T
        table = {"track": "a", "time": time, "length": length}
        lines = {} if polyline is None else {"polyline": polyline}
        return microtubule_events(read(table | lines), **{"method": "traced"} | options)

    return events


@pytest.fixture(scope="session")
def simulated():
    return bt.simulate.dynamic_instability(12, rng=0)


@pytest.fixture(scope="session")
def found(simulated):
    return microtubule_events(simulated.tracks)
