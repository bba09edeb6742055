"""What a report says, apart from how it is written. Each analysis fills in a `Report`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from matplotlib.axes import Axes

from biotempo.core.results import Table


@dataclass(frozen=True)
class Chart:
    """A figure, saved as `figures/<name>` in each format, and a function that draws it on `ax=`."""

    name: str
    caption: str
    draw: Callable[..., Axes]


@dataclass(frozen=True, eq=False)
class Viewer:
    """An interactive part of the page: the script `scripts/<kind>.js`, and what it shows."""

    kind: str
    content: Mapping[str, object]


@dataclass(frozen=True)
class Section:
    """A titled part of the page: paragraphs, a key (label to colour), charts, tables, a viewer."""

    title: str
    paragraphs: Sequence[str] = ()
    key: Mapping[str, str] = field(default_factory=dict)
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    viewer: Viewer | None = None


@dataclass(frozen=True)
class Answer:
    """What the reader came for: a sentence or two, the table for the paper, and one figure.

    `caveats` are only those that change the answer. The table is saved too.
    """

    text: str
    caveats: Sequence[str] = ()
    table: Table | None = None
    chart: Chart | None = None


@dataclass(frozen=True)
class Report:
    """The whole of a report, in reading order.

    `findings` are what else was found, beyond the answer. `notes` say what was assumed about this
    input, and `caveats` what holds for any input. The first column of `excluded` is named for what
    it lists, such as "track". Each of `files` is saved as `tables/<name>.csv`, and each of
    `ranked_lists`, a name and a score in each row, as `tables/<name>.rnk`.
    """

    title: str
    sources: Sequence[str]
    findings: Sequence[str]
    sections: Sequence[Section]
    excluded: Table
    notes: Sequence[str]
    caveats: Sequence[str]
    files: Sequence[Table]
    methods: str
    answer: Answer | None = None
    ranked_lists: Sequence[Table] = ()

    @property
    def charts(self) -> list[Chart]:
        """Every figure."""
        first = [self.answer.chart] if self.answer and self.answer.chart else []
        return [*first, *(chart for section in self.sections for chart in section.charts)]

    @property
    def saved_tables(self) -> list[Table]:
        """Every table that has a file, the answer's first."""
        first = [self.answer.table] if self.answer and self.answer.table else []
        return list({table.name: table for table in (*first, *self.files)}.values())
