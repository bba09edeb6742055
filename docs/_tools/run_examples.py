"""A Sphinx extension that runs the manual's examples, and shows what they print and draw.

Each page starts in a new copy of the demo's `examples` folder. Its `python` blocks share their
variables. In its `sh` blocks, each line that begins with `biotempo` is run. An example that fails
is a warning of the build.
"""

import base64
import io
import shlex
import shutil
import traceback
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from biotempo.cli import main
from biotempo.workflow.demos.examples import write_examples

# Sphinx collects a page's images at priority 500.
BEFORE_IMAGES = 400


def setup(app: Sphinx) -> dict[str, bool]:
    """Write the demo's files once, and run each page as it is read."""
    plt.switch_backend("agg")
    # Awkward on purpose, as users' folders are.
    scratch = TemporaryDirectory(prefix="données simulées ")
    write_examples(Path(scratch.name))
    app.connect("doctree-read", partial(run_page, Path(scratch.name)), priority=BEFORE_IMAGES)
    app.connect("build-finished", lambda *_: scratch.cleanup())
    return {"parallel_read_safe": False}


def run_page(scratch: Path, app: Sphinx, page: nodes.document) -> None:
    """Run a page's examples in order, and put their results after them."""
    runners = {"python": partial(run_python, variables={}), "sh": run_commands}
    examples = [
        each for each in page.findall(nodes.literal_block) if each.get("language") in runners
    ]
    with chdir(shutil.copytree(scratch / "examples", scratch / "pages" / app.env.docname)):
        for example in examples:
            printed = io.StringIO()
            try:
                with redirect_stdout(printed), redirect_stderr(printed):
                    runners[example["language"]](example.astext())
            except Exception:
                details = printed.getvalue() + traceback.format_exc()
                getLogger(__name__).warning("The example failed.\n%s", details, location=example)
            results = [*text_nodes(printed.getvalue()), *figure_nodes()]
            example.parent.insert(example.parent.index(example) + 1, results)


def run_python(code: str, variables: dict[str, object]) -> None:
    """Run a block, with the variables of those before it."""
    exec(compile(code, "<example>", "exec"), variables)


def run_commands(script: str) -> None:
    """Run in this process, which saves seconds of imports for each command."""
    for line in script.replace("\\\n", " ").splitlines():
        if line.startswith("biotempo ") and (status := main(shlex.split(line, comments=True)[1:])):
            raise RuntimeError(f"Exit status {status}: {line}")


def text_nodes(text: str) -> list[nodes.literal_block]:
    """What was printed, if anything."""
    text = text.rstrip()
    block = nodes.literal_block(text, text, language="text", classes=["example-output"])
    return [block] if text else []


def figure_nodes() -> list[nodes.image]:
    """The open figures, which are then closed."""
    images = []
    for number in plt.get_fignums():
        picture = io.BytesIO()
        plt.figure(number).savefig(picture, format="png")
        uri = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
        images.append(nodes.image(uri=uri, alt="The figure that this example draws"))
    plt.close("all")
    return images
