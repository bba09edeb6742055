"""What a format of time courses is."""

from collections.abc import Callable
from typing import NamedTuple

from biotempo.io.courses.matrix import Matrix
from biotempo.io.courses.sources import CourseSource


class CourseFormat(NamedTuple):
    """Its name for `format=`, how it is recognised and read, and which `columns=` it takes."""

    name: str
    fits: Callable[[CourseSource], bool]
    read: Callable[[CourseSource], Matrix]
    roles: tuple[str, ...] = ()
