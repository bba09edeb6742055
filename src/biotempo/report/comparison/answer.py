"""Which conditions differ, and by how much.

The sentences, the table and the figure share one rule: a pair differs if it is among the
comparison's `significant` tests.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from biotempo.comparison import Comparison
from biotempo.core.phrases import counted
from biotempo.core.results import Table
from biotempo.plot.conditions import measure_label, shown_unit
from biotempo.plot.labels import short_names
from biotempo.report.comparison.sections import leading_chart, main_measures
from biotempo.report.content import Answer
from biotempo.report.wording import listed, number, quantity, with_error
from biotempo.stats import SIGNIFICANCE

MOST_NAMED = 6
# With more conditions, letters are too many to read.
MOST_LETTERED = 24


def answer(comparison: Comparison) -> Answer:
    """The main measures that differ, each condition's values, and the first of those measures."""
    if comparison.tests["p_value"].isna().all():
        return Answer("No test between the conditions could be made; tables/tests.csv says why.")
    main, significant = main_measures(comparison), comparison.significant
    differing = [name for name in main if name in set(significant["measure"])]
    sentences = [_difference(comparison, name) for name in differing]
    tested = set(comparison.tests.dropna(subset="p_value")["measure"])
    if alike := [_words(name) for name in main if name in tested and name not in differing]:
        sentences.append(f"No difference was shown in {listed(alike, 'or')}.")
    if untested := [_words(name) for name in main if name not in tested]:
        sentences.append(f"No test of {listed(untested, 'or')} could be made.")
    return Answer(
        " ".join(sentences),
        caveats=list(_caveats(comparison, bool(differing))),
        table=_table(comparison, main),
        chart=leading_chart(comparison, (differing or main)[0]),
    )


def findings(comparison: Comparison) -> Iterator[str]:
    """What the other measures show."""
    tests, main = comparison.tests, main_measures(comparison)
    if others := [name for name in comparison.significant["measure"].unique() if name not in main]:
        yield f"Conditions also differ in {listed([*map(_words, others)])}."
    if missing := int(tests["p_value"].isna().sum()):
        yield f"{counted(missing, 'test')} could not be made; tables/tests.csv says why."


def _difference(comparison: Comparison, measure: str) -> str:
    tests = comparison.significant.query("measure == @measure")
    label, name = measure_label(measure, ""), short_names(comparison.conditions)
    if len(tests) == 1:
        test: Any = tests.to_dict("records")[0]
        return (
            f"{label} in {name[test['b']]} is {_effect(test)} {name[test['a']]} {_support(test)}."
        )
    if (reference := _reference(comparison)) is None:
        order = comparison.ranks.query("measure == @measure").dropna(subset="value")["condition"]
        pairs = (comparison.tests["measure"] == measure).sum()
        return (
            f"{label} differs in {len(tests):,} of {counted(pairs, 'pair')}, and is lowest in "
            f"{name[order.iloc[0]]} and highest in {name[order.iloc[-1]]}."
        )
    rises = tests["effect"] > (tests["scale"] == "ratio")
    ways = [
        f"{way} in {listed([name[b] for b in rows['b']], most=MOST_NAMED)} ({_span(rows)})"
        for way, rows in {"higher": tests[rises], "lower": tests[~rises]}.items()
        if len(rows)
    ]
    return f"Against {name[reference]}, {_words(measure)} is {', and '.join(ways)}."


def _effect(test: Any) -> str:
    if test["scale"] == "ratio":
        return f"{number(test['effect'])} times that in"
    size = quantity(abs(test["effect"]), shown_unit(test["unit"])).strip()
    return f"{size} {'above' if test['effect'] > 0 else 'below'} that in"


def _support(test: Any) -> str:
    is_fall = test["scale"] != "ratio" and test["effect"] < 0
    low, high = (-test["high"], -test["low"]) if is_fall else (test["low"], test["high"])
    return f"(95% CI {number(low)} to {number(high)}; adjusted p = {test['p_adjusted']:.2g})"


def _span(tests: pd.DataFrame) -> str:
    is_ratio = tests["scale"].iloc[0] == "ratio"
    ends = " to ".join(dict.fromkeys(map(number, tests["effect"].abs().agg(["min", "max"]))))
    return f"{ends} times" if is_ratio else f"by {ends} {shown_unit(tests['unit'].iloc[0])}".strip()


def _caveats(comparison: Comparison, any_differs: bool) -> Iterator[str]:
    tests, significant = comparison.tests, comparison.significant
    if (tests["over"] == "tracks").any():
        yield (
            "With one replicate a side, tests are over tracks. They hold for these preparations "
            "only, not for the conditions at large."
        )
    if not any_differs:
        yield "That does not show that the conditions are alike: see how wide the intervals are."
    main = significant[significant["measure"].isin(main_measures(comparison))]
    if fragile := int((main["p_adjusted_all"] > SIGNIFICANCE).sum()):
        yield (
            f"Of these {counted(len(main), 'difference')}, {fragile:,} would not stand after "
            f"adjusting for all {tests['measure'].nunique()} measures tested, which matters unless "
            "the measure was chosen in advance."
        )


def _table(comparison: Comparison, measures: list[str]) -> Table:
    conditions, reference = pd.Index(comparison.conditions), _reference(comparison)
    replicates = comparison.per_replicate.groupby("condition")["replicate"].nunique()
    columns: dict[str, Any] = {"Condition": conditions, "Replicates": replicates[conditions].array}
    is_lettered = reference is None and len(conditions) <= MOST_LETTERED
    for measure in measures:
        means = comparison.ranks.query("measure == @measure").set_index("condition")
        tests = comparison.tests.query("measure == @measure")
        tests = tests.assign(differs=tests.index.isin(comparison.significant.index))
        marks = _effects(tests) if reference is not None else {}
        marks = _letters(tests, conditions) if is_lettered else marks
        columns[measure_label(measure, means["unit"].iloc[0])] = [
            f"{with_error(means['value'][each], means['sem'][each])} {marks.get(each, '')}".strip()
            for each in conditions
        ]
    rule = "(p ≤ 0.05, adjusted by Holm's method within each measure)"
    caption = "Mean ± s.e.m. of the replicates; a mean is geometric where effects are ratios."
    if (replicates == 1).all():
        caption = "Each value pools the tracks of its condition."
    if is_lettered:
        caption += f" Conditions that share no letter differ {rule}."
    elif reference is not None:
        caption += (
            f" A * marks those that differ from {reference} {rule}, with the ratio (×) or the "
            "difference."
        )
    frame = pd.DataFrame(columns)
    order = frame["Condition"].ne(reference).to_numpy().argsort(kind="stable")
    return Table("summary", caption, frame.take(order))


def _effects(tests: pd.DataFrame) -> dict[str, str]:
    rows = tests[tests["differs"]]
    signs = np.select([rows["scale"] == "ratio", rows["effect"] > 0], ["×", "+"], "")
    marks = zip(rows["b"], signs, rows["effect"], strict=True)
    return {name: f"* ({sign}{number(effect)})" for name, sign, effect in marks}


def _letters(tests: pd.DataFrame, conditions: "pd.Index[str]") -> dict[str, str]:
    """A compact letter display: two conditions share a letter unless they differ."""
    apart = {frozenset(pair) for pair in tests.loc[tests["differs"], ["a", "b"]].to_numpy()}
    groups: list[list[str]] = []
    for pair in combinations_with_replacement(conditions, 2):
        if frozenset(pair) not in apart and not any({*pair} <= {*group} for group in groups):
            groups.append(list(pair))
            for other in conditions:
                if not any(frozenset((other, member)) in apart for member in groups[-1]):
                    groups[-1].append(other)
    return {
        each: " ".join(_letter(place) for place, group in enumerate(groups) if each in group)
        for each in conditions
    }


def _letter(place: int) -> str:
    lap, letter = divmod(place, 26)
    return f"{chr(ord('a') + letter)}{lap or ''}"


def _reference(comparison: Comparison) -> Any:
    """The condition that every other is tested against, if there is one."""
    firsts = comparison.tests["a"].unique()
    return firsts[0] if len(firsts) == 1 else None


def _words(measure: str) -> str:
    label = measure_label(measure, "")
    return label[0].lower() + label[1:] if label[1:2].islower() else label
