"""What the reports on a time course share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import biotempo as bt
from biotempo.data.course import TimeCourse
from biotempo.report.courses import CourseCondition, merged_answers, preparation, with_titles


@dataclass(frozen=True, eq=False)
class Named(CourseCondition):
    label: str

    @property
    def course(self):
        return TimeCourse(pd.DataFrame(), pd.DataFrame({"condition": [self.label]}))


def test_titles_tell_long_names_apart():
    names = [f"HeLa cells with {dose} nM taxol, second day" for dose in (5, 50)]
    assert [each.title for each in with_titles([*map(Named, names)])] == ["…5…", "…50…"]


def test_conditions_with_one_answer_share_it():
    answers = {Named("a"): "Yes.", Named("b"): "No.", Named("c"): "Yes."}
    assert merged_answers(answers) == "a and c: Yes. b: No."
    assert merged_answers({Named("all"): "Yes."}) == "Yes."


def test_methods_state_the_scaling_the_offset_and_the_filter():
    counts = np.random.default_rng(0).poisson(100, (30, 4))
    counts[0] = [0, 1, 0, 2]
    table = pd.DataFrame(counts, [f"g{n}" for n in range(30)], ["0h", "1h", "2h", "4h"])
    course = bt.read_time_course(table, transform="counts")
    text = preparation(course, course.excluded)
    for step in ("log2(count + 1)", "median of ratios", "5 scaled counts", "barely detected (1)"):
        assert step in text


def test_coverage_with_no_interval_shows_a_dash(tmp_path):
    bands = bt.estimate_bands(bt.simulate.responses(2, rng=0).course)
    page = bt.write_report(bands, tmp_path, withhold=[4]).read_text(encoding="utf-8")
    assert "Do the bands hold?" in page
    assert "nan%" not in page
