import inspect
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pytest

from biotempo import InputError
from biotempo.core.options import Options, takes
from biotempo.core.rules import InUnit, OnlyWith, Within


@dataclass(frozen=True, kw_only=True)
class Inner(Options):
    reach: Annotated[float, InUnit("um"), Within(0)] = 1.0


@dataclass(frozen=True, kw_only=True)
class Outer(Options):
    """An example.

    Parameters
    ----------
    count
        How many.
    """

    count: Annotated[int | None, Within(1, 9), OnlyWith("method", "b")] = None
    method: Literal["a", "b"] = "a"
    names: tuple[str, ...] | None = None
    paired: bool = False
    inner: Inner = Inner()


def test_values_take_their_declared_types():
    given = {"count": np.int64(3), "method": "b", "names": "one", "reach": "250nm"}
    assert Outer.of(given).values() == given | {"names": ("one",), "reach": 0.25, "paired": False}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"count": 2.5}, "`count=` must be a whole number from 1 to 9, not 2.5"),
        ({"count": True}, "`count=` must be"),
        ({"count": 10}, "`count=` must be"),
        ({"count": 2}, "`count=` applies only to `method='b'`"),
        ({"method": "c"}, "`method=` must be a or b, not 'c'"),
        ({"paired": "no"}, "`paired=` must be true or false"),
        ({"reach": "3s"}, "`reach=` must be a number of um"),
        ({"reach": float("nan")}, "`reach=` must be"),
    ],
)
def test_a_value_that_would_take_a_guess_is_refused_by_name(given, message):
    with pytest.raises(InputError, match=message):
        Outer.of(given)


def test_a_function_shows_the_options_that_it_takes():
    @takes(Outer)
    def analyse(data, **options):
        """Analyse.

        Parameters
        ----------
        data
            The data.

        Examples
        --------
        """

    assert inspect.signature(analyse).parameters["method"].default == "a"
    assert "The data.\ncount\n    How many." in analyse.__doc__
    with pytest.raises(TypeError, match=r"analyse has no option pared\. Did you mean paired"):
        analyse([], pared=True)
