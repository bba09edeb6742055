"""The difference in level between two conditions: the mean of their gap over the times."""

from collections.abc import Iterator

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.features.design import DesignMatrix, blocks, is_estimable, rank_of, series
from biotempo.features.model import FeatureFit, fit_model
from biotempo.features.options import Method
from biotempo.features.regression import regress
from biotempo.features.residuals import Observations
from biotempo.features.tails import adjusted

_COLUMNS = ("level", "level_low", "level_high", "level_p_value", "level_p_adjusted")


def level_columns(
    pair: TimeCourse, treated: Floats, curves: Floats, method: Method
) -> dict[str, Floats]:
    """The level's columns of the table, which are NaN if the design cannot give it.

    Parameters
    ----------
    pair
        The samples of the two conditions.
    treated
        Samples x 1, with 0 for the control and 1 for the other.
    curves
        Samples x terms: the common course, and departures from it that add up to 0 over the times.
    """
    fit = next(filter(None, _fits(pair, treated, curves, method)), None)
    if fit is None:
        return dict.fromkeys(_COLUMNS, np.full(len(pair.values), np.nan))
    level, p_values = fit.plain.coefficients[0], fit.p_values
    reach = fit.plain.reach(np.ones((1, len(level))))
    columns = level, level - reach, level + reach, p_values, adjusted(p_values)
    return dict(zip(_COLUMNS, columns, strict=True))


def _fits(
    pair: TimeCourse, treated: Floats, curves: Floats, method: Method
) -> Iterator[FeatureFit | None]:
    """The models of level, the best first; None for one that the design does not allow.

    A culture is high or low throughout, so it is one replicate of level however often it was
    sampled. Samples with one replicate's label may be such a series; if not, this is cautious.
    """
    observed, groups = Observations.of(pair), blocks(pair.samples)
    subjects = series(pair.samples, "subject")
    for own in subjects or series(pair.samples, "replicate"):
        if is_estimable(own, curves):
            levels, shares = _series_levels(observed, own, curves), (own / own.sum(axis=0)).T
            paired = {name: shares @ group for name, group in groups.items()}
            yield _tested(levels, list(paired.values()), shares @ treated, method)
            paired.pop("subject", None)
            yield _tested(levels, list(paired.values()), shares @ treated, method)
    if not subjects:
        yield _tested(observed, [curves, *groups.values()], treated, method)


def _tested(
    observed: Observations, others: list[Floats], treated: Floats, method: Method
) -> FeatureFit | None:
    nuisance = np.column_stack([np.ones(len(treated)), *others])
    if not is_estimable(nuisance, treated) or rank_of(nuisance, treated) == len(treated):
        return None
    try:
        return fit_model(observed, DesignMatrix.of(nuisance, treated), method)
    except InputError:
        # Levels without noise, as when each subject's values are relative to its own mean.
        return None


def _series_levels(observed: Observations, own: Floats, curves: Floats) -> Observations:
    """The mean of each series less the course at its times, so that leaving early is no bias."""
    design, terms = DesignMatrix.of(own, curves), curves.shape[1]
    fitted = regress(observed.centred, observed.weights, design.columns)
    courses = curves @ np.linalg.solve(design.loadings, fitted.coefficients[-terms:])
    present = np.ones_like(courses) if observed.weights is None else observed.weights
    with np.errstate(invalid="ignore"):
        levels = own.T @ (present * (observed.centred - courses)) / (own.T @ present)
    is_whole = fitted.estimable[-terms:].all(axis=0)
    return Observations.from_values(
        observed.name, np.where(is_whole, levels + observed.means, np.nan)
    )
