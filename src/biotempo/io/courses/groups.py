"""How labels group the samples, and whether such groups could be conditions."""

from collections import Counter
from collections.abc import Hashable, Iterable

SampleLabels = list[str]
Column = Iterable[Hashable]


def joined(*parts: Iterable[str]) -> SampleLabels:
    """Each sample's labels as one, such as "wt/LPS"."""
    return ["/".join(filter(None, labels)) for labels in zip(*parts, strict=True)]


def count_groups(*columns: Column) -> int:
    """How many combinations of the labels occur."""
    return len(set(zip(*columns, strict=True))) or 1


def divides(labels: Column, *others: Column) -> bool:
    """Whether the labels differ within any group that the others form."""
    return count_groups(labels, *others) > count_groups(*others)


def is_same_grouping(first: Column, second: Column) -> bool:
    """Whether two columns differ only in what they call their groups."""
    return not divides(first, second) and not divides(second, first)


def spans(labels: Column, times: Column) -> list[int]:
    """How many times each label is seen at."""
    return list(Counter(label for label, _ in set(zip(labels, times, strict=True))).values())


def covers_times(labels: Column, times: Column) -> bool:
    """Whether there are groups, each with two times or more and at least half of them."""
    return len(seen := spans(labels, times)) > 1 and min(seen) >= max(2, len(set(times)) / 2)


def may_be_courses(labels: SampleLabels, times: list[float]) -> bool:
    """Whether two groups recur over time. Beside them may lie a baseline, seen only once."""
    seen = Counter(label for label, _ in set(zip(labels, times, strict=True)) if label)
    recurring = sorted(span for span in seen.values() if span > 1)
    is_most = sum(seen[label] > 1 for label in labels) > len(labels) / 2
    return covers_times(labels, times) or (
        is_most and len(recurring) > 1 and recurring[-1] >= len(set(times)) / 2
    )


def follows_time(labels: SampleLabels, times: Iterable[float]) -> bool:
    """Whether labels only take over from one another, as "untreated" at 0 and "LPS" after it."""
    in_order = [label for _, label in sorted(set(zip(times, labels, strict=True)))]
    changes = sum(map(str.__ne__, in_order, in_order[1:]))
    return not divides(labels, times) and changes < len(set(labels))
