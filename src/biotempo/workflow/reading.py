"""Read track files as the settings say."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.io import read_tracks
from biotempo.io.options import TrackFileOptions
from biotempo.workflow.commands.base import TrackReadingCommand


def read_experiment(command: TrackReadingCommand) -> Tracks:
    """Read the tracks that a run analyses, with their conditions and replicates."""
    tracks = read_tracks(command.files, **vars(command.reading))
    _refuse_output_among_tracks(command, tracks)
    return tracks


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
