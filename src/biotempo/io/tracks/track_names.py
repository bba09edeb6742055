"""Giving each track of a table a name of its own."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from biotempo.core.errors import InputError
from biotempo.io.labels import Labels
from biotempo.io.tracks.points import Points

_QUALIFIERS = ("condition", "replicate", "movie")


def name_tracks(points: Points) -> Points:
    """Call tracks "condition/replicate/movie/track" if the table's names alone are reused."""
    track = points.labels.get("track") or Labels.constant("1", len(points))
    if joined := _qualified(track, [points.labels.get(column) for column in _QUALIFIERS]):
        track = distinct_labels(joined.codes, joined.names, points.source.name)
    return points.with_labels(track=track.sorted())


def name_movies(labels: dict[str, Labels], rows: NDArray[np.bool_]) -> list[str]:
    """The movie of some rows, after its condition and replicate if its name alone is reused."""
    if "movie" not in labels:
        return [""] * int(rows.sum())
    *groups, movie = (labels[column][rows] for column in _QUALIFIERS if column in labels)
    movie = _qualified(movie, groups) or movie
    return [movie.names[code] for code in movie.codes.tolist()]


def _qualified(names: Labels, groups: Sequence[Labels | None]) -> Labels | None:
    """The names after those of their groups, or None if no name is reused between groups."""
    varying = [group for group in groups if group and len(group.used()) > 1]
    joined = Labels.joined([*varying, names]) if varying else None
    return joined if joined and len(joined.names) > len(names.used()) else None


def name_pieces(points: Points, piece: NDArray[np.integer]) -> Points:
    """Make each piece a track: "7.1", "7.2" and so on, by first point, if track 7 has several."""
    track = points.labels["track"]
    _, firsts, codes = np.unique(piece, return_index=True, return_inverse=True)
    names = [track.at(first) for first in firsts]
    totals, seen = Counter(names), Counter[str]()
    for index in np.argsort(firsts):
        if totals[name := names[index]] > 1:
            seen[name] += 1
            names[index] = f"{name}.{seen[name]}"
    return points.with_labels(track=distinct_labels(codes, names, points.source.name).sorted())


def distinct_labels(codes: NDArray[np.integer], names: list[str], source: str) -> Labels:
    """Labels for tracks, unless two would share a name and so be taken for one."""
    if len(set(names)) < len(names):
        raise InputError(
            f"{source} has two tracks that would both be named "
            f"{Counter(names).most_common(1)[0][0]!r}. Rename one, without slashes or full stops."
        )
    return Labels(codes, names)
