"""Reading what users bring.

Every reader shares one path: a file goes from bytes to `text`, a `workbook`'s sheets included, and
from there to a `table` by way of `delimited`. The packages `tracks` and `courses` take it on.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
