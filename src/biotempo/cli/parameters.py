"""Declared options, as the parameters of a command."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, get_origin

from cyclopts import Group, Parameter

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices, without_none
from biotempo.core.options import Option, Options
from biotempo.core.spelling import flag
from biotempo.core.units import Quantity

KEYWORD = inspect.Parameter.KEYWORD_ONLY
MAIN_GROUP = Group(Options.heading, sort_key=0)
SHORT_NAMES = {"output": "-o"}


def as_command(
    kind: type[Options], action: Callable[..., None], extra: Sequence[inspect.Parameter] = ()
) -> Callable[..., None]:
    """A function for cyclopts. It calls `action` with only the options that the user gave."""
    options = kind.options()
    files = Annotated[Path, Parameter(help=options.pop("files").help, group=MAIN_GROUP)]
    headings = dict.fromkeys(option.heading for option in options.values())
    groups = {heading: Group(heading, sort_key=place) for place, heading in enumerate(headings)}
    groups[Options.heading] = MAIN_GROUP
    parameters = [
        inspect.Parameter("files", inspect.Parameter.VAR_POSITIONAL, annotation=files),
        *(_parameter(option, groups[option.heading]) for option in options.values()),
        *extra,
    ]

    def command(*files: Path, **given: Any) -> None:
        for name in given.keys() & options.keys():
            if without_none(options[name].kind) == ColumnChoices:
                given[name] = _headers(given[name])
        action(**given | ({"files": files} if files else {}))

    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__doc__ = (kind.__doc__ or "").partition("\n")[0]
    return command


def _parameter(option: Option, group: Group) -> inspect.Parameter:
    kind = without_none(option.kind)
    if kind == ColumnChoices:
        kind = tuple[str, ...]
        option = replace(option, help=f"{option.help} Write each as ROLE=NAME, such as time=T.")
    has_default = option.default not in (None, ()) and kind is not bool
    shown = f" The default is {option.written(option.default)}." if has_default else ""
    spelling = Parameter(
        alias=SHORT_NAMES.get(option.name),
        negative=flag(f"no_{option.name}") if option.default is True else (),
        consume_multiple=get_origin(kind) is tuple,
        help=option.help + shown,
        group=group,
    )
    hint = Annotated[str if kind == Quantity else kind, spelling]  # type: ignore[valid-type]
    return inspect.Parameter(option.name, KEYWORD, default=None, annotation=hint)


def _headers(words: Sequence[str]) -> Mapping[str, str | None]:
    for word in words:
        if "=" not in word:
            raise InputError(
                f"`columns=` takes ROLE=NAME, such as time=T, not {word!r}. Files go before it."
            )
    return {role: name or None for role, _, name in (word.partition("=") for word in words)}
