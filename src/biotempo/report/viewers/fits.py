"""Cargo and microtubule results in the one form that the viewer of tracks shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from biotempo.microtubules import MicrotubuleEvents
from biotempo.microtubules.cutoffs import KINDS, MINUTE
from biotempo.plot.labels import UnitLabels
from biotempo.plot.microtubules import EVENT_COLOURS
from biotempo.plot.selection import states_of
from biotempo.plot.style import STATE_COLOURS
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import ANY_RUN, DIFFUSIVE, MOTIONS, PAUSE

TURNS = ("catastrophe", "rescue", "seed", "doubtful")


@dataclass(frozen=True, eq=False)
class Fits:
    """Tracks and their fits. Every table has a column track.

    Attributes
    ----------
    points, vertices
        time and value. A row of NaN parts the pieces of a track. Vertices may have x and y.
    stretches
        start, end, rate, rate_se, kind and turn (how it ends, as a place in `TURNS`, or -1).
    facts
        One row a fitted track: residual, remark, seed_level, longest_gap (across which one piece
        continues another), and editable (its vertices may be changed).
    colours
        Of each kind of stretch.
    value_label, rate_label, rate_factor
        What a value is, and a rate: its change in one unit of time, times the factor.
    rules
        What the page needs for a preview: the `states` that may be set; the states `byRate` below,
        between and above two `rateLimits`; and the `seedReach`, if there are seeds.
    """

    points: pd.DataFrame
    vertices: pd.DataFrame
    stretches: pd.DataFrame
    facts: pd.DataFrame
    colours: Mapping[str, str]
    value_label: str
    rate_label: str
    rate_factor: float
    rules: Mapping[str, object]

    @classmethod
    def of_cargo(cls, parsed: ParsedTracks) -> Self:
        """A residual is the root mean square over the points. Diffusion has no line to miss."""
        units, segments = UnitLabels.of(parsed.tracks), parsed.segments
        states = states_of(segments)
        squares = (parsed.points["distance"] - parsed.points["fitted_distance"]) ** 2
        squares = squares.mask(np.repeat(states.to_numpy() == DIFFUSIVE, segments["points"]))
        residual = squares.groupby(parsed.points["track"], observed=True, sort=False).mean() ** 0.5
        facts = pd.DataFrame({"track": residual.index, "residual": residual.to_numpy()})
        remark = np.where(facts["track"].isin(parsed.diffusive_tracks), "diffusive", "")
        fitted = segments["track"][segments["velocity_se"].notna()]
        names = {"velocity": "rate", "velocity_se": "rate_se"}
        slow = parsed.settings.pause_speed
        rules: dict[str, object] = {"states": [], "byRate": ["fit"], "rateLimits": []}
        if slow is not None:
            by_rate = [ANY_RUN, PAUSE, ANY_RUN]
            rules = {"states": MOTIONS, "byRate": by_rate, "rateLimits": [-slow, slow]}
        return cls(
            _parted(parsed.points, "distance"),
            _parted(parsed.vertices, "distance"),
            segments.assign(kind=states, turn=-1).rename(columns=names),
            facts.assign(
                remark=remark,
                seed_level=np.nan,
                longest_gap=0,
                editable=facts["track"].isin(fitted),
            ),
            STATE_COLOURS,
            f"Distance along path ({units.length})",
            f"velocity ({units.speed})",
            1,
            rules,
        )

    @classmethod
    def of_microtubules(cls, found: MicrotubuleEvents) -> Self:
        """A track's residual is the median over its points."""
        facts, events, cutoffs = found.microtubules, found.events, found.settings.cutoffs
        turns = pd.Index(TURNS).get_indexer(pd.Index(events["outcome"].mask(events["at_seed"])))
        return cls(
            _parted(found.points, "length"),
            _parted(found.vertices, "length"),
            events.assign(turn=turns),
            facts.assign(
                residual=facts["scatter"],
                remark=np.where(facts["doubtful"], "doubtful direction", ""),
                longest_gap=np.where(facts["method"] == "traced", cutoffs.gap_duration, 0),
                editable=facts["method"] == "fit",
            ),
            EVENT_COLOURS,
            "Length (µm)",
            "rate (µm/min)",
            MINUTE,
            {
                "states": KINDS,
                "byRate": ["shortening", "attenuation", "growth"],
                "rateLimits": [-cutoffs.shortening_rate, cutoffs.growth_rate],
                "seedReach": cutoffs.seed_length,
            },
        )


def _parted(lines: pd.DataFrame, value: str) -> pd.DataFrame:
    opens = lines["piece"].ne(lines["piece"].shift()) & lines["track"].duplicated()
    gaps = lines[opens].assign(time=np.nan, **{value: np.nan})
    return pd.concat([gaps, lines]).sort_index(kind="stable").rename(columns={value: "value"})
