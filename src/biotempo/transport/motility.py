"""The motility of a population of cargo, in the measures that papers report."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import pandas as pd

from biotempo.core.options import takes
from biotempo.core.results import DIFFUSIVITY, SPEED, TIME, Result, Saved
from biotempo.data.tracks import LABELS
from biotempo.states.design import TrackDesign
from biotempo.states.measures import Tally, tallies
from biotempo.states.summary import summarise
from biotempo.transport.cutoffs import MAX_LAG, MIN_TRAVEL
from biotempo.transport.motility_measures import MEASURES, motility_tallies, motility_terms
from biotempo.transport.msd import Displacements
from biotempo.transport.options import MotilityOptions
from biotempo.transport.result import ParsedTracks
from biotempo.transport.selection import require_parsed, summary
from biotempo.transport.totals import state_totals

AREA = "{length}²"
# A share of cargoes, or a part of a flux, says nothing of one track.
OF_ONE_TRACK = (
    *("time_motile", "net_velocity", "net_speed"),
    *("diffusion_coefficient", "msd", "msd_exponent"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Motility(Result):
    """How much cargo moves, which way, and how it spreads.

    The measures are:

    - time_motile: the share of the observed time that is spent in runs.
    - anterograde_share, retrograde_share, reversing_share, stationary_share: the shares of cargoes
      that their runs carry over `min_travel` towards the plus end only, the minus end only, both
      ways, or neither. With no polarity, the first two are unidirectional_share.
    - net_velocity: net displacement towards the plus end over time. net_speed: the same, unsigned.
    - flux, anterograde_flux, retrograde_flux: how often a running cargo passes a point. These are
      for tracks along a line.
    - dwell_time: the mean duration of a single motor's visit, with `censor=False`.
    - diffusive_share: the share of cargoes that diffuse for most of their time.
    - diffusion_coefficient: its mean over the time spent diffusing.
    - msd, msd_exponent: the mean squared displacement at `max_lag`, and the power of the lag with
      which it rises above localisation error: 1 for diffusion, and 2 for steady runs.

    Attributes
    ----------
    conditions, replicates
        One row a measure of a group: its labels, measure, value, low and high (a 95% interval),
        unit, count (of the runs or cargoes behind it), interval (how that was made) and reason
        (why a number is missing).
    tracks
        One row a track: its labels, cargo_class, and its own value of each measure that has one.
    msd
        One row a lag of a condition: condition, lag, msd, low, high and tracks. It includes the
        localisation error.
    excluded
        Tracks that do not count: track, reason.
    notes
        What to keep in mind, in plain sentences.
    settings
        The options, with `min_travel` and `max_lag` as numbers in the tracks' units.
    parsed
        The input.
    """

    conditions: Annotated[
        pd.DataFrame,
        Saved("The motility of each condition, with 95% intervals.", name="motility"),
    ]
    replicates: Annotated[
        pd.DataFrame, Saved("The same for each replicate.", name="replicate_motility")
    ]
    tracks: Annotated[
        pd.DataFrame,
        Saved(
            "Each cargo's class, and its own motility.",
            {SPEED: "net_velocity net_speed", DIFFUSIVITY: "diffusion_coefficient", AREA: "msd"},
            name="track_motility",
        ),
    ]
    msd: Annotated[
        pd.DataFrame,
        Saved(
            "The mean squared displacement of each condition, with its 95% interval.",
            {TIME: "lag", AREA: "msd low high"},
        ),
    ]
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    settings: MotilityOptions
    parsed: ParsedTracks

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.parsed.unit_names

    def __repr__(self) -> str:
        shown = ["condition", "measure", "value", "low", "high", "unit"]
        return summary("Motility", self.conditions[shown])


@takes(MotilityOptions)
def cargo_motility(parsed: ParsedTracks, **options: Any) -> Motility:
    """Measure time motile, classes of cargo, net velocity, flux, diffusion and the MSD.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.

    Examples
    --------
    >>> import biotempo as bt
    >>> parsed = bt.parse_tracks(bt.simulate.diffusion(40, rng=0).tracks)
    >>> values = cargo_motility(parsed).conditions.set_index("measure")["value"]
    >>> print(values[["stationary_share", "msd_exponent"]].round().tolist())
    [1.0, 1.0]
    """
    require_parsed(parsed)
    terms, displacements, settings = measured(parsed, MotilityOptions(**options))
    design = TrackDesign(terms[list(LABELS)])
    measures = motility_tallies(parsed, terms, design)
    own = {name: measures[name].per_track for name in OF_ONE_TRACK if name in measures}
    return Motility(
        conditions=summarise(measures, "condition"),
        replicates=summarise(measures, "replicate"),
        tracks=terms.filter([*LABELS, "cargo_class"]).assign(**own),
        msd=_curves(displacements, design),
        excluded=parsed.excluded,
        notes=_notes(measures),
        settings=settings,
        parsed=parsed,
    )


def measured(
    parsed: ParsedTracks, options: MotilityOptions
) -> tuple[pd.DataFrame, Displacements, MotilityOptions]:
    """Each track's terms, its displacements, and the options as they were settled."""
    min_travel = MIN_TRAVEL.resolve(options.min_travel, parsed.tracks) or 0.0
    max_lag = None if options.max_lag is None else MAX_LAG.resolve(options.max_lag, parsed.tracks)
    displacements = Displacements.of(parsed, max_lag)
    totals = state_totals(parsed, options.censor)
    terms = motility_terms(parsed, totals, displacements, min_travel, options.censor)
    longest = float(displacements.lags[-1]) if len(displacements.lags) else None
    return terms, displacements, replace(options, min_travel=min_travel, max_lag=longest)


def _curves(displacements: Displacements, design: TrackDesign) -> pd.DataFrame:
    columns = ["condition", "lag", "msd", "low", "high", "tracks"]
    curves = []
    for lag, squares, weights in zip(
        displacements.lags, displacements.squares.T, displacements.weights.T, strict=True
    ):
        terms = design.labels.assign(
            squares=squares * weights, lag_weight=weights, long_enough=weights > 0
        )
        at_lag = summarise(tallies({"msd": MEASURES["msd"]}, terms, design), "condition")
        curves.append(at_lag.assign(lag=lag).rename(columns={"value": "msd", "count": "tracks"}))
    if not curves:
        return pd.DataFrame(columns=columns)
    return pd.concat(curves).sort_index(kind="stable", ignore_index=True)[columns]


def _notes(measures: Mapping[str, Tally]) -> tuple[str, ...]:
    notes = {
        "stationary_share": "A cargo that only diffuses counts as stationary. Longer tracks have "
        "more time to run and to reverse, so compare classes between films of like length.",
        "flux": "Flux takes each movie to be one line, "
        "with the length and duration of its tracks' span.",
        "dwell_time": "Dwell time takes a motor to let go at a steady rate, and counts bleaching "
        "as letting go.",
    }
    return tuple(note for name, note in notes.items() if name in measures)
