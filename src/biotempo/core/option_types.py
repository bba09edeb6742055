"""The types that options may have: how a value is given each, and what each is called."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin

from biotempo.core.files import with_home
from biotempo.core.units import Quantity, is_quantity

if TYPE_CHECKING:
    from cattrs import Converter

ColumnChoices = Mapping[str, str | None]

_NOUNS: Mapping[object, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    Path: "a path",
    Quantity: "an amount, such as 0.1um, 50ms or 100nm/s",
    tuple[float, ...]: "a list of numbers",
    tuple[str, ...]: "a list of names",
    tuple[Path, ...]: "a list of paths",
    ColumnChoices: "a header for each role",
}


def without_none(kind: Any) -> Any:
    """The type of an optional value that is there."""
    if get_origin(kind) not in (Union, UnionType):
        return kind
    return Union[*(member for member in get_args(kind) if member is not NoneType)]


def described(kind: Any) -> str:
    """A type in plain words.

    Examples
    --------
    >>> from typing import Literal
    >>> described(Literal["wide", "narrow"]), described(int | None)
    ('wide or narrow', 'a whole number')
    """
    if (kind := without_none(kind)) in _NOUNS:
        return _NOUNS[kind]
    if get_origin(kind) is tuple:
        return f"a list of any of {described(get_args(kind)[0])}"
    *others, last = get_args(kind)
    return f"{', '.join(others)} or {last}"


def converted(value: object, kind: Any) -> Any:
    """A value as the given type. Raises ValueError if that would take a guess."""
    if value is None and NoneType in get_args(kind):
        return None
    kind = without_none(kind)
    if get_origin(kind) is tuple and (isinstance(value, str) or not isinstance(value, Iterable)):
        value = [value]
    try:
        return _converter().structure(value, kind)
    except Exception as error:  # cattrs lets through whatever a type's own constructor raises
        raise ValueError(value) from error


@cache
def _converter() -> "Converter":
    from cattrs import Converter

    converter = Converter(detailed_validation=False)
    # By itself cattrs would make 2 of 2.5, and True of "no". A name may be a number, as a dose is.
    for kind, accepted in {int: Integral, float: Real, str: str | Real}.items():
        converter.register_structure_hook(kind, _only(accepted))
    converter.register_structure_hook(bool, lambda value, _: {True: True, False: False}[value])
    converter.register_structure_hook(Path, lambda value, _: with_home(value))
    converter.register_structure_hook(Quantity, _quantity)
    return converter


def _quantity(value: object, _: Any) -> Quantity:
    """Its unit is kept, since a bare number may be in those of data that is yet to be read."""
    quantity: Quantity = value if isinstance(value, str) else _only(Real)(value, float)
    if not is_quantity(quantity):
        raise ValueError(value)
    return quantity


def _only(accepted: Any) -> Callable[[object, Any], Any]:
    def structure(value: object, kind: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, accepted):
            raise TypeError(value)
        return kind(value)

    return structure
