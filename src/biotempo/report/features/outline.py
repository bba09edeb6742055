"""The parts of the report on features, in order."""

from collections.abc import Iterator
from pathlib import Path

from biotempo.features import Differences
from biotempo.report.content import Answer, Report
from biotempo.report.features import findings, sections
from biotempo.report.features.lookup import lookup
from biotempo.report.features.methods import caveats, methods
from biotempo.report.features.study import FeatureStudy
from biotempo.report.features.tables import excluded_table, leading_table, saved_tables


def features_report(study: FeatureStudy) -> Report:
    """Answer the main question, and then show what else was found."""
    main, course, excluded = study.tests[0], study.check.course, excluded_table(study)
    parts = [
        lookup(study, excluded.frame),
        *(sections.of_test(result, opens_report=result is main) for result in study.tests),
        sections.of_clusters(study.clusters),
        sections.of_samples(study.check),
    ]
    return Report(
        title="Features of a time course",
        sources=[Path(source).name for source in course.sources],
        answer=Answer(
            findings.verdict(main),
            [*study.skipped, *findings.poor_samples(study.check), *findings.gaps(main)],
            leading_table(main),
            next(iter(sections.charts_of(main, opens_report=True)), None),
        ),
        findings=list(filter(None, _other_findings(study))),
        sections=[section for section in parts if section is not None],
        excluded=excluded,
        notes=[*course.notes, *dict.fromkeys(note for each in study.tests for note in each.notes)],
        caveats=list(caveats(study)),
        files=[*saved_tables(study), excluded],
        methods=methods(study, excluded.frame),
    )


def _other_findings(study: FeatureStudy) -> Iterator[str]:
    for place, result in enumerate(study.tests):
        if place:
            yield findings.verdict(result)
        if isinstance(result, Differences):
            yield findings.levels(result)
    if study.clusters is not None and study.clusters.sizes:
        yield findings.grouping(study.clusters)
