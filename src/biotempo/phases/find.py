"""Find where a time course changes phase."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from biotempo.core.batches import Progress, interruptibly
from biotempo.core.options import takes
from biotempo.data.course import TimeCourse, require_course
from biotempo.phases import tables
from biotempo.phases.cautions import cautions
from biotempo.phases.drivers import rank_drivers
from biotempo.phases.network.filtering import network_features
from biotempo.phases.network.method import by_networks
from biotempo.phases.options import PhaseOptions
from biotempo.phases.planning import plan
from biotempo.phases.profiles import Profiles, usable_part
from biotempo.phases.replicate_rule import by_replicates
from biotempo.phases.result import Phases
from biotempo.phases.segmentation import Proposal
from biotempo.phases.surrogate_rule import by_surrogates


@takes(PhaseOptions)
def find_phases(
    course: TimeCourse,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Phases:
    """Find when a time course changes phase, how sure that is, and which features do it.

    Parameters
    ----------
    course
        From `read_time_course`, with one condition and 4 to 500 times.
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
    settings = PhaseOptions(**options)
    course, notes = usable_part(course)
    settings, limits = plan(course, settings)
    if settings.method == "network":
        course, used_cv = network_features(course, settings)
        settings = replace(settings, min_cv=used_cv)

    profiles = Profiles.of(course)
    if settings.method == "network":
        proposal = by_networks(profiles, limits, settings, executor, progress)
    elif settings.rule == "replicate":
        proposal = by_replicates(profiles, limits)
    else:
        proposal = interruptibly(partial(by_surrogates, profiles, limits))

    best = _described(proposal, profiles, course, settings, notes)
    if proposal.verdict != "undecided" or settings.n_breaks is not None:
        return best
    undivided = _described(proposal.undivided(), profiles, course, settings, notes)
    return replace(undivided, candidate=best)


def _described(
    proposal: Proposal,
    profiles: Profiles,
    course: TimeCourse,
    settings: PhaseOptions,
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
