"""The one error that users are meant to see."""

from collections.abc import Callable
from typing import Any, TypeVar

Parsed = TypeVar("Parsed")


class InputError(ValueError):
    """Input that cannot be used. The message names the file, place, cause and remedy.

    It names options as `core.spelling` describes.
    """


def require_result(given: object, kind: type, maker: str) -> None:
    """Refuse anything but what the function `maker` returns."""
    if not isinstance(given, kind):
        raise InputError(
            f"Expected the result of {maker}, not {type(given).__name__}. Call {maker} first."
        )


def parsed_option(name: str, value: Any, parse: Callable[[Any], Parsed]) -> Parsed:
    """An option's value as `parse` reads it. A refusal then names the option."""
    try:
        return parse(value)
    except InputError as error:
        raise InputError(f"`{name}=`: {error}") from None
