"""Scale the times until their own noise is even, as a noisy one weakens every correlation."""

import numpy as np

from biotempo.core.arrays import Floats

# As a share of the median eigenvalue. Without a ridge, a Gram matrix has no inverse when there are
# about as many features as times, and nearly every such course gets a break.
RIDGE = 0.2
# The ridge leaves each pass short, and with thousands of features any unevenness that is left
# passes for a change of co-expression.
PASSES = 5
# Sound samples differ in quality too: their own variance may be this many times the median.
SOUND_NOISE = 2.0


def evened_out(raw: Floats) -> Floats:
    """The Gram matrix of the scaled times, with a mean diagonal of 1."""
    gram, scales = raw, np.ones(len(raw))
    for _ in range(PASSES):
        scales = scales / unpredicted_sd(gram)
        evening = _evening(scales)
        gram = evening @ raw @ evening.T
        gram /= np.diag(gram).mean() or 1.0
    return gram


def mending(gram: Floats) -> Floats:
    """The matrix that draws each time toward its neighbours, as far as its own noise is excessive.

    It moves toward the nearest point on the line between them, so it keeps its side of a step.
    """
    identity, variances = np.eye(len(gram)), unpredicted_sd(gram) ** 2
    before, after = identity[np.r_[1, : len(gram) - 1]], identity[np.r_[1 : len(gram), -2]]
    line = after - before
    along, length = (np.sum(each @ gram * line, axis=1) for each in (identity - before, line))
    nearest = before + np.clip(along / np.maximum(length, 1e-12), 0, 1)[:, None] * line
    trust = np.minimum(SOUND_NOISE * np.median(variances) / variances, 1)
    moved = nearest + trust[:, None] * (identity - nearest)
    return np.asarray(moved - moved.mean(axis=0))


def median_eigenvalue(gram: Floats) -> float:
    """The size of the noise: the median of the eigenvalues that are not zero."""
    eigenvalues = np.linalg.eigvalsh(gram)
    positive = eigenvalues[eigenvalues > 1e-8 * eigenvalues[-1]]
    return float(np.median(positive)) if len(positive) else 1.0


def unpredicted_sd(gram: Floats) -> Floats:
    """For each time, the sd of what the other times cannot predict."""
    inverse = np.linalg.inv(gram + RIDGE * median_eigenvalue(gram) * np.eye(len(gram)))
    return np.asarray((np.diag(inverse) - 2 * inverse.mean(axis=0) + inverse.mean()) ** -0.5)


def _evening(scales: Floats) -> Floats:
    """The matrix that scales and centres times, so that noise of sd 1 / scale comes out even.

    A plain mean would spread the noisiest times over the others. So the weighted mean is taken
    out, and its direction is turned onto that of the plain one.
    """
    identity = np.eye(len(scales))
    weighted, plain = scales / np.linalg.norm(scales), np.full(len(scales), len(scales) ** -0.5)
    turn = identity - np.outer(weighted + plain, plain) / (1 + weighted @ plain)
    evening: Floats = turn @ (identity - np.outer(weighted, weighted)) * scales
    return evening
