"""What the commands that analyse a time course have in common: reading, and its conditions."""

from collections.abc import Callable
from typing import TypeVar

from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse
from biotempo.io.courses.reader import read_time_course
from biotempo.workflow.commands.base import CourseCommand

Returned = TypeVar("Returned")


def read_course(command: CourseCommand) -> TimeCourse:
    """Read the command's table, or its files of one sample each."""
    return read_time_course(command.files, **vars(command.reading))


def each_condition(
    course: TimeCourse, analyse: Callable[[TimeCourse, int], Returned]
) -> tuple[list[Returned], list[str]]:
    """Analyse each condition with its number from 1, and say why any could not be.

    If none can be, the first refusal is raised.
    """
    results, refusals = [], {}
    for number, name in enumerate(course.conditions, start=1):
        try:
            results.append(analyse(course.select(name), number))
        except InputError as refusal:
            refusals[name] = refusal
    if not results:
        raise next(iter(refusals.values()))
    return results, [f"{name}: Not analysed. {refusal}" for name, refusal in refusals.items()]
