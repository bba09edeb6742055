"""The manual's settings. Build it with: sphinx-build --fail-on-warning docs build/manual."""

import logging
import sys
from pathlib import Path

import biotempo

sys.path.append(str(Path(__file__).parent / "_tools"))
# Otherwise one of the theme's dependencies turns on every library's log.
logging.basicConfig(level=logging.WARNING, force=True)

project = "biotempo"
author = "The biotempo developers"
release = biotempo.__version__

extensions = [
    "cyclopts.sphinx_ext",
    "myst_parser",
    "run_examples",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
# Docstrings put names in single backticks, and options begin with two hyphens.
default_role = "literal"
smartquotes = False

autodoc_default_options = {"members": True, "member-order": "groupwise"}
autodoc_typehints = "none"
autosummary_generate = False
# Unlike the built-in section, this one allows several names on a line.
napoleon_custom_sections = [("Attributes", "params_style")]
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"biotempo {release}"
html_show_copyright = False
html_static_path = ["_static"]
html_css_files = ["manual.css"]


def setup(app):
    """Run `keep_colons` before napoleon, whose priority is 500."""
    app.connect("autodoc-process-docstring", keep_colons, priority=400)


def keep_colons(app, what, name, member, options, lines):
    """Give each property an empty type, as napoleon takes all before a colon for one."""
    if what == "property" and lines:
        lines[0] = f": {lines[0]}"
