from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure

from biotempo import InputError, plot, simulate
from biotempo.phases import find_phases, phase_networks


@pytest.fixture(scope="module")
def phases():
    """Breaks before the third and sixth of 8 times, each with 3 replicates."""
    course = simulate.replicated_steps(400, rng=0).course
    values = course.values.rename(index=lambda name: rf"_$\{name}$")
    return find_phases(replace(course, values=values))


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_heat_map_has_a_line_between_the_samples_at_each_break(phases, ax):
    plot.phase_heatmap(phases, count=50, ax=ax)
    assert ax.images[0].get_array().shape == (50, 24)
    assert [line.get_xdata()[0] for line in ax.lines] == [5.5, 14.5]
    assert [text.get_text() for text in ax.texts] == ["A", "B", "C"]


def test_times_of_one_phase_are_the_most_alike(phases, ax):
    similarity = plot.time_similarity(phases, ax=ax).images[0].get_array()
    assert np.diag(similarity).tolist() == pytest.approx([1] * 8)
    assert similarity[0, 1] > 0 > similarity[1, 2]


def test_the_ring_is_on_the_chosen_number_and_a_phase_for_each_time_explains_all(phases, ax):
    curve, ring = plot.break_evidence(phases, ax=ax).lines
    assert ring.get_xydata().tolist() == [[2, curve.get_ydata()[2]]]
    assert curve.get_ydata()[[0, -1]] == pytest.approx([0, 100])


def test_each_row_of_segmentations_covers_the_course(phases, ax):
    bars = plot.segmentations(phases, ax=ax).patches
    assert [bar.get_width() for bar in bars[:6]] in ([8, 2, 6, 2, 3, 3], [8, 5, 3, 2, 3, 3])


def test_feature_names_stay_text_in_the_key(phases, ax):
    key = plot.driver_profiles(phases, 1, count=3, ax=ax).get_legend()
    assert [text.get_text() for text in key.get_texts()] == phases.drivers["feature"][:3].tolist()
    ax.figure.savefig(BytesIO(), format="svg")
    with pytest.raises(InputError, match="no break 3"):
        plot.driver_profiles(phases, 3, ax=ax)


def test_the_later_network_draws_that_phases_edges(phases, ax):
    networks = phase_networks(phases, max_nodes=40)
    plot.network_change(networks, 1, "later", ax=ax)
    assert (
        sum(len(edges.get_segments()) for edges in ax.collections) == networks.summary["edges"][1]
    )
