"""Find where a time course changes phase."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from biotempo.core.batches import Progress, interruptibly
from biotempo.data.course import TimeCourse, require_course
from biotempo.phases import tables
from biotempo.phases.cautions import cautions
from biotempo.phases.drivers import rank_drivers
from biotempo.phases.network.filtering import network_features
from biotempo.phases.network.method import by_networks
from biotempo.phases.planning import plan
from biotempo.phases.profiles import Profiles, usable_part
from biotempo.phases.replicate_rule import by_replicates
from biotempo.phases.result import Phases
from biotempo.phases.segmentation import Proposal
from biotempo.phases.settings import (
    Method,
    NetworkProperty,
    Penalty,
    PhaseSettings,
    Rule,
    Similarity,
)
from biotempo.phases.surrogate_rule import by_surrogates


def find_phases(
    course: TimeCourse,
    *,
    n_breaks: int | None = None,
    min_length: int | None = None,
    method: Method = "subspace",
    rule: Rule = "auto",
    network_property: NetworkProperty = "degree",
    similarity: Similarity = "pearson",
    edge_level: float = 0.01,
    penalty: Penalty = "count",
    min_cv: float | None = None,
    max_features: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Phases:
    """Find when a time course changes phase, how sure that is, and which features do it.

    Parameters
    ----------
    course
        From `read_time_course`, with one condition and 4 to 500 times.
    n_breaks
        The number of breaks. By default the data choose it, and may choose none.
    min_length
        The fewest times in a phase. The default is 1 under the replicate rule, a quarter of the
        course but at most 4 under the surrogate rule, and 4 for the network method.
    method
        "subspace" finds changes of level and of co-expression, and tests them. "network" is the
        method of Omranian et al. (2013), which makes neighbouring phases' networks differ most.
    rule
        How "subspace" judges a break. "replicate" compares steps in level with the noise among
        replicates and with smooth curves. "surrogate" averages the replicates and compares level
        and co-expression with surrogate courses. "auto" takes the first for replicated courses
        of under 20 times.
    network_property
        For "network": what is compared between two networks.
    similarity, edge_level
        An edge joins two features that are more similar than all but this share of surrogate
        pairs. Used by "network" and by `phase_networks`.
    penalty
        For "network": a break costs more the more there are ("count"), or the shorter its phase
        ("length"), or nothing ("none").
    min_cv
        For "network": keep features whose sd is at least this multiple of their mean, before any
        log. The default is 1, or no filter for signed data.
    max_features
        For "network": then keep only this many, the most variable.
    executor, progress
        For "network": where the work runs (by default a thread for each core), and a function to
        call with the number of jobs done and their total.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.replicated_steps(times=[0, 1, 2, 4, 8, 12, 24], breaks=[4], rng=0)
    >>> bt.find_phases(simulated.course).phases
       phase  start   end  times  samples
    0      1    0.0   2.0      3        9
    1      2    4.0  24.0      4       12
    """
    require_course(course, "find_phases")
    settings = PhaseSettings(
        method=method,
        n_breaks=n_breaks,
        min_length=min_length,
        rule=rule,
        network_property=network_property,
        similarity=similarity,
        edge_level=edge_level,
        penalty=penalty,
        min_cv=min_cv,
        max_features=max_features,
    )
    course, notes = usable_part(course)
    settings, limits = plan(course, settings)
    if method == "network":
        course, used_cv = network_features(course, settings)
        settings = replace(settings, min_cv=used_cv)

    profiles = Profiles.of(course)
    if method == "network":
        proposal = by_networks(profiles, limits, settings, executor, progress)
    elif settings.rule == "replicate":
        proposal = by_replicates(profiles, limits)
    else:
        proposal = interruptibly(partial(by_surrogates, profiles, limits))

    best = _described(proposal, profiles, course, settings, notes)
    if proposal.verdict != "undecided" or n_breaks is not None:
        return best
    undivided = _described(proposal.undivided(), profiles, course, settings, notes)
    return replace(undivided, candidate=best)


def _described(
    proposal: Proposal,
    profiles: Profiles,
    course: TimeCourse,
    settings: PhaseSettings,
    notes: tuple[str, ...],
) -> Phases:
    return Phases(
        phases=tables.phase_table(proposal, profiles),
        breaks=tables.break_table(proposal, profiles.times),
        p_value=proposal.p_value,
        verdict=proposal.verdict,
        evidence=tables.evidence_table(proposal),
        segmentations=tables.segmentation_table(proposal, profiles.times),
        drivers=rank_drivers(
            profiles, course.values.index, proposal, by_replicates=settings.rule == "replicate"
        ),
        sweep=tables.sweep_table(proposal, profiles.times),
        excluded=course.excluded,
        notes=(*notes, *cautions(proposal, profiles, settings)),
        course=course,
        settings=settings,
    )
