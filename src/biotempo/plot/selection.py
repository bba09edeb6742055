"""The parts of a result that a figure, or the text beside it, is about."""

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.transport import ParsedTracks
from biotempo.transport.runs import DIFFUSIVE, DIRECTIONS


def find_track(parsed: ParsedTracks, name: object) -> object:
    """A parsed track's name as the tables hold it, whether it was given as 7 or as "7"."""
    for track in parsed.segments["track"].unique():
        if str(track) == str(name):
            return track
    raise InputError(f"No track named {name!r} was parsed. See .segments and .excluded.")


def rows_of(table: pd.DataFrame, track: object) -> pd.DataFrame:
    """One track's rows."""
    return table[table["track"].isin([track])]


def states_of(segments: pd.DataFrame) -> "pd.Series[str]":
    """Each segment's state, as a key of `STATE_COLOURS`. Diffusion is known even with no units."""
    if "kind" in segments:
        return segments["kind"]
    diffuses = segments.reindex(columns=["diffusion_coefficient"]).notna().any(axis=1)
    return diffuses.map({True: DIFFUSIVE, False: "fit"})


def moving_runs(parsed: ParsedTracks) -> pd.DataFrame:
    """The runs in either direction, without pauses and diffusion."""
    return parsed.runs[parsed.runs["kind"].isin(DIRECTIONS)]
