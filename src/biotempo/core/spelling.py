"""How options are named in errors and notes.

A sentence names an option as Python does, in backticks: `pixel_size=`, or with a value, as in
`pixel_size="0.1um"`. That is right in a notebook, and a command spells it anew before showing it.
"""

import ast
import re
from collections.abc import Mapping

MENTION = re.compile(r"`([a-z][a-z_]*)=([^`]*)`")
_PLAIN_WORD = re.compile(r"[\w.,:=+/-]+")


def as_flags(sentence: str) -> str:
    """A sentence with its options as a command line takes them.

    Examples
    --------
    >>> print(as_flags('`pixel_size=`, `censor=False` or `columns={"x": "X (um)", "z": None}`.'))
    --pixel-size, --no-censor or --columns "x=X (um)" z=.
    """
    return MENTION.sub(_as_flag, sentence)


def flag(name: str) -> str:
    """An option's name on a command line."""
    return f"--{name.replace('_', '-')}"


def _as_flag(mention: re.Match[str]) -> str:
    name, text = mention.groups()
    try:
        value = ast.literal_eval(text or "True")
    except (SyntaxError, ValueError):
        return mention[0]
    if isinstance(value, bool):
        return flag(name if value else f"no_{name}")
    if isinstance(value, Mapping):
        value = [f"{role}={header or ''}" for role, header in value.items()]
    words = map(str, value if isinstance(value, list | tuple) else [value])
    # Double quotes are the ones that every shell takes.
    return " ".join([flag(name), *(w if _PLAIN_WORD.fullmatch(w) else f'"{w}"' for w in words)])
