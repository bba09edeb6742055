"""The tables of microtubule events and of their agreement with a tracing, with their units."""

from biotempo.core.results import Table
from biotempo.microtubules import Agreement, MicrotubuleEvents

# Each of these attributes of the result is written as a CSV file.
CAPTIONS = {
    "per_condition": "The dynamics of each condition, with 95% intervals and counts.",
    "per_replicate": "The same for each replicate.",
    "per_microtubule": "The same for each microtubule.",
    "conventions": "How each measure is defined.",
    "events": "Each growth, shortening, attenuation and unclassified stretch, and how it ended.",
    "transitions": "Each catastrophe, rescue and return to the seed.",
    "microtubules": "Each microtubule's method, direction, seed and scatter about its fit.",
    "vertices": "The fitted or traced lines: the time and length of each corner.",
    "points": "Each measured point, as a length that rises with growth.",
    "excluded": "Each track that was left out, with the reason.",
}
AGREEMENT_CAPTIONS = {
    "rates": "Mean rates as found and as marked. The deviation is found over marked, less 1.",
    "per_microtubule": "The same for each microtubule.",
    "scores": "Precision is the share of found transitions that match; recall, that of the marked.",
    "transitions": "Each found or marked transition, with its partner if it has one.",
    "excluded": "Each microtubule that only one side has.",
}

LENGTHS = ["length", "start_length", "end_length", "change", "seed_level", "scatter"]
TIMES = ["time", "start", "end", "duration", "start_se", "observed", "found_time", "marked_time"]
UNITS = {
    **dict.fromkeys(LENGTHS, "µm"),
    **dict.fromkeys(TIMES, "s"),
    **dict.fromkeys(["rate", "rate_se"], "µm/min"),
}


def result_table(found: MicrotubuleEvents, name: str) -> Table:
    """The table that the events hold under this name."""
    return Table(name, CAPTIONS[name], getattr(found, name), UNITS)


def agreement_table(agreement: Agreement, name: str) -> Table:
    """The table that the agreement holds under this name."""
    frame = getattr(agreement, name)
    # Beside a deviation, found and marked are rates. Among the scores, they are counts.
    units = dict.fromkeys(["found", "marked"], "µm/min") if "deviation" in frame else UNITS
    return Table(f"agreement_{name}", AGREEMENT_CAPTIONS[name], frame, units)
