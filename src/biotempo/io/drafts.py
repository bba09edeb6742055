"""The refusal of a design that can be read in several ways, with a sheet to correct."""

from itertools import count
from pathlib import Path

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.formulas import guarded


class UnclearDesignError(InputError):
    """`draft` is the likeliest reading, as a sheet that the option called `option` takes."""

    def __init__(self, message: str, draft: pd.DataFrame, option: str) -> None:
        super().__init__(message, draft, option)
        self.draft, self.option = draft, option
        self.add_note(f"This error's `draft` is a data frame to correct and give as {option}=.")

    def __str__(self) -> str:
        return str(self.args[0])

    def write_draft(self, folder: Path) -> Path:
        """Save the draft under a name that no other file has, since that may be a corrected one."""
        content = self.draft.map(guarded).to_csv(index=False).encode("utf-8-sig")
        folder.mkdir(parents=True, exist_ok=True)
        names = (f"{self.option}-draft{f'-{number}' * (number > 1)}.csv" for number in count(1))
        paths = (folder / name for name in names)
        path = next(each for each in paths if not each.exists() or each.read_bytes() == content)
        if not path.exists():
            with path.open("xb") as file:
                file.write(content)
        return path
