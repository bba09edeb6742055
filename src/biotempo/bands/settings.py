"""The choices behind a set of bands."""

from dataclasses import dataclass
from typing import Literal

from biotempo.core.errors import InputError, require_choice, require_count

Method = Literal["gp", "inflexion"]
Solver = Literal["direct", "monte_carlo"]
Scale = Literal["auto", "linear", "log"]
Criterion = Literal["change", "width", "area"]

# The nested regions of Falin and Tyler, in percent.
REGIONS = (20, 75, 95)
FEWEST_CELLS = 64


@dataclass(frozen=True)
class BandSettings:
    """How bands were estimated. See `estimate_bands`; in a result, `axis` is never "auto"."""

    method: Method = "gp"
    axis: Scale = "auto"
    features: tuple[str, ...] | None = None
    components: int | None = None
    solver: Solver = "direct"
    cells: int = 128
    paths: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("method", self.method, Method)
        require_choice("axis", self.axis, Scale)
        require_choice("solver", self.solver, Solver)
        require_count("cells", self.cells, FEWEST_CELLS, 4096)
        require_count("paths", self.paths, 200, 1_000_000)
        require_count("seed", self.seed, 0, 2**63 - 1)
        if self.components is not None:
            require_count("components", self.components, 1, 100)
        if self.method == "gp" and self.solver != "direct":
            raise InputError("--solver belongs to the published method. Add --method inflexion.")


def region_levels(regions: tuple[float, ...] = REGIONS) -> list[float]:
    """The quantile levels at the lower and upper edge of each central region.

    Examples
    --------
    >>> region_levels((20, 75))
    [0.4, 0.6, 0.125, 0.875]
    """
    return [(100 + side * region) / 200 for region in regions for side in (-1, 1)]
