"""Which features move together."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.phrases import counted
from biotempo.core.results import TIME, Result, Saved
from biotempo.data.course import TimeCourse
from biotempo.features.changes import fit_changes
from biotempo.features.design import measured_part
from biotempo.features.mixture import Shapes, best_mixture
from biotempo.features.options import ClusterOptions
from biotempo.features.tables import names_of
from biotempo.features.tails import adjusted


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(Result):
    """The features that change, grouped by the shape of their course.

    Attributes
    ----------
    table
        One row a feature, in the course's order: feature, symbol (if the source has them), cluster
        (from 1, the largest first; missing unless the feature changes), membership (the
        probability that it belongs there, and not to another cluster or to none) and reason (why
        it could not be tested; otherwise empty).
    profiles
        One row for each cluster, condition and time: features (how many), and the mean and sd of
        their `scaled_profiles`.
    excluded
        Features that were left out in reading, or could not be tested: feature, reason.
    course
        The input, without any empty samples.
    settings
        How the features were tested and grouped.
    """

    table: Annotated[
        pd.DataFrame, Saved("The cluster of each feature that changes.", name="clusters")
    ]
    profiles: Annotated[
        pd.DataFrame,
        Saved("Each cluster's mean z-score.", {TIME: "time"}, name="cluster_profiles"),
    ]
    excluded: pd.DataFrame
    course: TimeCourse
    settings: ClusterOptions

    @property
    def sizes(self) -> dict[int, int]:
        """The number of features in each cluster."""
        return dict(zip(self.profiles["cluster"], self.profiles["features"], strict=True))

    def members(self, cluster: int) -> pd.DataFrame:
        """The rows of `table` in one cluster, the surest first."""
        if cluster not in self.sizes:
            raise InputError(f"There is no cluster {cluster!r}: there are {len(self.sizes)}.")
        own = self.table[self.table["cluster"].isin([cluster])].drop(columns="reason")
        return own.sort_values("membership", ascending=False, kind="stable")

    @property
    def unit_names(self) -> Mapping[str, str]:
        """Those of the course."""
        return self.course.unit_names

    def __repr__(self) -> str:
        sizes = ", ".join(map(str, self.sizes.values())) or "no"
        return f"Clusters({counted(len(self.sizes), 'cluster')} of {sizes} features)"


@takes(ClusterOptions)
def cluster_features(course: TimeCourse, **options: Any) -> Clusters:
    """Group the features that change by the shape of their course, whatever its size.

    Parameters
    ----------
    course
        From `read_time_course`. With several conditions, a feature that changes in any is grouped
        by its course in all of them.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.changing_features(1000, shapes=3, rng=0)
    >>> len(bt.cluster_features(simulated.course).sizes)
    3
    """
    settings, course = ClusterOptions(**options), measured_part(course)
    fits = [fit_changes(course.select(name), settings)[0] for name in course.conditions]
    changes = np.any([adjusted(fit.p_values) <= settings.fdr for fit in fits], axis=0)
    # By abundance, so that the clusters do not follow the order of the file.
    rows = np.flatnonzero(changes)[np.argsort(fits[0].means[changes], kind="stable")]
    cluster, membership = np.full((2, len(changes)), np.nan)
    if len(rows):
        t = np.nan_to_num(np.vstack([fit.t[:, rows] for fit in fits]))
        cluster[rows], membership[rows] = _assigned(Shapes.of(t), settings)

    reasons = np.where(np.any([fit.reasons == "" for fit in fits], axis=0), "", fits[0].reasons)
    found = {"cluster": pd.Series(cluster).astype("Int64").array, "membership": membership}
    table = pd.DataFrame({**names_of(course), **found, "reason": reasons})
    excluded = pd.concat([course.excluded, table.loc[reasons != "", ["feature", "reason"]]])
    profiles = _profiles(course, rows, cluster[rows].astype(np.int64))
    return Clusters(table, profiles, excluded.reset_index(drop=True), course, settings)


def scaled_profiles(course: TimeCourse, rows: Integers) -> pd.DataFrame:
    """Some features x (condition, time): means less the condition's own, in units of their sd."""
    parts = {}
    for name in course.conditions:
        by_time = course.select(name).by_time
        means = pd.DataFrame(by_time.means[rows], rows, by_time.times)
        parts[name] = means.sub(means.mean(axis=1), axis=0)
    centred = pd.concat(parts, axis=1, names=["condition", "time"])
    return centred.div(np.sqrt((centred**2).mean(axis=1)).replace(0, 1), axis=0)


def _assigned(shapes: Shapes, settings: ClusterOptions) -> tuple[Integers, Floats]:
    """Each feature's likeliest cluster, numbered by size, and its probability."""
    if (settings.n_clusters or 0) > len(shapes.noise):
        raise InputError(
            f"Only {counted(len(shapes.noise), 'feature')} change, too few for "
            f"`n_clusters={settings.n_clusters}`. Ask for fewer."
        )
    mixture = best_mixture(shapes, settings.n_clusters, np.random.default_rng(settings.seed))
    likeliest = mixture.log_terms(shapes).argmax(axis=0)
    place = np.argsort(np.argsort(-np.bincount(likeliest), kind="stable"))
    return place[likeliest] + 1, mixture.memberships(shapes).max(axis=0)


def _profiles(course: TimeCourse, rows: Integers, cluster: Integers) -> pd.DataFrame:
    scaled = scaled_profiles(course, rows)
    summaries = []
    for number in np.unique(cluster):
        own = scaled[cluster == number]
        summary = {"cluster": number, "features": len(own), "mean": own.mean(), "sd": own.std()}
        summaries.append(pd.DataFrame(summary).reset_index())
    columns = ["cluster", "condition", "time", "features", "mean", "sd"]
    return pd.concat(summaries or [pd.DataFrame(columns=columns)], ignore_index=True)[columns]
