"""What was found in each condition, in sentences."""

from collections.abc import Iterator

from biotempo.bands import Coverage, Suggestions
from biotempo.core.phrases import counted
from biotempo.report.bands.condition import ConditionBands
from biotempo.report.wording import percent

MOST_TIMES_NAMED = 5
# A 95% band that holds less than this is called too narrow.
POOR_COVERAGE = 0.9
FEW_POINTS = 30


def findings(condition: ConditionBands) -> Iterator[str]:
    """What was estimated, whether it held up, and what to measure next."""
    bands, course = condition.bands, condition.bands.course
    count = int(bands.measurements.usable[bands.rows].sum())
    subject = counted(count, "feature")
    if bands.components is not None:
        share = percent(round(bands.components.explained["share"].sum(), 9))
        subject = f"{counted(count, 'principal component')} ({share} of the variance)"
    yield f"Bands for {subject}, from {counted(len(course.times), course.time_name)}."
    if condition.coverage is None:
        yield (
            "The bands could not be checked: that takes a feature that changes and has at least "
            f"4 {course.time_name}s."
        )
    else:
        yield _coverage(condition.coverage)
    if condition.suggestions is None:
        yield f"No feature changes, so no {course.time_name} is suggested."
    else:
        yield _suggestions(condition.suggestions)


def _coverage(coverage: Coverage) -> str:
    narrow, middle, wide = coverage.coverage["covered"]
    points = coverage.coverage["points"].iloc[0]
    sentence = (
        f"Of {counted(points, 'withheld mean')}, {percent(wide)} fell within the 95% band, "
        f"{percent(middle)} within the 75% band and {percent(narrow)} within the 20% band."
    )
    if wide < POOR_COVERAGE:
        sentence += " The bands look too narrow for these data."
    return sentence + (" So few points give only a rough check." if points < FEW_POINTS else "")


def _suggestions(suggestions: Suggestions) -> str:
    course, table = suggestions.course, suggestions.suggestions
    unit = "" if course.time_unit == "unknown" else f" {course.time_unit}"
    first, *rest = suggestions.labels[:MOST_TIMES_NAMED]
    sentence = (
        f"Measure next at {course.time_name} {first}{unit}, which is expected to remove "
        f"{percent(table['gain'].iloc[0])} of the uncertainty."
    )
    if rest:
        total = percent(1 - table["remaining"].iloc[len(rest)])
        sentence += f" Going on with {', then '.join(rest)}{unit} removes {total} in all."
    return sentence
