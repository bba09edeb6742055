"""Tables that need no code of their own."""

from biotempo.io.tracks.formats.base import Companion, Format, TableFormat

FORMATS: tuple[Format, ...] = (
    TableFormat(
        "mosaic", "a Mosaic table", ("trajectory", "frame", "m0", "npscore"), pixels="by default"
    ),
    TableFormat(
        "trackpy",
        "a trackpy table",
        ("particle", "frame", "mass", "raw mass|ecc|ep"),
        pixels="by default",
    ),
    Companion(
        "a design sheet, which counts only if it is given with `design=`",
        ("file( ?name)?", "condition|replicate|pixel size.*|frame interval.*"),
        "Name the files of tracks too.",
    ),
)
