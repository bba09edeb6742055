"""The settings of `biotempo microtubules`."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from biotempo.comparison.options import ComparisonOptions
from biotempo.core.units import Quantity
from biotempo.kymographs.options import LatticeOptions
from biotempo.microtubules.options import AgreementOptions, EventOptions
from biotempo.workflow.commands.base import TrackCommand


@dataclass(frozen=True, kw_only=True)
class MicrotubulesCommand(TrackCommand):
    """Find where microtubules grow, shorten and pause, and measure their dynamics.

    Parameters
    ----------
    files
        Kymographs, ImageJ's ROIs, or tables of lengths or tip positions; or folders of them laid
        out as condition/replicate/file.
    marked
        Your own tracing of the same microtubules, to check the events against. The reading
        options fill in the units that it does not state.
    marked_pixel_size
        The tracing's own pixel size, such as 0.1um.
    marked_frame_interval
        The tracing's own time between frames, such as 2s.
    """

    name: ClassVar[str] = "microtubules"
    example_file: ClassVar[str] = "lengths.csv"

    tracing: LatticeOptions = LatticeOptions()
    finding: EventOptions = EventOptions()
    marked: tuple[Path, ...] = ()
    marked_pixel_size: Quantity | None = None
    marked_frame_interval: Quantity | None = None
    matching: AgreementOptions = AgreementOptions()
    comparing: ComparisonOptions = ComparisonOptions()
