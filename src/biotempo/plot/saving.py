"""Write a figure so that its text can still be edited."""

import warnings
from os import PathLike
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure


def save(figure: Figure, file: str | PathLike[str]) -> None:
    """Save a figure. In SVG and PDF its text stays text, for Illustrator or Inkscape.

    Parameters
    ----------
    figure
        The figure, such as `ax.figure`.
    file
        Where to write. The suffix gives the format.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save(Figure(), Path(folder) / "figure.pdf")
    """
    is_svg = Path(file).suffix.lower() == ".svg"
    # With a fixed salt and no date, the same figure gives the same SVG file.
    with (
        mpl.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "biotempo"}),
        warnings.catch_warnings(),
    ):
        if is_svg:
            # The viewer draws the text, with fonts for scripts that matplotlib's own lacks.
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure.savefig(file, metadata={"Date": None} if is_svg else None)
