"""Run lengths: one exponential against two."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.options import takes
from biotempo.core.results import LENGTH, Result, Saved
from biotempo.stats import (
    SIGNIFICANCE,
    Estimate,
    jackknife_interval,
    percentile_interval,
    resampled_sums,
    spacing_interval,
)
from biotempo.transport.cutoffs import MIN_LENGTH
from biotempo.transport.exponentials import Cells, fit_two, likelihood_ratios
from biotempo.transport.options import RunLengthOptions
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import stretch_index
from biotempo.transport.selection import (
    NO_PAUSE_SPEED,
    POOLED,
    adjusted_for_directions,
    by_direction,
    require_parsed,
    summary,
)
from biotempo.transport.survival import (
    RESAMPLES,
    CensoredRuns,
    TwoExponentials,
    in_cells,
    kaplan_meier,
    p_of_one_exponential,
    reduced_chi2,
)
from biotempo.transport.visibility import STANDARD_DEVIATIONS, shortest_visible_run
from biotempo.transport.visits import blind_times

# Runs that were seen to end: for a mean, and for the three parameters of a mixture.
FEWEST_FOR_ONE, FEWEST_FOR_TWO = 5, 30
FEWEST_TRACKS = 5  # to resample
# Errors of the parse bunch runs just over the detection limit, like a short exponential. So the
# evidence must survive raising the limit by this many standard deviations of the noise.
MARGIN = 2

JOINED_RUNS = (
    "A run ends at a pause or reversal that can be seen. Briefer ones join their neighbours, so "
    "noisier or slower recordings give longer runs."
)

ESTIMATES = ("mean", "short_mean", "long_mean", "short_share")
COLUMNS = [
    *("condition", "direction", "tracks", "runs", "censored", "cut_start", "too_short"),
    *("min_length", "exponentials", "p_value", "p_adjusted", "likelihood_ratio"),
    *(name + end for name in ESTIMATES for end in ("", "_low", "_high")),
    *("short_share_seen", "reduced_chi2_one", "reduced_chi2_two", "reason"),
]
CURVE_COLUMNS = ["condition", "direction", "length", "observed", "one", "two"]


@dataclass(frozen=True, kw_only=True)
class RunLengthSettings(RunLengthOptions):
    """The options as they were used: `min_length` is in the tracks' units."""

    min_length: float | None = None


@dataclass(frozen=True, eq=False, repr=False)
class RunLengths(Result):
    """One exponential and two, fitted to the run lengths of each condition and direction.

    Attributes
    ----------
    fits
        One row a condition and direction. Lengths are in the tracks' units.

        - tracks, runs: what was fitted. censored: the runs among them that a track's end, or a
          long gap, cut.
        - cut_start, too_short: runs left out, as begun unseen or under min_length.
        - exponentials: 2 if p_adjusted is at most 0.05, or else 1; NaN if it was not tested.
        - likelihood_ratio, p_value: the evidence against one exponential. p_value is the larger of
          those at min_length and a little above it. p_adjusted allows for the other directions of
          the condition.
        - mean: of the single exponential. short_mean, long_mean, short_share: of the mixture,
          which mean nothing unless it was chosen. Each has a 95% interval in _low and _high,
          over replicates if there are several.
        - short_share counts runs of every length; short_share_seen, those over min_length.
        - reduced_chi2_one, reduced_chi2_two: near 1 for a good fit.
        - reason: why a number is missing.
    curves
        The share of the runs over min_length that outlast each length: condition, direction,
        length, observed (Kaplan-Meier), and the fits one and two.
    excluded
        Tracks that do not count: track, reason.
    notes
        What to keep in mind, in plain sentences.
    parsed
        The input.
    settings
        How it was computed.
    """

    fits: Annotated[
        pd.DataFrame,
        Saved(
            "One exponential and two, for each condition and direction.",
            {LENGTH: " ".join(["min_length", *(column for column in COLUMNS if "mean" in column)])},
            name="run_length_fits",
        ),
    ]
    curves: Annotated[
        pd.DataFrame,
        Saved(
            "The share of runs that outlast each length: observed, and by each fit.",
            {LENGTH: "length"},
            name="run_length_curves",
        ),
    ]
    excluded: pd.DataFrame
    notes: tuple[str, ...]
    parsed: ParsedTracks
    settings: RunLengthSettings

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.parsed.unit_names

    def __repr__(self) -> str:
        shown = ["condition", "direction", "runs", "exponentials", "p_adjusted", *ESTIMATES]
        return summary(f"RunLengths ({self.parsed.tracks.length_unit})", self.fits[shown])


@takes(RunLengthOptions)
def fit_run_lengths(parsed: ParsedTracks, **options: Any) -> RunLengths:
    """Fit one exponential and two to the run lengths, and choose between them.

    A run that a track's end cuts short counts as at least that long. A run that began before its
    track is left out: a track is more likely to open during a long run than during a short one.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.

    Examples
    --------
    >>> import biotempo as bt
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(100, rng=0).tracks, polarity=1)
    >>> fit_run_lengths(parsed).fits[["direction", "mean"]].round(1).to_numpy().tolist()
    [['plus', 0.7], ['minus', 0.7]]
    """
    require_parsed(parsed)
    asked = RunLengthOptions(**options)
    min_length, pool = asked.min_length, asked.pool
    given = None if min_length is None else MIN_LENGTH.resolve(min_length, parsed.tracks)
    settings = RunLengthSettings.of(asked.values() | {"min_length": given})
    last_seen = parsed.runs["end"].groupby(stretch_index(parsed.runs)).transform("max")
    runs = parsed.runs.assign(last_seen=last_seen)
    rows, curves = [], []
    for condition, direction, group in by_direction(parsed, runs, pool):
        labels = {"condition": condition, "direction": direction}
        row, curve = _fit_group(parsed, group, settings)
        rows.append(labels | row)
        if curve:
            curves.append(pd.DataFrame(labels | curve))
    fits = pd.DataFrame(rows, columns=COLUMNS)
    adjusted = adjusted_for_directions(fits)
    fits["p_adjusted"] = adjusted
    fits["exponentials"] = (1.0 + (adjusted <= SIGNIFICANCE)).where(adjusted.notna())
    return RunLengths(
        fits=fits,
        curves=pd.concat(curves, ignore_index=True)
        if curves
        else pd.DataFrame(columns=CURVE_COLUMNS),
        excluded=parsed.excluded,
        notes=_notes(fits),
        parsed=parsed,
        settings=settings,
    )


def _fit_group(
    parsed: ParsedTracks, runs: pd.DataFrame, settings: RunLengthSettings
) -> tuple[dict[str, object], dict[str, object]]:
    """A row of `fits`, and the columns of its curves."""
    visible = shortest_visible_run(parsed.noise, runs)
    limit = visible.length if settings.min_length is None else settings.min_length
    if settings.min_length is None and not settings.censor and len(runs):
        briefest_visit = blind_times(parsed)[runs["condition"].iloc[0]]
        limit = max(limit, briefest_visit * runs["speed"].median())
    begun = runs[~runs["cut_start"]] if settings.censor else runs
    sample = _sample(begun, limit, visible.duration, settings.censor)
    ends = int(sample.ended.sum())
    row: dict[str, object] = {
        "tracks": len(np.unique(sample.track)),
        "runs": len(sample.excess),
        "censored": len(sample.excess) - ends,
        "cut_start": len(runs) - len(begun),
        "too_short": len(begun) - len(sample.excess),
        "min_length": limit,
        "reason": _reason(parsed, sample),
    }
    if ends < FEWEST_FOR_ONE:
        return row, {}

    units = sample.replicate if sample.replicate.any() else sample.track
    totals = pd.DataFrame({"excess": sample.excess, "ended": sample.ended}).groupby(units)
    mean = spacing_interval(*totals.sum().to_numpy(dtype=float).T)
    row |= _columns("mean", mean)
    row["reduced_chi2_one"] = reduced_chi2(sample, TwoExponentials(mean.value, mean.value, 0.5), 1)
    excess, observed = kaplan_meier(sample)
    curve = {"length": limit + excess, "observed": observed, "one": np.exp(-excess / mean.value)}
    if ends < FEWEST_FOR_TWO:
        return row, curve | {"two": math.nan}

    rng = np.random.default_rng(settings.seed)
    raised = limit + visible.length * MARGIN / STANDARD_DEVIATIONS
    clear = _sample(begun, raised, visible.duration, settings.censor)
    row["p_value"] = max(
        p_of_one_exponential(each, rng) if each.ended.sum() >= FEWEST_FOR_ONE else 1.0
        for each in (sample, clear)
    )
    mixture, columns = _fit_mixture(sample, mean.value, limit, rng)
    row |= columns | {"reduced_chi2_two": reduced_chi2(sample, mixture, 3)}
    return row, curve | {"two": np.exp(-mixture.hazard(excess))}


def _sample(runs: pd.DataFrame, limit: float, blind_time: float, censor: bool) -> CensoredRuns:
    """The runs that pass the limit, censored early: an end in a track's last moments is missed."""
    length, ended = runs["length"].to_numpy(), np.ones(len(runs), dtype=bool)
    room = np.full(len(runs), np.inf)
    if censor:
        at_risk = (runs["last_seen"] - blind_time - runs["start"]).to_numpy()
        room = at_risk * runs["speed"].to_numpy()
        ended = ~runs["cut_end"].to_numpy() & (length < room)
    length = np.minimum(length, room)
    kept = length > limit
    track, replicate = (pd.factorize(runs[name][kept])[0] for name in ("track", "replicate"))
    return CensoredRuns(length[kept] - limit, ended[kept], room[kept] - limit, track, replicate)


def _fit_mixture(
    sample: CensoredRuns, unit: float, limit: float, rng: np.random.Generator
) -> tuple[TwoExponentials, dict[str, object]]:
    excess, cells = in_cells(sample, unit)
    by_track = cells.count(excess, sample.ended, sample.track)
    counts = by_track.sum(axis=0, keepdims=True)
    exact = Cells(excess, sample.ended.astype(float))
    parameters, _ = fit_two(exact, np.ones((1, len(excess))), start=fit_two(cells, counts)[0])
    mixture = TwoExponentials.of(parameters[0], unit)
    columns: dict[str, object] = {
        "likelihood_ratio": float(likelihood_ratios(cells, counts)[0]),
        "short_share_seen": float(mixture.share_seen),
    }

    def reported(each: TwoExponentials) -> dict[str, Any]:
        return {"short_mean": each.short, "long_mean": each.long, "short_share": each.share(limit)}

    if len(by_track) < FEWEST_TRACKS:
        return mixture, columns | {name: float(value) for name, value in reported(mixture).items()}
    resampled = TwoExponentials.of(
        fit_two(cells, resampled_sums(by_track, RESAMPLES, rng))[0], unit
    )
    intervals = {
        name: percentile_interval(float(value), reported(resampled)[name], len(by_track))
        for name, value in reported(mixture).items()
    }
    if sample.replicate.any():
        # A few replicates are too few to resample, so each is left out in turn.
        others = counts - cells.count(excess, sample.ended, sample.replicate)
        for name, values in reported(TwoExponentials.of(fit_two(cells, others)[0], unit)).items():
            value, low, high = intervals[name]
            between = jackknife_interval(value, values)
            most = 1.0 if name == "short_share" else math.inf
            intervals[name] = Estimate(
                value, min(low, between.low), min(max(high, between.high), most)
            )
    for name, interval in intervals.items():
        columns |= _columns(name, interval)
    return mixture, columns


def _columns(name: str, estimate: Estimate) -> dict[str, object]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _reason(parsed: ParsedTracks, sample: CensoredRuns) -> str:
    ends = sample.ended.sum()
    if parsed.settings.pause_speed is None:
        return NO_PAUSE_SPEED
    if ends < FEWEST_FOR_ONE:
        return f"a mean needs {FEWEST_FOR_ONE} complete runs, not {ends}"
    if ends < FEWEST_FOR_TWO:
        return f"a second exponential needs {FEWEST_FOR_TWO} complete runs, not {ends}"
    if sample.track.max() + 1 < FEWEST_TRACKS:
        return f"intervals need 2 tracks for one exponential, and {FEWEST_TRACKS} for two"
    return ""


def _notes(fits: pd.DataFrame) -> tuple[str, ...]:
    two = fits[fits["exponentials"] == 2]
    notes = [JOINED_RUNS] if fits["mean"].notna().any() else []
    if len(two):
        notes.append(
            "Two exponentials show that runs differ more than one allows. That can come from "
            "differences between cargoes or in speed, and need not mean two motor states."
        )
    if (two["direction"] == POOLED).any():
        notes.append("With no polarity, the two exponentials may be the two directions.")
    if (two["short_mean"] < two["min_length"] / 2).any():
        notes.append(
            "A short mean lies far below the detection limit, so it and its share rest on the "
            "few such runs that could be seen."
        )
    return tuple(notes)
