"""How short a reversal, and how small a change of speed, a parse would find."""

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
from biotempo.simulate import Noise
from biotempo.transport.options import MergeSettings
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import DIRECTIONS, clearly_moves
from biotempo.transport.selection import require_parsed
from biotempo.transport.validation.trials import Bench, Score

RELIABLE = 0.9
# Each trial halves the range of sizes on a log scale. Six narrow it to about a tenth.
TRIALS = 6
# Runs last the paper's 30 frames, or more if they need it to cover so many steps of the noise.
RUN_FRAMES = (30, 120)
RUN_STEPS = 20
SHORTEST_REVERSAL = 0.25  # frames
SPEED_CHANGES = (1 / 128, 4.0)  # steps of the noise a frame
NO_SPEED = "No track moves, so there is no speed for a reversal."


@dataclass(frozen=True)
class LimitSettings:
    """How detection limits were simulated. `speed` is None if each group's own was used."""

    speed: float | None
    seed: int


@dataclass(frozen=True, eq=False, repr=False)
class DetectionLimits(Result):
    """The least changes that are found nine times in ten, in the units of `tracks`.

    Attributes
    ----------
    limits
        One row for each row of `parsed.noise`: condition, frame_interval, speed and run_duration
        (of the simulated runs), reversal_length, reversal_duration, speed_change, and reason (why
        a limit is NaN or only a bound; otherwise empty).
    trials
        One row a simulation: condition, frame_interval, design ("reversal" or "speed_change"),
        size, found (the share of true changes, beyond those hit by luck) and accuracy (see
        `parsing_accuracy`).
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
                LENGTH: "reversal_length",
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
        shown = self.limits[["condition", "frame_interval", "reversal_length", "speed_change"]]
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
    """Find the shortest reversal and the least change of speed that this parse would detect.

    The two designs of Petrov et al. are simulated with each group's noise, frame interval and
    typical speed, and parsed by the same method. The limit is the size at which 90% of the changes
    are found. Another seed moves it by about a tenth.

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
    >>> bool(0.005 < limits["reversal_length"][0] < 0.04)
    True
    """
    require_parsed(parsed)
    seed = Seeded(**options).seed
    if speed is not None and not (isinstance(speed, int | float) and 0 < speed < math.inf):
        raise InputError(f"The speed must be a number above zero, such as 0.5, not {speed!r}.")
    groups = parsed.noise.to_dict("records")
    speeds = [speed or _typical_speed(parsed.segments, group["condition"]) for group in groups]
    method = (min(len(parsed.tracks.axes), 2), parsed.settings.merge, seed)
    jobs = [
        partial(_limits, group, own, *method) for group, own in zip(groups, speeds, strict=True)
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
        LimitSettings(speed, seed),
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
    group: Mapping[Any, Any], speed: float, dimensions: int, merge: MergeSettings | None, seed: int
) -> tuple[dict[str, object], list[dict[str, object]]]:
    """One group's row of limits, and the rows of its trials."""
    interval, step = group["frame_interval"], group["step_sd"]
    # Finding a change of speed does not depend on the speed, so any serves if nothing moves.
    stride = step if math.isnan(speed) else speed * interval
    bench = Bench(
        Noise(group["localisation_sd"], group["tether_sd"], group["tether_time"] / interval),
        calibrated=group["source"] == "calibration",
        speed=stride,
        run_frames=round(np.clip(RUN_STEPS * step / stride, *RUN_FRAMES)),
        dimensions=dimensions,
        merge=merge,
        seed=seed,
    )
    reversals = {}
    if not math.isnan(speed):
        reversals = _search(bench.reversals, SHORTEST_REVERSAL * stride, bench.run_frames * stride)
    least, most = (size * step / interval for size in SPEED_CHANGES)
    changes = _search(lambda change: bench.speed_changes(change * interval), least, most)

    length, about_length = _crossing(reversals, "reversal") if reversals else (math.nan, NO_SPEED)
    change, about_change = _crossing(changes, "change of speed")
    row = {
        "speed": speed,
        "run_duration": bench.run_frames * interval,
        "reversal_length": length,
        "reversal_duration": length / speed,
        "speed_change": change,
        "reason": f"{about_length} {about_change}".strip(),
    }
    trials = [
        {"design": design, "size": size, **vars(scores[size])}
        for design, scores in (("reversal", reversals), ("speed_change", changes))
        for size in sorted(scores)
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
