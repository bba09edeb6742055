"""The built-in models of each analysis. Each is computed only if it is asked for."""

from collections.abc import Callable
from functools import cache

import numpy as np

from biotempo.comparison.models.curves import Curves, haar_model, periodogram_model
from biotempo.comparison.models.description import Description
from biotempo.comparison.models.markov import markov_model
from biotempo.comparison.models.rates import histogram_model, mean_model
from biotempo.microtubules import MicrotubuleEvents
from biotempo.states.design import TrackDesign
from biotempo.states.measures import Tally
from biotempo.stats.grouped import sums
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import DIRECTIONS, PAUSE

Catalogue = dict[str, Callable[[], Description]]

# The paper's 18 bins of 0.4 um/min, and its time between frames in s.
PUBLISHED_SPAN, PUBLISHED_STEP = 7.2, 4.0


def microtubule_models(
    found: MicrotubuleEvents, measures: dict[str, Tally], bins: int, design: TrackDesign
) -> Catalogue:
    """The five models of Bhattacharya et al."""
    rate, slowest = measures["growth_rate"], found.settings.cutoffs.growth_rate
    events = found.events[found.events["kind"] != "unclassified"]
    grows = (events["kind"] == "growth").to_numpy()
    rates = events[grows].set_index("track")["rate"].dropna()
    span = slowest, slowest + PUBLISHED_SPAN
    states = "growth", "non-growth"

    @cache
    def curves() -> Curves:
        points = found.points
        piece, time, length = (points[name].to_numpy() for name in ("piece", "time", "length"))
        track = design.rows_of(points["track"])
        return Curves.longest(
            track, piece, time, length, found.tracks.per_track["traced"].to_numpy()
        )

    return {
        "growth_rate": lambda: mean_model(rate, "growth_rate"),
        "histogram": lambda: histogram_model(rates, span, bins, rate.measure, design),
        "haar": lambda: haar_model(curves(), ("um", "s"), design),
        "markov": lambda: markov_model(events, grows, states, PUBLISHED_STEP, "s", design),
        "periodogram": lambda: periodogram_model(curves(), design),
    }


def cargo_models(
    parsed: ParsedTracks, measures: dict[str, Tally], bins: int, design: TrackDesign
) -> Catalogue:
    """Their counterparts. There is no periodogram, as a cargo's shows mostly its tether."""
    speed, runs = measures["run_speed"], parsed.runs
    moves = runs["kind"].isin(DIRECTIONS).to_numpy()
    speeds = runs[moves].set_index("track")["speed"]
    slowest = parsed.settings.pause_speed or 0.0
    length_unit, time_unit = parsed.tracks.length_unit, parsed.tracks.time_unit

    @cache
    def curves() -> Curves:
        return _cargo_curves(parsed, design)

    def markov() -> Description:
        step = curves().slowest_interval(curves().sizes > 1, design)
        return markov_model(runs, moves, ("run", PAUSE), step, time_unit, design)

    return {
        "run_speed": lambda: mean_model(speed, "run_speed"),
        "histogram": lambda: histogram_model(
            speeds, (slowest, slowest), bins, speed.measure, design
        ),
        "haar": lambda: haar_model(curves(), (length_unit, time_unit), design),
        "markov": markov,
    }


def _cargo_curves(parsed: ParsedTracks, design: TrackDesign) -> Curves:
    """Fitted distance towards the plus end, or else in each track's own net direction."""
    count, points, known = len(design.labels), parsed.points, parsed.polarity.dropna()
    segments = parsed.segments
    net = sums(design.rows_of(segments["track"]), segments["displacement"].to_numpy(), count)
    signs = np.where(net < 0, -1.0, 1.0)
    signs[design.rows_of(known["track"])] = known["polarity"]
    track = design.rows_of(points["track"])
    distance = points["fitted_distance"].to_numpy() * signs[track]
    piece, time = points["piece"].to_numpy(), points["time"].to_numpy()
    return Curves.longest(
        track, piece, time, distance, parsed.tracks.per_track["traced"].to_numpy()
    )
