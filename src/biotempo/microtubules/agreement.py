"""How events that were found agree with those that a person traced."""

from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd
from scipy.special import stdtr

from biotempo.core.errors import InputError, require_result
from biotempo.core.options import takes
from biotempo.core.results import Result, Saved
from biotempo.data import Tracks
from biotempo.data.tracks import LABELS
from biotempo.microtubules.events import microtubule_events
from biotempo.microtubules.matching import matched_transitions, transition_scores
from biotempo.microtubules.options import AgreementOptions
from biotempo.microtubules.result import MicrotubuleEvents
from biotempo.microtubules.tips import is_length
from biotempo.states.pieces import source_of

# The columns of `Tracks.per_track` that may pair a track with its tracing, from the surest.
PAIRINGS = (["track"], ["movie", "name"], ["condition", "replicate", "name"], ["name"])


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """Found events beside traced ones, over the time that each tracing spans.

    Attributes
    ----------
    rates
        One row for growth and one for shortening in each condition: condition, kind, found and
        marked (mean speeds of the events, in um/min), found_count, marked_count, deviation (found
        over marked, less 1) and p_value (the paper's t-test over events).
    per_microtubule
        The same for each track. Errors that cancel in `rates` show here.
    transitions
        One row a transition of either side: track, kind ("catastrophe" or "end of shortening"),
        found_time, marked_time (NaN on the side that lacks it) and matched.
    scores
        One row a kind of transition: kind, found, marked, matched (counts), precision, recall, f1.
    found, marked
        The two sets of events.
    names
        For each compared track, its name in `marked`.
    excluded
        Tracks that only one side has: track, reason.
    settings
        How transitions were matched.
    """

    rates: Annotated[
        pd.DataFrame,
        Saved(
            "Mean rates as found and as marked. The deviation is found over marked, less 1.",
            {"µm/min": "found marked"},
            name="agreement_rates",
        ),
    ]
    per_microtubule: Annotated[
        pd.DataFrame,
        Saved(
            "The same for each microtubule.",
            {"µm/min": "found marked"},
            name="agreement_per_microtubule",
        ),
    ]
    transitions: Annotated[
        pd.DataFrame,
        Saved(
            "Each found or marked transition, with its partner if it has one.",
            {"s": "found_time marked_time"},
            name="agreement_transitions",
        ),
    ]
    scores: Annotated[
        pd.DataFrame,
        Saved(
            "Precision is the share of found transitions that match; recall, that of the marked.",
            name="agreement_scores",
        ),
    ]
    found: MicrotubuleEvents
    marked: MicrotubuleEvents
    names: "pd.Series[str]"
    excluded: Annotated[
        pd.DataFrame, Saved("Each microtubule that only one side has.", name="agreement_excluded")
    ]
    settings: AgreementOptions

    def __repr__(self) -> str:
        _, found, marked, matched = self.scores.iloc[0, :4]
        return (
            f"Agreement({len(self.names):,} microtubules: {matched:,} catastrophes matched, of "
            f"{marked:,} marked and {found:,} found)"
        )


@takes(AgreementOptions)
def microtubule_agreement(
    found: MicrotubuleEvents, marked: Tracks | MicrotubuleEvents, **options: Any
) -> Agreement:
    """Compare events with those that a person traced on the same microtubules.

    Parameters
    ----------
    found
        The result of `microtubule_events`.
    marked
        The traced vertices, from `read_tracks`, with the same names of microtubules and the same
        clock. They are classified with the cut-offs of `found`. Or give their events.

    Examples
    --------
    >>> import biotempo as bt
    >>> simulated = bt.simulate.dynamic_instability(10, rng=0)
    >>> found = microtubule_events(simulated.tracks)
    >>> scores = microtubule_agreement(found, simulated.traced).scores
    >>> bool(scores["f1"].min() > 0.9)
    True
    """
    require_result(found, MicrotubuleEvents, "microtubule_events")
    settings = AgreementOptions(**options)
    tolerance = settings.tolerance
    if not isinstance(marked, MicrotubuleEvents):
        marked = _classified_alike(marked, found)
    names = _paired_names(found, marked)
    labels = found.microtubules.loc[found.microtubules["track"].isin(names.index), list(LABELS)]
    theirs = _renamed(marked.events, names, labels)
    span = theirs.groupby("track").agg(first=("start", "min"), last=("end", "max"))
    events = found.events.assign(time=(found.events["start"] + found.events["end"]) / 2)
    ours = _within(events, span, 0)
    transitions = matched_transitions(
        _within(found.transitions, span, tolerance),
        _renamed(marked.transitions, names, labels),
        tolerance,
    )
    return Agreement(
        rates=_rates(ours, theirs, labels, "condition"),
        per_microtubule=_rates(ours, theirs, labels, "track"),
        transitions=transitions,
        scores=transition_scores(transitions),
        found=found,
        marked=marked,
        names=names,
        excluded=_unpaired(found, marked, names),
        settings=settings,
    )


def _classified_alike(marked: Tracks, found: MicrotubuleEvents) -> MicrotubuleEvents:
    """A stated direction is one of the image, so it holds for traced positions but not lengths."""
    settings = found.settings
    is_position = isinstance(marked, Tracks) and marked.axes == ["x"] and not is_length(marked)
    return microtubule_events(
        marked,
        method="traced",
        cutoffs=settings.cutoffs,
        direction=settings.direction if is_position else "auto",
        seeds=settings.seeds,
    )


def _paired_names(found: MicrotubuleEvents, marked: MicrotubuleEvents) -> "pd.Series[str]":
    """Pair by whole names, or else by where each track is from and what its file calls it."""
    ours, theirs = found.microtubules["track"], marked.microtubules["track"]
    if len(found.tracks) == len(marked.tracks) == 1:
        return pd.Series(theirs.to_numpy(), ours.to_numpy(), str)
    origins = [each.tracks.per_track.set_index("track") for each in (found, marked)]
    for keys in PAIRINGS:
        our_keys, their_keys = (
            pd.MultiIndex.from_frame(table.loc[side].reset_index()[keys].astype(str))
            for table, side in zip(origins, (ours, theirs), strict=True)
        )
        if not (our_keys.is_unique and their_keys.is_unique):
            continue
        places = their_keys.get_indexer(our_keys)
        if (paired := places >= 0).any():
            return pd.Series(theirs.to_numpy()[places[paired]], ours.to_numpy()[paired], str)
    raise InputError(
        f"No microtubule in {source_of(marked.tracks)} (such as {theirs.iloc[0]!r}) has the name "
        f"of one in {source_of(found.tracks)} (such as {ours.iloc[0]!r}). Give both the same names."
    )


def _renamed(table: pd.DataFrame, names: "pd.Series[str]", labels: pd.DataFrame) -> pd.DataFrame:
    """The marked side's rows, with the labels that the found side gives them."""
    table = table[table["track"].isin(names)]
    place = pd.Index(names).get_indexer(pd.Index(table["track"]))
    return table.assign(**{label: labels[label].array.take(place) for label in LABELS})


def _within(table: pd.DataFrame, span: pd.DataFrame, margin: float) -> pd.DataFrame:
    first, last = span.reindex(table["track"]).to_numpy().T
    return table[table["time"].between(first - margin, last + margin)]


def _rates(ours: pd.DataFrame, theirs: pd.DataFrame, labels: pd.DataFrame, by: str) -> pd.DataFrame:
    rows = pd.MultiIndex.from_product(
        [labels[by].unique(), ["growth", "shortening"]], names=[by, "kind"]
    )
    found, marked = (
        side["rate"]
        .where(side["timed"])
        .abs()
        .groupby([side[by], side["kind"]])
        .agg(["mean", "var", "count"])
        .reindex(rows)
        for side in (ours, theirs)
    )
    freedom = found["count"] + marked["count"] - 2
    squares = sum((side["var"] * (side["count"] - 1)).fillna(0) for side in (found, marked))
    variance = squares / freedom * (1 / found["count"] + 1 / marked["count"])
    t = (found["mean"] - marked["mean"]) / variance.where(variance > 0) ** 0.5
    table = {
        "found": found["mean"],
        "marked": marked["mean"],
        "found_count": found["count"].fillna(0).astype(int),
        "marked_count": marked["count"].fillna(0).astype(int),
        "deviation": found["mean"] / marked["mean"] - 1,
        "p_value": 2 * stdtr(freedom.to_numpy(float), -t.abs().to_numpy()),
    }
    return pd.DataFrame(table).reset_index()


def _unpaired(
    found: MicrotubuleEvents, marked: MicrotubuleEvents, names: "pd.Series[str]"
) -> pd.DataFrame:
    sides = (
        (found, set(names.index), "it has no tracing"),
        (marked, set(names), "it was traced, but no such track was analysed"),
    )
    rows = [
        (track, reason)
        for side, paired, reason in sides
        for track in side.microtubules["track"]
        if track not in paired
    ]
    rows += [(track, f"its tracing: {reason}") for track, reason in marked.excluded.to_numpy()]
    return pd.DataFrame(rows, columns=["track", "reason"], dtype=object)
