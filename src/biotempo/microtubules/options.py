"""The options of the analyses of microtubules."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

from biotempo.core.errors import InputError
from biotempo.core.options import Options
from biotempo.core.rules import InUnit, Within
from biotempo.core.units import Quantity
from biotempo.states.options import TRACED_GAP

Direction = Literal["auto", "increasing", "decreasing"]
Seeds = Literal["auto", "zero", "none"]

Rate = Annotated[float, InUnit("um/min"), Within(0, above=True)]
Length = Annotated[float, InUnit("um"), Within(0)]
Duration = Annotated[float, InUnit("s"), Within(0)]


@dataclass(frozen=True, kw_only=True)
class Cutoffs(Options):
    """What counts as an event. The first eight defaults are those of Bhattacharya et al. (2008).

    Each is text with a unit, or a number of um/min, um or s.

    Parameters
    ----------
    growth_rate
        The least rate of growth.
    shortening_rate
        The least rate of shortening. Anything between the two is attenuation.
    growth_length
        The least length of a growth event.
    shortening_length
        The least length of a shortening event.
    attenuation_duration
        The least duration of an attenuation.
    step_growth_length
        With the rules method, the least growth in one step.
    step_shortening_length
        With the rules method, the least shortening in one step.
    step_attenuation_duration
        With the rules method, the least duration of an attenuated step.
    seed_length
        A tip this close to the seed has reached it, so its regrowth is no rescue.
    gap_duration
        Traced polylines that end and start within this time are one life history.
    jump_factor
        A brief fitted rise this many times faster than the condition's usual growth is a tracking
        error. With 0, none is.
    scatter_length
        A track whose points lie a median of more than this from its fit is unreliable: it keeps its
        events, but they count toward no measure. With 0, none is.

    Examples
    --------
    >>> Cutoffs(attenuation_duration="1min").attenuation_duration
    60.0
    """

    heading: ClassVar[str] = "Cut-offs"
    growth_rate: Rate = 0.5
    shortening_rate: Rate = 0.5
    growth_length: Length = 0.06
    shortening_length: Length = 0.6
    attenuation_duration: Duration = 30.0
    step_growth_length: Length = 0.05
    step_shortening_length: Length = 0.5
    step_attenuation_duration: Duration = 4.0
    seed_length: Length = 0.6
    gap_duration: Duration = TRACED_GAP
    jump_factor: Annotated[float, Within(0)] = 4.0
    scatter_length: Length = 0.6

    @classmethod
    def parse(cls, **values: Quantity) -> Self:
        """Cut-offs from text with units, such as "10nm/s". An unknown name is an `InputError`."""
        if unknown := [name for name in values if name not in cls.options()]:
            raise InputError(f"There is no cut-off {unknown[0]!r}. Use {', '.join(cls.options())}.")
        return cls.of(values)


PUBLISHED = Cutoffs()


@dataclass(frozen=True, kw_only=True)
class EventOptions(Options):
    """How events are found.

    Parameters
    ----------
    method
        fit fits straight segments through the noise, and then applies the cut-offs. rules is the
        method of Bhattacharya et al., which labels each step. traced takes each leg between
        clicked vertices as a segment; fit does so too for tracks that are plainly such vertices.
    direction
        Which way growth goes in a single coordinate. auto goes by the seed, takes a length as
        given, and otherwise takes growth to be the slower way.
    seeds
        Where regrowth is no rescue. auto: at a given seed or length zero, or at a level that the
        stops of all the microtubules show to be a seed. zero: only at length zero. none: nowhere.
    cutoffs
        The least rate and size of each kind of event, as `Cutoffs`.
    """

    method: Literal["fit", "rules", "traced"] = "fit"
    direction: Direction = "auto"
    seeds: Seeds = "auto"
    cutoffs: Cutoffs = PUBLISHED


@dataclass(frozen=True, kw_only=True)
class AgreementOptions(Options):
    """How events are checked against a tracing.

    Parameters
    ----------
    tolerance
        A found and a marked transition match within this time. A bare number is in s.
    """

    tolerance: Duration = 6.0


@dataclass(frozen=True, kw_only=True)
class CometOptions(Options):
    """How comets are measured.

    Parameters
    ----------
    anterograde
        Which way along x leads away from the cell body. By default a polarity column says (1 for
        increasing); without one, it is assumed to be increasing if there is only one coordinate.
    cell_body
        In place of that, where the cell body or centrosome is: X Y, in um.
    least_speed
        A slower track is a still spot, and is left out. A bare number is in um/min.
    """

    anterograde: Literal["increasing", "decreasing"] | None = None
    cell_body: tuple[float, ...] | None = None
    least_speed: Rate = PUBLISHED.growth_rate

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.anterograde is not None and self.cell_body is not None:
            raise InputError("Give only one of `anterograde=` and `cell_body=`.")
