"""`biotempo demo`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from biotempo.cli.running import run_and_summarise
from biotempo.cli.terminal import print_heading
from biotempo.cli.workers import EVERY_CORE, Workers


def demo(
    *,
    output: Annotated[Path, Parameter(alias="-o", show_default=True)] = Path("biotempo-demo"),
    workers: Workers = EVERY_CORE,
) -> None:
    """Write simulated example files, and analyse them.

    Parameters
    ----------
    output
        The folder to write to.
    """
    from biotempo.workflow.bands_demo import responses_settings
    from biotempo.workflow.demo import write_examples
    from biotempo.workflow.microtubules_demo import experiment_settings
    from biotempo.workflow.phases_demo import course_settings

    settings = write_examples(output)
    print_heading(f"Simulated tracks: {settings.files[0].parent}")
    run_and_summarise(settings, workers)

    experiment = experiment_settings(settings.files[0].parent, output / "microtubules")
    print_heading(f"Simulated microtubules: {experiment.files[0]}")
    run_and_summarise(experiment, workers)

    course = course_settings(settings.files[0].parent, output / "phases")
    print_heading(f"Simulated time course: {course.files[0]}")
    run_and_summarise(course, workers)

    responses = responses_settings(course.files[0].parent, output / "bands")
    print_heading(f"Simulated responses: {responses.files[0]}")
    run_and_summarise(responses, workers)
