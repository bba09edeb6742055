"""Times, replicates and conditions from sample names, such as "t15_r2", "wt_2h_1" and "Day4".

A name is taken apart in order: its file ending, its replicate, its time. The words that remain and
differ between samples are the condition. Whatever could be read in two ways is refused.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from biotempo.core.phrases import quoted
from biotempo.io.courses.design import Design, NoDesignError
from biotempo.io.courses.times import (
    NUMERAL,
    RANK_WORDS,
    Amount,
    Times,
    find_unit,
    in_one_unit,
    is_dose,
    to_number,
)

_LONGEST_NAME = 300
_FILE_ENDING = re.compile(
    r"([._]?Aligned\..*|([._](sorted|sort|markdup|dedup))*\.(bam|sam|cram|cel|fastq|fq)(\.gz)?)$",
    re.IGNORECASE,
)
_START, _END, _GAP = r"(?<![^\W\d_])", r"(?![^\W\d_])", r"[\s_.#-]*"
_REPLICATE = re.compile(
    rf"(?:{_START}bio(?:logical|l)?{_GAP})?rep(?:licate|eat|l)?{_GAP}(\d+|(?<=[\s_.-])[a-z]{_END})"
    rf"|(?:{_START}|(?<=\dh))b?r(\d+){_END}|{_START}rep([a-z]){_END}",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    rf"{_START}(?:donor|mouse|patient|subject|animal){_GAP}(\d+){_END}", re.IGNORECASE
)
# A hyphen between two words is no minus sign.
_SIGNED = rf"(?P<number>(?:(?<![^\s_(=])[-−]|(?<=\bt)-|(?<=_t)-)?(?<!\d){NUMERAL})"
_UNIT_AFTER = re.compile(rf"{_SIGNED}(?P<gap>[\s_.-]?)(?P<unit>[^\W\d_]+)")
_UNIT_BEFORE = re.compile(rf"{_START}(?P<unit>[^\W\d_]+)[\s_.]?(?P<number>-?{NUMERAL})")
_RANK = re.compile(rf"{_START}(?:{RANK_WORDS})[\s_.=]*(?P<number>-?{NUMERAL})", re.IGNORECASE)
_BARE = re.compile(r"(?<![^\s_.,/-])(?P<number>\d+(?:\.\d+)?)(?![^\s_.,/-])")
_WHOLE_NAME = re.compile(rf"X?(?P<number>[-−]?{NUMERAL}(?:e[-+]?\d+)?)")
_ZERO = re.compile(r"(?<![^\s_-])[tT]?0(?![^\s_-])")
_ACCESSION = re.compile(r"(GSM|[SED]R[RXS])\d+|S\d+|sample\d+", re.IGNORECASE)
_STATISTIC = re.compile("sd|se|sem|std|stdev|stderr", re.IGNORECASE)
_FILLER = re.compile(rf"{RANK_WORDS}|x|at|post|after", re.IGNORECASE)


@dataclass(frozen=True)
class _Mention:
    """A time within a name."""

    start: int
    end: int
    amount: Amount


class _UnclearError(Exception):
    """Why the names give no design, as the end of a sentence."""


def design_from_names(names: list[str], source: str) -> Design:
    """Read a design from the names alone, or raise `NoDesignError`.

    Examples
    --------
    >>> design = design_from_names(["wt_30min_1", "wt_2h_1", "ko_30min_1", "ko_2h_1"], "a.csv")
    >>> design.times.numbers.tolist(), design.times.unit, design.conditions
    ([30.0, 120.0, 30.0, 120.0], 'min', ['wt', 'wt', 'ko', 'ko'])
    """
    try:
        stems = [without_file_ending(name) for name in names]
        rests, replicates = _take_replicates(stems)
        rests, times = _take_times(rests, has_replicates=replicates is not None)
        words = _differing_words(rests)
        if replicates is None:
            words, replicates = _take_unmarked_replicates(words, rests)
        conditions = _conditions(words, times, has_replicates=replicates is not None)
    except _UnclearError as cause:
        raise NoDesignError(f"{source}: the sample names ({quoted(names[:4])}) {cause}.") from None
    shown = int(np.argmax(times.numbers))
    reading = [f"{times.name} {times.numbers[shown]:g} {times.unit}".removesuffix(" unknown")]
    reading += [f"replicate {replicates[shown]}"] if replicates else []
    reading += [f"condition {conditions[shown]!r}"] if conditions else []
    note = (
        f"Read the design from the sample names: {names[shown]!r} is {', '.join(reading)}. "
        "A sample sheet (`samples=`) overrides this."
    )
    return Design(times, replicates, conditions, (note,))


def without_file_ending(name: str) -> str:
    """A name without the ".sorted.bam" or ".CEL.gz" of the file that it came from."""
    return _FILE_ENDING.sub("", name[-_LONGEST_NAME:])


def _take_replicates(names: list[str]) -> tuple[list[str], list[str] | None]:
    """Cut out "r2", "rep B" or "donor3", if every name has one."""
    for pattern in (_REPLICATE, _SUBJECT):
        found = [list(pattern.finditer(name)) for name in names]
        if all(found):
            last = [matches[-1] for matches in found]
            rests = [f"{each.string[: each.start()]}_{each.string[each.end() :]}" for each in last]
            return [rest.strip("_ .-,") for rest in rests], [
                each[each.lastindex or 0] for each in last
            ]
        if pattern is _REPLICATE and any(found):
            raise _UnclearError("give a replicate for some samples but not for others")
    return names, None


def _take_times(names: list[str], *, has_replicates: bool) -> tuple[list[str], Times]:
    """Cut out the time, by the clearest way of writing one that every name shares."""
    mentions = _marked_times(names) or _bare_times(names, has_replicates=has_replicates)
    amounts = [mention.amount for mention in mentions]
    if all(amount.number <= 0 for amount in amounts) and all("-" in name for name in names):
        amounts = [Amount(abs(number), unit) for number, unit in amounts]  # As in "Day-1".
    if (times := in_one_unit(amounts)) is None:
        raise _UnclearError("mix units that do not convert")
    if not has_replicates and _looks_like_numbered_repeats(times):
        raise _UnclearError("end in .1 or .2, which may be decimals or replicates")
    rests = [
        f"{name[: mention.start]}\0{name[mention.end :]}"
        for name, mention in zip(names, mentions, strict=True)
    ]
    return rests, times


def _marked_times(names: list[str]) -> list[_Mention] | None:
    finders: list[Callable[[str], list[_Mention]]] = [
        lambda name: _with_units(name, doses=False),
        lambda name: _matches(_RANK, name),
        lambda name: _with_units(name, doses=False) or _after_initial(name),
        lambda name: _with_units(name, doses=True),
    ]
    for find in finders:
        found = [find(name) for name in names]
        # What every name says alike, such as the age of all the mice, is not the time.
        shared = set.intersection(*({each.amount for each in mentions} for mentions in found))
        found = [_without(mentions, shared) for mentions in found]
        if any(len(mentions) > 1 for mentions in found):
            raise _UnclearError("hold more than one time")
        if not any(found):
            continue
        found = [mentions or _zero(name) for name, mentions in zip(names, found, strict=True)]
        if all(found):
            return [mentions[0] for mentions in found]
        if sum(map(bool, found)) > len(names) / 2:
            timeless = [name for name, mentions in zip(names, found, strict=True) if not mentions]
            raise _UnclearError(f"hold times, but there is none in {quoted(timeless)}")
    return None


def _without(mentions: list[_Mention], shared: set[Amount]) -> list[_Mention]:
    """Drop one mention of each shared amount."""
    first = {mention.amount: mention for mention in reversed(mentions)}
    return [each for each in mentions if each.amount not in shared or first[each.amount] != each]


def _with_units(name: str, *, doses: bool) -> list[_Mention]:
    """Each "30min" or "Day4". The "day" of "2_day_4" makes two."""
    matches = [
        *filter(_leads_its_number, _UNIT_BEFORE.finditer(name)),
        *filter(_follows_its_number, _UNIT_AFTER.finditer(name)),
    ]
    return [
        _Mention(*match.span(), Amount(to_number(match["number"]), unit))
        for match in matches
        if (unit := find_unit(match["unit"])) and is_dose(unit) == doses
    ]


def _leads_its_number(match: re.Match[str]) -> bool:
    """True of "Day4" and "min30", but not of the "min_2" in "30_min_2"."""
    before = match.string[: match.start()]
    if match["unit"].lower() in ("day", "week", "wk", "zt", "ct"):
        return not before[-1:].isdigit()
    return len(match["unit"]) > 2 and not re.search(r"\d[\s_.-]?$", before)


def _follows_its_number(match: re.Match[str]) -> bool:
    """True of "30min", but not of "3D", "16S", "12M" or the "2_h" in "2_h1"."""
    starts_a_word = match["gap"] and match.string[match.end() :][:1].isdigit()
    return match["unit"] not in ("D", "S", "M", "W", "Y") and not starts_a_word


def _after_initial(name: str) -> list[_Mention]:
    """Each "d4" or "h12", which count only where nothing clearer does: D4 may be a donor."""
    return [
        _Mention(*match.span(), Amount(to_number(match["number"]), find_unit(match["unit"])))
        for match in _UNIT_BEFORE.finditer(name)
        if match["unit"] in ("d", "D", "h")
    ]


def _matches(pattern: re.Pattern[str], name: str) -> list[_Mention]:
    return [
        _Mention(*match.span(), Amount(to_number(match["number"])))
        for match in pattern.finditer(name)
    ]


def _zero(name: str) -> list[_Mention]:
    return [_Mention(*match.span(), Amount(0.0)) for match in _ZERO.finditer(name)][:1]


def _bare_times(names: list[str], *, has_replicates: bool) -> list[_Mention]:
    """Numbers with no mark. Beside other words, they must not look like a count of samples."""
    if all(map(_WHOLE_NAME.fullmatch, names)):
        return [_matches(_WHOLE_NAME, name)[0] for name in names]
    found = [_matches(_BARE, name.removeprefix("X").rjust(len(name)))[::-1] for name in names]
    likely = []
    for slot in zip(*found, strict=False):
        numbers = {mention.amount.number for mention in slot}
        is_count = numbers == set(min(numbers) + np.arange(len(numbers)))
        if len(numbers) > 1 and (0 in numbers) + has_replicates + (not is_count) >= 2:
            likely.append(list(slot))
    if len(likely) != 1:
        raise _UnclearError("hold no clear time, such as 30min, Day4 or t15")
    return likely[0]


def _looks_like_numbered_repeats(times: Times) -> bool:
    """R and pandas rename the repeats of "15" as "15.1" and "15.2"."""
    tenths = defaultdict(set)
    for time in times.numbers:
        tenths[int(time)].add(round(abs(time) % 1 * 10, 6))
    runs = [each for each in tenths.values() if each != {0}]
    is_short_run = (
        each - {0} == set(range(1, len(each - {0}) + 1)) and 9 not in each for each in runs
    )
    return len(runs) > 1 and all(is_short_run)


def _differing_words(rests: list[str]) -> list[list[str]]:
    """Each name's other words, without those that all share or that only identify the sample."""
    words = [
        re.findall(r"\d+\.\d+[^\W_]*|[^\W_]+\+*|\+|(?<=\w)-(?![^\W_]|\0)", rest) for rest in rests
    ]
    uses = Counter(word for each in words for word in set(each))
    shared = Counter(words[0])
    for each in words:
        shared &= Counter(each)
    kept = []
    for each in words:
        remaining = list(each)
        for word in shared.elements():
            remaining.remove(word)
        kept.append(
            [
                word
                for word in remaining
                if not (_ACCESSION.fullmatch(word) and uses[word] == 1)
                and not (_FILLER.fullmatch(word) and word.islower())
            ]
        )
    return kept


def _take_unmarked_replicates(
    words: list[list[str]], rests: list[str]
) -> tuple[list[list[str]], list[str] | None]:
    """Cut out the "1" of "wt_2h_1" or the "A" of "2h_A"."""
    if all(words):
        last = [each[-1] for each in words]
        follows_time = all(
            word in rest.partition("\0")[2] for word, rest in zip(last, rests, strict=True)
        )
        letters = {word.lower() for word in last}
        is_lettered = follows_time and letters == set(ascii_lowercase[: len(letters)])
        if is_lettered or _counts_from_one(last):
            return [each[:-1] for each in words], last
    if any(word.isdecimal() for each in words for word in each):
        raise _UnclearError("hold a second number, which may be a replicate or a condition")
    return words, None


def _counts_from_one(words: list[str]) -> bool:
    if not all(word.isdecimal() for word in words):
        return False
    numbers = set(map(int, words))
    return numbers == set(range(1, len(numbers) + 1))


def _conditions(words: list[list[str]], times: Times, *, has_replicates: bool) -> list[str] | None:
    labels = ["_".join(each) for each in words]
    distinct = set(labels)
    if len(distinct) == 1:
        return None
    if any(_STATISTIC.fullmatch(word) for each in words for word in each):
        raise _UnclearError("mix measurements with their errors, which go in `standard_errors=`")
    times_seen = Counter(label for label, _ in set(zip(labels, times.numbers, strict=True)))
    brief = [label for label in distinct if times_seen[label] == 1]
    if len(brief) == len(distinct) == len(set(times.numbers)):
        return None  # The words only spell the time again, as in "T1_0h".
    if len(brief) > len(distinct) / 2 or "" in distinct:
        raise _UnclearError("differ in words that may or may not be conditions")
    stems = {re.sub(r"\d$", "", label) for label in distinct}
    if not has_replicates and len(stems) < len(distinct):
        raise _UnclearError(f"leave open whether {quoted(sorted(distinct))} are replicates")
    return labels
