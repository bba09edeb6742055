"""Read track files, or trace kymographs, as the settings say."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.io import read_tracks
from biotempo.io.images import IMAGE_SUFFIXES
from biotempo.io.options import TrackFileOptions
from biotempo.io.sources import DATA_SUFFIXES, list_sources
from biotempo.io.tracks.opening import holds_numbers
from biotempo.kymographs.options import TracingOptions
from biotempo.workflow.commands.base import TrackReadingCommand

IMAGES = "kymograph"


def read_experiment(
    command: TrackReadingCommand,
    trace: Callable[..., Tracks],
    executor: Executor | None,
    progress: Progress | None,
) -> Tracks:
    """The tracks that a run analyses, with their conditions and replicates."""
    if holds_kymographs(command.files, command.reading):
        options = vars(TracingOptions.of(vars(command.reading))) | vars(command.tracing)
        tracks = trace(command.files, executor=executor, progress=progress, **options)
    else:
        tracks = read_tracks(command.files, **vars(command.reading))
    _refuse_output_among_tracks(command, tracks)
    return tracks


def holds_kymographs(files: Sequence[Path], options: TrackFileOptions) -> bool:
    """Whether there are images and no tables. Images beside a tracker's tables are its movies."""
    if options.format != "auto":
        return options.format == IMAGES
    sources = list_sources(files, options.design, DATA_SUFFIXES | IMAGE_SUFFIXES).sources
    others = [source for source in sources if source.path.suffix.lower() not in IMAGE_SUFFIXES]
    if len(others) == len(sources) or not all(source.may_be_notes for source in others):
        return False
    return not any(holds_numbers(source, options.encoding) for source in others)


def read_beside(files: Sequence[Path], options: TrackFileOptions) -> Tracks | None:
    """Read any further tracks of a run, to which its design sheet does not apply."""
    return read_tracks(files, **vars(replace(options, design=None))) if files else None


def _refuse_output_among_tracks(command: TrackReadingCommand, tracks: Tracks) -> None:
    """Within a batch, an output folder is skipped whole, so the next run would lose its tracks."""
    output = command.output.resolve()
    named = [path.resolve() for path in command.files]
    if named == [output] or not any(map(output.is_relative_to, named)):
        return
    for source in map(Path, tracks.sources):
        if source.resolve().is_relative_to(output):
            raise InputError(
                f"{command.output} holds {source.name}, which later runs would skip as earlier "
                f"output. Write to a folder of its own, such as -o {command.output / 'results'}."
            )
