"""The products of samples and of times over the features, which are all that the search needs.

With Y the features x samples in units of their noise, A = Y'Y / features. M takes samples to the
means of their times and R to their residuals. The signal is

    S = M'(A - Psi - F F')M - floor x H

where the diagonal Psi is each sample's own noise, F holds the fluctuations that features share
among replicates, the floor is the noise that a whole time shares, and H centres the times.
Without replicates Psi is unknown, and a failed sample shows only in what no other time predicts.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.fft import dctn

from biotempo.core.arrays import Floats
from biotempo.data.by_time import ROUNDING
from biotempo.features.blocking import Blocking
from biotempo.phases.subspace.evening import mending

# Psi and F are each estimated given the other.
FACTOR_ROUNDS = 4
# Replicates may differ in how far the response has gone, so that a factor points along the signal.
# No more than this many times the variance that the replicates predict is taken from the means.
MOST_FACTOR_EXCESS = 3.0
# Over a few times a real response fills every direction, and would pass for the floor. So the
# floor's sd may reach that among replicates only with this many times, and in proportion otherwise.
TIMES_FOR_FLOOR = 10


@dataclass(frozen=True, eq=False)
class Grams:
    """Three Gram matrices of a course.

    Attributes
    ----------
    samples
        A, on a scale that ignores the samples' times, as a test by shuffling needs.
    times
        M'AM, on a scale that ignores the order of the times' means.
    signal
        S.
    noise
        The variance, for each time, that was taken out to leave S.
    """

    samples: Floats
    times: Floats
    signal: Floats
    noise: float

    @classmethod
    def of(cls, values: Floats, blocking: Blocking, *, mends: bool) -> Self:
        """From features x samples, with NaN in the gaps. `mends` discounts failed samples in S."""
        centred, to_means = blocking.centred(values), blocking.to_means
        rounding = (ROUNDING * np.fmax.reduce(values, axis=1)) ** 2
        if blocking.is_replicated:
            # Scaled by its residuals, an outlying sample would seem to agree with its replicates.
            samples = _scaled_gram(centred, blocking.centring, rounding)
            gram = for_times = _scaled_gram(centred, blocking.to_residuals, rounding)
        else:
            samples = for_times = _scaled_gram(centred, to_means, rounding)
            # A feature's whole variance would flatten its step; its moves mostly hold its noise.
            mended = to_means @ mending(to_means.T @ samples @ to_means).T if mends else to_means
            gram = _scaled_gram(centred, np.diff(mended), rounding)
        if (missing := np.isnan(values)).any():
            # Zeros in its gaps would pull a sample toward the mean, which looks like a step.
            present = (~missing).astype(np.float64)
            gram = gram * len(values) / np.maximum(present.T @ present, 1)

        whole = signal = to_means.T @ gram @ to_means
        replicate_noise = np.inf
        if blocking.is_replicated:
            in_means, replicate_noise = _replicate_noise(gram, blocking, len(values))
            signal = whole - in_means
        floor = max(noise_floor(signal, len(values), replicate_noise).item(), 0)
        signal = signal - floor * (np.eye(len(signal)) - 1 / len(signal))
        noise = np.trace(whole - signal) / (len(signal) - 1)
        if mends:
            # Only now, or the neighbours' noise would be copied, and pass for a phase.
            mend = mending(whole)
            signal = mend @ signal @ mend.T
        return cls(samples, to_means.T @ for_times @ to_means, signal, max(float(noise), 0))


def sum_of_squares(values: Floats) -> Floats:
    """Of each row."""
    sums: Floats = np.einsum("ij,ij->i", values, values)
    return sums


def sample_noise(gram: Floats, projector: Floats) -> Floats:
    """Each sample's own variance, from the residuals that a projector leaves (Rao's MINQUE)."""
    ridge = 1e-6 * np.eye(len(gram))
    noise = np.linalg.solve(projector**2 + ridge, ((projector @ gram) * projector).sum(axis=1))
    is_measured = np.diag(projector) > 1e-8
    return np.where(is_measured, noise, noise[is_measured].mean())


def noise_floor(grams: Floats, features: int, replicate_noise: float) -> Floats:
    """The noise that all the samples of a time share, such as that of their harvest.

    It is the median eigenvalue of each matrix of times, among those that the features can fill.
    """
    most = replicate_noise * (grams.shape[-1] / TIMES_FOR_FLOOR) ** 2
    without_constant = dctn(grams, axes=(-2, -1), norm="ortho")[..., 1:, 1:]
    descending = np.linalg.eigvalsh(without_constant)[..., ::-1]
    medians = descending[..., min(features, descending.shape[-1]) // 2]
    return np.asarray(np.minimum(medians, most))


def _scaled_gram(centred: Floats, contrasts: Floats, rounding: Floats) -> Floats:
    """With each feature in units of its variance along some contrasts of the samples.

    Each variance is raised by the typical one, or those that are small by chance would lead.
    """
    variance = sum_of_squares(centred @ contrasts) / (contrasts**2).sum()
    varies = variance > rounding
    typical = np.median(variance[varies]) if varies.any() else 1.0
    scaled = centred * ((variance + typical) ** -0.5)[:, None]
    return np.asarray(scaled.T @ scaled / len(scaled))


def _replicate_noise(gram: Floats, blocking: Blocking, features: int) -> tuple[Floats, float]:
    """M'(Psi + F F')M and the mean of Psi, by factor analysis of the residuals.

    The residuals show which features fluctuate together, and those features show how far the
    fluctuation moved each time's mean.
    """
    to_residuals, to_means = blocking.to_residuals, blocking.to_means
    factors = np.zeros((len(gram), 0))
    for _ in range(FACTOR_ROUNDS):
        own = sample_noise(gram - factors @ factors.T, to_residuals)
        shared = gram - np.diag(own)
        sizes, directions = np.linalg.eigh(to_residuals @ shared @ to_residuals)
        # Independent noise alone gives eigenvalues up to this (Marchenko and Pastur).
        ratio = blocking.freedom / features
        is_factor = sizes > max(own.mean() * (2 * np.sqrt(ratio) + ratio), 1e-9 * gram.max())
        factors = shared @ directions[:, is_factor] / np.sqrt(sizes[is_factor])
    in_means = to_means.T @ factors
    expected = sizes[is_factor] / blocking.freedom * (to_means**2).sum()
    most = MOST_FACTOR_EXCESS * expected
    shares = most / np.maximum(sum_of_squares(in_means.T), most)
    return (to_means.T * own) @ to_means + (in_means * shares) @ in_means.T, own.mean()
