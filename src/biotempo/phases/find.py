"""Find where a time course changes phase."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any

from biotempo.core.batches import Progress
from biotempo.core.options import takes
from biotempo.data.course import TimeCourse, require_course
from biotempo.phases import tables
from biotempo.phases.cautions import cautions
from biotempo.phases.division import Division
from biotempo.phases.network.method import by_networks
from biotempo.phases.options import PhaseOptions
from biotempo.phases.profiles import Profiles, usable_part
from biotempo.phases.result import Phases
from biotempo.phases.subspace.method import by_subspace

Method = Callable[[Profiles, PhaseOptions, Executor | None, Progress | None], Division]

METHODS: dict[str, Method] = {
    "subspace": by_subspace,
    "network": by_networks,
}


@takes(PhaseOptions)
def find_phases(
    course: TimeCourse,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Phases:
    """Test whether a course changes, divide it into phases, and say which breaks are abrupt.

    Parameters
    ----------
    course
        From `read_time_course`, with one condition and 4 to 500 times. Any subjects and batches
        are allowed for.
    executor, progress
        For "network": where the work runs (by default a thread for each core), and a function to
        call with the number of jobs done and their total.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.replicated_steps(times=[0, 1, 2, 4, 8, 12, 24], breaks=[4], rng=0)
    >>> bt.find_phases(simulated.course).phases
       phase  start   end  times  samples state
    0      1    0.0   2.0      3        9     A
    1      2    4.0  24.0      4       12     B
    """
    require_course(course, "find_phases")
    settings = PhaseOptions(**options)
    course, notes = usable_part(course)
    division = METHODS[settings.method](Profiles.of(course), settings, executor, progress)
    return Phases(
        phases=tables.phase_table(division),
        breaks=tables.break_table(division),
        p_value=division.p_value,
        evidence=tables.evidence_table(division),
        segmentations=tables.segmentation_table(division),
        sweep=tables.sweep_table(division),
        excluded=division.profiles.course.excluded,
        notes=(*notes, *division.notes, *cautions(division)),
        course=division.profiles.course,
        settings=division.settings,
        description=division.description,
    )
