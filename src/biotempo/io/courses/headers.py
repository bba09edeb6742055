"""What the headers of sample sheets, long tables and matrices say about their columns."""

import re
from functools import lru_cache

from biotempo.core.option_types import ColumnChoices
from biotempo.io.cells import is_text
from biotempo.io.choices import columns_called
from biotempo.io.courses.times import find_unit, is_dose, parse_label
from biotempo.io.headers import plain_header, words_of
from biotempo.io.table import SourceTable

BLOCKS = ("subject", "batch")
DESIGN_ROLES = ("sample", "time", "replicate", "condition", *BLOCKS)
VALUE_ROLES = ("feature", "symbol", "value", "standard_error")
ROLES = DESIGN_ROLES + VALUE_ROLES
NO_HEADER = re.compile(r"|Unnamed: \d+")

_SERIAL = "( ?(ids?|index|number|num|nr|no|names?))?"
# Patterns for a header's words in lower case. The first kind that matches holds.
_KINDS = {
    "sample": f"sample{_SERIAL}",
    "time": "t|tp|(sampling |collection |harvest |elapsed |treatment )?time ?(points?)?|age"
    "|(time|hours?|days?|minutes?|weeks?) (post|after|since|of) .*",
    "dose": "doses?|dosage|concentration|conc|temperature|temp|ph",
    "replicate": f"(bio(logical)? ?)?(rep|repl|replicate|repeat)s?{_SERIAL}",
    "subject": f"(subject|donor|patient|animal|mouse|rat|individual|participant){_SERIAL}",
    "id": "id|identifier|number|index|name",
    "sex": "sex|gender",
    "condition": "(condition|strain|genotype( variation)?|treatment|group|cell ?(line|type)|tissue"
    f"|drug|agent|stimulus|infection|diet|medium|media|cultivar|ecotype){_SERIAL}",
    "batch": r"(\w+ )?batch( .*|\d+|name|id)?",
    "technical": "(lane|run|plate|well|flow ?cell|file|fastq|bam|path|date|operator|library"
    r"|lib|barcode|rin|size ?factor|tech(nical)? ?rep(licate)?)( .*|\d+|name)?",
    "feature": "(ensembl |entrez )?(feature|gene|probe( ?set)?|transcript|protein|peptide"
    f"|y?orf|locus|metabolite|compound|analyte|otu|asv|taxon|target|variable){_SERIAL}"
    "|(gene ?)?symbol|id ref",
    "value": "(log ?2? |mean |normali[sz]ed )?(values?|expression|expr|counts?|abundance|intensity"
    "|level|signal|measurement|response|tpm|cpm|fpkm|rpkm)|mean",
    "standard_error": "se|sem|std ?err(or)?|standard error",
    "annotation": f"(entrez ?(gene)?|tax){_SERIAL}|chr|chrom|chromosome|start|end|stop|strand|width"
    "|(gene |effective |eff )?length|gc( content)?|base ?mean|log2 ?fold ?change|log ?fc|lfc ?se"
    "|stat|p ?val(ue)?|p ?adj|fdr|g?weight",
}
_SYMBOL = re.compile(r"(\w+ )?(gene ?)?symbols?|(external )?gene( ?(short )?names?)?|feature name")
_LONGEST_HEADER = 60
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


@lru_cache(maxsize=2**17)
def kind_of(header: str) -> str | None:
    """The kind of column with this header, if the header is a familiar one.

    Examples
    --------
    >>> kind_of("Time (h)"), kind_of("minute"), kind_of("Strain"), kind_of("wt_0_r1")
    ('time', 'time', 'condition', None)
    """
    name, _ = split_unit(header)
    if not name:
        return "time" if split_unit(header)[1] else None
    return next((kind for kind, usual in _KINDS.items() if re.fullmatch(usual, name)), None)


def split_unit(header: str) -> tuple[str, str | None]:
    """A header's name in lower case, and its unit: "Dose (mg/kg)", "time_min" or just "day"."""
    words = re.findall(r"[^\W_]+", _BRACKETED.sub(" ", header))
    if bracketed := _BRACKETED.search(header):
        unit = find_unit(bracketed[1].strip())
        return " ".join(words).casefold(), unit.symbol if unit else bracketed[1].strip() or None
    # Alone, "y", "d" and "CT" are likelier to be something else.
    if words and (len(words) > 1 or len(words[0]) > 2 or words[0].lower() in ("h", "hr", "zt")):
        for position in (-1, 0):
            if (unit := find_unit(words[position])) and (len(words) > 1 or not is_dose(unit)):
                name = words[:-1] if position else words
                return " ".join(name).casefold().removesuffix(" in"), unit.symbol
    return " ".join(words).casefold(), None


def count_known_headers(cells: list[str]) -> int:
    """How many kinds of familiar header a row has. Two times with units count as two kinds."""
    words = [cell for cell in cells if len(cell) < _LONGEST_HEADER and is_text(cell)]
    times = {time for time in map(parse_label, words) if time and not is_dose(time.unit)}
    return max(len(set(map(kind_of, words)) - {None}), min(len(times), 2))


def columns_of_kind(table: SourceTable, *kinds: str) -> list[int]:
    """The columns whose headers are of these kinds, in the order of the kinds."""
    found = [kind_of(header) for header in table.headers]
    return [column for kind in kinds for column, each in enumerate(found) if each == kind]


def symbol_column(table: SourceTable, choices: ColumnChoices, names: int | None) -> int | None:
    """The column of gene symbols, if there is one beside that of the features' names."""
    found = chosen_columns(table, choices, "symbol")
    if found is None:
        found = [c for c, text in enumerate(table.headers) if _SYMBOL.fullmatch(plain_header(text))]
    return next((column for column in found if column != names), None)


def chosen_columns(table: SourceTable, choices: ColumnChoices, role: str) -> list[int] | None:
    """The columns that the user gave a role, or None if the user said nothing of it.

    Several headers are joined by "+".
    """
    if role not in choices:
        return None
    if not (choice := choices[role]):
        return []
    is_joined = role == "condition" and choice not in table.headers
    names = choice.split("+") if is_joined else [choice]
    return [columns_called(table, name, role)[0] for name in names]


def candidates(table: SourceTable, choices: ColumnChoices, role: str, *kinds: str) -> list[int]:
    """The columns chosen for a role, or else those of its kinds that have no other role."""
    if (chosen := chosen_columns(table, choices, role)) is not None:
        return chosen
    taken = [words_of(choice) for choice in choices.values() if choice]
    usual = columns_of_kind(table, role, *kinds)
    return [column for column in usual if words_of(table.headers[column]) not in taken]
