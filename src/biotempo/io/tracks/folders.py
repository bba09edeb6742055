"""Conditions and replicates from the folders that files lie in."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.drafts import UnclearDesignError
from biotempo.io.sources import Source

DEFAULT_LABELS = {"condition": "all", "replicate": "1"}
GROUPS = tuple(DEFAULT_LABELS)
_REPLICATE = re.compile(r"(bio(logical)?[ _-]?)?(rep|replicate|repeat)[ _.-]?(\d+|[a-z])", re.I)


def folder_labels(
    sources: Sequence[Source], known: Collection[str], *, is_required: bool
) -> tuple[dict[str, list[str]], list[str]]:
    """Each source's condition and replicate, as far as folders give them, and notes.

    `known` lists those that columns or a design sheet have given. Folders in another layout than
    condition/replicate/file or condition/file are refused if they are required to give conditions.
    """
    folders = [source.parts[:-1] for source in sources]
    while all(len(path) > len(GROUPS) and path[0] == folders[0][0] for path in folders):
        folders = [path[1:] for path in folders]
    if not any(folders):
        return {}, []
    if len({len(path) for path in folders}) > 1 or len(folders[0]) > len(GROUPS):
        if is_required and "condition" not in known:
            raise _layout_error(sources)
        return {}, [
            "Folders were not used, since they are not laid out as condition/replicate/file."
        ]

    levels = [list(level) for level in zip(*folders, strict=True)]
    are_replicates = [all(map(_REPLICATE.fullmatch, level)) for level in levels]
    groups = (GROUPS[::-1] if are_replicates[0] and not any(are_replicates[1:]) else GROUPS)[
        : len(levels)
    ]
    labels = {
        group: level for group, level in zip(groups, levels, strict=True) if group not in known
    }
    if not labels:
        return {}, []
    taken = " and ".join(f"{group}s" for group in labels)
    note = f"Took {taken} from the folders, as {'/'.join(groups)}/file. Change this with `design=`."
    return labels, [note]


def _layout_error(sources: Sequence[Source]) -> InputError:
    by_depth = sorted(sources, key=lambda source: len(source.parts))
    shallow, deep = by_depth[0], by_depth[-1]
    cause = (
        f"{deep.name} lies more than two folders deep"
        if len(shallow.parts) == len(deep.parts)
        else f"{shallow.name} and {deep.name} lie at different depths"
    )
    rows = [
        (each.name, "/".join(each.parts[:-1][:1]), "/".join(each.parts[1:-1]) or "1")
        for each in sources
    ]
    return UnclearDesignError(
        f"{cause}, so the folders do not say which condition is which. Lay the files out as "
        "condition/replicate/file, or give `design=` with the columns file, condition and "
        "replicate.",
        pd.DataFrame(rows, columns=["file", *GROUPS], dtype=object),
        "design",
    )
