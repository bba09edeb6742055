"""A mixture of shapes. A shape is a direction, so a large and a small response can share one.

A feature's direction is normal about its cluster's centre, in the D dimensions of the sphere, with
variance 1 / |t|² + v: its own noise, and a spread that the clusters share. A uniform class takes
the features that fit no cluster, so that they do not found their own.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy import special

from biotempo.core.arrays import Floats
from biotempo.features.regression import sum_of_squares

STRAY_SHARE = 0.05
FIRST_SPREAD, LEAST_SPREAD = 0.02, 0.001
STARTS, MOST_STEPS, SETTLED = 5, 30, 1e-5
MOST_CLUSTERS, FEWEST_IN_CLUSTER = 12, 5
# The search for the number ends after this many that bring no gain.
PATIENCE = 3
# More features than this no longer move the centres.
MOST_FITTED = 2000
# Shapes that correlate less than this are different even if others bridge them.
DIFFERENT = 0.5
# Closer ones must be parted by a valley, with at most this share of the lesser one's density.
VALLEY = 0.6


@dataclass(frozen=True, eq=False)
class Shapes:
    """Terms x features of unit length, and the variance of each from its own noise."""

    directions: Floats
    noise: Floats

    @classmethod
    def of(cls, t: Floats) -> Self:
        """From effects in units of their standard errors."""
        noise = 1 / sum_of_squares(t)
        return cls(t * np.sqrt(noise), noise)

    @property
    def dimensions(self) -> int:
        """Those of the sphere on which the directions lie."""
        return max(len(self.directions) - 1, 1)

    @property
    def log_stray(self) -> float:
        """The strays' share over the sphere's area, on the scale of `ShapeMixture.log_terms`."""
        half = (self.dimensions + 1) / 2
        log_area = np.log(2) + half * np.log(np.pi) - special.gammaln(half)
        return float(np.log(STRAY_SHARE) - log_area + self.dimensions / 2 * np.log(2 * np.pi))


@dataclass(frozen=True, eq=False)
class ShapeMixture:
    """Clusters x terms of unit centres, each cluster's share, and their common spread."""

    centres: Floats
    shares: Floats
    spread: float

    def log_terms(self, shapes: Shapes) -> Floats:
        """Clusters x features: the log of a cluster's share times its density."""
        variance = shapes.noise + self.spread
        closeness = (self.centres @ shapes.directions - 1) / variance
        sizes = np.log(self.shares)[:, None] - shapes.dimensions / 2 * np.log(variance)
        return np.asarray(closeness + sizes)

    def memberships(self, shapes: Shapes) -> Floats:
        """Clusters x features: the probability of each cluster. What is left is that of a stray."""
        odds = np.exp(self.log_terms(shapes) - shapes.log_stray)
        return np.asarray(odds / (odds.sum(axis=0) + 1))

    def improved(self, shapes: Shapes) -> "ShapeMixture":
        """After one step of expectation and maximisation."""
        members = self.memberships(shapes) + np.finfo(float).eps
        variance = shapes.noise + self.spread
        centres = members / variance @ shapes.directions.T
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
        excess = 2 * (1 - centres @ shapes.directions) / shapes.dimensions - shapes.noise
        spread = float(np.average(excess, weights=members / variance**2))
        shares = (members.sum(axis=1) + 1) / (len(variance) + len(centres))
        return ShapeMixture(centres, shares, max(spread, LEAST_SPREAD))

    def score(self, shapes: Shapes) -> float:
        """The integrated completed likelihood (Biernacki et al. 2000), which dislikes overlap."""
        best = np.maximum(self.log_terms(shapes).max(axis=0), shapes.log_stray)
        return float(best.sum() - self.centres.size / 2 * np.log(len(best)))

    def with_one_more(self, shapes: Shapes, rng: np.random.Generator) -> "ShapeMixture":
        """With a new centre at a precise feature that lies far from the others, as in k-means++."""
        distance = 1 - (self.centres @ shapes.directions).max(axis=0, initial=-1)
        odds = distance**2 / (shapes.noise + FIRST_SPREAD) + np.finfo(float).eps
        chosen = shapes.directions[:, rng.choice(len(odds), p=odds / odds.sum())]
        count = len(self.centres) + 1
        return ShapeMixture(
            np.vstack([self.centres, chosen]), np.full(count, 1 / count), FIRST_SPREAD
        )

    def merged(self, first: int, second: int) -> "ShapeMixture":
        """With one cluster in place of two."""
        shares, sums = self.shares.copy(), self.centres * self.shares[:, None]
        shares[first] += shares[second]
        sums[first] += sums[second]
        centres = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return ShapeMixture(np.delete(centres, second, 0), np.delete(shares, second), self.spread)

    def continuous_pair(self, shapes: Shapes) -> tuple[int, int] | None:
        """The most alike two clusters that have no valley between them, unless they differ."""
        cluster, alike = self.log_terms(shapes).argmax(axis=0), self.centres @ self.centres.T
        for pair in sorted(combinations(range(len(alike)), 2), key=lambda pair: -alike[pair]):
            own, (first, second) = np.isin(cluster, pair), self.centres[list(pair)]
            if alike[pair] <= DIFFERENT:
                break
            if not _has_valley(first, second, shapes.directions[:, own], shapes.noise[own]):
                return pair
        return None


def best_mixture(shapes: Shapes, count: int | None, rng: np.random.Generator) -> ShapeMixture:
    """So many clusters; or as many as the score favours, less those that only cut a continuum."""
    every = -(-len(shapes.noise) // MOST_FITTED)
    shapes = Shapes(shapes.directions[:, ::every].copy(), shapes.noise[::every].copy())

    def score(mixture: ShapeMixture) -> float:
        return mixture.score(shapes)

    def grown(mixture: ShapeMixture) -> ShapeMixture:
        starts = [mixture.with_one_more(shapes, rng) for _ in range(STARTS)]
        return max((_settled(start, shapes) for start in starts), key=score)

    best = last = grown(
        ShapeMixture(np.empty((0, len(shapes.directions))), np.empty(0), FIRST_SPREAD)
    )
    most = count or min(len(shapes.noise) // FEWEST_IN_CLUSTER, MOST_CLUSTERS)
    while len(last.centres) < min(most, len(best.centres) + PATIENCE):
        last = grown(last)
        best = last if count else max(best, last, key=score)
    while not count and (pair := best.continuous_pair(shapes)):
        best = _settled(best.merged(*pair), shapes)
    return best


def _settled(mixture: ShapeMixture, shapes: Shapes) -> ShapeMixture:
    for _ in range(MOST_STEPS):
        before, mixture = mixture, mixture.improved(shapes)
        moved = np.sum((mixture.centres - before.centres) ** 2)
        if moved + abs(mixture.spread - before.spread) < SETTLED:
            break
    return mixture


def _has_valley(first: Floats, second: Floats, directions: Floats, noise: Floats) -> bool:
    """Whether the more precise half of the features thin out halfway between two centres."""
    gap = second - first
    if gap @ gap < LEAST_SPREAD or not len(noise):
        return False
    along = gap @ (directions[:, noise <= np.median(noise)] - first[:, None]) / (gap @ gap)
    near, halfway, far = np.histogram(along, [-0.25, 0.25, 0.75, 1.25])[0]
    return bool(halfway < VALLEY * min(near, far))
