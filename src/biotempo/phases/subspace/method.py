"""Three questions, answered apart: does the course change, into which phases, and how abruptly."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import pairwise

import numpy as np

from biotempo.core.arrays import Flags, Floats, Integers
from biotempo.core.batches import Progress
from biotempo.phases.division import COEXPRESSION, Division, Limits
from biotempo.phases.options import FEWEST_FOR_CORRELATION, FEWEST_FOR_PATTERN, PhaseOptions
from biotempo.phases.profiles import Profiles
from biotempo.phases.states import explained_share
from biotempo.phases.subspace.change import change_p_value
from biotempo.phases.subspace.draws import DRAWS
from biotempo.phases.subspace.evening import unpredicted_sd
from biotempo.phases.subspace.jumps import are_jumps, jump_scores
from biotempo.phases.subspace.levels import LevelSearch
from biotempo.phases.subspace.pattern import SHIFT, PatternSearch
from biotempo.stats import SIGNIFICANCE

# The work grows as the cube of the times.
MOST_TIMES = 500
# Smooth kinetics and growing noise also beat their surrogates, but their breaks are not sharp.
SHARP = 1.5
# To describe a course, a pattern needs less evidence than to be called abrupt.
PLAUSIBLE_P, PLAUSIBLY_SHARP = 0.2, 1.0
# Levels that explain this share of the signal leave nothing for a pattern to describe.
WELL_EXPLAINED = 0.9
# So few can be shuffled in too few ways to stand out reliably.
FEW_SAMPLES = 12
# A phase with this many times the noise of its neighbour has visibly weaker correlations.
NOISIER = 1.25


def by_subspace(
    profiles: Profiles, settings: PhaseOptions, _: Executor | None, __: Progress | None
) -> Division:
    """Test for change, divide by level or by pattern, and judge each break."""
    limits = _limits(profiles, settings)
    is_replicated = profiles.blocking.is_replicated
    profiles = replace(profiles, mends=limits.min_length > 1 and not is_replicated)
    grams = profiles.grams
    jumps = jump_scores(grams.signal, profiles.times, is_replicated=is_replicated)
    levels = LevelSearch(grams, are_jumps(jumps, limits.times - 1), limits)
    search: LevelSearch | PatternSearch = levels
    p_value, count = change_p_value(profiles, limits), levels.count

    if limits.times >= FEWEST_FOR_PATTERN:
        length = max(settings.min_length or FEWEST_FOR_CORRELATION, SHIFT)
        pattern = PatternSearch(grams.times, replace(limits, min_length=length))
        sharpness = pattern.sharpness(pattern.candidates[pattern.count])
        # Either test may show a change, so each pays for the other.
        p_value = min(2 * p_value, 2 * pattern.p_value if sharpness.max() > SHARP else 1, 1.0)
        if _is_better(pattern, sharpness, levels, grams.signal):
            search = pattern
            count = min(pattern.count, max(count, int((sharpness > SHARP).sum())))

    changes = p_value <= SIGNIFICANCE
    breaks = search.candidates[limits.choose(count if changes else 0)]
    division = Division(
        profiles=profiles,
        settings=replace(settings, min_length=search.limits.min_length),
        description=_description(profiles),
        candidates=search.candidates,
        gains=search.gains,
        penalties=search.penalties,
        count=len(breaks),
        p_value=p_value,
    )
    if len(breaks):
        abrupt = _are_abrupt(breaks, jumps, search) & changes
        kinds, support = search.kinds(breaks), search.support(breaks)
        division = replace(division, kinds=kinds, abrupt=abrupt, support=support)
    return replace(division, notes=tuple(_notes(division)))


def _limits(profiles: Profiles, settings: PhaseOptions) -> Limits:
    """Without replicates, a phase of one time could be a failed sample."""
    limits = Limits.of(profiles, settings, 1, MOST_TIMES)
    has_room = 2 * ((settings.n_breaks or 0) + 1) <= limits.times
    if settings.min_length is None and has_room and not profiles.blocking.is_replicated:
        return replace(limits, min_length=2)
    return limits


def _is_better(
    pattern: PatternSearch, sharpness: Floats, levels: LevelSearch, signal: Floats
) -> bool:
    explained = explained_share(signal, [levels.candidates[levels.count]]).item()
    return bool(
        pattern.p_value <= PLAUSIBLE_P
        and sharpness.max() > PLAUSIBLY_SHARP
        and not explained >= WELL_EXPLAINED
        and pattern.limits.choose(0) <= pattern.limits.max_breaks
    )


def _are_abrupt(breaks: Integers, jumps: Floats, search: LevelSearch | PatternSearch) -> Flags:
    """One break must stand out from the whole course. The others then need less evidence."""
    is_clear = are_jumps(jumps[breaks], search.limits.times - 1)
    is_likely = is_clear | are_jumps(jumps[breaks], len(breaks) + 1)
    if isinstance(search, PatternSearch) and search.p_value <= SIGNIFICANCE:
        sharpness = search.sharpness(breaks)
        is_clear |= sharpness > SHARP
        is_likely |= sharpness > PLAUSIBLY_SHARP
    return is_likely if is_clear.any() else is_clear


def _description(profiles: Profiles) -> str:
    blocking, is_long = profiles.blocking, len(profiles.times) >= FEWEST_FOR_PATTERN
    offsets = f"The offset of each {' and '.join(blocking.factors)} was removed. "
    noise = "variation among replicates" if blocking.is_replicated else "variation over time"
    noise += ", and outlying times were drawn toward their neighbours" * profiles.mends
    surrogates = f" and {DRAWS} surrogates with the same spectrum in time"
    features = ", and by moderated tests of each feature" * blocking.is_replicated
    return (
        f"{offsets * bool(blocking.factors)}Features were scaled by their {noise}. Change over "
        f"time was tested against {DRAWS} permutations of the samples{surrogates * is_long}"
        f"{features} (smallest p reported = {(1 + is_long) / (1 + DRAWS):g}). A course that "
        f"changed at p ≤ {SIGNIFICANCE} was segmented by dynamic programming on changes of level"
        f"{' and of co-expression' * is_long}. A break was called abrupt if the course moved "
        "further across it than across the adjacent intervals, beyond noise"
        f"{', or if it was more sharply placed than in the surrogates' * is_long}. Support is the "
        f"share of {DRAWS} randomisations of the fluctuations that left a break in its interval."
    )


def _notes(division: Division) -> Iterator[str]:
    profiles, times = division.profiles, division.profiles.times
    samples = profiles.values.shape[1]
    is_weak = samples <= FEW_SAMPLES and not profiles.blocking.is_replicated
    if is_weak and division.p_value > SIGNIFICANCE:
        yield (
            f"With {samples} samples and too few replicates, the test can miss even a large "
            "change. To divide the course all the same, give `n_breaks=`."
        )
    if COEXPRESSION not in division.kinds:
        return
    noise = np.split(unpredicted_sd(profiles.grams.times), division.breaks)
    sides = pairwise(np.median(phase) for phase in noise)
    for at, kind, pair in zip(division.breaks, division.kinds, sides, strict=True):
        if kind == COEXPRESSION and max(pair) > NOISIER * min(pair):
            yield (
                f"Samples vary more on their own {'before' if pair[0] > pair[1] else 'after'} the "
                f"break between {times[at - 1]:g} and {times[at]:g}. Noise would do that too, and "
                "weakens correlations, so check their depth and quality."
            )
