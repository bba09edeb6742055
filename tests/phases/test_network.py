from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.spatial.distance import cdist

from biotempo import InputError, simulate
from biotempo.phases import find_phases, phase_networks
from biotempo.phases._kernels import graphs
from biotempo.phases.network import distances
from biotempo.phases.network.similarity import edge_threshold, similarities
from biotempo.phases.options import PhaseOptions


def as_bits(joined):
    bits = np.empty((len(joined), -(-len(joined) // 64)), np.uint64)
    graphs.pack_edges(joined.astype(np.float32), 0.5, 0, bits)
    return bits


@pytest.mark.parametrize(("nodes", "density"), [(3, 1), (20, 0), (64, 0.03), (70, 0.3)])
def test_centralities_are_those_of_networkx(nodes, density):
    nx = pytest.importorskip("networkx")
    random = nx.gnp_random_graph(nodes, density, seed=1)
    bipartite = nx.complete_bipartite_graph(nodes // 2, nodes - nodes // 2)
    for graph in (random, bipartite, nx.path_graph(nodes)):
        bits = as_bits(nx.to_numpy_array(graph))
        for name, centrality in distances.CENTRALITIES.items():
            expected = list(getattr(nx, f"{name}_centrality")(graph).values())
            assert centrality(bits) == pytest.approx(expected, abs=1e-12)


def test_similarities_match_their_definitions():
    values = np.random.default_rng(0).integers(5, size=(6, 9)).astype(float)
    expected = {name: pd.DataFrame(values.T).corr(name) for name in ("pearson", "spearman")}
    expected["euclidean"] = 1 / (1 + cdist(values, values) / 3)
    for name, matrix in expected.items():
        np.testing.assert_allclose(similarities(values, values, name), matrix, atol=1e-6)


def test_mutual_information_is_one_bit_for_a_shared_switch_and_none_for_an_independent_one():
    values = np.array([[0.0, 0, 1, 1], [5, 5, 2, 2], [0, 1, 0, 1], [3, 3, 3, 3]])
    found = similarities(values[:1], values, "mutual_information")
    assert found[0] == pytest.approx([1, 1, 0, 0], abs=1e-6)


def test_a_flat_window_correlates_with_nothing():
    values = np.array([[0.1] * 7, [0.1] * 7, range(7)])
    assert not similarities(values[:2], values, "pearson").any()


@pytest.mark.parametrize("memory", [0, 0.9])
def test_the_threshold_holds_its_level_when_adjacent_times_depend(memory):
    kicks = np.random.default_rng(0).normal(size=(400, 400))
    values = lfilter([1], [1, -memory], kicks)[:, 50:]
    unrelated = abs(np.corrcoef(values[:, :10])[np.triu_indices(400, 1)])
    passing = np.mean(unrelated > edge_threshold(values, 10, "pearson", 0.05))
    assert passing == pytest.approx(0.05, abs=0.015)


@pytest.mark.parametrize("name", ["density", "degree"])
def test_tiled_distances_are_those_of_whole_matrices(name, monkeypatch):
    monkeypatch.setattr(distances, "TILE", 64)
    values = np.random.default_rng(0).normal(size=(150, 16))
    settings = PhaseOptions(method="network", network_property=name, edge_level=0.1)

    def network(start, end):
        threshold = edge_threshold(values, end - start, "pearson", 0.1)
        return (abs(np.corrcoef(values[:, start:end])) > threshold) & ~np.eye(150, dtype=bool)

    found = distances.segment_distances(values, 5, settings)
    meetings = np.argwhere(np.isfinite(found))
    # By hand: 7 single breaks, and both breaks of (5, 10), (5, 11) and (6, 11).
    assert len(meetings) == 7 + 2 * 3
    for at, end, start in meetings:
        first, second = network(start, at), network(at, end)
        if name == "density":
            expected = (first ^ second).sum() / (first | second).sum()
        else:
            expected = np.linalg.norm(first.sum(axis=1) - second.sum(axis=1)) / 149
        assert found[at, end, start] == pytest.approx(expected, rel=1e-3)


def test_degree_finds_most_breaks_of_the_papers_design():
    cases = [simulate.switching_profiles(rng=seed) for seed in range(8)]
    found = [find_phases(case.course, method="network", n_breaks=3).breaks for case in cases]
    scores = [case.score(b["next_time"], 1).f1 for case, b in zip(cases, found, strict=True)]
    assert np.mean(scores) > 0.7


@pytest.mark.parametrize("penalty", ["count", "length", "none"])
def test_the_middle_segmentation_is_chosen_on_any_number_of_threads(penalty, monkeypatch):
    monkeypatch.setattr(distances, "PAIRS_PER_JOB", 100_000)
    course = simulate.switching_profiles(rng=0).course
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(3) as three:
        phases, again = (
            find_phases(course, method="network", penalty=penalty, executor=threads)
            for threads in (one, three)
        )
    pd.testing.assert_frame_equal(phases.sweep, again.sweep, check_exact=True)
    by_weight = phases.sweep.groupby("weight")["next_time"].agg(tuple)
    assert len(by_weight) == (1 if penalty == "none" else 20)
    distinct = by_weight.drop_duplicates().tolist()
    assert tuple(phases.breaks["next_time"]) == distinct[(len(distinct) - 1) // 2]
    assert np.isnan(phases.p_value)
    assert phases.verdict == "untested"


def test_density_is_swept_over_the_papers_range_and_does_not_take_every_break():
    course = simulate.switching_profiles(rng=0).course
    phases = find_phases(course, method="network", network_property="density")
    # The paper's Table 1 ends at a weight of 6, for distances of at most 1.
    assert 5 < phases.sweep["weight"].max() <= 8
    assert 1 < len(phases.breaks) < 8


def test_the_filter_reads_values_before_the_log_and_lists_what_it_drops():
    course = simulate.switching_profiles(6, rng=0).course
    unlogged = course.values * 0 + 10
    unlogged.iloc[:5, 0] = 1000
    values = course.values.copy()
    values.iloc[0, 3] = np.nan
    phases = find_phases(replace(course, values=values, raw=unlogged), method="network")
    assert phases.excluded.to_numpy().tolist() == [
        ["gene0001", "no value at some time"],
        ["gene0006", "coefficient of variation below 1"],
    ]
    with pytest.raises(InputError, match="min_cv=0"):
        find_phases(replace(course, values=course.values + 20), method="network")
    with pytest.raises(InputError, match="negative values"):
        find_phases(course, method="network", min_cv=1)


def test_a_job_of_days_is_refused_with_the_option_that_shrinks_it():
    course = simulate.switching_profiles(20_000, rng=0).course
    with pytest.raises(InputError, match=r"max_features=\d+"):
        find_phases(course, method="network", network_property="betweenness")
    assert len(find_phases(course, method="network", max_features=30).course.values) == 30


def test_edges_are_the_correlations_within_a_phase_that_pass_its_threshold():
    course = simulate.rewired_modules(40, share=1, noise=0.3, rng=0).course
    networks = phase_networks(find_phases(course, n_breaks=2))
    first = networks.summary.iloc[0]
    correlations = course.values.iloc[:, : int(first["points"])].T.corr()
    edges = networks.edges.query("phase == 1")
    assert len(edges) == (np.sum(abs(correlations.to_numpy()) > first["threshold"]) - 40) / 2 > 0
    expected = [correlations.loc[a, b] for a, b in edges[["source", "target"]].to_numpy()]
    assert edges["similarity"].tolist() == pytest.approx(expected, abs=1e-5)
    changes = networks.across(1)["change"].value_counts()
    assert changes["kept"] + changes["lost"] == len(edges)
    assert changes["kept"] + changes["gained"] == networks.summary["edges"][1]


def test_short_phases_have_no_network_and_repeated_names_stay_apart():
    course = simulate.replicated_steps(300, breaks=[1], rng=0).course
    values = course.values.set_axis(["a (2)"] + ["a"] * 299)
    networks = phase_networks(find_phases(replace(course, values=values), n_breaks=1))
    assert networks.excluded["phase"].tolist() == [1]
    assert networks.nodes["node"].nunique() == 300
    with pytest.raises(InputError, match="Break 1 does not lie"):
        networks.across(1)
