from dataclasses import replace

import biotempo as bt
from biotempo.report.microtubules.methods import methods


def test_the_methods_say_how_many_falls_the_shortening_rate_leaves_out():
    found = bt.microtubule_events(bt.simulate.dynamic_instability(3, rng=0).tracks)
    falls = found.events.index[found.events["kind"] == "shortening"]
    events = found.events.assign(timed=True)
    assert "leaves out" not in methods(replace(found, events=events))
    events.loc[falls[:2], "timed"] = False
    assert f"leaves out 2 of {len(falls)} events" in methods(replace(found, events=events))
