"""Reading time courses.

A source becomes a `matrix` by way of its module in `formats`. Its `design` comes from `sheets`, its
own `annotations`, or the samples' `names`. Then come `transforms`.
"""

from biotempo.io.courses.formats.registry import looks_like_time_course
from biotempo.io.courses.reader import read_time_course

__all__ = ["looks_like_time_course", "read_time_course"]
