"""Compare the conditions of an experiment on microtubules or cargo."""

from collections.abc import Collection, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from biotempo.comparison import summaries
from biotempo.comparison.effects import Pairs, Replicated, tests_table
from biotempo.comparison.mapping import condition_maps, replicate_maps
from biotempo.comparison.measures import ON_THE_LINE, SYNONYMS, cargo_measures, undecided_measures
from biotempo.comparison.models.catalogue import Catalogue, cargo_models, microtubule_models
from biotempo.comparison.models.description import Description, Model
from biotempo.comparison.options import ComparisonAndMotilityOptions, ComparisonOptions
from biotempo.comparison.result import Comparison
from biotempo.core.batches import executor_or_threads
from biotempo.core.errors import InputError
from biotempo.core.options import takes
from biotempo.core.phrases import quoted
from biotempo.data import Tracks
from biotempo.microtubules import Comets, MicrotubuleEvents, tally, tally_comets
from biotempo.states.design import TrackDesign
from biotempo.transport import ParsedTracks
from biotempo.transport.options import MotilityOptions

# A plate of 384 wells, with room to spare.
MOST_CONDITIONS = 400


@takes(ComparisonAndMotilityOptions)
def compare(
    result: MicrotubuleEvents | ParsedTracks | Comets,
    *,
    executor: Executor | None = None,
    **options: Any,
) -> Comparison:
    """Test how conditions differ, with the replicate as the unit, and map them.

    Parameters
    ----------
    result
        From `microtubule_events`, `parse_tracks` or `comet_dynamics`, with at least two conditions.
        `censor`, `min_travel` and `max_lag` apply to cargo only.
    executor
        Where the maps are bootstrapped; by default a thread for each core.

    Examples
    --------
    >>> import biotempo as bt
    >>> from biotempo.microtubules import microtubule_events
    >>> tracks = bt.simulate.microtubule_experiment({"control": 2, "drug": 4}, rng=0).tracks
    >>> found = compare(microtubule_events(tracks), measures=["growth_rate"])
    >>> round(found.significant["effect"].item())
    2
    """
    if not isinstance(result, MicrotubuleEvents | ParsedTracks | Comets):
        raise InputError(
            f"Expected events or parsed tracks, not {type(result).__name__}. Call "
            "microtubule_events or parse_tracks first."
        )
    settings = ComparisonAndMotilityOptions(**options)
    control, paired, bins = settings.control, settings.paired, settings.bins
    check_design(result.tracks, settings)
    design = TrackDesign(result.tracks.labels)
    undecided: set[str] = set()
    if isinstance(result, MicrotubuleEvents):
        result = result.reliable_part()
        known = tally(result.events, design)
        catalogue = microtubule_models(result, known, bins, design)
    elif isinstance(result, Comets):
        known, catalogue = tally_comets(result.comets, design), {}
    else:
        motility = MotilityOptions.of(vars(settings))
        known = cargo_measures(result, design, motility)
        catalogue = cargo_models(result, known, bins, design)
        undecided = set() if settings.measures else undecided_measures(result, known)

    usual = [name for name in known if name not in undecided.union(SYNONYMS)]
    names = usual if settings.measures is None else settings.measures
    for name in names or [""]:
        _require_known("measures", name, known)
    tested = {name: Replicated(known[name]) for name in names}
    described = _described(settings.models, catalogue, result, design)
    with executor_or_threads(executor) as workers:
        maps = condition_maps(described, design, paired, workers)
        maps_of_replicates = replicate_maps(described, design, workers)
    return Comparison(
        tests=tests_table(tested, design, _pairs(design, control, paired)),
        ranks=summaries.ranks(tested, design),
        per_replicate=summaries.per_replicate(tested, design),
        per_track=summaries.per_track(tested, design),
        maps=maps,
        replicate_maps=maps_of_replicates,
        excluded=_excluded(result, described, design),
        notes=_notes(design) + (ON_THE_LINE,) * bool(undecided),
        sources=result.tracks.sources,
        settings=replace(settings, measures=(*tested,), models=(*described,)),
    )


def check_design(tracks: Tracks, options: ComparisonOptions) -> None:
    """Refuse what `compare` would, before the tracks are analysed."""
    control, paired = options.control, options.paired
    design = TrackDesign(tracks.labels)
    names = [str(name) for name in design.conditions]
    if not 2 <= len(names) <= MOST_CONDITIONS:
        raise InputError(
            f"A comparison takes 2 to {MOST_CONDITIONS} conditions, and the tracks have "
            f"{len(names):,}: {quoted(names)}. Name them in a condition column, by folders "
            "condition/replicate/file, or in a design sheet (`design=`)."
        )
    if control is not None and str(control) not in names:
        raise InputError(f"`control={control!r}` is not a condition. Use one of {quoted(names)}.")
    if paired and design.replicates["replicate"].value_counts().gt(1).sum() < 2:
        raise InputError(
            "`paired=` needs two or more replicates whose names the conditions share, such as day1 "
            "and day2. Give partners one name, or leave the option out."
        )


def _pairs(design: TrackDesign, control: str | None, paired: bool) -> Pairs:
    if control is None:
        a, b = np.triu_indices(len(design.conditions), 1)
        return Pairs(a, b, paired)
    is_control = design.conditions.astype(str) == str(control)
    others = np.flatnonzero(~is_control)
    return Pairs(np.full(len(others), is_control.argmax()), others, paired)


def _described(
    models: Sequence[str | Model] | None, catalogue: Catalogue, result: object, design: TrackDesign
) -> dict[str, Description]:
    described = {}
    chosen = [models] if isinstance(models, str | Model) else models
    for model in catalogue if chosen is None else chosen:
        name = model.name if isinstance(model, Model) else model
        if name in described:
            raise InputError(f"`models=` has {name!r} twice. Give each model its own name.")
        if isinstance(model, Model):
            described[name] = model.describe(result, design)
        else:
            _require_known("models", name, catalogue)
            described[name] = catalogue[name]()
    return described


def _require_known(option: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"`{option}=` cannot be {name!r}. Use any of {', '.join(known)}.")


def _excluded(
    result: MicrotubuleEvents | ParsedTracks | Comets,
    models: dict[str, Description],
    design: TrackDesign,
) -> pd.DataFrame:
    rows = [
        (track, "everything", reason)
        for track, reason in result.excluded[["track", "reason"]].to_numpy()
    ]
    names = design.labels["track"].to_numpy()
    for name, model in models.items():
        rows += [(track, name, model.lacking) for track in names[model.unfit]]
    return pd.DataFrame(rows, columns=["track", "of", "reason"])


def _notes(design: TrackDesign) -> tuple[str, ...]:
    alone = [str(name) for name in design.conditions[design.replicate_counts == 1]]
    if not alone:
        return ()
    who = "each condition" if len(alone) == len(design.conditions) else quoted(alone)
    return (
        f"There is one replicate of {who}. Whatever is tested or resampled over its tracks holds "
        "for that preparation only, since preparations differ even with no effect. Name the "
        "replicates in a column, by folders, or with `design=`.",
    )
