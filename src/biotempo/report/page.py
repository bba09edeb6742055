"""A report as one HTML page that needs no other file and no network."""

import base64
import re
from numbers import Integral, Real
from pathlib import Path

import jinja2

from biotempo.core.version import __version__
from biotempo.report.content import Chart, Report
from biotempo.report.wording import counted, number

MOST_ROWS = 50
OPTION = re.compile(r"(?<!\S)(--[a-z][a-z-]*)")


def write_page(report: Report, figures: Path, file: Path) -> None:
    """Write the page, embedding the charts that were saved in `figures`."""

    def embedded(chart: Chart) -> str:
        svg = (figures / f"{chart.name}.svg").read_bytes()
        return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("biotempo.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        embedded=embedded, cell=_cell, counted=counted, split_at_options=OPTION.split
    )
    template = environment.get_template("report.html")
    page = template.render(report=report, version=__version__, most_rows=MOST_ROWS)
    file.write_text(page, encoding="utf-8", errors="replace")


def _cell(value: object) -> str:
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return number(float(value)) if isinstance(value, Real) else str(value)
