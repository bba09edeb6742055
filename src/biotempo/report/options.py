"""The options of writing a report."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from biotempo.core.options import Options


@dataclass(frozen=True, kw_only=True)
class WritingOptions(Options):
    """Which files are written.

    Parameters
    ----------
    figures
        The formats to save each figure in, besides SVG, which the page needs.
    """

    heading: ClassVar[str] = "Writing"
    figures: tuple[Literal["svg", "pdf", "png"], ...] = ()
