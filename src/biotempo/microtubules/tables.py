"""The public tables of a result, from the working arrays."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, Integers, starts_of
from biotempo.data.tracks import LABELS
from biotempo.microtubules.cutoffs import KINDS, MINUTE
from biotempo.microtubules.direction import DOUBTFUL
from biotempo.microtubules.options import EventOptions
from biotempo.microtubules.rules import spans
from biotempo.microtubules.segmentation import Segmented


def events(stretches: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Events with their names and rates. A traced leg that takes no time has no rate."""
    change, duration = spans(stretches)
    minutes = np.where(duration > 0, duration / MINUTE, np.nan)
    return pd.DataFrame(
        {name: labels[name].array.take(stretches["track"].to_numpy()) for name in LABELS}
        | {
            "kind": pd.Series(KINDS).array.take(stretches["kind"].to_numpy()),
            "start": stretches["start"],
            "end": stretches["end"],
            "duration": duration,
            "start_length": stretches["start_length"],
            "end_length": stretches["end_length"],
            "change": change,
            "rate": change / minutes,
            "rate_se": np.sqrt(stretches["variance"].to_numpy()) / minutes,
            "start_se": stretches["start_se"],
            "censored": stretches["cut_start"]
            | (stretches["cut_end"] & (stretches["outcome"] != "seed")),
            "at_seed": stretches["at_seed"],
            "outcome": stretches["outcome"],
            "rescue_probability": stretches["rescue_probability"],
        }
    )


def transitions(events: pd.DataFrame) -> pd.DataFrame:
    """One row for each change into or out of shortening."""
    is_change = events["outcome"].isin(["catastrophe", "rescue", "doubtful", "seed"])
    changes = events[is_change & ~events["at_seed"]]
    return (
        changes[[*LABELS, "outcome", "end", "end_length", "rescue_probability"]]
        .rename(columns={"outcome": "kind", "end": "time", "end_length": "length"})
        .reset_index(drop=True)
    )


def microtubules(
    cut: Segmented, settings: EventOptions, seed_levels: Floats, scatter: Floats, corrected: Flags
) -> pd.DataFrame:
    """How each track that is used was treated. One that was `corrected` by hand is believed."""
    tracks, facts, method = cut.histories.tracks, cut.facts, settings.method
    table = tracks.labels.assign(
        method=np.where(facts["traced"] & (method == "fit"), "traced", method),
        points=np.diff(tracks.offsets),
        observed=np.bincount(cut.track_of(cut.segments), spans(cut.segments)[1], len(tracks)),
        direction=facts["basis"],
        # The sign of a path in a plane is arbitrary.
        mirrored=(facts["sign"] < 0) & (len(tracks.axes) == 1),
        doubtful=facts["basis"].isin(DOUBTFUL),
        seed_level=seed_levels,
        scatter=scatter,
        reliable=corrected | ~(scatter > (settings.cutoffs.scatter_length or np.inf)),
    )
    return table[cut.kept].reset_index(drop=True)


def excluded(cut: Segmented, microtubules: pd.DataFrame) -> pd.DataFrame:
    """Tracks that count toward no measure: left out while reading or here, or unreliable."""
    tracks = cut.histories.tracks
    unused = tracks.labels[["track"]].assign(reason=cut.facts["reason"])[~cut.kept]
    scattered = microtubules[~microtubules["reliable"]]
    reasons = [
        f"its points lie a median of {scatter:.2g} um from its fit, more than `scatter_length=`"
        for scatter in scattered["scatter"]
    ]
    unreliable = scattered[["track"]].assign(reason=reasons)
    parts = tracks.excluded, unused.astype(object), unreliable.astype(object)
    return pd.concat(parts, ignore_index=True)


def points(cut: Segmented) -> pd.DataFrame:
    """The measurements of the tracks that are used."""
    histories = cut.histories
    rows = cut.kept[histories.track_of_piece][histories.piece_of_point]
    return _lines(cut, histories.piece_of_point[rows], histories.time[rows], histories.along[rows])


def vertices(cut: Segmented, segments: pd.DataFrame) -> pd.DataFrame:
    """Both ends of every segment, each once."""
    piece = segments["piece"].to_numpy()
    last = np.flatnonzero(np.roll(starts_of(piece), -1))

    def with_ends(start: str, end: str) -> Floats:
        return np.insert(segments[start].to_numpy(), last + 1, segments[end].to_numpy()[last])

    pieces = np.insert(piece, last + 1, piece[last])
    return _lines(cut, pieces, with_ends("start", "end"), with_ends("start_length", "end_length"))


def _lines(cut: Segmented, piece: Integers, time: Floats, length: Floats) -> pd.DataFrame:
    names = cut.histories.tracks.labels["track"].array.take(cut.histories.track_of_piece[piece])
    return pd.DataFrame(
        {"track": names, "piece": cut.histories.numbers[piece], "time": time, "length": length}
    )
