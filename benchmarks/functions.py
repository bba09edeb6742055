"""Each public function as a user calls it, and the peers that do the same job.

A case takes a scale and a scratch folder. Peers come from each analysis's own script, and are
imported only after biotempo's memory has been measured.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import inputs
import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from timing import ONE_THREAD, peak_megabytes, seconds

import biotempo as bt

# After a run this long, one more is enough: the first may have compiled.
SLOW = 1.0


class Case(NamedTuple):
    data: object
    work: Callable[[], object]
    peer_seconds: Callable[[], dict[str, float]] = dict


def reading(read, simulate, write, scale, folder):
    data = simulate(scale)
    file = write(data, folder / "input.csv")
    return Case(data, partial(read, file), lambda: {"read_csv": seconds(lambda: pd.read_csv(file))})


def parsing(scale, _, *, calibrated=True, **options):
    data, still = inputs.cargo(scale), inputs.still_cargo()

    def peers():
        import tracks

        times = {}
        for name, peer in (("skchange", tracks.by_skchange), ("ruptures", tracks.by_ruptures)):
            penalty = tracks.calibrated_penalty(peer, still)
            times[name] = seconds(partial(tracks.peer_vertices, peer, penalty, data), 1)
        return times

    options |= {"calibration": still if calibrated else None, "executor": ONE_THREAD}
    return Case(data, partial(bt.parse_tracks, data, **options), peers)


def of_parsed(function, scale, _):
    data = inputs.cargo(scale)
    return Case(data, partial(function, bt.parse_tracks(data)))


def report(scale, folder):
    return of_parsed(partial(bt.write_report, folder=folder / "out"), scale, folder)


def design(scale, _):
    data = inputs.experiment(scale)
    return Case(data, partial(bt.design_sheet, data))


def events(scale, _):
    data = inputs.microtubules(scale).tracks

    def peers():
        import microtubules

        return {"skchange": seconds(partial(microtubules.segments_by_skchange, data), 2)}

    return Case(data, partial(bt.microtubule_events, data, executor=ONE_THREAD), peers)


def agreement(scale, _):
    truth = inputs.microtubules(scale)
    found = bt.microtubule_events(truth.tracks)
    return Case(truth.tracks, partial(bt.microtubule_agreement, found, truth.traced))


def comparing(scale, _):
    data = inputs.experiment(scale)
    return Case(data, partial(bt.compare, bt.microtubule_events(data), executor=ONE_THREAD))


def mapping(scale, _):
    data = inputs.points(scale)
    matrix = squareform(pdist(data))

    def peers():
        import comparison

        return {name: seconds(job, 1) for name, job in comparison.peer_maps(matrix, 0).items()}

    return Case(data, partial(bt.sammon, matrix), peers)


def phasing(scale, _):
    data = inputs.phased_course(scale)

    def peers():
        import phases

        return phases.peer_seconds(data)

    return Case(data, partial(bt.find_phases, data), peers)


def networks(scale, _):
    data = inputs.phased_course(scale)
    return Case(data, partial(bt.phase_networks, bt.find_phases(data)))


def banding(scale, _):
    import bands

    data = inputs.responses(scale)
    return Case(data, partial(bands.fit_and_predict, data), partial(bands.peer_seconds, data))


def validating(scale, _):
    data = inputs.responses(scale)
    return Case(data, partial(bt.validate_bands, bt.estimate_bands(data), executor=ONE_THREAD))


def suggesting(scale, _):
    data = inputs.responses(scale)
    return Case(data, partial(bt.suggest_times, data, count=3))


def of_course(function, scale, _):
    data = inputs.responses(scale)
    return Case(data, partial(function, data))


def comparing_courses(scale, _):
    data = inputs.responses(scale)
    is_mutant = data.samples["replicate"] == data.samples["replicate"].iloc[0]
    data = replace(data, samples=data.samples.assign(condition=np.where(is_mutant, "b", "a")))
    return Case(data, partial(bt.compare_courses, data, control="a"))


def tracing(function, simulate, scale, _):
    image = simulate(points=round(600 * scale), rng=7).kymograph
    return Case(image, partial(function, image))


def comets(scale, _):
    data = inputs.cargo(scale)
    return Case(data, partial(bt.comet_dynamics, data))


FUNCTIONS = {
    "read_tracks": partial(reading, bt.read_tracks, inputs.cargo, inputs.track_file),
    "read_time_course": partial(reading, bt.read_time_course, inputs.responses, inputs.course_file),
    "design_sheet": design,
    "parse_tracks": parsing,
    "parse_tracks:uncalibrated": partial(parsing, calibrated=False),
    "parse_tracks:merge": partial(parsing, method="merge"),
    "run_statistics": partial(of_parsed, bt.run_statistics),
    "cargo_motility": partial(of_parsed, bt.cargo_motility),
    "fit_run_lengths": partial(of_parsed, bt.fit_run_lengths),
    "preferred_velocities": partial(of_parsed, bt.preferred_velocities),
    "detection_limits": partial(of_parsed, bt.detection_limits),
    "parsing_accuracy": partial(of_parsed, lambda parsed: bt.parsing_accuracy(parsed.segments)),
    "microtubule_events": events,
    "microtubule_agreement": agreement,
    "compare": comparing,
    "sammon": mapping,
    "trace_tip": partial(tracing, bt.trace_tip, bt.simulate.microtubule_kymograph),
    "trace_particles": partial(tracing, bt.trace_particles, bt.simulate.cargo_kymograph),
    "comet_dynamics": comets,
    "find_changes": partial(of_course, bt.find_changes),
    "compare_courses": comparing_courses,
    "find_rhythms": partial(of_course, partial(bt.find_rhythms, period=12)),
    "cluster_features": partial(of_course, bt.cluster_features),
    "check_samples": partial(of_course, bt.check_samples),
    "find_phases": phasing,
    "phase_networks": networks,
    "estimate_bands": banding,
    "validate_bands": validating,
    "suggest_times": suggesting,
    "write_report": report,
}


def measure(name, scale, with_peers):
    """One row of the table. The memory is that of the process, so each row needs a new one."""
    with TemporaryDirectory() as folder:
        case = FUNCTIONS[name](scale, Path(folder))
        repeats = 1 if seconds(case.work, 1) > SLOW else 3
        row = {"input": inputs.size_of(case.data), "seconds": seconds(case.work, repeats)}
        row["peak MB"] = peak_megabytes()
        peers = case.peer_seconds() if with_peers else {}
    ratios = (f"{peer} {peers[peer] / row['seconds']:.3g}" for peer in sorted(peers, key=peers.get))
    return row | {"peer's time over ours": "; ".join(ratios)}
