"""A report as one HTML page that needs no other file and no network."""

import base64
import re
from importlib import resources
from pathlib import Path

import jinja2

from biotempo.core.phrases import counted
from biotempo.core.spelling import as_flags
from biotempo.core.version import __version__
from biotempo.report.content import Chart, Report
from biotempo.report.references import references
from biotempo.report.wording import cell
from biotempo.report.workbook import WORKBOOK, fits_a_sheet

MOST_ROWS = 50
# A section with more shows half as many, and folds the rest away.
MOST_CHARTS = 8
OPTION = re.compile(r"(?<![^\s(])(--[a-z][a-z-]*)")


def write_page(report: Report, file: Path) -> None:
    """Write the page, embedding the charts that were saved beside it."""

    def embedded(chart: Chart) -> str:
        return _data_url(
            "image/svg+xml", (file.parent / "figures" / f"{chart.name}.svg").read_bytes()
        )

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("biotempo.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        embedded=embedded,
        as_flags=as_flags,
        cell=cell,
        counted=counted,
        references=references,
        split_at_options=_around_flags,
    )
    environment.tests["in_workbook"] = fits_a_sheet
    environment.globals.update(workbook=WORKBOOK, import_map=_import_map)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    template = environment.get_template("report.html")
    page = template.render(
        report=report, version=__version__, most_rows=MOST_ROWS, most_charts=MOST_CHARTS
    )
    file.write_text(page, encoding="utf-8", errors="replace")


def _import_map() -> dict[str, dict[str, str]]:
    """The scripts under the names that they import each other by, as a page has no other files."""
    folder = resources.files("biotempo.report") / "templates" / "scripts"
    scripts = {file.name: file for file in folder.iterdir() if file.name.endswith(".js")}
    return {
        "imports": {
            f"biotempo/{name}": _data_url("text/javascript", scripts[name].read_bytes())
            for name in sorted(scripts)
        }
    }


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _around_flags(sentence: str) -> list[str]:
    """Text and flags by turns, so that the page can keep each flag on one line."""
    return OPTION.split(as_flags(sentence))
