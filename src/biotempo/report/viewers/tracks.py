"""The viewer in which every track is checked against its fit, and corrected."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats, Integers
from biotempo.data import Tracks
from biotempo.data.edits import FORMAT_VERSION
from biotempo.microtubules import MicrotubuleEvents
from biotempo.piecewise.corrections import ROUNDING, checksums
from biotempo.plot.labels import UnitLabels
from biotempo.report.content import Section, Viewer
from biotempo.report.viewers.fits import TURNS, Fits
from biotempo.report.viewers.listing import detail, listing
from biotempo.report.viewers.packing import COARSE, EXACT, FINE, Series, packed
from biotempo.report.wording import quantity
from biotempo.transport import ParsedTracks

Fitted: TypeAlias = ParsedTracks | MicrotubuleEvents

# At 3 to 9 bytes a point, a browser still opens the page in a few seconds.
MOST_POINTS = 12_000_000
# In frames.
TIME_PRECISION = ROUNDING / 10
INTRODUCTION = (
    "A vertex is a time at which the rate changes. Drag one sideways to move it, or double-click "
    "to add or remove one; its height is always fitted to the points. Click a segment to set its "
    "state. Corrections are kept in this browser, and change the report once you download them "
    "and run the analysis again."
)


def tracks_section(result: Fitted) -> Section:
    """Every track with its fit, the worst residuals first."""
    tracks, units = result.tracks, UnitLabels.of(result.tracks)
    is_cargo = isinstance(result, ParsedTracks)
    fits = (
        Fits.of_cargo(result) if isinstance(result, ParsedTracks) else Fits.of_microtubules(result)
    )
    facts = _facts(result, fits)
    sums = checksums(tracks)
    shown = facts[_within_limit(facts)]
    kinds = list(fits.stretches["kind"].unique())
    scores = {
        "Worst residuals first": shown["residual"].to_numpy(float),
        "Most mobile first": shown["span"].to_numpy(float),
        "In the order of the tables": np.zeros(len(shown)),
    }
    content = {
        **listing("track", shown["track"], _details(shown, units), scores),
        "arrays": packed(_series(tracks, fits, pd.Index(shown["track"]), kinds)),
        **fits.rules,
        "kinds": kinds,
        "turns": TURNS,
        "colours": list(fits.colours.items()),
        "labels": vars(units) | {"value": fits.value_label, "rate": fits.rate_label},
        "rateFactor": fits.rate_factor,
        "dimensions": len(tracks.axes),
        "editable": shown["editable"].eq(True).astype(int).tolist(),
        "reasons": shown["reason"].tolist(),
        "seeds": [None if np.isnan(level) else level for level in shown["seed_level"]],
        "longestGaps": shown["longest_gap"].fillna(0).tolist(),
        "checksums": [sums[place] for place in shown.index],
        "command": "transport" if is_cargo else "microtubules",
        "formatVersion": FORMAT_VERSION,
        "applied": [edit.as_stored() for edit in result.edits.tracks],
    }
    paragraphs = [INTRODUCTION]
    if len(shown) < len(facts):
        paragraphs.append(
            f"The page has room for {MOST_POINTS:,} points, so it holds {len(shown):,} of the "
            f"{len(facts):,} tracks: those that were edited, and those with the worst residuals."
        )
    return Section("Check and correct", paragraphs, viewer=Viewer("tracks", content))


def _facts(result: Fitted, fits: Fits) -> pd.DataFrame:
    """One row for each track that was read, fitted or not."""
    labels = result.tracks.labels
    names = labels["track"]
    columns = ["residual", "remark", "seed_level", "longest_gap", "editable"]
    facts = fits.facts.set_index("track")[columns].reindex(names)
    values = fits.vertices.groupby("track", observed=True)["value"]
    reasons = dict(zip(result.excluded["track"], result.excluded["reason"], strict=True))
    return labels.join(facts.reset_index(drop=True)).assign(
        span=(values.max() - values.min()).reindex(names).to_numpy(),
        reason=[reasons.get(name, "") for name in names],
        points=np.diff(result.tracks.offsets),
        edited=names.astype(str).isin([edit.track for edit in result.edits.tracks]),
    )


def _within_limit(facts: pd.DataFrame) -> "pd.Series[bool]":
    ranked = facts.sort_values(["edited", "residual"], ascending=False)["points"]
    return (ranked.cumsum() - ranked < MOST_POINTS).sort_index()


def _details(facts: pd.DataFrame, units: UnitLabels) -> list[str]:
    columns = (facts[name] for name in ("condition", "residual", "remark", "reason"))
    return [
        detail(condition, "no fit")
        if reason and pd.isna(residual)
        else detail(
            condition,
            "" if pd.isna(residual) else f"residual {quantity(residual, units.length)}",
            remark,
        )
        for condition, residual, remark, reason in zip(*columns, strict=True)
    ]


def _series(tracks: Tracks, fits: Fits, names: pd.Index, kinds: list[str]) -> dict[str, Series]:
    raw = _unfitted(tracks, fits)
    points = pd.concat([fits.points[raw.columns], raw]) if len(raw) else fits.points
    stretches = fits.stretches.assign(
        kind=pd.Index(kinds).get_indexer(pd.Index(fits.stretches["kind"]))
    )

    def of(table: pd.DataFrame, prefix: str = "", **bits: int) -> dict[str, Series]:
        items = _places(table, names)
        kept = slice(None) if np.all(items >= 0) else items >= 0
        return {
            prefix + name: Series.grouped(
                table[name].to_numpy(float)[kept], items[kept], len(names), precision
            )
            for name, precision in bits.items()
        }

    series = (
        of(points, time=_time_bits(tracks), value=FINE)
        | of(fits.vertices, "vertex_", time=EXACT, value=EXACT)
        | of(stretches, start=EXACT, end=EXACT, rate=EXACT, rate_se=EXACT, kind=FINE, turn=FINE)
    )
    if "y" in tracks.axes:
        series |= of(tracks.table, "plane_", time=FINE, x=COARSE, y=COARSE)
    if "y" in fits.vertices:
        series |= of(fits.vertices, "vertex_", x=FINE, y=FINE)
    return series


def _time_bits(tracks: Tracks) -> int:
    """Enough for the page to judge as the analysis will where a vertex may go."""
    time = tracks.table["time"].to_numpy()
    steps, starts = np.diff(time), tracks.offsets[:-1]
    if not (steps > 0).any():
        return EXACT
    longest = np.max(np.maximum.reduceat(time, starts) - np.minimum.reduceat(time, starts))
    frames = max(longest / steps.min(where=steps > 0, initial=np.inf), 1)
    return min(int(np.ceil(np.log2(frames / TIME_PRECISION))), EXACT)


def _places(table: pd.DataFrame, names: pd.Index) -> Integers:
    codes, found = pd.factorize(table["track"])
    return names.get_indexer(pd.Index(list(found))).astype(np.int64)[codes]


def _unfitted(tracks: Tracks, fits: Fits) -> pd.DataFrame:
    """The points of tracks with no fit: x, or in a plane the distance from the first point."""
    table = tracks.table[~tracks.table["track"].isin(fits.facts["track"])]
    value: Floats = table["x"].to_numpy()
    if len(tracks.axes) > 1:
        firsts = table.groupby("track", observed=True)[tracks.axes].transform("first")
        value = np.linalg.norm(table[tracks.axes] - firsts, axis=1)
    return table[["track", "time"]].assign(value=value)
