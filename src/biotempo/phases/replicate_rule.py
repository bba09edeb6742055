"""Phases of a short replicated course, where a break must beat noise and a smooth curve.

With thousands of features every wiggle is significant. So models of steps on a polynomial drift
compete to explain M, the Gram matrix of the times' signal, and each pays for its terms. If the
winner has steps, they must also explain more than steps do in random rotations of M, which stand
for a course that moves as much but at random.
"""

from dataclasses import dataclass

import numpy as np

from biotempo.core.arrays import Floats, Integers
from biotempo.phases._kernels.drift import settle_breaks
from biotempo.phases._kernels.segments import level_costs
from biotempo.phases.profiles import Profiles, centre
from biotempo.phases.result import SIGNIFICANCE, Verdict
from biotempo.phases.segmentation import LEVEL, Limits, Proposal, Segmentations, rank_test
from biotempo.phases.support import break_support

ROTATIONS = 199
# A term pays this many standard errors of a gain, and this share of all the change in the course.
STANDARD_ERRORS = 3.0
SHARE_OF_CHANGE = 0.01
# Beside steps, a degree of drift costs more. Such mixtures are many, and one of them would often
# fit a smooth course a little better than the polynomial with as many terms.
DRIFT_WITH_STEPS = 1.25
HIGHEST_DEGREE = 9


@dataclass(frozen=True, eq=False)
class _Model:
    """Steps on a drift, which is given as an orthonormal basis that includes the constant."""

    drift: Floats
    breaks: Integers
    explained: float

    @property
    def degree(self) -> int:
        return int(self.drift.shape[1]) - 1

    def worth(self, price: float) -> float:
        """What the model explains, in terms' prices, once it has paid for its drift."""
        return self.explained / price - self.degree * (DRIFT_WITH_STEPS if len(self.breaks) else 1)


def by_replicates(profiles: Profiles, limits: Limits) -> Proposal:
    """Fit the best model for each number of breaks, choose among them, and test the steps."""
    features = _scaled_samples(profiles)
    gram = features.T @ features / len(features)
    signal = _signal(gram, profiles)
    leftover = _leftover_noise(gram, signal, profiles)
    signal -= leftover
    standard_error = _standard_error(gram, profiles)
    price = _price_of_term(signal, standard_error, len(features))
    most_terms = len(signal) // 2

    models = _best_models(signal, profiles.times, price, most_terms, limits)
    worth = np.array([model.worth(price) for model in models])
    counts = np.arange(len(models))
    penalties = np.where(counts <= most_terms, counts, np.nan)
    winner = models[np.nanargmax(worth - penalties)]

    p_value = 1.0
    times_differ = np.trace(signal) / (len(signal) - 1) > STANDARD_ERRORS * standard_error
    verdict: Verdict = "smooth" if winner.degree else "irregular" if times_differ else "steady"
    if len(winner.breaks):
        most_steps = min(most_terms - winner.degree, limits.max_breaks)
        p_value = _rotation_test(signal, winner.drift, limits.min_length, most_steps)
        verdict = "phases" if p_value <= SIGNIFICANCE else "undecided"
    count = limits.choose(len(winner.breaks))

    def segment(signals: Floats) -> Integers:
        fits = fit_steps(signals - leftover, models[count].drift, limits.min_length, count)
        return fits[count][0]

    return Proposal(
        candidates=[model.breaks for model in models],
        gains=worth - worth[0],
        penalties=penalties,
        count=count,
        kinds=[LEVEL] * count,
        support=break_support(
            models[count].breaks,
            features,
            segment,
            tolerance=0,
            summarise=lambda block: _signal(block, profiles),
        ),
        p_value=p_value,
        verdict=verdict,
    )


def fit_steps(
    signals: Floats, drift: Floats, min_length: int, max_breaks: int
) -> list[tuple[Integers, Floats]]:
    """For each number of breaks: where each course's fall, and what they explain beyond the drift.

    Exact when the drift is a constant. Otherwise the exact answer for the detrended course is the
    start of a local search.
    """
    detrend = np.eye(len(drift)) - drift @ drift.T
    best = Segmentations(level_costs(detrend @ signals @ detrend), min_length, max_breaks)
    starts = [best.breaks(count) for count in range(max_breaks + 1)]
    if drift.shape[1] == 1:
        return list(zip(starts, best.gains.T, strict=True))
    steps = detrend @ np.tri(len(drift))
    overlaps, projected = steps.T @ steps, steps.T @ signals @ steps
    gains = [settle_breaks(overlaps, projected, breaks, min_length) for breaks in starts]
    return [(np.sort(breaks), gain) for breaks, gain in zip(starts, gains, strict=True)]


def _scaled_samples(profiles: Profiles) -> Floats:
    """Features in units of their noise, not z-scored, which would flatten those that respond."""
    scaled = centre(profiles.values)[0]
    scaled /= profiles.noise_scale[:, None]
    # The zeros in its gaps would pull a sample toward the mean, which looks like a step.
    scaled /= np.maximum((~np.isnan(profiles.values)).mean(axis=0), 1 / len(scaled))
    return scaled


def _signal(gram: Floats, profiles: Profiles) -> Floats:
    """M: products of samples from different series, from which noise and offsets drop out."""
    members, counts = profiles.membership, profiles.counts
    unrelated = profiles.series[:, None] != profiles.series
    pairs = members.T @ unrelated @ members
    signal = members.T @ (gram * unrelated) @ members / np.maximum(pairs, 1)
    if pairs.all():
        return _centred(signal)
    # Lone samples have only products within their series, which hold its offset, and their noise.
    time = profiles.time_of_sample
    is_measured = ~unrelated & (time[:, None] != time) & (pairs > 0)[np.ix_(time, time)]
    excess = ((gram - signal[np.ix_(time, time)]) * is_measured).sum(axis=1)
    terms = np.maximum(np.bincount(profiles.series, is_measured.sum(axis=1)), 1)
    own = gram - (np.bincount(profiles.series, excess) / terms)[profiles.series]
    signal = np.where(pairs > 0, signal, members.T @ own @ members)
    noise = np.diag(own) @ members / counts - np.diag(signal)
    return _centred(signal - np.diag((counts == 1) * noise[counts > 1].mean()))


def _centred(signal: Floats) -> Floats:
    centring = np.eye(len(signal)) - 1 / len(signal)
    centred: Floats = centring @ signal @ centring
    return centred


def _leftover_noise(gram: Floats, signal: Floats, profiles: Profiles) -> Floats:
    """The noise that M still holds, which would make a phase of a poor or a lone sample."""
    counts, time = profiles.counts, profiles.time_of_sample
    leftover = _understated_noise(profiles) / counts
    if (is_lone := counts == 1).any():
        # A lone sample's noise cannot be measured. As far as it stands apart from the times on
        # both sides, it is taken to exceed the usual, by up to the range of the other samples'.
        fellows = (time[:, None] == time) & ~np.eye(len(time), dtype=bool)
        shared = (gram * fellows).sum(axis=1) / np.maximum(fellows.sum(axis=1), 1)
        noise = (np.diag(gram) - shared)[~is_lone[time]]
        each = np.eye(len(counts))
        sides = np.pad(each, ((1, 1), (0, 0)), "reflect")
        apart = np.diag((each - sides[:-2]) @ signal @ (each - sides[2:]).T)
        usual = (leftover * counts)[~is_lone].mean()
        leftover[is_lone] = np.clip(apart, usual, usual + np.ptp(noise))[is_lone]
    return _centred(np.diag(leftover))


def _understated_noise(profiles: Profiles) -> Floats:
    """For each time, the variance that is hidden by scaling features with their own residuals.

    A large residual raises the scale that divides it. With d degrees of freedom at a time, a
    scale that holds only d / (d + 2) of that time's scatter undoes this, to first order.
    """
    freedom = profiles.counts - 1
    scatter = profiles.scatter / profiles.noise_scale[:, None] ** 2
    surplus = 2 * scatter / ((freedom + 2) * freedom.sum())
    hidden: Floats = (scatter * surplus / (1 - surplus)).mean(axis=0) / np.maximum(freedom, 1)
    return hidden


def _standard_error(gram: Floats, profiles: Profiles) -> float:
    """The noise in what one term explains, from the products of residuals at different times."""
    time, counts, series = profiles.time_of_sample, profiles.counts, profiles.series
    to_residuals = np.eye(len(time)) - (time[:, None] == time) / counts[time]
    is_replicated = counts[time] > 1
    apart = (time[:, None] != time) & np.outer(is_replicated, is_replicated)
    products = (to_residuals @ gram @ to_residuals)[apart]
    # The offset of a whole series is the same at every time, and is not noise.
    pair = (series[:, None] * (series.max() + 1) + series)[apart]
    products -= np.bincount(pair, products)[pair] / np.bincount(pair)[pair]
    replicates = counts[counts > 1].mean()
    freedom = (counts - 1).sum() ** 2 - ((counts - 1) ** 2).sum()
    return float(np.sqrt(2 * products @ products / (replicates * (replicates - 1) * freedom)))


def _price_of_term(signal: Floats, standard_error: float, features: int) -> float:
    """What a step or a degree of drift must explain."""
    contrasts = _complement(np.ones((len(signal), 1)))
    leading = np.linalg.eigvalsh(contrasts.T @ signal @ contrasts)[-features:]
    # Noise that all the samples of a time share, such as their day of harvest, looks like signal.
    shared_noise = max(leading[(len(leading) - 1) // 2], 0) if features > 1 else 0
    change = max(np.trace(signal), 0)
    return float(STANDARD_ERRORS * standard_error + shared_noise + SHARE_OF_CHANGE * change) or 1.0


def _best_models(
    signal: Floats, times: Floats, price: float, most_terms: int, limits: Limits
) -> list[_Model]:
    """For each number of breaks, the model whose drift best repays its price."""
    rivals: list[list[_Model]] = [[] for _ in range(limits.max_breaks + 1)]
    for drift in _drifts(times, min(most_terms, HIGHEST_DEGREE)):
        degree = drift.shape[1] - 1
        max_breaks = min(most_terms - degree, limits.max_breaks) if degree else limits.max_breaks
        by_drift = np.trace(drift.T @ signal @ drift)
        for breaks, gains in fit_steps(signal[None], drift, limits.min_length, max_breaks):
            rivals[breaks.size].append(_Model(drift, breaks[0], by_drift + gains[0]))
    return [max(models, key=lambda model: model.worth(price)) for models in rivals]


def _drifts(times: Floats, highest_degree: int) -> list[Floats]:
    """Polynomials in time and in rank, in which a response sampled at doubling times is smooth."""
    drifts = [np.full((len(times), 1), len(times) ** -0.5)]
    for clock in (times, np.arange(len(times))):
        scaled = 2 * (clock - clock[0]) / (clock[-1] - clock[0]) - 1
        basis = np.linalg.qr(np.polynomial.legendre.legvander(scaled, highest_degree))[0]
        drifts += [basis[:, : degree + 1] for degree in range(1, highest_degree + 1)]
    return drifts


def _rotation_test(signal: Floats, drift: Floats, min_length: int, max_breaks: int) -> float:
    """P-value against fluctuations about the drift that are independent from time to time."""
    free = _complement(drift)
    size = free.shape[1]
    turns, triangles = np.linalg.qr(np.random.default_rng(0).normal(size=(ROTATIONS, size, size)))
    uniform_turns = turns * np.sign(np.einsum("nii->ni", triangles))[:, None]
    rotations = free @ np.concatenate([np.eye(size)[None], uniform_turns]) @ free.T
    fits = fit_steps(rotations @ signal @ rotations.mT, drift, min_length, max_breaks)
    return rank_test(np.stack([gains for _, gains in fits[1:]], axis=1))


def _complement(basis: Floats) -> Floats:
    """An orthonormal basis of everything at right angles to the columns."""
    return np.linalg.svd(basis)[0][:, basis.shape[1] :]
