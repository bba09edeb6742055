import numpy as np
import pandas as pd
import pytest

import biotempo as bt

SHEET = pd.DataFrame(
    [(f"{c}{t}_{r}", c, t, r) for c in ("wt", "mut") for t in range(3) for r in range(3)],
    columns=["sample", "condition", "time", "replicate"],
)


def switched_off(falls, where, rng):
    """Counts of about 100, of which the first genes fall by so much in log2 in some samples."""
    logs = rng.normal(0, 0.2, (1500, len(SHEET))) + rng.normal(6.5, 0.5, (1500, 1))
    logs[: len(falls)] -= np.outer(falls, where)
    counts = pd.DataFrame(rng.poisson(2**logs), columns=list(SHEET["sample"]))
    return bt.read_time_course(counts.rename("g{}".format), samples=SHEET, transform="counts")


@pytest.mark.parametrize(("control", "sign"), [("wt", -1), ("mut", 1)])
def test_intervals_hold_a_fall_to_few_reads_or_none(control, sign):
    rng = np.random.default_rng(0)
    falls = rng.uniform(5, 11, 200)
    course = switched_off(falls, (SHEET["condition"] == "mut") & (SHEET["time"] == 2), rng)
    change = bt.find_changes(course.select("mut")).table[:200]
    compared = bt.compare_courses(course, control=control).table[:200]
    for table, name, true in [
        (change, "change", -falls),
        (compared, "difference", sign * falls),
        (compared, "level", sign * falls / 3),
    ]:
        assert pd.Series(true).between(table[f"{name}_low"], table[f"{name}_high"]).mean() > 0.9
    has_no_reads = course.raw.to_numpy()[:200, -3:].sum(axis=1) == 0
    np.testing.assert_array_equal(np.isinf(change["change_low"]), has_no_reads)
    assert (change["change_high"] < -1).all()
