"""Read track files as the settings say."""

from collections.abc import Sequence
from pathlib import Path

from biotempo.core.errors import InputError
from biotempo.data import Tracks
from biotempo.io import read_tracks
from biotempo.workflow.settings import ReadSettings, RunSettings


def read_experiment(settings: RunSettings) -> Tracks:
    """Read the tracks that a run analyses, with their conditions and replicates."""
    tracks = read(settings.files, settings, design=settings.design)
    _refuse_output_among_tracks(settings, tracks)
    return tracks


def read(files: Sequence[Path], settings: ReadSettings, *, design: Path | None = None) -> Tracks:
    """Read some of a run's files as one batch. A design sheet applies only if it is passed."""
    return read_tracks(
        files,
        pixel_size=settings.pixel_size,
        frame_interval=settings.frame_interval,
        length_unit=settings.length_unit,
        time_unit=settings.time_unit,
        # TOML has no None, so an empty name stands for it.
        columns={role: name or None for role, name in (settings.columns or {}).items()} or None,
        design=design,
        encoding=settings.encoding,
    )


def _refuse_output_among_tracks(settings: RunSettings, tracks: Tracks) -> None:
    """Within a batch, an output folder is skipped whole, so the next run would lose its tracks."""
    output = settings.output.resolve()
    named = [path.resolve() for path in settings.files]
    if named == [output] or not any(map(output.is_relative_to, named)):
        return
    for source in map(Path, tracks.sources):
        if source.resolve().is_relative_to(output):
            raise InputError(
                f"{settings.output} holds {source.name}, which later runs would skip as earlier "
                f"output. Write to a folder of its own, such as -o {settings.output / 'results'}."
            )
