"""Whether a feature appears or vanishes: whole times are missing, more than dropouts explain.

With no change, a feature is missing from sample s with the log odds a(s) + u, where a(s) is that
of features of its abundance, and u is its own. Its values and gaps at the other times give u's
posterior, and so the chance q that all the samples of its empty times are missing. Any set of
times might have been empty, so q is divided by that set's share of Bonferroni's rule.

The prior of u is learnt by expectation-maximisation, beside a class of features that do vanish.
"""

import numpy as np
from scipy import special

from biotempo.core.arrays import Flags, Floats
from biotempo.data.course import TimeCourse
from biotempo.features.design import blocks
from biotempo.features.moderation import FEWEST_IN_BIN, MOST_BINS

_OWN_ODDS = np.linspace(-12, 12, 25)
# One imagined feature could have any dropout rate, so that a few real ones rule none out.
_IMAGINED = special.softmax(special.log_expit(_OWN_ODDS) + special.log_expit(-_OWN_ODDS))
# Every sample starts with this many gaps and values, so that one feature's gaps barely move a(s).
PRIOR_GAPS = 3
LEARNING_STEPS = 20


def presence_p_values(course: TimeCourse, means: Floats) -> Floats:
    """For one condition and its features' means; NaN unless some, but not all, times are empty."""
    by_time, p_values = course.by_time, np.full(len(means), np.nan)
    empty = by_time.replicates == 0
    seen = np.flatnonzero(~empty.all(axis=1))
    if not empty[seen].any():
        return p_values
    present = ~np.isnan(by_time.values)
    missing = ~present
    for group in blocks(course.samples).values():
        # A subject or batch that never shows the feature says nothing about time.
        missing &= present @ group @ group.T > 0
    vanished, shares = missing & empty[:, by_time.time_of_sample], _log_shares(empty)
    bins = np.clip(len(seen) // FEWEST_IN_BIN, 1, MOST_BINS)
    for rows in np.array_split(seen[np.argsort(means[seen], kind="stable")], bins):
        chances = _log_chances(present[rows], missing[rows], vanished[rows], shares[rows])
        p_values[rows] = np.exp(np.minimum(chances - shares[rows], 0))
    return np.where(empty.any(axis=1), p_values, np.nan)


def _log_shares(empty: Flags) -> Floats:
    """Sets that switch once between empty and not share a half, twice a quarter, and so on."""
    times, switches = empty.shape[1], np.diff(empty).sum(axis=1)
    one_of_sets = special.betaln(times - switches, switches + 1) + np.log(times)
    return np.asarray(one_of_sets - (switches + 1) * np.log(2))


def _log_chances(present: Flags, missing: Flags, vanished: Flags, shares: Floats) -> Floats:
    """Log q, for features of similar abundance."""
    usual = np.log((missing.sum(axis=0) + PRIOR_GAPS) / (present.sum(axis=0) + PRIOR_GAPS))
    odds = usual[:, None] + _OWN_ODDS
    if_missing, if_present = special.log_expit(odds), special.log_expit(-odds)
    rest = present @ if_present + (missing & ~vanished) @ if_missing
    whole = rest + vanished @ if_missing
    if_changed = rest + np.where(vanished.any(axis=1), shares, -np.inf)[:, None]
    prior = _learnt_prior(special.softmax([whole, if_changed], axis=(0, 2)))
    return np.asarray(special.logsumexp(whole, 1, prior) - special.logsumexp(rest, 1, prior))


def _learnt_prior(likelihoods: Floats) -> Floats:
    """That of u, from (unchanged, changed) x features x values of u."""
    count = likelihoods.shape[1] + 1
    prior, changed = _IMAGINED, 1 / count
    for _ in range(LEARNING_STEPS):
        credit = likelihoods * np.outer([1 - changed, changed], prior)[:, None]
        credit /= credit.sum(axis=(0, 2), keepdims=True)
        prior, changed = (credit.sum(axis=(0, 1)) + _IMAGINED) / count, credit[1].sum() / count
    return prior
