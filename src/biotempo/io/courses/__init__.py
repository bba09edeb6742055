"""Reading time courses."""

from biotempo.io.courses.reader import read_time_course

__all__ = ["read_time_course"]
