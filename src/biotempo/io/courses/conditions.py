"""Which columns of a table of samples are conditions, whose samples must not be averaged.

A column divides the samples if its labels neither stay constant nor only follow the time. Under a
header such as strain, that makes it a condition. Under an unfamiliar one it may as well be a batch,
which is a doubt, unless the stated replicates cannot do without its words.
"""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from biotempo.core.option_types import ColumnChoices
from biotempo.core.phrases import quoted
from biotempo.io.courses.design import SampleDesign
from biotempo.io.courses.groups import (
    Column,
    SampleLabels,
    count_groups,
    covers_times,
    divides,
    follows_time,
    is_same_grouping,
    joined,
    may_be_courses,
    spans,
)
from biotempo.io.courses.headers import chosen_columns, kind_of
from biotempo.io.courses.matrix import Annotations
from biotempo.io.courses.names import read_names

_NAMES = "the sample names"
_NEVER = ("sample", "id", "replicate", "subject", "batch", "sex", "technical", "standard_error")
# One letter is as likely to be a replicate or a well, and so is "repA".
_WORD = re.compile(r"(?<![^\W\d_])(?!rep[a-z]?(?![^\W\d_]))[^\W\d_]{2,}")
_REMEDY = (
    "Name the conditions with `columns={'condition': 'NAME'}`, joining several as in strain+diet, "
    "or give `columns={'condition': None}` if there are none."
)
_CHANGE = "To change that, give `columns={'condition': 'NAME'}`."

# Labels by the header of their column.
Factors = dict[str, SampleLabels]


def with_conditions(
    design: SampleDesign,
    annotations: Annotations,
    used: Collection[int],
    samples: list[str],
    choices: ColumnChoices,
) -> SampleDesign:
    """The design with its conditions. `used` lists the columns that have another role."""
    assert design.times
    table, cells = annotations
    is_kept = ~np.isnan(design.times.numbers)
    times = design.times.numbers[is_kept].tolist()
    labels = {role: list(compress(each, is_kept)) for role, each in design.labels.items()}
    chosen = chosen_columns(table, choices, "condition")
    columns = [c for c in range(len(table.headers)) if c in cells and c not in used]
    columns = columns if chosen is None else chosen
    every = {table.headers[column]: cells[column][is_kept].to_list() for column in columns}
    if chosen is None:
        factors, doubts = _find(every, list(compress(samples, is_kept)), labels, times)
    else:
        factors, doubts = (
            {name: _without_times(each, times) or each for name, each in every.items()},
            [],
        )
    for column in columns:
        is_blank = is_kept & (cells[column] == "").to_numpy()
        if table.headers[column] in factors and is_blank.any() and not doubts:
            problem = f"the condition is missing. Fill it in. {_REMEDY}"
            raise table.cell_error(cells.index[is_blank][0], column, problem)

    conditions = np.full(len(samples), "all", object)
    conditions[is_kept] = [name or "all" for name in joined(*factors.values())] or "all"
    # Numbers that start afresh in each group are of no use once the user has pooled the groups.
    is_pooled = chosen is not None and count_groups(
        conditions[is_kept], times, labels.get("replicate", range(len(times)))
    ) < len(times)
    kept = {
        role: each for role, each in design.labels.items() if not is_pooled or role != "replicate"
    }
    unused = [
        name for name, each in every.items() if name not in factors and covers_times(each, times)
    ]
    notes = [f"Took the conditions from {_listed(factors)}. {_CHANGE}"] * bool(factors)
    if len(set(labels.get("sex", ()))) > 1:
        notes.append("Took the sexes together. To analyse them apart, make sex a condition.")
    notes += [f"Did not take {quoted(unused)} for conditions."] * bool(unused)
    return replace(
        design,
        labels=kept | {"condition": conditions.tolist()},
        doubts=(*design.doubts, *(f"{doubt} {_REMEDY}" for doubt in doubts)),
        notes=(*design.notes, *notes),
    )


def _find(
    columns: Factors, samples: list[str], labels: Factors, times: list[float]
) -> tuple[Factors, list[str]]:
    """The likeliest conditions among the columns, and any doubts about them."""
    familiar = {
        name: each for name, each in columns.items() if kind_of(name) in ("condition", "dose")
    }
    others = {
        name: each
        for name, each in columns.items()
        if name not in familiar and kind_of(name) not in _NEVER
    }
    familiar = {name: _without_times(each, times) or each for name, each in familiar.items()}
    familiar = {name: each for name, each in familiar.items() if not follows_time(each, times)}
    others |= {name: each for name, each in familiar.items() if max(spans(each, times)) == 1}
    blocks = [each for role, each in labels.items() if role != "condition"]
    if (named := labels.get("condition")) and not any(is_same_grouping(named, b) for b in blocks):
        familiar[_NAMES] = named
    factors, doubts = _only_reading({n: each for n, each in familiar.items() if n not in others})
    stated = {name: each for name, each in columns.items() if name.lower() == "condition"}
    if not factors and not stated:
        others[_NAMES] = samples

    doubtful: Factors = {}
    for name, cells in others.items():
        groups = cells if max(spans(cells, times)) > 1 else _words(cells, times)
        # Columns of 0 and 1, one for each group, are all needed to name the groups.
        is_switch = set(groups) == {"0", "1"}
        known = joined(
            [""] * len(times), *factors.values(), *[*doubtful.values()] * (not is_switch)
        )
        is_block = any(
            is_same_grouping(groups, each) for b in blocks for each in (b, joined(known, b))
        )
        if may_be_courses(groups, times) and divides(groups, known, times) and not is_block:
            doubtful[name] = [name * int(cell) for cell in groups] if is_switch else groups
    if doubtful and not _are_needed(doubtful, factors, labels, times):
        doubts.append(
            f"by {_listed(doubtful)} the samples fall into groups that recur over time, "
            "and which may be conditions, or only subjects or batches, as `columns={'subject': "
            "'NAME'}` would say."
        )
    constant = {name: each for name, each in stated.items() if len(set(each)) == 1 and each[0]}
    return (factors | doubtful) or constant, doubts


def _only_reading(familiar: Factors) -> tuple[Factors, list[str]]:
    """The columns that each add something. One that lies within the others may be their clones."""
    for name, labels in familiar.items():
        others = {other: each for other, each in familiar.items() if other != name}
        rest = joined(*others.values())
        may_be_clones = kind_of(name) == "condition" and name.lower() != "condition"
        if may_be_clones and others and divides(labels, rest) and not divides(rest, labels):
            return others, [f"the conditions may be those of {_listed(others)}, or of {name!r}."]
    factors: Factors = {}
    for name, labels in familiar.items():
        if divides(labels, *factors.values()):
            factors[name] = labels
    return factors, []


def _are_needed(doubtful: Factors, factors: Factors, labels: Factors, times: list[float]) -> bool:
    """Whether one column of words is all that tells apart samples with the same replicate."""
    known: list[Column] = [
        times,
        *factors.values(),
        *(labels[role] for role in labels if role != "condition"),
    ]
    name, groups = next(iter(doubtful.items()))
    # Numbers and letters, as of experiments or litters, are as likely to be batches.
    is_worded = len({tuple(_WORD.findall(label)) for label in groups}) > 1
    is_single = len(doubtful) == 1 and name != _NAMES and is_worded and "replicate" in labels
    return is_single and count_groups(*known) < count_groups(*known, groups) == len(times)


def _listed(factors: Factors) -> str:
    return " and ".join(name if name == _NAMES else f"the column {name!r}" for name in factors)


def _without_times(labels: SampleLabels, times: list[float]) -> SampleLabels | None:
    """The "wt" of "wt_0h", where a column holds the condition and the time in one."""
    if max(spans(labels, times)) > 1:
        return None
    named = read_names(labels)
    return named.labels.get("condition") if named.times else None


def _words(labels: SampleLabels, times: list[float]) -> SampleLabels:
    """The words of each label that some samples have throughout the course, and others lack."""
    words = [_WORD.findall(label.casefold()) for label in labels]
    distinct = {word for each in words for word in each if kind_of(word) not in _NEVER}
    kept = {word for word in distinct if covers_times([word in each for each in words], times)}
    return ["_".join(word for word in each if word in kept) for each in words]
