"""A method's answer, as tables in the course's own times."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.phases.profiles import Profiles
from biotempo.phases.segmentation import Proposal, bounds


def phase_table(proposal: Proposal, profiles: Profiles) -> pd.DataFrame:
    """One row a phase."""
    edges = bounds(proposal.breaks, len(profiles.times))
    return pd.DataFrame(
        {
            "phase": np.arange(1, len(edges)),
            "start": profiles.times[edges[:-1]],
            "end": profiles.times[edges[1:] - 1],
            "times": np.diff(edges),
            "samples": np.diff(profiles.offsets[edges]),
        }
    )


def break_table(proposal: Proposal, times: Floats) -> pd.DataFrame:
    """One row a break."""
    return pd.DataFrame(
        {
            "break": np.arange(1, proposal.count + 1),
            "last_time": times[proposal.breaks - 1],
            "next_time": times[proposal.breaks],
            "kind": np.array(proposal.kinds, dtype=str),
            "support": proposal.support,
        }
    )


def evidence_table(proposal: Proposal) -> pd.DataFrame:
    """One row for each number of breaks."""
    counts = np.arange(len(proposal.gains))
    return pd.DataFrame(
        {
            "n_breaks": counts,
            "gain": proposal.gains,
            "penalty": proposal.penalties,
            "chosen": counts == proposal.count,
        }
    )


def segmentation_table(proposal: Proposal, times: Floats) -> pd.DataFrame:
    """One row for each phase of each best segmentation."""
    edges = [bounds(breaks, len(times)) for breaks in proposal.candidates]
    counts, phases = np.tril_indices(len(edges))
    return pd.DataFrame(
        {
            "n_breaks": counts,
            "phase": phases + 1,
            "start": times[np.concatenate([edge[:-1] for edge in edges])],
            "end": times[np.concatenate([edge[1:] for edge in edges]) - 1],
        }
    )


def sweep_table(proposal: Proposal, times: Floats) -> pd.DataFrame:
    """One row for each break at each weight of the penalty; one of NaN where a weight has none."""
    rows = [
        (weight, len(breaks), *gap, np.array_equal(breaks, proposal.breaks))
        for weight, breaks in proposal.sweep.items()
        for gap in [(times[at - 1], times[at]) for at in breaks] or [(np.nan, np.nan)]
    ]
    columns = [("weight", float), ("n_breaks", int), ("last_time", float), ("next_time", float)]
    return pd.DataFrame(np.array(rows, dtype=[*columns, ("chosen", bool)]))
