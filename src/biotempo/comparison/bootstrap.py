"""How far each condition's profile, and so its place on a map, could be off.

This is a wild bootstrap: each independent unit's residual is multiplied by a normal deviate.
Drawing three replicates with replacement would give only ten different samples, and too narrow
ones. As few units also leave their own spread uncertain, limits are widened as Student's are.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from biotempo.comparison.maps.search import redrawn
from biotempo.comparison.models.description import Description
from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.states.design import Totals, TrackDesign
from biotempo.stats import SIGNIFICANCE, grouped
from biotempo.stats.contrasts import NORMAL_MULTIPLIER, Error, multiplier, welch_error

RESAMPLES = 400


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Errors of the profiles (resample x condition x feature), and what each condition's rest on.

    A condition whose error is unknown has none here, and NaN degrees of freedom.
    """

    errors: Floats
    freedom: Floats
    over_replicates: Flags
    paired: bool

    @classmethod
    def of(cls, totals: Totals, design: TrackDesign, conditions: Integers, paired: bool) -> Self:
        """Resample the replicates of these conditions, or the tracks of one that has only one."""
        rng = np.random.default_rng(0)
        replicates = totals.by(design.replicate_of_track, len(design.replicates))
        names = pd.factorize(design.replicates["replicate"])[0]
        # Partners share their deviate, so that what they have in common cancels.
        shared = rng.normal(size=(RESAMPLES, names.max() + 1)) if paired else None
        over_replicates = design.replicate_counts[conditions] > 1
        errors = np.zeros((RESAMPLES, len(conditions), totals.tops.shape[1]))
        freedom = np.full(len(conditions), np.nan)
        for place, condition in enumerate(conditions):
            units, owner = (
                (replicates, design.condition_of_replicate)
                if over_replicates[place]
                else (totals, design.condition_of_track)
            )
            rows = np.flatnonzero((owner == condition) & (units.tops + units.bottoms).any(axis=1))
            residuals = grouped.residuals(*units.take(rows), np.zeros(len(rows), np.int64), 1)
            if np.isnan(residuals).any():
                continue
            freedom[place] = len(rows) - 1
            if shared is not None and over_replicates[place]:
                errors[:, place] = shared[:, names[rows]] @ residuals
            else:
                # The same distribution as a deviate for each unit, at no cost for many units.
                root = np.linalg.qr(residuals, mode="r")
                errors[:, place] = rng.normal(size=(RESAMPLES, len(root))) @ root
        return cls(errors, freedom, over_replicates, paired)

    def chance(self, model: Description, profiles: Floats) -> Floats:
        """For each pair, the 95th percentile of their distance if they did not differ."""
        first, second = np.triu_indices(len(profiles), 1)
        distances = model.distances(profiles.mean(axis=0) + self.errors)[:, first, second]
        variance = self.errors.var(axis=0).sum(axis=1)
        freedom = np.minimum.outer(self.freedom, self.freedom)
        if not self.paired:
            rows = Error(variance[:, None], self.freedom[:, None])
            freedom = welch_error(rows, Error(variance, self.freedom)).freedom
        # Sorting is vectorised, and leaves little for the partition in `quantile` to do.
        finite = np.sort(np.where(np.isfinite(distances), distances, np.nan).T)
        usual = squareform(np.quantile(finite, 1 - SIGNIFICANCE, axis=1), checks=False)
        return np.asarray(usual * multiplier(freedom) / NORMAL_MULTIPLIER)

    def ellipses(self, model: Description, profiles: Floats, points: Floats) -> Floats:
        """Rows of semi-major axis, semi-minor axis and angle in degrees, for points in a plane.

        Each resample is mapped anew. An ellipse's shadow on any line is a 95% interval.
        """
        matrices = model.distances(profiles + self.errors)
        if not (np.isfinite(matrices).all() and (scale := matrices.max()) > 0):
            return np.full((3, len(points)), np.nan)
        clouds = redrawn(matrices / scale, np.ascontiguousarray(points.T) / scale).T * scale
        clouds -= clouds.mean(axis=2, keepdims=True)
        variances, axes = np.linalg.eigh(clouds @ clouds.mT / (RESAMPLES - 1))
        minor, major = np.sqrt(np.maximum(variances, 0)).T * multiplier(self.freedom)
        angle = np.degrees(np.arctan2(axes[:, 1, 1], axes[:, 0, 1])) % 180
        return np.array([major, minor, np.where(np.isnan(major), np.nan, angle)])
