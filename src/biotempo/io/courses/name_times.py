"""The time within each sample's name, by the clearest way of writing one that all share."""

import re
from collections import Counter, defaultdict
from functools import reduce
from operator import and_

from biotempo.core.phrases import quoted
from biotempo.io.courses.times import (
    NUMERAL,
    RANK_WORDS,
    TIME_UNITS,
    Amount,
    Times,
    in_one_unit,
    parse_label,
)

START, END = r"(?<![^\W\d_])", r"(?![^\W\d_])"
# A hyphen between two words is no minus sign.
_NUMBER = rf"(?:(?<![^\s_(=])[-−]|(?<=\bt)-|(?<=_t)-)?(?<!\d){NUMERAL}"
_UNIT = f"(?:{TIME_UNITS}|m)"
# "30min", but not "3D", "16S", "12M" or the "2_h" of "2_h1".
_AFTER = rf"{_NUMBER}(?:[\s_.-](?!{_UNIT}\d))?(?-i:(?![DSMWY]{END})){_UNIT}{END}"
_BEFORE = rf"(?<![^\W_])(?:wk|zt|ct|(?=[a-z]{{3}}){_UNIT})[\s_.]?-?{NUMERAL}"
_WAYS = [
    re.compile(way, re.IGNORECASE)
    for way in (
        f"{_AFTER}|{_BEFORE}",
        rf"{START}(?:{RANK_WORDS})[\s_.=]*-?{NUMERAL}",
        # An initial counts only where nothing clearer does: D4 may be a donor, and 12M a male.
        rf"{_AFTER}|{_BEFORE}|{START}(?-i:[dDh])[\s_.]?-?{NUMERAL}",
        rf"{_NUMBER}[\s_.-]?(?-i:[pnuµμm]M){END}",
        rf"(?<![^\W_]){NUMERAL}(?-i:M){END}",
    )
]
_ZERO = re.compile(r"(?<![^\s_-])[tT]?0(?![^\s_-])")
_BARE = re.compile(r"(?:(?<![^\s_.,/-])|(?<=^X))\d+(?:\.\d+)?(?![^\s_.,/-])")
_WHOLE_NAME = re.compile(rf"(?:^|(?<=^X))[-−]?{NUMERAL}(?:e[-+]?\d+)?$")
_BETWEEN_NUMBERS = re.compile(r"\d[\s_.-](day|week|wk)[\s_.-]\d", re.IGNORECASE)

Mention = tuple[re.Match[str], Amount]


def cut_times(names: list[str], *, has_replicates: bool) -> tuple[list[str], Times | None, str]:
    """The names with a NUL in place of the time; the times; and any doubt about them."""
    found = _marked_times(names) or _bare_times(names, has_replicates=has_replicates)
    if not found:
        return names, None, "hold no clear time, such as 30min, Day4 or t15"
    rests = [
        f"{name[: each[0][0].start()]}\0{name[each[0][0].end() :]}" if len(each) == 1 else name
        for name, each in zip(names, found, strict=True)
    ]
    if timeless := [name for name, each in zip(names, found, strict=True) if not each]:
        return rests, None, f"hold times, but there is none in {quoted(timeless)}"
    if max(map(len, found)) > 1 or any(map(_BETWEEN_NUMBERS.search, names)):
        return names, None, "hold more than one time"
    amounts = [amount for [(_, amount)] in found]
    if all(amount.number <= 0 for amount in amounts) and all("-" in name for name in names):
        amounts = [Amount(abs(number), unit) for number, unit in amounts]  # As in "Day-1".
    times = in_one_unit(amounts)
    if _has_dots_between_words([mention for [(mention, _)] in found]):
        parted = [name.replace(".", "_") for name in names]
        rests, times, _ = cut_times(parted, has_replicates=has_replicates)
        return rests, times, "hold full stops that may be decimal points, or only part the words"
    return rests, times, "" if times else "mix units that do not convert"


def written_times(names: list[str]) -> list[str]:
    """The time in each name that has just one, as it is written there; to start a draft with."""
    found = _marked_times(names) or [[]] * len(names)
    return [each[0][0][0] if len(each) == 1 else "" for each in found]


def _has_dots_between_words(times: list[re.Match[str]]) -> bool:
    """In "pif4.2h" and "pif4.8h", a word's last digits come before every time that there is."""
    ends, after = set(), defaultdict(set)
    for time in times:
        whole, end = re.findall(r"(\d+\.)?(\d+)", time[0])[0]
        ends.add(end)
        if whole and re.search(r"[^\W\d_][-.]?$", time.string[: time.start()]):
            after[whole].add(end)
    return len(ends) > 1 and ends in after.values()


def _mentions(way: re.Pattern[str], name: str) -> list[Mention]:
    return [(match, amount) for match in way.finditer(name) if (amount := parse_label(match[0]))]


def _marked_times(names: list[str]) -> list[list[Mention]]:
    for way in _WAYS:
        found = [_mentions(way, name) for name in names]
        # What every name says alike, such as the age of all the mice, is not the time.
        for shared in reduce(and_, (Counter(amount for _, amount in each) for each in found)):
            for each in found:
                each.remove(next(mention for mention in each if mention[1] == shared))
        if any(found):
            found = [each or _mentions(_ZERO, n)[:1] for n, each in zip(names, found, strict=True)]
        if sum(map(bool, found)) > len(names) / 2:
            return found
    return []


def _bare_times(names: list[str], *, has_replicates: bool) -> list[list[Mention]]:
    """Numbers with no mark. Beside other words, they must not look like a count of samples."""
    if all(whole := [_mentions(_WHOLE_NAME, name) for name in names]):
        return whole
    likely = []
    for slot in zip(*(_mentions(_BARE, name)[::-1] for name in names), strict=False):
        numbers = {amount.number for _, amount in slot}
        is_count = numbers == {min(numbers) + step for step in range(len(numbers))}
        if len(numbers) > 1 and (0 in numbers) + has_replicates + (not is_count) >= 2:
            likely.append([[mention] for mention in slot])
    return likely[0] if len(likely) == 1 else []
