"""The one error that users are meant to see."""

from collections.abc import Callable
from typing import Any, TypeVar

Parsed = TypeVar("Parsed")


class InputError(ValueError):
    """Input that cannot be used. The message names the file, place, cause and remedy.

    It names options as `core.spelling` describes.
    """


def parsed_option(name: str, value: Any, parse: Callable[[Any], Parsed]) -> Parsed:
    """An option's value as `parse` reads it. A refusal then names the option."""
    try:
        return parse(value)
    except InputError as error:
        raise InputError(f"`{name}=`: {error}") from None
