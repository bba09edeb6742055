"""Comparing headers, whatever their case, spaces and punctuation."""

import re
from collections.abc import Iterable
from functools import lru_cache


def words_of(text: str) -> list[str]:
    """The words and numbers of a header, in lower case.

    Examples
    --------
    >>> words_of(" Track_ID ")
    ['track', 'id']
    """
    return re.findall(r"[^\W_]+", text.casefold())


def matching_header(headers: Iterable[str], pattern: str) -> str | None:
    """The first header whose words, in lower case and one space apart, match the pattern."""
    return next((text for text in headers if re.fullmatch(pattern, plain_header(text))), None)


@lru_cache(maxsize=1024)
def plain_header(text: str) -> str:
    """The words of a header, in lower case and one space apart."""
    return " ".join(words_of(text))
