"""The files of a report."""

from collections.abc import Sequence
from functools import partial

from biotempo.report.charts import write_chart
from biotempo.report.content import Report
from biotempo.report.folder import PAGE, Writer
from biotempo.report.page import write_page
from biotempo.report.tables import write_csv, write_ranked_list
from biotempo.report.workbook import WORKBOOK, write_workbook


def files_of(report: Report, figure_formats: Sequence[str]) -> dict[str, Writer]:
    """Each file's path in the output folder, and what writes it. The page needs those before it."""
    formats = [*dict.fromkeys(["svg", *figure_formats])]
    return {
        **{f"tables/{table.name}.csv": partial(write_csv, table) for table in report.saved_tables},
        **{f"tables/{t.name}.rnk": partial(write_ranked_list, t) for t in report.ranked_lists},
        WORKBOOK: partial(write_workbook, report.saved_tables),
        **{
            f"figures/{chart.name}.{suffix}": partial(write_chart, chart)
            for chart in report.charts
            for suffix in formats
        },
        PAGE: partial(write_page, report),
    }
