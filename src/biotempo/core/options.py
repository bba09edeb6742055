"""Options, declared once for the function, the command and settings.toml.

An analysis has a frozen dataclass of `Options`. Each field gives a name, a type and a default, the
class's docstring gives its help, and rules from `core.rules` in `Annotated` limit its values.
A field that is itself `Options` stands for all the options in it.
"""

import difflib
import inspect
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, dataclass, fields
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast, get_args, get_origin

from docstring_parser import numpydoc

from biotempo.core.errors import InputError
from biotempo.core.files import expand_wildcards
from biotempo.core.option_types import converted, described
from biotempo.core.rules import InUnit, OnlyWith, Within, Written

Function = TypeVar("Function", bound=Callable[..., Any])
Rule = TypeVar("Rule")


@dataclass(frozen=True)
class Option:
    """One field of some `Options`. `kind` is its type on a command line and in a settings file."""

    name: str
    kind: Any
    default: Any
    help: str
    heading: str
    rules: tuple[object, ...]

    def rule(self, kind: type[Rule]) -> Rule | None:
        """Its rule of one kind, if it has one."""
        return next((rule for rule in self.rules if isinstance(rule, kind)), None)

    @property
    def is_nested(self) -> bool:
        """Whether it holds other options."""
        return isinstance(self.kind, type) and issubclass(self.kind, Options)

    @property
    def expected(self) -> str:
        """The values that it takes, to follow "must be"."""
        unit, limits = self.rule(InUnit), self.rule(Within)
        kind = f"a number of {unit.unit}, or one with its unit," if unit else described(self.kind)
        return f"{kind} {limits or ''}".rstrip(", ")

    def checked(self, value: object) -> Any:
        """The value in its declared type. Raises ValueError if it has no such form."""
        value = converted(value, self.kind)
        if unit := self.rule(InUnit):
            value = unit.number(value)
        if (limits := self.rule(Within)) and value is not None and value not in limits:
            raise ValueError(value)
        return value

    def written(self, value: object) -> object:
        """The value as a person should see it, which is with any unit."""
        unit = self.rule(InUnit)
        return f"{value!r}{unit.unit}" if unit else value


@dataclass(frozen=True)
class Options:
    """Checks its fields when it is made, so that whoever holds one can trust it."""

    heading: ClassVar[str] = "Parameters"

    def __post_init__(self) -> None:
        options = self.declared()
        for option in options:
            if not option.rule(Written):
                object.__setattr__(self, option.name, self._checked(option))
        for option in options:
            needs = option.rule(OnlyWith)
            is_idle = needs and getattr(self, needs.option) != needs.value
            if needs and is_idle and getattr(self, option.name) != option.default:
                raise InputError(
                    f"`{option.name}=` applies only to `{needs.option}={needs.value!r}`. "
                    "Give that too, or leave the option out."
                )

    def _checked(self, option: Option) -> Any:
        value = getattr(self, option.name)
        if not option.is_nested:
            try:
                value = option.checked(value)
            except ValueError:
                raise InputError(
                    f"`{option.name}=` must be {option.expected}, not {value!r}."
                ) from None
            return expand_wildcards(value) if option.kind == tuple[Path, ...] else value
        if not isinstance(value, option.kind | None):
            raise InputError(f"`{option.name}=` must be a {option.kind.__name__}, not {value!r}.")
        return value or option.default

    @classmethod
    @cache
    def declared(cls) -> tuple[Option, ...]:
        """Its own fields, as options."""
        helps = {
            name: entry.description or ""
            for ancestor in reversed(cls.__mro__)
            for entry in numpydoc.parse(ancestor.__doc__).params
            for name in entry.arg_name.split(", ")
        }
        options = []
        for field in fields(cls):
            is_annotated = get_origin(field.type) is Annotated
            hint, *rules = get_args(field.type) if is_annotated else (field.type,)
            for rule in rules:
                hint = rule.kind if isinstance(rule, Written | InUnit) else hint
            default = None if field.default is MISSING else field.default
            help_text = helps.get(field.name, "")
            options.append(Option(field.name, hint, default, help_text, cls.heading, tuple(rules)))
        return tuple(options)

    @classmethod
    def options(cls) -> dict[str, Option]:
        """Every option by its name, nested ones too. Parts that share a name share its value."""
        found: dict[str, Option] = {}
        for option in cls.declared():
            own = option.kind.options() if option.is_nested else {option.name: option}
            found |= {name: each for name, each in own.items() if name not in found}
        return found

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From values under the names of `options`. Other names are passed over."""
        return cls(
            **{
                option.name: option.kind.of(values) if option.is_nested else values[option.name]
                for option in cls.declared()
                if option.is_nested or option.name in values
            }
        )

    def values(self) -> dict[str, Any]:
        """The inverse of `of`."""
        found: dict[str, Any] = {}
        for name, value in vars(self).items():
            found |= value.values() if isinstance(value, Options) else {name: value}
        return found


def takes(kind: type[Options]) -> Callable[[Function], Function]:
    """Put the fields of `kind` in place of `**options`, in a function's signature and help."""

    def with_options(function: Function) -> Function:
        signature = _signature_with(function, kind.declared())

        @wraps(function)
        def checked(*arguments: Any, **given: Any) -> Any:
            for name in given:
                if name not in signature.parameters:
                    remedy = nearest_option(name, signature.parameters)
                    raise TypeError(f"{function.__name__} has no option {name}. {remedy}")
            return function(*arguments, **given)

        checked.__signature__ = signature  # type: ignore[attr-defined]
        checked.__doc__ = _help_with(function, kind.declared())
        return cast("Function", checked)

    return with_options


def nearest_option(unknown: str, names: Collection[str]) -> str:
    """A sentence with the name that was probably meant, or else with all of them."""
    near = difflib.get_close_matches(unknown, names, n=1)
    return f"Did you mean {near[0]}?" if near else f"Use any of {', '.join(names)}."


def _signature_with(function: Callable[..., Any], options: Collection[Option]) -> inspect.Signature:
    signature = inspect.signature(function)
    named = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    added = [
        inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for option in options
    ]
    return signature.replace(parameters=[*named, *added])


def _help_with(function: Callable[..., Any], options: Collection[Option]) -> str:
    entries = "".join(f"\n{each.name}\n{textwrap.indent(each.help, '    ')}" for each in options)
    before, title, rest = (inspect.getdoc(function) or "").partition("Parameters\n----------")
    own, blank, after = rest.partition("\n\n")
    return before + title + own + entries + blank + after


@dataclass(frozen=True, kw_only=True)
class Seeded(Options):
    """For whatever draws random numbers.

    Parameters
    ----------
    seed
        The seed of bootstraps and simulations.
    """

    seed: Annotated[int, Within(0)] = 0
