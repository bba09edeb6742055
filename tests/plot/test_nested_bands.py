from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from biotempo import plot, simulate
from biotempo.bands import estimate_bands, suggest_times, validate_bands
from biotempo.core.errors import InputError

COURSE = simulate.responses(6, rng=0).course


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_drawn_band_is_the_estimated_one(ax):
    bands = estimate_bands(COURSE)
    plot.bands(bands, "gene0003", ax=ax)
    outline = ax.collections[0].get_paths()[0].vertices
    at_three = outline[np.isclose(outline[:, 0], 3), 1]
    assert sorted(at_three) == pytest.approx(bands.quantiles([3], [0.025, 0.975])[2, 0])
    assert ax.lines[-1].get_ydata() == pytest.approx(bands.means.loc["gene0003"])


def test_a_control_lies_one_step_below_the_lowest_dose(ax):
    doses = [0, 1, 3, 9, 27]
    course = replace(simulate.responses(1, times=doses, rng=0).course, time_name="dose")
    plot.bands(estimate_bands(course), ax=ax)
    steps = np.diff(ax.xaxis.get_transform().transform(np.array(doses, float)))
    assert steps == pytest.approx([steps[0]] * 4)


def test_suggestions_are_numbered_at_their_times(ax):
    suggestions = suggest_times(COURSE, count=3)
    plot.uncertainty(suggestions, ax=ax)
    labels = [(text.get_text(), text.xy[0]) for text in ax.texts]
    assert labels == list(zip("123", suggestions.times, strict=True))


def test_bars_show_the_coverage(ax):
    coverage = validate_bands(estimate_bands(COURSE))
    plot.coverage(coverage, ax=ax)
    assert [bar.get_height() for bar in ax.patches] == coverage.coverage["covered"].tolist()


@pytest.mark.parametrize("draw", [plot.bands, plot.uncertainty, plot.coverage, plot.guide_density])
def test_another_result_is_refused(draw, ax):
    with pytest.raises(InputError, match="Expected the result of"):
        draw(COURSE, ax=ax)
