"""What the reports on a time course share: each shows its conditions side by side."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import pandas as pd
from matplotlib.axes import Axes

from biotempo.core.results import Table
from biotempo.data.course import TimeCourse
from biotempo.plot.labels import short_names
from biotempo.report.charts import file_name_part
from biotempo.report.content import Chart
from biotempo.report.wording import listed

MOST_CONDITIONS_DRAWN = 8
NOT_COMPARED = "Conditions are shown side by side. No difference between them was tested."


@dataclass(frozen=True, eq=False)
class CourseCondition(ABC):
    """How a report names one condition.

    `number` counts the course's conditions from 1. `title` is its name where there is little room.
    """

    number: int = field(default=1, kw_only=True)
    title: str = field(default="", kw_only=True)

    @property
    @abstractmethod
    def course(self) -> TimeCourse:
        """The samples that were analysed."""

    @property
    def name(self) -> str:
        """As the sample sheet has it."""
        return self.course.conditions[0]

    def about(self, sentence: str) -> str:
        """A sentence under the condition's name, if the course has conditions."""
        return sentence if self.name == "all" else f"{self.name}: {sentence}"

    def file_name(self, kind: str) -> str:
        """The number keeps apart conditions whose names differ only in case or punctuation."""
        return f"{kind}-{self.number:02}-{file_name_part(self.name)}"

    def chart(self, kind: str, caption: str, draw: Callable[..., Axes], title: str = "") -> Chart:
        """A figure that is titled with the condition's name."""

        def titled(ax: Axes) -> Axes:
            ax.set_title(": ".join(filter(None, (self.title, title))), parse_math=False)
            return draw(ax=ax)

        return Chart(self.file_name(kind), self.about(caption), titled)


Condition = TypeVar("Condition", bound=CourseCondition)


def with_titles(conditions: Sequence[Condition]) -> list[Condition]:
    """The conditions, with short names that tell them apart. An unnamed one has no title."""
    titles = short_names((each.name for each in conditions), 20) | {"all": ""}
    return [replace(each, title=titles[each.name]) for each in conditions]


def preparation(course: TimeCourse, excluded: pd.DataFrame) -> str:
    """What was done to the values and which features were left out, for a methods paragraph."""
    sentences = [course.transform_sentence, *course.transform_details]
    counts = excluded.groupby("reason", sort=False)["feature"].nunique()
    if len(counts):
        reasons = [f"{reason} ({count:,})" for reason, count in counts.items()]
        sentences.append(f"Features were left out for these reasons: {'; '.join(reasons)}.")
    return " ".join(sentences)


def stacked(tables: Mapping[str, Mapping[str, Table]]) -> dict[str, Table]:
    """From each condition's tables, one of each name, with a column of the conditions."""
    joined = {}
    for name in dict.fromkeys(name for own in tables.values() for name in own):
        holders = {condition: own[name] for condition, own in tables.items() if name in own}
        parts = [table.frame.assign(condition=condition) for condition, table in holders.items()]
        frame = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
        # The page names what was excluded after the first column.
        frame.insert(int(name == "excluded"), "condition", frame.pop("condition"))
        joined[name] = replace(next(iter(holders.values())), frame=frame)
    return joined


def without_unnamed_condition(table: Table) -> Table:
    """For the page, which needs no column that only says "all"."""
    if (table.frame["condition"] == "all").all():
        return replace(table, frame=table.frame.drop(columns="condition"))
    return table


def merged_answers(answers: Mapping[Condition, str]) -> str:
    """Each answer once, under the names of all the conditions that have it."""
    holders: dict[str, list[str]] = {}
    for condition, answer in answers.items():
        holders.setdefault(answer, []).append(condition.name)
    return " ".join(
        answer if names == ["all"] else f"{listed(names)}: {answer}"
        for answer, names in holders.items()
    )


def merged_notes(notes: Mapping[CourseCondition, Sequence[str]]) -> list[str]:
    """Each note once if it holds for every condition, and otherwise with the condition's name."""
    holders = Counter(note for own in notes.values() for note in set(own))
    worded = (
        note if holders[note] == len(notes) else condition.about(note)
        for condition, own in notes.items()
        for note in own
    )
    return list(dict.fromkeys(worded))
