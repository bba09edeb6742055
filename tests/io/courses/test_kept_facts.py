import pandas as pd

import biotempo as bt

LEVELS = pd.DataFrame(
    {"gene_id": ["e1", "e2", "e3"], "gene_name": ["Per1", "Actb", "Cry1"], "a": [1.0, 2, 3]}
).assign(b=[2.0, 2, 1], c=[3.0, 2, 2], d=[4.0, 2, 5])
SHEET = pd.DataFrame({"sample": [*"abcd"], "hour": [0, 1, 0, 1], "cage": [*"ppqq"], "Batch": 7})


def test_symbols_are_cut_along_with_the_rows():
    course = bt.read_time_course(LEVELS, samples=SHEET.drop(columns="cage"))
    assert course.values.index.tolist() == ["e1", "e3"]
    assert course.symbols.tolist() == ["Per1", "Cry1"]


def test_subject_and_batch_are_kept_as_text_and_are_not_conditions():
    course = bt.read_time_course(LEVELS, samples=SHEET, columns={"subject": "cage"})
    assert course.samples["subject"].tolist() == [*"pqpq"]
    assert set(course.samples["batch"]) == {"7"}
    assert course.conditions == ["all"]
