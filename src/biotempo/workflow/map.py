"""A whole Sammon map, from a file of distances or measures."""

from concurrent.futures import Executor
from dataclasses import replace

from biotempo.comparison import measure_distances, sammon
from biotempo.comparison.options import DistanceOptions
from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.io.points import read_points
from biotempo.report.content import Report
from biotempo.report.maps import map_report
from biotempo.workflow.commands.map import MapCommand


def analyse(command: MapCommand, executor: Executor | None, progress: Progress | None) -> Report:
    """Read the table, and map it."""
    file, *others = command.files
    if others:
        raise InputError(f"A map is of one table, and {len(command.files)} were given. Name one.")
    points = read_points(file, command.reading)
    try:
        distances = points.table
        if not points.is_matrix:
            distances = measure_distances(points.table, **vars(command.measuring))
        found = sammon(distances, **vars(command.placing))
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error

    origin = _origin(command.measuring, points.is_matrix)
    report = map_report(
        replace(found, excluded=points.excluded, notes=(*points.notes, origin, *found.notes))
    )
    methods = report.methods if points.is_matrix else f"{origin} {report.methods}"
    return replace(report, sources=[file.name], methods=methods)


def _origin(settings: DistanceOptions, is_matrix: bool) -> str:
    if is_matrix:
        return "The table was read as a distance matrix, so `metric=` and `scale=` do not apply."
    scaling = (
        "scaled to a standard deviation of 1" if settings.scale == "sd" else "left in its unit"
    )
    return f"Each measure was {scaling}, and rows were compared by the {settings.metric} distance."
