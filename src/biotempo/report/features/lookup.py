"""The list of the features report's viewer: the most significant first."""

import numpy as np
import pandas as pd

from biotempo.core.arrays import Floats
from biotempo.features import Changes, Differences, Rhythms
from biotempo.features.results import FeatureTests
from biotempo.report.content import Section
from biotempo.report.features.study import FeatureStudy
from biotempo.report.viewers.feature_list import FeatureList
from biotempo.report.viewers.features import course_section
from biotempo.report.viewers.listing import detail

# For each test: its order of the list, and what a significant feature does.
WORDS: dict[type[FeatureTests], tuple[str, str]] = {
    Changes: ("Clearest changes first", "changes"),
    Differences: ("Clearest differences first", "differs"),
    Rhythms: ("Clearest rhythms first", "cycles"),
}


def lookup(study: FeatureStudy, excluded: pd.DataFrame) -> Section:
    """Every feature, with the tests that it passes in any condition, and its cluster."""
    remarks = [
        np.where(_least(test, "p_adjusted") <= test.settings.fdr, WORDS[type(test)][1], "")
        for test in study.tests
    ]
    remarks += [
        np.where(_least(test, "level_p_adjusted") <= test.settings.fdr, "other level", "")
        for test in study.tests
        if isinstance(test, Differences)
    ]
    if study.clusters is not None:
        numbers = study.clusters.table["cluster"].astype("string")
        remarks.append(("cluster " + numbers).fillna("").to_numpy())
    scores = {WORDS[type(test)][0]: -_least(test, "p_value") for test in study.tests}
    details = [detail(*parts) for parts in zip(*remarks, strict=True)]
    return course_section(study.check.course, FeatureList(details, scores, excluded))


def _least(test: FeatureTests, column: str) -> Floats:
    """For each feature, its least value in any condition."""
    by_condition = test.table[column].to_numpy().reshape(-1, len(test.course.values))
    return np.asarray(np.fmin.reduce(by_condition))
