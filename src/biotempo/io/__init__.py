"""Reading what users bring.

A file goes from bytes to `text`, and from there to a `table` by way of `delimited`. A format's
module, such as `long_table`, makes a `recording` of the table. Recordings are put in um and s by
`calibration`, and joined by `combine`.
"""

from biotempo.io.tracks import read_tracks

__all__ = ["read_tracks"]
