"""The choices that `find_phases` offers, and their limits."""

import math
from dataclasses import dataclass, fields
from numbers import Real
from typing import Literal

from biotempo.core.errors import InputError, require_choice, require_count

Method = Literal["subspace", "network"]
Rule = Literal["auto", "replicate", "surrogate"]
NetworkProperty = Literal["density", "degree", "closeness", "betweenness"]
Similarity = Literal["pearson", "spearman", "euclidean", "mutual_information"]
Penalty = Literal["count", "length", "none"]

# The paper's shortest segment. Over fewer points, almost any two features correlate.
FEWEST_FOR_CORRELATION = 4
PUBLISHED_MIN_CV = 1.0
# The surrogates hold about 16,000 pairs, which cannot place a threshold further out.
EDGE_LEVELS = (0.001, 0.5)

_CHOICES = {
    "method": Method,
    "rule": Rule,
    "network_property": NetworkProperty,
    "similarity": Similarity,
    "penalty": Penalty,
}
_LEAST_COUNTS = {"n_breaks": 0, "min_length": 1, "max_features": 3}
_ONLY_FOR = {
    "rule": "subspace",
    "network_property": "network",
    "penalty": "network",
    "min_cv": "network",
    "max_features": "network",
}


@dataclass(frozen=True)
class PhaseSettings:
    """How phases are found. `find_phases` explains each field.

    In a result, `rule`, `min_length` and `min_cv` hold what was used, not what was asked for.
    """

    method: Method = "subspace"
    n_breaks: int | None = None
    min_length: int | None = None
    rule: Rule = "auto"
    network_property: NetworkProperty = "degree"
    similarity: Similarity = "pearson"
    edge_level: float = 0.01
    penalty: Penalty = "count"
    min_cv: float | None = None
    max_features: int | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            require_choice(_option(name), getattr(self, name), choices)
        for name, least in _LEAST_COUNTS.items():
            if getattr(self, name) is not None:
                require_count(_option(name), getattr(self, name), least)
        if not _is_within(self.edge_level, *EDGE_LEVELS):
            self._refuse("edge_level", "from {} to {}".format(*EDGE_LEVELS))
        if self.min_cv is not None and not _is_within(self.min_cv, 0, math.inf):
            self._refuse("min_cv", "0 or more")
        for field in fields(self):
            method = _ONLY_FOR.get(field.name, self.method)
            if method != self.method and getattr(self, field.name) != field.default:
                raise InputError(
                    f"--{_option(field.name)} applies only to --method {method}. "
                    "Choose that method, or leave the option out."
                )

    def _refuse(self, name: str, allowed: str) -> None:
        raise InputError(f"--{_option(name)} must be {allowed}, not {getattr(self, name)!r}.")


def _is_within(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high


def _option(name: str) -> str:
    return name.replace("_", "-")
