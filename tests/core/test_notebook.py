import dataclasses
import re

import biotempo as bt


def test_every_public_result_has_a_summary():
    classes = [each for name in bt.__all__ if dataclasses.is_dataclass(each := getattr(bt, name))]
    results = [each for each in classes if "excluded" in each.__dataclass_fields__]
    assert len(results) > 8
    assert [each for each in results if not hasattr(each, "_repr_html_")] == []


def test_a_summary_is_short_and_its_names_stay_text():
    table = bt.simulate.runs_and_pauses(30, rng=0).tracks.table
    table = table.assign(track="<b>$" + table["track"].astype(str) + "$")
    parsed = bt.parse_tracks(bt.read_tracks(table, length_unit="um", time_unit="s"))
    summary = parsed._repr_html_()
    assert "30 tracks" in summary
    assert re.findall(r"<details open><summary><code>(.*?)<", summary) == [".segments"]
    assert "&lt;b&gt;<span>$</span>t0000<span>$</span>" in summary
    assert len(summary) < 40_000


def test_bands_show_their_first_feature():
    bands = bt.estimate_bands(bt.simulate.responses(5, rng=0).course)
    assert "<th>high_95</th>" in bands._repr_html_()
