"""Reading tracks.

`opening` hands each file that `io.sources` lists to its module in `formats`. Most formats then
go through `long_table`, whose `points` are tidied into a `recording`. Recordings are put in um
and s by `calibration`, given their place in the experiment by `design`, and joined by `combine`.
"""
