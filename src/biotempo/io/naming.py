"""Putting names in order, and pointing out those that look alike."""

import re
import unicodedata

from biotempo.core.phrases import counted, quoted

_DIGITS = re.compile(r"\d+")
_MOST_DIGITS = 20


def natural_key(name: str) -> tuple[str, str]:
    """A sort key that puts "2" before "10"."""
    if name.isdecimal():
        return name.zfill(_MOST_DIGITS), name
    return _DIGITS.sub(lambda digits: digits[0].zfill(_MOST_DIGITS), name), name


def describe_names(noun: str, names: list[str]) -> list[str]:
    """Notes on conditions or replicates, and on any that may be one name mistyped.

    Those are not merged, since "Aa" and "aa" can be two genotypes.
    """
    lookalikes: dict[str, list[str]] = {}
    for name in names:
        plain = re.sub(r"[\s_]|\.$", "", unicodedata.normalize("NFKC", name).casefold())
        lookalikes.setdefault(plain, []).append(name)
    return [f"Found {counted(len(names), noun)}: {quoted(names)}."] + [
        f"The {noun}s {quoted(alike)} were kept apart. If they are one, spell them alike."
        for alike in lookalikes.values()
        if len(alike) > 1
    ]
