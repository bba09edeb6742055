"""`biotempo microtubules`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from biotempo.cli.options import (
    NO_COMPARE_OPTIONS,
    NO_READ_OPTIONS,
    CompareOptions,
    Config,
    EditsFile,
    Output,
    ReadOptions,
    run_settings,
)
from biotempo.cli.running import run_and_summarise
from biotempo.cli.workers import EVERY_CORE, Workers
from biotempo.workflow.microtubules_settings import MicrotubulesSettings


@Parameter(name="*", group=Group("Cut-offs", sort_key=2))
@dataclass(frozen=True, kw_only=True)
class CutoffOptions:
    """What counts as an event. A bare number is in um/min, um or s.

    Parameters
    ----------
    growth_rate
        The least rate of growth. The default is 0.5um/min.
    shortening_rate
        The least rate of shortening. The default is 0.5um/min.
    growth_length
        The least length of a growth event. The default is 0.06um.
    shortening_length
        The least length of a shortening event. The default is 0.6um.
    attenuation_duration
        The least duration of an attenuation. The default is 30s.
    step_growth_length
        With the rules method, the least growth in one step. The default is 0.05um.
    step_shortening_length
        With the rules method, the least shortening in one step. The default is 0.5um.
    step_attenuation_duration
        With the rules method, the least duration of an attenuated step. The default is 4s.
    seed_length
        A tip this close to the seed has reached it. The default is 0.6um.
    gap_duration
        Traced polylines this close in time continue one another. The default is 5s.
    jump_factor
        A brief rise this many times faster than the usual growth is a tracking error. The default
        is 4, and 0 turns the rule off.
    scatter_length
        A microtubule whose points lie a median of more than this from its fit counts toward no
        measure. The default is 0.6um, and 0 turns the rule off.
    """

    growth_rate: str | None = None
    shortening_rate: str | None = None
    growth_length: str | None = None
    shortening_length: str | None = None
    attenuation_duration: str | None = None
    step_growth_length: str | None = None
    step_shortening_length: str | None = None
    step_attenuation_duration: str | None = None
    seed_length: str | None = None
    gap_duration: str | None = None
    jump_factor: float | None = None
    scatter_length: str | None = None


NO_CUTOFF_OPTIONS = CutoffOptions()


def microtubules(
    *files: Path,
    output: Output = None,
    method: str | None = None,
    direction: str | None = None,
    seeds: str | None = None,
    marked: Annotated[tuple[Path, ...], Parameter(consume_multiple=True)] = (),
    marked_pixel_size: str | None = None,
    marked_frame_interval: str | None = None,
    tolerance: str | None = None,
    edits: EditsFile = None,
    config: Config = None,
    workers: Workers = EVERY_CORE,
    reading: ReadOptions = NO_READ_OPTIONS,
    cutoffs: CutoffOptions = NO_CUTOFF_OPTIONS,
    comparing: CompareOptions = NO_COMPARE_OPTIONS,
) -> None:
    """Find where microtubules grow, shorten and pause, and measure their dynamics.

    Parameters
    ----------
    files
        Files of lengths or tip positions, or folders of them laid out as condition/replicate/file.
    method
        fit (the default); traced, for vertices clicked on a kymograph; or rules, the method of
        Bhattacharya et al. (2008).
    direction
        Whether growth is increasing or decreasing in a single coordinate. The default, auto, goes
        by the seed, takes a length as given, and otherwise takes growth to be the slower way.
    seeds
        Where regrowth is no rescue: zero, none, or auto (the default), which also finds a level
        where shortening stops time after time.
    marked
        Your own tracing of the same microtubules, to check the events against. The reading
        options fill in the units that it does not state.
    marked_pixel_size
        The tracing's own pixel size, such as 0.1um.
    marked_frame_interval
        The tracing's own time between frames, such as 2s.
    tolerance
        A found and a marked transition match within this time. The default is 6s.
    """
    finding = {"method": method, "direction": direction, "seeds": seeds} | vars(cutoffs)
    run = {
        "files": files,
        "output": output,
        "edits": edits,
        "marked": marked,
        "marked_pixel_size": marked_pixel_size,
        "marked_frame_interval": marked_frame_interval,
        "tolerance": tolerance,
    }
    given = reading.as_settings() | finding | vars(comparing) | run
    run_and_summarise(run_settings(MicrotubulesSettings, config, given), workers)
