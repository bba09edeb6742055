"""Curves and choices as plain tables, in the tracks' own units."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from biotempo.piecewise.engine import Prepared
from biotempo.piecewise.noise import NoiseModel
from biotempo.transport.merge.choice import Choice, Chooser


def calibration_table(prepared: Prepared, choosers: Sequence[Chooser]) -> pd.DataFrame:
    """Every curve with its band, numbered in the order of the groups."""
    parts: list[pd.DataFrame] = []
    for group, chooser in zip(prepared.data.groups, choosers, strict=True):
        for curve in chooser.curves.values():
            quality = curve.mean + _log_unit(chooser.noise)
            half_width = chooser.band_width(curve) * curve.sd
            columns = {
                "curve": len(parts),
                "condition": group.condition,
                "frame_interval": group.interval,
                "frames": round(curve.durations[-1]) + 1,
                "source": "calibration" if curve.recorded else "simulated",
                "tracks": curve.tracks,
                "duration": curve.durations * group.interval,
                "quality": quality,
                "sd": curve.sd,
                "lower": quality - half_width,
                "upper": quality + half_width,
            }
            parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def track_tables(
    prepared: Prepared, choosers: Sequence[Chooser], choices: Sequence[Sequence[Choice]]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every fit of every track, and the chosen ones, from each group's choices."""
    curves = [(chooser, length_class) for chooser in choosers for length_class in chooser.curves]
    numbers = {curve: number for number, curve in enumerate(curves)}
    by_track = {
        int(member): (chooser, choice)
        for group, chooser, own in zip(prepared.data.groups, choosers, choices, strict=True)
        for member, choice in zip(group.members, own, strict=True)
    }
    members = sorted(by_track)
    rows = [by_track[member] for member in members]
    sizes = [len(choice.limits) for _, choice in rows]
    units = np.repeat([_log_unit(chooser.noise) for chooser, _ in rows], sizes)
    intervals = np.repeat([chooser.noise.interval for chooser, _ in rows], sizes)
    segments = np.concatenate([choice.family.segments for _, choice in rows])
    fits = pd.DataFrame(
        {
            "track": prepared.data.tracks.labels["track"].array.take(np.repeat(members, sizes)),
            "segments": segments,
            "duration": np.concatenate([choice.family.durations for _, choice in rows]) * intervals,
            "quality": np.concatenate([choice.family.quality for _, choice in rows]) + units,
            "limit": np.concatenate([choice.limits for _, choice in rows]) + units,
            "chosen": segments == np.repeat([choice.segments for _, choice in rows], sizes),
        }
    )
    chosen = fits[fits["chosen"]].drop(columns="chosen").reset_index(drop=True)
    chosen.insert(1, "curve", [numbers[chooser, choice.length_class] for chooser, choice in rows])
    chosen.insert(2, "shift", [choice.shift for _, choice in rows])
    return fits, chosen


def _log_unit(noise: NoiseModel) -> float:
    """What turns a quality in units of the noise into one in the tracks' unit of length."""
    return 2 * math.log(noise.units[0])
