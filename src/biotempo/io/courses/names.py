"""A design from sample names, such as "t15_r2", "wt_2h_1" and "Day4".

Whatever is marked, such as a replicate or a time, is cut out of each name. The words that remain
and differ between samples are the condition.
"""

import re
from collections import Counter, defaultdict
from functools import reduce
from operator import and_
from string import ascii_lowercase

from biotempo.core.phrases import quoted
from biotempo.io.courses.design import SampleDesign
from biotempo.io.courses.groups import SampleLabels, follows_time, spans
from biotempo.io.courses.name_times import END, START, cut_times
from biotempo.io.courses.times import RANK_WORDS, Times

_LONGEST_NAME = 300
_FILE_ENDING = re.compile(
    r"([._]?Aligned\..*|([._](sorted|sort|markdup|dedup))*\.(bam|sam|cram|cel|fastq|fq)(\.gz)?)$",
    re.IGNORECASE,
)
_GAP = r"[\s_.#-]*"
_MARKS = {
    "replicate": rf"(?:{START}bio(?:logical|l)?{_GAP})?rep(?:licate|eat|l)?{_GAP}"
    rf"(\d+|(?<=[\s_.-])[a-z]{END})|(?:{START}|(?<=\dh))b?r(\d+){END}|{START}rep([a-z]){END}",
    "subject": rf"{START}(?:donor|mouse|patient|subject|animal){_GAP}(\d+|(?<=[\s_.-])[a-z]){END}",
    "batch": rf"{START}batch{_GAP}(\d+|[a-z]){END}",
    "sex": r"(?<![^\W_])((?:fe)?males?|(?-i:[MF]))(?![^\W_])",
}
_WORD = re.compile(r"\d+\.\d+[^\W_]*|[^\W_]+\+*|\+|(?<=\w)-(?![^\W_]|\0)")
_ACCESSION = re.compile(r"(GSM|[SED]R[RXS])\d+|S\d+|sample\d+", re.IGNORECASE)
_FILLER = re.compile(rf"{RANK_WORDS}|x|at|post|after")
# Lanes, runs and experiments are numbered as conditions can be, and so are Roman replicates.
_REPEAT = re.compile(r"L00\d|(?i:lane|run|plate|exp|experiment)\d*|I{1,3}")
_STATISTIC = re.compile("sd|se|sem|std|stdev|stderr", re.IGNORECASE)


def read_names(names: list[str]) -> SampleDesign:
    """The likeliest design that the names alone give, with any doubts about it.

    Examples
    --------
    >>> design = read_names(["wt_30min_1", "wt_2h_1", "ko_30min_1", "ko_2h_1"])
    >>> design.times.numbers.tolist(), design.times.unit, design.labels["condition"]
    ([30.0, 120.0, 30.0, 120.0], 'min', ['wt', 'wt', 'ko', 'ko'])
    """
    rests, labels, doubts = _cut_marks([without_file_ending(name) for name in names])
    has_replicates = "replicate" in labels or "subject" in labels
    if not has_replicates and _end_in_numbered_repeats(rests):
        doubts.append("end in .1 or .2, which may be decimals or replicates")
        rests = [re.sub(r"\.\d$", "", rest) for rest in rests]
    rests, times, doubt = cut_times(rests, has_replicates=has_replicates)
    doubts += [doubt] if doubt else []
    words = _differing_words(rests)
    if not has_replicates and _end_in_replicates(words, rests):
        labels["replicate"], has_replicates = [each.pop() for each in words], True
    # The R1 of a file of reads passes for a replicate, but is the same in every name.
    is_counted = len(set(labels.get("replicate", ()))) == 1 and _end_in_replicates(words, rests)
    if (is_counted or not has_replicates) and any(w.isdecimal() for each in words for w in each):
        doubts.append("hold a second number, which may be a replicate or a condition")
    conditions = ["_".join(each) for each in words]
    if len(set(conditions)) > 1 and not (times and follows_time(conditions, times.numbers)):
        labels["condition"] = conditions
        doubts += _doubts_on(words, times, has_replicates=has_replicates) if times else []
    subject = f"the sample names ({quoted(names[:4])})"
    notes = (_describe(names, times, labels),) if times else ()
    return SampleDesign(times, labels, tuple(f"{subject} {doubt}." for doubt in doubts), notes)


def without_file_ending(name: str) -> str:
    """A name without the ".sorted.bam" or ".CEL.gz" of the file that it came from."""
    return _FILE_ENDING.sub("", name[-_LONGEST_NAME:])


def _cut_marks(names: list[str]) -> tuple[list[str], dict[str, SampleLabels], list[str]]:
    """Cut out "r2", "donor3" or "female", if every name has one."""
    labels, doubts = {}, []
    for role, mark in _MARKS.items():
        found = [each[-1] for name in names if (each := [*re.finditer(mark, name, re.IGNORECASE)])]
        if len(found) == len(names):
            labels[role] = [each[each.lastindex or 0] for each in found]
            rests = (f"{each.string[: each.start()]}_{each.string[each.end() :]}" for each in found)
            names = [rest.strip("_ .-,") for rest in rests]
        elif found and role == "replicate":
            doubts.append("give a replicate for some samples but not for others")
    if set(labels.get("sex", ())) == {"M", "F"}:
        doubts.append("hold M and F, which may be sexes or conditions")
    return names, labels, doubts


def _end_in_numbered_repeats(names: list[str]) -> bool:
    """R and pandas rename the repeats of "15" as "15.1" and "15.2"."""
    tenths = defaultdict(set)
    for name in names:
        if match := re.fullmatch(r"(.*\d)\.([1-9])", name):
            tenths[match[1]].add(int(match[2]))
    return len(tenths) > 1 and all(max(each) == len(each) < 9 for each in tenths.values())


def _differing_words(rests: list[str]) -> list[list[str]]:
    """Each name's other words, without those that all share or that only identify the sample."""
    words = [_WORD.findall(rest) for rest in rests]
    uses = Counter(word for each in words for word in set(each))
    for word in reduce(and_, map(Counter, words)).elements():
        for each in words:
            each.remove(word)

    def tells(word: str) -> bool:
        return not (_ACCESSION.fullmatch(word) and uses[word] == 1) and not _FILLER.fullmatch(word)

    return [list(filter(tells, each)) for each in words]


def _end_in_replicates(words: list[list[str]], rests: list[str]) -> bool:
    """Whether the last words count from the "1" of "wt_2h_1", or from the "A" of "2h_A"."""
    if not all(words):
        return False
    last = {each[-1].lower().lstrip("0") for each in words}
    is_after_time = all(
        each[-1] in rest.partition("\0")[2] for each, rest in zip(words, rests, strict=True)
    )
    is_lettered = is_after_time and last == set(ascii_lowercase[: len(last)])
    return is_lettered or last == {str(number + 1) for number in range(len(last))}


def _doubts_on(words: list[list[str]], times: Times, *, has_replicates: bool) -> list[str]:
    conditions = ["_".join(each) for each in words]
    distinct = set(conditions)
    if any(_STATISTIC.fullmatch(word) for each in words for word in each):
        return ["mix measurements with their errors, which go in `standard_errors=`"]
    are_repeats = len({word for each in words for word in each if _REPEAT.fullmatch(word)}) > 1
    are_lone = spans(conditions, times.numbers).count(1) > len(distinct) / 2
    if "" in distinct or are_lone or are_repeats:
        return ["differ in words that may or may not be conditions"]
    if not has_replicates and len({re.sub(r"(\d+|_[A-D])$", "", each) for each in distinct}) < len(
        distinct
    ):
        return [f"leave open whether {quoted(sorted(distinct))} are replicates"]
    return []


def _describe(names: list[str], times: Times, labels: dict[str, SampleLabels]) -> str:
    shown = int(times.numbers.argmax())
    reading = [f"{times.name} {times.numbers[shown]:g} {times.unit}".removesuffix(" unknown")]
    reading += [f"{role} {each[shown]!r}" for role, each in labels.items()]
    return (
        f"Read the design from the sample names: {names[shown]!r} is {', '.join(reading)}. "
        "A sample sheet (`samples=`) overrides this."
    )
