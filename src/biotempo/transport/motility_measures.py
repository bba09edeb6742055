"""The measures of motility, each on a table of terms with a row for each track."""

from dataclasses import replace

import numpy as np
import pandas as pd

from biotempo.states.design import TrackDesign
from biotempo.states.measures import Measure, Tally, tallies
from biotempo.transport import traffic
from biotempo.transport.msd import Displacements
from biotempo.transport.result import ParsedTracks
from biotempo.transport.runs import ANY_RUN
from biotempo.transport.visits import time_past_blind

_CLASS_SHARE = Measure(
    *("proportion", "{name}", "cargoes", "{name}", ""),
    convention="The share of cargoes that are {name}.",
    lacking="no track was parsed",
)
_FLUX = Measure(
    *("mean", "run_distance", "area", "runs", "1/{time}"),
    convention="How often a running cargo passes a point of the line.",
    lacking="the tracks span no length",
)
MEASURES = {
    "time_motile": Measure(
        *("share", "time_running", "observed", "runs", ""),
        convention="The share of the observed time that is spent in runs.",
        lacking="no time was observed",
        whole_count="spells",
    ),
    **{f"{name}_share": _CLASS_SHARE.worded(name=name) for name in traffic.CLASSES},
    "net_velocity": Measure(
        *("signed", "net_towards_plus", "time_oriented", "oriented", "{length}/{time}"),
        convention="Net displacement towards the plus end over time, stationary cargo included.",
        lacking="no moving track has a polarity",
    ),
    "net_speed": Measure(
        *("mean", "net_distance", "observed", "cargoes", "{length}/{time}"),
        convention="Distance from a track's start to its end, over its duration.",
        lacking="no time was observed",
    ),
    "flux": _FLUX,
    "anterograde_flux": replace(_FLUX, top="plus_distance", count="plus_runs"),
    "retrograde_flux": replace(_FLUX, top="minus_distance", count="minus_runs"),
    "dwell_time": Measure(
        *("spacing", "time_past_blind", "visits", "visits", "{time}"),
        convention="The mean duration of a motile visit, allowing for those too brief to see.",
        lacking="no motile visit is long enough",
    ),
    "diffusive_share": Measure(
        *("proportion", "mostly_diffuses", "cargoes", "mostly_diffuses", ""),
        convention="The share of cargoes that diffuse for most of their time.",
        lacking="no track was parsed",
    ),
    "diffusion_coefficient": Measure(
        *("mean", "spread", "time_diffusing", "diffuses", "{length}^2/{time}"),
        convention="The mean diffusion coefficient over the time spent diffusing.",
        lacking="nothing diffuses",
    ),
    "msd": Measure(
        *("mean", "squares", "lag_weight", "long_enough", "{length}^2"),
        convention="The mean squared displacement at the longest lag.",
        lacking="no filmed track outlasts the longest lag",
    ),
    "msd_exponent": Measure(
        *("exponent", "late_rise", "early_rise", "rises", ""),
        convention="The power of the lag with which the MSD rises, above localisation error.",
        lacking="the MSD does not rise above the localisation error",
    ),
}


def motility_terms(
    parsed: ParsedTracks,
    totals: pd.DataFrame,
    displacements: Displacements,
    min_travel: float,
    censor: bool,
) -> pd.DataFrame:
    """One row a parsed track, with the terms of the measures that suit these tracks."""
    terms = traffic.parsed_labels(parsed).assign(cargoes=1, **displacements.exponent_terms())
    terms = terms.assign(long_enough=terms["lag_weight"] > 0, **traffic.diffusion_terms(parsed))
    if totals.empty:  # runs were skipped
        return terms

    def of_state(state: str) -> pd.DataFrame:
        rows = totals[totals["state"] == state].set_index("track").select_dtypes("number")
        return rows.reindex(terms["track"], fill_value=0).reset_index(drop=True)

    runs, classes = of_state(ANY_RUN), traffic.cargo_classes(parsed, min_travel)
    distance, towards_plus = traffic.net_displacements(parsed)
    oriented = ~np.isnan(towards_plus)
    shown = {"reversing", "stationary"}
    shown |= {"anterograde", "retrograde"} if oriented.any() else set()
    shown |= set() if oriented.all() else {"unidirectional"}
    terms = terms.assign(
        cargo_class=classes,
        **{name: classes == name for name in traffic.CLASSES if name in shown},
        **runs[["observed", "spells"]],
        time_running=runs["time"],
        runs=runs["count"],
        net_distance=distance,
    )
    if oriented.any():
        weight = of_state("plus")["weight"]
        terms["oriented"], terms["time_oriented"] = oriented, runs["observed"] * weight
        terms["net_towards_plus"] = np.nan_to_num(towards_plus) * weight
    if not censor:
        past = time_past_blind(parsed, terms) * runs["count"].ge(0.5).to_numpy()
        terms["time_past_blind"], terms["visits"] = past, past > 0
    elif len(parsed.tracks.axes) == 1:
        terms["area"] = traffic.kymograph_areas(parsed.tracks, terms["track"])
        terms["run_distance"] = runs["distance"]
        for state in ("plus", "minus") if oriented.all() else ():
            own = of_state(state)
            terms[f"{state}_distance"], terms[f"{state}_runs"] = own["distance"], own["count"]
    return terms


def motility_tallies(
    parsed: ParsedTracks, terms: pd.DataFrame, design: TrackDesign
) -> dict[str, Tally]:
    """Each measure whose terms there are."""
    units = {"length": parsed.tracks.length_unit, "time": parsed.tracks.time_unit}
    known = {name: each.worded(**units) for name, each in MEASURES.items() if each.top in terms}
    return tallies(known, terms, design)
