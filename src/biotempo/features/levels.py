"""The difference in level between two conditions: the mean of their gap over the times."""

import numpy as np

from biotempo.core.arrays import Floats
from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.features.design import DesignMatrix, blocks, is_estimable, rank_of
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
    observed, own = Observations.of(pair), blocks(pair.samples)
    subjects = own.get("subject")
    if subjects is None or is_estimable(subjects, treated):
        fit = _tested(observed, [curves, *own.values()], treated, method)
    elif is_estimable(subjects, curves):
        # Each subject is in one condition, so it is the subjects that are replicates.
        shares = (subjects / subjects.sum(axis=0)).T
        batches = [shares @ own["batch"]] if "batch" in own else []
        fit = _tested(
            _subject_levels(observed, subjects, curves), batches, shares @ treated, method
        )
    else:
        fit = None
    if fit is None:
        return dict.fromkeys(_COLUMNS, np.full(len(observed.means), np.nan))
    level, p_values = fit.plain.coefficients[0], fit.p_values
    reach = fit.plain.reach(np.ones((1, len(level))))
    columns = level, level - reach, level + reach, p_values, adjusted(p_values)
    return dict(zip(_COLUMNS, columns, strict=True))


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


def _subject_levels(observed: Observations, subjects: Floats, curves: Floats) -> Observations:
    """Each subject's mean less the course at its own times, so that leaving early is no bias."""
    design, terms = DesignMatrix.of(subjects, curves), curves.shape[1]
    fitted = regress(observed.centred, observed.weights, design.columns)
    courses = curves @ np.linalg.solve(design.loadings, fitted.coefficients[-terms:])
    present = np.ones_like(courses) if observed.weights is None else observed.weights
    with np.errstate(invalid="ignore"):
        levels = subjects.T @ (present * (observed.centred - courses)) / (subjects.T @ present)
    is_whole = fitted.estimable[-terms:].all(axis=0)
    return Observations.from_values(
        observed.name, np.where(is_whole, levels + observed.means, np.nan)
    )
