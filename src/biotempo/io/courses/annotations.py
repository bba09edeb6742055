"""A design from a table with one row a sample: a sheet, GEO's characteristics or AnnData's obs."""

from collections.abc import Sequence
from dataclasses import replace

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.courses.conditions import with_conditions
from biotempo.io.courses.design import SampleDesign
from biotempo.io.courses.groups import spans
from biotempo.io.courses.headers import BLOCKS, DESIGN_ROLES, candidates, columns_of_kind
from biotempo.io.courses.matrix import Annotations
from biotempo.io.courses.names import read_names
from biotempo.io.courses.time_column import read_times, time_columns


def read_design(
    annotations: Annotations | None,
    titles: Sequence[list[str]],
    samples: list[str],
    choices: ColumnChoices,
    time_unit: str | None,
) -> SampleDesign:
    """The design that the columns give. The first clear list of `titles` adds what they lack."""
    readings = (read_names(each) for each in titles)
    named = first = next(readings, SampleDesign())
    if first.doubts:
        named = next((each for each in readings if not each.doubts), first)
    if annotations is None:
        return _by_names_alone(named, choices)
    table, cells = annotations
    is_named = bool(named.times and not named.doubts)
    columns = time_columns(annotations, choices, is_last_hope=not is_named)
    if columns:
        times = read_times(annotations, columns[0], time_unit)
        headers = [table.headers[column] for column in columns]
        doubt = (
            f"the columns {quoted(headers)} could each be the time. Choose one with "
            "`columns={'time': 'NAME'}`."
        )
        notes = (f"Took the {times.name} from the column {headers[0]!r}.",)
        labels = {role: each for role, each in named.labels.items() if role != "replicate"}
        design = SampleDesign(
            times, labels if is_named else {}, (doubt,) * (len(columns) > 1), notes
        )
    elif named.times:
        design = named
    else:
        doubt = (
            f"none of the columns {quoted(table.headers)} was recognised as the time. If one is, "
            "name it with `columns={'time': 'NAME'}`."
        )
        return replace(named, doubts=(doubt,))

    found = {role: candidates(table, choices, role) for role in ("replicate", *BLOCKS, "sex")}
    if not found["subject"] and "subject" not in choices and design.times:
        # An ID that comes back at several times names a subject, and not a sample.
        ids = [column for column in columns_of_kind(table, "id") if column in cells]
        found["subject"] = [c for c in ids if max(spans(cells[c], design.times.numbers)) > 1]
    used = {role: each[0] for role, each in found.items() if each and each[0] in cells}
    labels = design.labels | {role: cells[column].to_list() for role, column in used.items()}
    design = replace(design, labels=_without_unwanted(labels, choices))
    return with_conditions(design, annotations, {*columns[:1], *used.values()}, samples, choices)


def _by_names_alone(named: SampleDesign, choices: ColumnChoices) -> SampleDesign:
    if chosen := [role for role in DESIGN_ROLES if choices.get(role)]:
        raise InputError(
            f"`columns=` names a column for {quoted(chosen)}, but only the samples' names describe "
            "them here. Leave that out, or give a sample sheet (`samples=`) with the column."
        )
    labels = _without_unwanted(named.labels, choices)
    if labels.keys() != named.labels.keys():
        labels.pop("replicate", None)
    return replace(named, labels=labels)


def _without_unwanted(labels: dict[str, list[str]], choices: ColumnChoices) -> dict[str, list[str]]:
    return {role: each for role, each in labels.items() if choices.get(role, True)}
