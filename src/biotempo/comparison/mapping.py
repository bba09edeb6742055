"""From a model to a bootstrapped map of the conditions."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from biotempo.comparison.bootstrap import Bootstrap
from biotempo.comparison.maps import sammon
from biotempo.comparison.models.description import Description
from biotempo.comparison.options import MapOptions
from biotempo.comparison.result import ConditionMap
from biotempo.core.batches import run_all
from biotempo.core.errors import InputError
from biotempo.states.design import TrackDesign

SETTINGS = MapOptions()


def condition_map(name: str, model: Description, design: TrackDesign, paired: bool) -> ConditionMap:
    """Map the conditions that have a profile. The others are NaN, and listed with the reason."""
    names, count = design.conditions, len(design.conditions)
    profiles = model.totals.by(design.condition_of_track, count).ratios
    lacks = np.isnan(profiles).any(axis=1)
    kept = np.flatnonzero(~lacks)
    block = np.ix_(kept, kept)
    distances, chance = np.full((2, count, count), np.nan)
    points, ellipses = np.full((count, 2), np.nan), np.full((3, count), np.nan)
    stress = distortion = np.nan
    notes: tuple[str, ...] = ("Fewer than two conditions suit this model, so there is no map.",)
    if len(kept) > 1:
        try:
            distances[block] = model.distances(profiles[None, kept])[0]
            found = sammon(pd.DataFrame(distances[block], names[kept], names[kept]))
        except ValueError as error:
            raise InputError(
                f"The distance of the model {name!r} cannot be used. {error}"
            ) from error
        points[kept] = found.coordinates
        stress, distortion, notes = found.stress, found.distortion, found.notes
        bootstrap = Bootstrap.of(model.totals, design, kept, paired)
        chance[block] = bootstrap.chance(model, profiles[kept])
        ellipses[:, kept] = bootstrap.ellipses(model, profiles[kept], points[kept])

    over = np.where(design.replicate_counts > 1, "replicates", "tracks")
    reasons = np.select(
        [lacks, np.isnan(ellipses[0])], [model.lacking, "too few values to resample"], ""
    )
    regions = dict(zip(("major", "minor", "angle"), ellipses, strict=True))
    return ConditionMap(
        coordinates=pd.DataFrame(points, names, ["x", "y"]),
        stress=stress,
        distortion=distortion,
        distances=pd.DataFrame(distances, names, names.rename(None)),
        excluded=pd.DataFrame({"point": np.delete(names, kept), "reason": model.lacking}),
        notes=notes,
        settings=SETTINGS,
        model=name,
        summary=model.summary,
        unit=model.unit,
        profiles=pd.DataFrame(profiles, names, list(model.features)),
        regions=pd.DataFrame(regions | {"over": over, "reason": reasons}, names),
        chance=pd.DataFrame(chance, names, names.rename(None)),
    )


def condition_maps(
    models: dict[str, Description], design: TrackDesign, paired: bool, workers: Executor
) -> dict[str, ConditionMap]:
    """A map for each model."""
    jobs = [partial(condition_map, name, model, design, paired) for name, model in models.items()]
    return dict(zip(models, run_all(jobs, workers), strict=True))


def replicate_maps(
    models: dict[str, Description], design: TrackDesign, workers: Executor
) -> dict[str, dict[str, ConditionMap]]:
    """For each model, a map of each replicate whose name several conditions share."""
    maps: dict[str, dict[str, ConditionMap]] = {name: {} for name in models}
    shared = design.replicates["replicate"].value_counts(sort=False)
    for replicate in shared.index[shared > 1] if len(shared) > 1 else ():
        rows = np.flatnonzero(design.labels["replicate"] == replicate)
        part = TrackDesign(design.labels.iloc[rows])
        own = {name: replace(each, totals=each.totals.take(rows)) for name, each in models.items()}
        for name, found in condition_maps(own, part, paired=False, workers=workers).items():
            maps[name][replicate] = found
    return maps
