"""Build the manual with `python -m sphinx -W docs build/manual`. It needs no network."""

import sys
from pathlib import Path

from pygments.lexers.special import TextLexer

import fossilfea

docs = Path(__file__).parent
sys.path[:0] = [str(docs / "_extensions"), str(docs.parent / "tests" / "helpers")]

project = "fossilfea"
release = fossilfea.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "numpydoc",
    "sphinx_copybutton",
    "contents",
    "mathml",
    "public_api",
]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4

# Readers copy quoted values and --flags from the text.
smartquotes = False

default_role = "code"
add_module_names = False
autodoc_typehints = "none"
autodoc_preserve_defaults = True
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"fossilfea {release}"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_math_renderer = "mathml"
html_show_copyright = False
html_copy_source = False
# A page that is opened from disk cannot fetch them.
html_show_search_summary = False


def setup(app):
    app.add_lexer("csv", TextLexer)
