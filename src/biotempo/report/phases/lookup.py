"""The list of the phases report's viewer: the clearest drivers first."""

from collections.abc import Sequence

import pandas as pd
from pandas.util import hash_pandas_object

from biotempo.data.course import TimeCourse
from biotempo.report.content import Section
from biotempo.report.phases.condition import ConditionPhases
from biotempo.report.viewers.feature_list import FeatureList
from biotempo.report.viewers.features import course_section
from biotempo.report.viewers.listing import detail


def lookup(
    course: TimeCourse, conditions: Sequence[ConditionPhases], excluded: pd.DataFrame
) -> Section:
    """Every feature of the whole course, with the break at which it changes most clearly."""
    drivers = pd.concat([_drivers(course, each) for each in conditions]).dropna()
    clearest = drivers.sort_values("clarity", ascending=False, kind="stable").drop_duplicates("row")
    clearest = clearest.set_index("row")
    details = pd.Series(
        [
            detail(f"{'up' if difference > 0 else 'down'} at break {number}", condition)
            for difference, number, condition in zip(
                clearest["difference"], clearest["break"], clearest["condition"], strict=True
            )
        ],
        clearest.index,
        object,
    )
    rows = range(len(course.values))
    scores = {"Clearest drivers first": clearest["clarity"].reindex(rows).to_numpy(float)}
    features = FeatureList(
        details.reindex(rows, fill_value="").tolist(), scores if len(drivers) else {}, excluded
    )
    return course_section(course, features, [each.phases for each in conditions])


def _drivers(course: TimeCourse, condition: ConditionPhases) -> pd.DataFrame:
    """Its drivers, by their rows in the whole course. Names may repeat, so values are matched."""
    analysed, drivers = condition.course.values, condition.phases.drivers
    keys = hash_pandas_object(course.select(condition.name).values[analysed.columns]).to_numpy()
    found = drivers[["break", "difference"]].assign(
        key=hash_pandas_object(analysed).to_numpy()[drivers["row"].to_numpy(int)],
        clarity=drivers["level_score"].abs(),
        condition=condition.title,
    )
    return found.merge(pd.DataFrame({"key": keys, "row": range(len(keys))}))
