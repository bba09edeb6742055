"""What a report on features is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from biotempo.features import Clusters, SampleCheck
from biotempo.features.results import FeatureTests


@dataclass(frozen=True, eq=False)
class FeatureStudy:
    """The results for one course. The first of `tests` answers the main question.

    `skipped` says in sentences which questions could not be answered, and why.
    """

    tests: Sequence[FeatureTests]
    clusters: Clusters | None
    check: SampleCheck
    skipped: Sequence[str] = ()
