"""Write every demo's files."""

from functools import partial
from pathlib import Path

from biotempo.core.results import Table
from biotempo.report.folder import OutputFolder, Writer
from biotempo.report.tables import write_csv
from biotempo.workflow.commands.base import Command
from biotempo.workflow.demos import bands, features, kymographs, microtubules, phases, transport

DEMOS = (transport, microtubules, kymographs, features, phases, bands)


def write_examples(folder: Path) -> dict[str, Command]:
    """Write the files to `folder/examples`. Returns each demo's command, under its title."""
    tables = [table for demo in DEMOS for table in demo.tables()]
    examples = OutputFolder(folder / "examples")
    files: dict[str, Writer] = {f"{table.name}.csv": partial(write_csv, table) for table in tables}
    files |= kymographs.images()
    files["README.txt"] = lambda file: file.write_text(_readme(tables), encoding="utf-8")
    examples.replace(files)
    return {demo.TITLE: demo.command(examples.path, folder) for demo in DEMOS}


def _readme(tables: list[Table]) -> str:
    # A folder of files gets one entry.
    captions = {Path(f"{table.name}.csv").parts[0]: table.caption for table in tables}
    captions |= kymographs.CAPTIONS
    files = "".join(f"{name}\n    {caption}\n" for name, caption in captions.items())
    return f"These files were simulated by biotempo demo. They are not measurements.\n\n{files}"
