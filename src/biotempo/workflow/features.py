"""A whole analysis of the features of a time course."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from biotempo.core.batches import Progress
from biotempo.core.errors import InputError
from biotempo.core.options import Options
from biotempo.data.course import TimeCourse
from biotempo.features import (
    Changes,
    Clusters,
    Differences,
    Rhythms,
    check_samples,
    cluster_features,
    compare_courses,
    find_changes,
    find_rhythms,
)
from biotempo.features.differences import control_of
from biotempo.features.options import DifferenceOptions, FeatureOptions
from biotempo.features.results import FeatureTests
from biotempo.features.tables import joined
from biotempo.report.content import Report
from biotempo.report.features import FeatureStudy, features_report
from biotempo.workflow.commands.features import FeaturesCommand
from biotempo.workflow.courses import each_condition, read_course


def analyse(
    command: FeaturesCommand, executor: Executor | None, progress: Progress | None
) -> Report:
    """Answer each question that the design allows. One that was asked for has to be answered."""
    course = read_course(command)
    tests: list[FeatureTests] = []
    skipped: list[str] = []
    if command.rhythms or command.cycling.period is not None:
        tests.append(find_rhythms(course, **vars(command.cycling)))
    if command.comparing.control is not None or len(course.conditions) > 1:
        control = control_of(course, command.comparing.control)
        try:
            tests.append(_differences(course, replace(command.comparing, control=control), skipped))
        except InputError as refusal:
            if command.comparing.control is not None:
                raise
            skipped.append(f"Conditions were not compared. {refusal}")
    options, clusters = vars(FeatureOptions.of(vars(command.comparing))), None
    try:
        parts, refused = each_condition(course, lambda part, _: find_changes(part, **options))
    except InputError as refusal:
        if not tests:
            raise
        skipped.append(f"Change over {course.time_name} was not tested. {refusal}")
    else:
        tests.append(_as_one(parts, course))
        skipped += refused
        clusters = cluster_features(tests[-1].course, **vars(command.clustering))
    return features_report(FeatureStudy(tests, clusters, check_samples(course), skipped))


def report_on(
    result: Changes | Differences | Rhythms | Clusters, options: Options, executor: Executor | None
) -> Report:
    """The report on one result. Clusters come with the test that chose their features."""
    check = check_samples(result.course)
    if isinstance(result, Clusters):
        changes = find_changes(result.course, **vars(FeatureOptions.of(vars(result.settings))))
        return features_report(FeatureStudy([changes], result, check))
    return features_report(FeatureStudy([result], None, check))


def _differences(
    course: TimeCourse, options: DifferenceOptions, skipped: list[str]
) -> FeatureTests:
    """Compare each condition that allows it, and add to `skipped` why any other does not."""
    condition = course.samples["condition"]

    def compared(part: TimeCourse, _: int) -> Differences:
        is_in_pair = condition.isin([options.control, *part.conditions]).to_numpy()
        return compare_courses(course.with_samples(is_in_pair), **vars(options))

    others = course.with_samples((condition != options.control).to_numpy())
    parts, refused = each_condition(others, compared)
    skipped += refused
    return _as_one(parts, course)


def _as_one(parts: Sequence[FeatureTests], course: TimeCourse) -> FeatureTests:
    """The results of some of a course's conditions, together."""
    names = [name for part in parts for name in part.course.conditions]
    return replace(
        parts[0],
        table=joined([part.table for part in parts]),
        notes=tuple(note for part in parts for note in part.notes),
        course=course.with_samples(course.samples["condition"].isin(names).to_numpy()),
    )
