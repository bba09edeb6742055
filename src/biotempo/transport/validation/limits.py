"""How short a run or a reversal, and how small a change of speed, a parse would find."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.batches import executor_or_threads, run_all
from biotempo.core.errors import InputError
from biotempo.core.options import Seeded, takes
from biotempo.core.results import LENGTH, SPEED, TIME, Result, Saved
from biotempo.data import Tracks
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIRECTIONS, clearly_moves
from biotempo.transport.selection import require_parsed
from biotempo.transport.validation.background import Background
from biotempo.transport.validation.trials import RESTS, Bench, Score

RELIABLE = 0.9
# Each trial halves the range of sizes on a log scale. Six narrow it to about a tenth.
TRIALS = 6
# Runs last the paper's 30 frames, or more if they need it to cover so many steps of the noise.
RUN_FRAMES = (30, 120)
RUN_STEPS = 20
SHORTEST_REVERSAL = 0.25  # frames
SPEED_CHANGES = (1 / 128, 4.0)  # steps of the noise a frame
DESIGNS = {"run": "run from rest", "reversal": "reversal", "speed_change": "change of speed"}
NO_SPEED = "No track moves, so there is no speed for a run or a reversal."


@dataclass(frozen=True, kw_only=True)
class LimitSettings(Seeded):
    """How detection limits were simulated. `speed` is None if each group's own was used."""

    speed: float | None


@dataclass(frozen=True, eq=False, repr=False)
class DetectionLimits(Result):
    """The least changes that are found nine times in ten, in the units of `tracks`.

    Attributes
    ----------
    limits
        One row for each row of `parsed.noise`: condition, frame_interval, speed and run_duration
        (of the planted runs), shortest_run (the length of one from rest), reversal_length,
        reversal_duration, speed_change, and reason (why a limit is NaN or only a bound).
    trials
        One row a simulation: condition, frame_interval, design ("run", "reversal" or
        "speed_change"), size, found (the share of true events, beyond those hit by luck) and
        accuracy (see `parsing_accuracy`).
    excluded
        Tracks that had no part in the noise or the speed: track, reason.
    tracks
        The tracks that were parsed.
    settings
        How the limits were simulated.
    """

    limits: Annotated[
        pd.DataFrame,
        Saved(
            "The least changes that are found nine times in ten.",
            {
                LENGTH: "shortest_run reversal_length",
                TIME: "frame_interval run_duration reversal_duration",
                SPEED: "speed speed_change",
            },
            name="detection_limits",
        ),
    ]
    trials: Annotated[
        pd.DataFrame,
        Saved(
            "Each simulation behind the limits. A size is a length or a speed.",
            {TIME: "frame_interval"},
            name="detection_trials",
        ),
    ]
    excluded: pd.DataFrame
    tracks: Tracks
    settings: LimitSettings

    @property
    def unit_names(self) -> Mapping[str, str]:
        """The units of its tables."""
        return self.tracks.unit_names

    def __repr__(self) -> str:
        shown = self.limits[["condition", "shortest_run", "reversal_length", "speed_change"]]
        units = f"length unit {self.tracks.length_unit}, time unit {self.tracks.time_unit}"
        table = shown.to_string(index=False, float_format="{:.2g}".format)
        return f"DetectionLimits({units})\n{table}"


@takes(Seeded)
def detection_limits(
    parsed: ParsedTracks,
    *,
    speed: float | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> DetectionLimits:
    """Find the shortest run, reversal and change of speed that this parse would detect.

    Each group's runs are taken out of its tracks, which leaves their real noise, diffusion, gaps
    and lengths. Lone runs and the two designs of Petrov et al. are planted on that, at the group's
    typical speed, and parsed with the model that the group had. The limit is the size at which 90%
    of the events are found. Another seed moves it by about a tenth.

    Parameters
    ----------
    parsed
        The result of `parse_tracks`.
    speed
        Of the simulated runs, in the tracks' units. The default is each condition's median speed
        while it moves.
    executor
        Where each group's simulations run; by default a thread for each core.

    Examples
    --------
    >>> import biotempo as bt
    >>> parsed = bt.parse_tracks(bt.simulate.runs_and_pauses(5, rng=0).tracks)
    >>> limits = detection_limits(parsed).limits
    >>> bool(0.005 < limits["reversal_length"][0] < 0.08)
    True
    """
    require_parsed(parsed)
    seed = Seeded(**options).seed
    if speed is not None and not (isinstance(speed, int | float) and 0 < speed < math.inf):
        raise InputError(f"The speed must be a number above zero, such as 0.5, not {speed!r}.")
    groups = parsed.noise.to_dict("records")
    speeds = [speed or _typical_speed(parsed.segments, group["condition"]) for group in groups]
    jobs = [
        partial(_limits, parsed, group, own, seed)
        for group, own in zip(groups, speeds, strict=True)
    ]
    with executor_or_threads(executor) as workers:
        found = run_all(jobs, workers)
    limits, trials = [], []
    for group, (row, scores) in zip(groups, found, strict=True):
        labels = {name: group[name] for name in ("condition", "frame_interval")}
        limits.append(labels | row)
        trials += [labels | score for score in scores]
    return DetectionLimits(
        pd.DataFrame(limits),
        pd.DataFrame(trials),
        parsed.excluded,
        parsed.tracks,
        LimitSettings(speed=speed, seed=seed),
    )


def _typical_speed(segments: pd.DataFrame, condition: object) -> float:
    """The median speed over the time that a condition's tracks spend moving; NaN if none does."""
    speeds = segments["velocity"].abs()
    moving = (segments["condition"] == condition) & clearly_moves(segments)
    if "kind" in segments:
        moving &= segments["kind"].isin(DIRECTIONS)
    if not moving.any():
        return math.nan
    weights = segments["duration"][moving]
    return float(np.quantile(speeds[moving], 0.5, weights=weights, method="inverted_cdf"))


def _limits(
    parsed: ParsedTracks, group: Mapping[Any, Any], speed: float, seed: int
) -> tuple[dict[str, object], list[dict[str, object]]]:
    """One group's row of limits, and the rows of its trials."""
    interval, step = group["frame_interval"], group["step_sd"]
    # Finding a change of speed does not depend on the speed, so any serves if nothing moves.
    stride = step if math.isnan(speed) else speed * interval
    run_frames = round(np.clip(RUN_STEPS * step / stride, *RUN_FRAMES))
    bench = Bench(Background.of(parsed, group), stride / interval, run_frames * interval, seed)
    least, most = (size * step / interval for size in SPEED_CHANGES)
    scores = {"speed_change": _search(bench.speed_changes, least, most)}
    if not math.isnan(speed):
        scores["run"] = _search(bench.runs_from_rest, stride, RESTS * run_frames * stride)
        scores["reversal"] = _search(
            bench.reversals, SHORTEST_REVERSAL * stride, run_frames * stride
        )

    limits = {"run": (math.nan, ""), "reversal": (math.nan, NO_SPEED)}
    limits |= {design: _crossing(own, DESIGNS[design]) for design, own in scores.items()}
    row = {
        "speed": speed,
        "run_duration": bench.run_duration,
        "shortest_run": limits["run"][0],
        "reversal_length": limits["reversal"][0],
        "reversal_duration": limits["reversal"][0] / speed,
        "speed_change": limits["speed_change"][0],
        "reason": " ".join(remark for _, remark in limits.values() if remark),
    }
    trials = [
        {"design": design, "size": size, **vars(own[size])}
        for design, own in scores.items()
        for size in sorted(own)
    ]
    return row, trials


def _search(trial: Callable[[float], Score], least: float, most: float) -> dict[float, Score]:
    """Bisect for the size that is just found reliably; returns every trial."""
    scores = {}
    for _ in range(TRIALS):
        size = math.sqrt(least * most)
        scores[size] = trial(size)
        least, most = (least, size) if scores[size].found >= RELIABLE else (size, most)
    return scores


def _crossing(scores: Mapping[float, Score], what: str) -> tuple[float, str]:
    """The size at which the share found reaches `RELIABLE`, and any remark on it."""
    found = [size for size, score in scores.items() if score.found >= RELIABLE]
    missed = scores.keys() - found
    if not found:
        return math.nan, f"No {what} up to {max(missed):.2g} was found reliably."
    if not missed:
        return min(found), f"The least {what} that was tried was found, so the limit may be lower."
    around = (max(missed), min(found))
    shares = [scores[size].found for size in around]
    return math.exp(np.interp(RELIABLE, shares, np.log(around))), ""
