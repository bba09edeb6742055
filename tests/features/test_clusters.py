import pandas as pd
import pytest

import biotempo as bt
from biotempo.simulate import changing_features, cycling_features


@pytest.mark.parametrize("shapes", [1, 2, 6])
def test_shared_shapes_are_found_with_their_number(shapes):
    simulated = changing_features(2000, shapes=shapes, times=range(10), rng=0)
    clusters = bt.cluster_features(simulated.course)
    assert len(clusters.sizes) == shapes
    assert list(clusters.sizes.values()) == sorted(clusters.sizes.values(), reverse=True)
    crossed = pd.crosstab(clusters.table.set_index("feature")["cluster"], simulated.truth["shape"])
    assert crossed.max().sum() > 0.95 * crossed.sum().sum()
    assert len(clusters.members(1)) == clusters.sizes[1]


def test_a_continuum_is_cut_into_few_clusters():
    course = cycling_features(3000, share=0.6, amplitude=1.5, rng=0).course
    assert 3 <= len(bt.cluster_features(course).sizes) <= 6
    assert len(bt.cluster_features(course, n_clusters=9).sizes) == 9


def test_where_nothing_changes_there_are_no_clusters():
    clusters = bt.cluster_features(changing_features(200, share=0, rng=0).course)
    assert clusters.table["cluster"].isna().all()
    assert repr(clusters) == "Clusters(0 clusters of no features)"
    with pytest.raises(bt.InputError, match="no cluster 1"):
        clusters.members(1)


def test_two_times_give_up_and_down():
    course = changing_features(1000, times=[0, 1], shapes=2, rng=0).course
    last = bt.cluster_features(course).profiles.query("time == 1")
    assert sorted(last["mean"]) == pytest.approx([-1, 1])
