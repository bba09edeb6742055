"""The one error that users are meant to see."""

from typing import get_args


class InputError(ValueError):
    """Input that cannot be used. The message names the file, place, cause and remedy."""


def require_choice(option: str, value: object, choices: object) -> None:
    """Refuse a value that is not among those of a `Literal`."""
    if value not in get_args(choices):
        raise InputError(f"--{option} cannot be {value!r}. Use {', '.join(get_args(choices))}.")
