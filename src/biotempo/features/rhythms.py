"""Which features cycle."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.units import Quantity, in_unit
from biotempo.data.course import TimeCourse
from biotempo.features.design import blocks, checked_design, is_estimable, measured_part, rank_of
from biotempo.features.estimates import Estimates
from biotempo.features.model import fit_model
from biotempo.features.options import RhythmOptions
from biotempo.features.periods import PeriodSearch, waves, with_trend
from biotempo.features.residuals import Observations
from biotempo.features.results import Rhythms
from biotempo.features.tables import joined, table_of_tests

# Over fewer cycles a trend cannot be told from a rhythm, and is not allowed for.
CYCLES_BESIDE_TREND = 1.5
# The size expected of the second harmonic, which sharpens a peak, beside the first.
SECOND_HARMONIC = 0.2
# It is fitted only if this many degrees of freedom remain for noise.
FEWEST_LEFT_FOR_NOISE = 3
# Times that were written down rounded may fall short of a whole period by this share.
_ROUNDED = 0.01


@takes(RhythmOptions)
def find_rhythms(course: TimeCourse, **options: Any) -> Rhythms:
    """Test each feature for a rhythm, and give its amplitude and the time of its peak.

    Parameters
    ----------
    course
        From `read_time_course`, over at least one period. Each condition is tested by itself,
        allowing for any subjects and batches.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.cycling_features(500, period=24, rng=0)
    >>> round(bt.find_rhythms(simulated.course).period)
    24
    """
    settings, course = RhythmOptions(**options), measured_part(course)
    if settings.period is not None:
        period = _in_time_unit(settings.period, course)
        tables = [_rhythms_in(course, name, period, settings) for name in course.conditions]
        return Rhythms(joined(tables), (), course, replace(settings, period=period), period, None)
    search = PeriodSearch.of(course)
    tables = [
        _rhythms_in(course, name, search.period, settings, search.tests)
        for name in course.conditions
    ]
    return Rhythms(joined(tables), (), course, settings, search.period, search.periodogram)


def _in_time_unit(period: Quantity, course: TimeCourse) -> float:
    with suppress(ValueError):
        if number := in_unit(period, course.time_unit):
            return number
    remedy = "give `time_unit=`" if course.time_unit == "unknown" else "a time such as 24h"
    raise InputError(
        f"`period={period!r}` does not suit the {course.time_label} of {course.name}. Give a bare "
        f"number above zero in the course's own unit, or {remedy}."
    )


def _rhythms_in(
    course: TimeCourse, name: str, period: float, settings: RhythmOptions, tests: Floats | int = 1
) -> pd.DataFrame:
    course = course.select(name)
    fixed, tested = _columns(course, period)
    design = checked_design(course, fixed, tested, "the phase of the cycle")
    fit = fit_model(Observations.of(course), design, settings.method, _phase_aligned)
    fit = replace(fit, p_values=np.minimum(fit.p_values * tests, 1))
    return table_of_tests(course, name, fit, _amplitudes(fit.plain) | _peaks(fit.denoised, period))


def _columns(course: TimeCourse, period: float) -> tuple[Floats, Floats]:
    """A level and any trend; and one or two harmonics. Refuses sampling that shows no cycle."""
    times, noun = course.samples["time"].to_numpy(np.float64), course.time_name
    span = float(np.ptp(times))
    # Samples at 0, 4, ... 20 h cover a day, since 24 h would repeat the first.
    covered = span + span / max(len(course.times) - 1, 1)
    if covered < period * (1 - _ROUNDED):
        raise InputError(
            f"{course.name} covers {covered:g} of {course.time_label}, less than one period of "
            f"{period:g}, so a rhythm cannot be told from any other change. Sample a whole cycle, "
            "or better two, and check the unit of `period=`."
        )
    fixed = with_trend(times)[:, : 1 + (span >= CYCLES_BESIDE_TREND * period * (1 - _ROUNDED))]
    first = waves(times, period)
    if not is_estimable(fixed, first):
        raise InputError(
            f"The {noun}s of {course.name} fall on too few points of a cycle of {period:g}. Three "
            "would be enough, and six are usual. Check the unit of `period=`."
        )
    both = np.c_[first, SECOND_HARMONIC * waves(times, period / 2)]
    nuisance = np.column_stack([fixed, *blocks(course.samples).values()])
    has_room = len(times) - rank_of(nuisance, both) >= FEWEST_LEFT_FOR_NOISE
    return fixed, both if has_room and is_estimable(nuisance, both) else first


def _phase_aligned(t: Floats) -> Floats:
    """Turn the second harmonic back by the first's phase.

    Waves of one form then have their two harmonics at one angle, whenever they peak, so that the
    form can be learnt. Noise in the second has no direction, and is not changed by the turn.
    """
    if len(t) == 2:
        return t
    second = (t[2] + 1j * t[3]) * np.exp(-1j * np.arctan2(t[1], t[0]))
    return np.vstack([t[:2], second.real, second.imag])


def _amplitudes(estimates: Estimates) -> dict[str, Floats]:
    """The first harmonic is a vector, and its length errs along it."""
    length, _, reach = _first_harmonic(estimates, turn=0)
    low, high = np.maximum(length - reach, 0), length + reach
    return {"amplitude": length, "amplitude_low": low, "amplitude_high": high}


def _peaks(estimates: Estimates, period: float) -> dict[str, Floats]:
    """Its angle errs across it, and could be anything if that error exceeds its length."""
    length, angle, across = _first_harmonic(estimates, turn=np.pi / 2)
    with np.errstate(invalid="ignore", divide="ignore"):
        reach = np.where(across < length, np.arcsin(across / length), np.pi) / (2 * np.pi) * period
    peak = angle / (2 * np.pi) % 1 * period
    return {"peak_time": peak, "peak_time_low": peak - reach, "peak_time_high": peak + reach}


def _first_harmonic(estimates: Estimates, turn: float) -> tuple[Floats, Floats, Floats]:
    """Its length and angle, and half its interval in the direction at `turn` from its own."""
    cosine, sine, *others = estimates.coefficients
    angle = np.arctan2(sine, cosine)
    way = [np.cos(angle + turn), np.sin(angle + turn), *(0 * other for other in others)]
    reach = estimates.reach(np.array(way))
    length, angle = np.where(np.isnan(reach), np.nan, [np.hypot(cosine, sine), angle])
    return length, angle, reach
