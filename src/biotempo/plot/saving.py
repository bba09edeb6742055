"""Write a figure so that its text can still be edited."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

# What journals ask of a picture in colour.
DOTS_PER_INCH = 300
# With a fixed salt and no date, the same figure gives the same file.
EDITABLE: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "biotempo"}
UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
MISSING_GLYPH = "Glyph .* missing from|Matplotlib currently does not"


def save(figure: Figure, file: str | PathLike[str]) -> None:
    """Save a figure. In SVG and PDF its text stays text, for Illustrator or Inkscape.

    Parameters
    ----------
    figure
        The figure, such as `ax.figure`.
    file
        Where to write. The suffix gives the format. Pixels are at 300 to the inch.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save(Figure(), Path(folder) / "figure.pdf")
    """
    suffix = Path(file).suffix.lower()
    with mpl.rc_context(EDITABLE), warnings.catch_warnings():
        if suffix == ".svg":
            # The viewer draws the text, with fonts for scripts that matplotlib's own lacks.
            warnings.filterwarnings("ignore", MISSING_GLYPH)
        figure.savefig(file, dpi=DOTS_PER_INCH, metadata=UNDATED.get(suffix))
