"""The one error that users are meant to see."""

from numbers import Integral
from typing import get_args


class InputError(ValueError):
    """Input that cannot be used. The message names the file, place, cause and remedy."""


def require_choice(option: str, value: object, choices: object) -> None:
    """Refuse a value that is not among those of a `Literal`."""
    if value not in get_args(choices):
        raise InputError(f"--{option} cannot be {value!r}. Use {', '.join(get_args(choices))}.")


def require_count(option: str, value: object, least: int, most: int | None = None) -> None:
    """Refuse anything but a whole number in a range."""
    whole = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None
    if whole is None or whole < least or (most is not None and whole > most):
        allowed = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"--{option} must be a whole number {allowed}, not {value!r}.")
