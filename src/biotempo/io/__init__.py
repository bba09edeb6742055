"""Reading what users bring.

Every reader shares one path: a file goes from bytes to `text`, a `workbook`'s sheets included, and
from there to a `table` by way of `delimited`. The packages `tracks` and `courses` take it on.
"""

from biotempo.io.courses import read_time_course
from biotempo.io.tracks.design_sheet import design_sheet
from biotempo.io.tracks.reader import read_tracks

__all__ = ["design_sheet", "read_time_course", "read_tracks"]
