"""The tables of a transport report, with their captions and units."""

import pandas as pd

from biotempo.core.results import Table
from biotempo.report.transport.analysis import Analysis
from biotempo.transport.lengths import ESTIMATES
from biotempo.transport.statistics import MEASURES

# Each of these is written as a CSV file, if the analysis has it.
CAPTIONS = {
    "segments": "Each stretch of constant velocity, with its standard error.",
    "runs": "Each run and pause. It is censored if a track's start, end or gap cuts it short.",
    "run_statistics": "Each measure of runs and pauses in each condition, with its 95% interval.",
    "track_statistics": "The same measures for each track, with the totals that they come from.",
    "run_length_fits": "One exponential and two, for each condition and direction.",
    "run_length_curves": "The share of runs that outlast each length: observed, and by each fit.",
    "velocity_tests": "Whether the filtered speeds have more than one peak.",
    "velocity_peaks": "The speed at each peak. A lone peak is just the highest point.",
    "velocity_histogram": "The histogram of the speeds that pass the filter.",
    "diffusion": "The diffusive tracks of each condition, and their coefficients.",
    "diagnostics": "Each track's noise check, its test against a random walk, and its coefficient.",
    "detection_limits": "The least changes that are found nine times in ten.",
    "detection_trials": "Each simulation behind the limits. A size is a length or a speed.",
    "noise": "The noise model of each group of tracks.",
    "polarity": "The sign of a velocity towards the plus end, for each track; empty if unknown.",
    "drift": "The drift that was subtracted from each movie.",
    "calibration_curves": "Each calibration curve and its band. Quality is ln mean squared error.",
    "merge_choices": "The fit that was chosen for each track, and the curve that judged it.",
    "vertices": "The fitted paths: the time and position of each end of a segment.",
    "points": "Each measured point, with its measured and fitted distance along the path.",
    "excluded": "Each track that was left out, with the reason.",
}

LENGTHS = [
    *("x", "y", "z", "distance", "fitted_distance", "displacement", "length", "rms"),
    *("localisation_sd", "tether_sd", "step_sd", "watched_distance"),
    *("min_length", "reversal_length"),
    *(name + end for name in ESTIMATES if "mean" in name for end in ("", "_low", "_high")),
]
TIMES = [
    *("time", "start", "end", "duration", "start_se", "frame_interval", "tether_time"),
    *("watched_time", "watched", "run_duration", "reversal_duration"),
]
SPEEDS = ["velocity", "velocity_se", "speed", "median_se", "speed_change"]
FREQUENCIES = ["frequency", "reversal_frequency"]
COEFFICIENTS = [
    *("diffusion_coefficient", "diffusion_coefficient_se", "wander_coefficient"),
    *("median_coefficient", "lower_quartile", "upper_quartile"),
]


def tables(analysis: Analysis) -> dict[str, Table]:
    """Every table that is saved."""
    parsed, units, curves = analysis.parsed, analysis.units, analysis.parsed.curves
    frames = {
        **{name: getattr(parsed, name) for name in ("segments", "runs", "vertices", "points")},
        "diffusion": analysis.diffusion,
        "diagnostics": parsed.diagnostics,
        "detection_limits": analysis.limits.limits,
        "detection_trials": analysis.limits.trials,
        "noise": analysis.noise,
        "polarity": parsed.polarity if parsed.settings.polarity else None,
        "drift": parsed.drift,
        "calibration_curves": curves and curves.calibration,
        "merge_choices": curves and curves.choices,
        "excluded": parsed.excluded,
    }
    if parsed.settings.pause_speed is not None:
        measures = run_measures(analysis)
        frames |= {
            "run_statistics": measures.assign(unit=measures["unit"].str.replace("µ", "u")),
            "track_statistics": analysis.statistics.tracks,
            "run_length_fits": analysis.lengths.fits,
            "run_length_curves": analysis.lengths.curves,
            "velocity_tests": analysis.preferred.tests,
            "velocity_peaks": analysis.preferred.peaks,
            "velocity_histogram": analysis.preferred.histogram,
        }
    # These columns mean something else in other tables.
    own_units = {
        "track_statistics": {"observed": units.time},
        "velocity_histogram": {"low": units.speed, "high": units.speed},
    }
    return {
        name: Table(name, caption, frame, column_units(analysis) | own_units.get(name, {}))
        for name, caption in CAPTIONS.items()
        if (frame := frames.get(name)) is not None
    }


def run_measures(analysis: Analysis) -> pd.DataFrame:
    """The statistics of each condition, with their units as a reader knows them."""
    units = analysis.units
    shown = {
        "{length}": units.length,
        "{time}": units.time,
        "{length}/{time}": units.speed,
        "1/{time}": units.frequency,
        "": "",
    }
    table = analysis.statistics.conditions
    return table.assign(
        unit=table["measure"].map({name: shown[each.unit] for name, each in MEASURES.items()})
    )


def column_units(analysis: Analysis) -> dict[str, str]:
    """The unit that each name of a column implies."""
    labels = analysis.units
    return {
        **dict.fromkeys(LENGTHS, labels.length),
        **dict.fromkeys(TIMES, labels.time),
        **dict.fromkeys(SPEEDS, labels.speed),
        **dict.fromkeys(FREQUENCIES, labels.frequency),
        **dict.fromkeys(COEFFICIENTS, labels.diffusion),
    }


def page_table(analysis: Analysis, name: str, caption: str, frame: pd.DataFrame) -> Table:
    """A table for the page, without the columns that would tell a reader nothing."""
    frame = frame.loc[:, (frame.notna() & (frame != "")).any()]
    if len(analysis.conditions) == 1:
        frame = frame.drop(columns="condition")
    return Table(name, caption, frame, column_units(analysis))
