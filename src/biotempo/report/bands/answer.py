"""What to measure next, and whether the bands held."""

from collections.abc import Iterator, Sequence

from biotempo.bands import Bands
from biotempo.core.phrases import counted
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.bands.sections import uncertainty_charts
from biotempo.report.bands.tables import suggestions_summary
from biotempo.report.content import Answer
from biotempo.report.courses import merged_notes
from biotempo.report.wording import listed, percent

MOST_TIMES_NAMED, MOST_CONDITIONS_NAMED = 5, 3
# A 95% band that holds less than this is called too narrow.
POOR_COVERAGE = 0.9
FEW_POINTS = 30


def answer(conditions: Sequence[ConditionBands], skipped: Sequence[str]) -> Answer:
    """The next times, and the check of the bands over all conditions."""
    sentences = merged_notes({each: [_next(each, len(conditions) == 1)] for each in conditions})
    if len(sentences) > MOST_CONDITIONS_NAMED:
        sentences = ["The best times differ among the conditions; the table lists them."]
    if checks := [each.coverage.coverage.iloc[-1] for each in conditions if each.coverage]:
        points = sum(check["points"] for check in checks)
        held = sum(check["covered"] * check["points"] for check in checks) / points
        sentences.append(
            f"As a check, some measurements were withheld: the 95% bands held {percent(held)} of "
            f"{counted(int(points), 'withheld mean')}."
        )
    return Answer(
        " ".join(sentences),
        caveats=[*skipped, *merged_notes({each: list(_caveats(each)) for each in conditions})],
        table=suggestions_summary(conditions),
        chart=next(iter(uncertainty_charts(conditions)), None),
    )


def _next(condition: ConditionBands, with_gain: bool) -> str:
    suggestions, course = condition.suggestions, condition.course
    if suggestions is None:
        return f"No feature changes, so no {course.time_name} is suggested."
    labels = suggestions.labels
    times = listed(labels, most=MOST_TIMES_NAMED)
    if course.time_unit == "unknown" or len(labels) > MOST_TIMES_NAMED:
        times = f"{course.time_name}{'s' * (len(labels) > 1)} {times}"
    else:
        times += f" {course.time_unit}"
    gain = percent(suggestions.suggestions["gain"].sum())
    effect = f", which is expected to remove {gain} of the uncertainty over the course"
    return f"Measure next at {times}{effect * with_gain}."


def _caveats(condition: ConditionBands) -> Iterator[str]:
    if condition.coverage is None:
        yield (
            "The bands could not be checked: that takes a feature that changes and has at least "
            f"4 {condition.course.time_name}s."
        )
        return
    widest = condition.coverage.coverage.iloc[-1]
    if widest["points"] < FEW_POINTS:
        yield "So few withheld means give only a rough check."
    elif widest["covered"] < POOR_COVERAGE:
        yield f"The bands look too narrow: the 95% band held {percent(widest['covered'])}."


def subject(bands: Bands) -> str:
    """What has a band."""
    count = int(bands.measurements.usable[bands.rows].sum())
    what = counted(count, "feature")
    if bands.components is not None:
        share = percent(round(bands.components.explained["share"].sum(), 9))
        what = f"{counted(count, 'principal component')} ({share} of the variance)"
    return f"Bands for {what}, from {counted(len(bands.course.times), bands.course.time_name)}."
