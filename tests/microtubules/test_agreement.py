from dataclasses import replace

import pytest
from scipy import stats

import biotempo as bt
from biotempo.microtubules import microtubule_agreement


def renamed(tracks, rename):
    track = tracks.table["track"].cat.rename_categories(rename)
    return replace(tracks, table=tracks.table.assign(track=track))


def test_the_t_test_and_deviation_are_the_papers(found, simulated):
    agreement = microtubule_agreement(found, simulated.traced)
    ours, theirs = (
        side.events.query("kind == 'growth'")["rate"] for side in (found, agreement.marked)
    )
    growth = agreement.rates.iloc[0]
    assert growth["p_value"] == pytest.approx(stats.ttest_ind(ours, theirs).pvalue)
    assert growth["deviation"] == pytest.approx(ours.mean() / theirs.mean() - 1)


def test_transitions_match_once_within_the_tolerance_and_the_traced_time(trace):
    marked = trace((0, 5), (60, 8), (62, 6), (150, 9), (152, 7), (200, 9))
    found = trace(
        *[(0, 5), (55, 8), (56, 7), (61, 8), (63, 6), (157, 9), (158, 7), (300, 12), (305, 8)]
    )
    agreement = microtubule_agreement(found, marked)
    assert agreement.scores.iloc[0, :4].tolist() == ["catastrophe", 3, 2, 1]
    assert agreement.transitions.query("matched").iloc[0, 2:4].tolist() == [61, 60]


def test_rates_are_compared_over_the_traced_time_only(trace):
    found = trace((0, 5), (60, 7), (64, 5), (124, 11))
    rates = microtubule_agreement(found, trace((0, 5), (60, 7))).rates
    assert rates.loc[0, ["found", "marked"]].tolist() == pytest.approx([2, 2])


def test_no_transitions_give_no_score(trace):
    found = trace((0, 1), (60, 3))
    assert microtubule_agreement(found, found).scores["f1"].isna().all()


def test_names_pair_past_a_files_name_and_the_rest_are_listed(found, simulated):
    marked = renamed(simulated.traced, lambda name: f"clicks/{name.replace('t0003', 'other')}")
    names = [name.removeprefix("clicks/") for name in marked.labels["track"]]
    marked = replace(marked, origins=marked.labels[[]].assign(file="clicks", name=names))
    agreement = microtubule_agreement(found, marked)
    assert agreement.excluded["track"].tolist() == ["t0003", "clicks/other"]
    assert agreement.scores["f1"].min() > 0.9


def test_a_tracing_of_other_microtubules_is_refused(found, simulated):
    with pytest.raises(bt.InputError, match="same names"):
        microtubule_agreement(found, renamed(simulated.traced, str.upper))
