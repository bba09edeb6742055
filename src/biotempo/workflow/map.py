"""A whole Sammon map, from a file of distances or measures."""

from dataclasses import replace
from typing import cast

from biotempo.comparison import measure_distances, sammon
from biotempo.comparison.maps import Method
from biotempo.comparison.maps.matrix import Metric, Scale
from biotempo.core.errors import InputError, require_choice
from biotempo.io.points import Kind, read_points
from biotempo.report.content import Report
from biotempo.report.maps import FILE_PATTERNS, map_report
from biotempo.workflow.map_settings import MapRunSettings
from biotempo.workflow.output import RunOutput


def run_map(settings: MapRunSettings) -> Report:
    """Read the table, map it, and write the output folder. Returns what the report says."""
    file, *others = settings.files
    if others:
        raise InputError(f"A map is of one table, and {len(settings.files)} were given. Name one.")
    for option, choices in {
        "kind": Kind,
        "metric": Metric,
        "scale": Scale,
        "method": Method,
    }.items():
        require_choice(option, getattr(settings, option), choices)
    output = RunOutput.checked(settings, settings.files, FILE_PATTERNS)
    points = read_points(
        file, kind=cast(Kind, settings.kind), names=settings.names, encoding=settings.encoding
    )
    try:
        distances = points.table
        if not points.is_matrix:
            metric, scale = cast(Metric, settings.metric), cast(Scale, settings.scale)
            distances = measure_distances(points.table, metric=metric, scale=scale)
        found = sammon(
            distances, method=cast(Method, settings.method), dimensions=settings.dimensions
        )
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error

    origin = _origin(settings, points.is_matrix)
    report = map_report(
        replace(found, excluded=points.excluded, notes=(*points.notes, origin, *found.notes))
    )
    methods = report.methods if points.is_matrix else f"{origin} {report.methods}"
    report = replace(report, sources=[file.name], methods=methods)
    output.write(report)
    return report


def _origin(settings: MapRunSettings, is_matrix: bool) -> str:
    if is_matrix:
        return "The table was read as a distance matrix, so --metric and --scale do not apply."
    scaling = (
        "scaled to a standard deviation of 1" if settings.scale == "sd" else "left in its unit"
    )
    return f"Each measure was {scaling}, and rows were compared by the {settings.metric} distance."
