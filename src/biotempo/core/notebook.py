"""How every result shows itself in a notebook."""

from collections.abc import Iterator, Mapping
from html import escape

import pandas as pd

from biotempo.core.phrases import counted

MOST_ROWS, MOST_COLUMNS = 12, 16


class Summarised:
    """Shows the first line of its repr, its notes, its tables and its settings."""

    def _summary_tables(self) -> Mapping[str, pd.DataFrame]:
        """The tables by the names that reach them. The first is shown open."""
        return {name: each for name, each in vars(self).items() if isinstance(each, pd.DataFrame)}

    def _repr_html_(self) -> str:
        return f"<div>{''.join(self._summary_parts())}</div>"

    def _summary_parts(self) -> Iterator[str]:
        headline = repr(self).partition("\n")[0]
        yield f"<p><strong>{_text(headline)}</strong></p>"
        if notes := getattr(self, "notes", ()):
            yield f"<ul>{''.join(f'<li>{_text(note)}</li>' for note in notes)}</ul>"
        tables = [(name, table) for name, table in self._summary_tables().items() if len(table)]
        for place, (name, table) in enumerate(tables):
            title = f"<code>.{_text(name)}</code> {counted(len(table), 'row')}"
            yield _folded(title, _table(table), is_open=place == 0)
        if (settings := getattr(self, "settings", None)) is not None:
            yield _folded("<code>.settings</code>", _text(repr(settings)), is_open=False)


def _table(table: pd.DataFrame) -> str:
    markup = table.to_html(
        index=table.index.name is not None or table.index.dtype.kind not in "iu",
        max_rows=MOST_ROWS,
        max_cols=MOST_COLUMNS,
        # Three decimals would round a small p-value to zero, and four figures would merge times.
        float_format="{:.6g}".format,
        border=0,
    )
    return _without_maths(markup)


def _folded(title: str, body: str, *, is_open: bool) -> str:
    return f"<details{' open' * is_open}><summary>{title}</summary>{body}</details>"


def _text(text: str) -> str:
    return _without_maths(escape(text))


def _without_maths(markup: str) -> str:
    """Notebooks typeset whatever lies between two dollar signs in one element."""
    return markup.replace("$", "<span>$</span>")
