"""The options of the analyses of cargo."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from biotempo.core.errors import InputError
from biotempo.core.options import Options, Seeded
from biotempo.core.rules import Within
from biotempo.core.units import Quantity
from biotempo.states.options import Censoring


@dataclass(frozen=True)
class MergeSettings(Options):
    """How `method="merge"` chooses the number of segments.

    Parameters
    ----------
    band
        How near the calibration curve a fit must come. wide is three standard deviations of single
        still tracks. narrow is the paper's, one standard error of their mean; it splits about half
        of all still tracks.
    prior
        Above zero, a prior chooses in place of the curve: each further segment makes a fit
        exp(prior) times less probable. It assumes white noise, for which 10 is a fair value.

    Examples
    --------
    >>> MergeSettings(band="narrow")
    MergeSettings(band='narrow', prior=0.0)
    """

    heading: ClassVar[str] = "The merge method"
    band: Literal["wide", "narrow"] = "wide"
    prior: Annotated[float, Within(0)] = 0.0


@dataclass(frozen=True, kw_only=True)
class ParseOptions(Options):
    """How tracks are cut into segments.

    Parameters
    ----------
    method
        kalman weighs every placement of the changes, under correlated noise and outliers. merge is
        the method of Petrov et al. traced takes each leg between clicked vertices as a segment; the
        others do so too for tracks that are plainly such vertices.
    pause_speed
        Slower segments are pauses: 100nm/s by default. A bare number is in the tracks' units. For
        tracks in other units than um and s, the default is to skip runs.
    pause_diffusion
        Rests with a lower diffusion coefficient are pauses, and the others diffusive: 0.005 um^2/s
        by default. It is a bare number, in um^2/s if the units are known. If not, it is in the
        file's own, and the default is the least coefficient that outgrows the noise.
    merge
        The `MergeSettings` of that method.
    """

    method: Literal["kalman", "merge", "traced"] = "kalman"
    pause_speed: Quantity | None = None
    pause_diffusion: Annotated[float | None, Within(0)] = None
    merge: MergeSettings = MergeSettings()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.merge != MergeSettings() and self.method != "merge":
            raise InputError("Settings for merging need `method='merge'`.")


@dataclass(frozen=True, kw_only=True)
class MotilityOptions(Censoring):
    """How motility is measured.

    Parameters
    ----------
    min_travel
        How far runs must carry a cargo one way for that to count towards its class: 500nm by
        default. A bare number is in the tracks' units.
    max_lag
        The longest lag of the mean squared displacement, such as 2s. By default it is a quarter of
        the usual track.
    """

    heading: ClassVar[str] = "Statistics"
    min_travel: Quantity | None = None
    max_lag: Quantity | None = None


@dataclass(frozen=True, kw_only=True)
class Pooling(Seeded):
    """For whatever fits a distribution to each direction.

    Parameters
    ----------
    pool
        Whether forward and backward runs are fitted together, as unoriented. Sorting runs by their
        track's net direction distorts both distributions. Plus and minus are never pooled.
    """

    heading: ClassVar[str] = "Statistics"
    pool: bool = True


@dataclass(frozen=True, kw_only=True)
class RunLengthOptions(Pooling, Censoring):
    """How run lengths are fitted.

    Parameters
    ----------
    min_length
        The detection limit, such as 80nm; a bare number is in the tracks' units. Shorter runs are
        left out of the fit of run lengths, which allows for it. By default it follows the noise.
    """

    min_length: Quantity | None = None


@dataclass(frozen=True, kw_only=True)
class VelocityOptions(Pooling):
    """Which segments count towards the preferred velocities.

    Parameters
    ----------
    max_rms
        Segments further than this from their line are left out of the preferred velocities: 20nm
        by default, or more if most are noisier than that. A bare number is in the tracks' units.
    min_duration
        So are briefer segments than this: 0.4s by default.
    """

    max_rms: Quantity | None = None
    min_duration: Quantity | None = None
