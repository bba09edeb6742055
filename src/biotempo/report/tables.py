"""Tables as CSV files that open safely in a spreadsheet."""

from pathlib import Path

from biotempo.core.formulas import guarded
from biotempo.core.results import Table
from biotempo.core.spelling import as_flags


def write_csv(table: Table, file: Path) -> None:
    """Write a table with units in its headers and numbers at full precision."""
    frame = table.frame.copy(deep=False)
    titles = headers(table)
    is_ascii = all(title.isascii() for title in titles)
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        distinct = frame[column].dropna().unique()
        texts = {value: _as_text(value, column == "reason") for value in distinct}
        frame[column] = frame[column].map(texts)
        is_ascii &= all(str(text).isascii() for text in texts)
    frame.to_csv(
        file,
        header=[guarded(title) for title in titles],
        index=False,
        # Excel reads UTF-8 only after a byte-order mark, which some other programs stumble on.
        encoding="utf-8" if is_ascii else "utf-8-sig",
    )


def write_ranked_list(table: Table, file: Path) -> None:
    """Write GSEA's RNK format: a name, a tab and a score on each line, with no header or quotes."""
    rows = table.frame.itertuples(index=False)
    lines = (f"{guarded(' '.join(name.split()))}\t{score:.8g}\n" for name, score in rows)
    file.write_text("".join(lines), encoding="utf-8", newline="\n")


def headers(table: Table) -> list[str]:
    """The name of each column, with its unit."""
    return [_header(str(column), table.units.get(column)) for column in table.frame.columns]


def _header(column: str, unit: str | None) -> str:
    return f"{column} ({unit.replace('µ', 'u')})" if unit else column


def _as_text(value: object, names_options: bool) -> object:
    if not isinstance(value, str):
        return value
    return guarded(as_flags(value) if names_options else value)
