"""The manual as a site: `sphinx-build -W docs site`."""

import os
import re
from pathlib import Path

import ordlab

DOCS = Path(__file__).resolve().parent

# Pages that live beside what they describe. Their text goes before that of the page named here.
HOUSED_ELSEWHERE = {"index": DOCS.parent / "README.md", "config": DOCS.parent / "config/README.md"}

project, release = "ordlab", ordlab.__version__
extensions = ["myst_parser", "numpydoc", "sphinx.ext.autodoc", "sphinx_gallery.gen_gallery"]
exclude_patterns = ["gallery"]
html_theme, html_show_copyright = "furo", False
default_role = "literal"
myst_heading_anchors = 4
autodoc_typehints = "none"
numpydoc_show_class_members = False
toc_object_entries_show_parents = "hide"
sphinx_gallery_conf = {
    "examples_dirs": "gallery",
    "gallery_dirs": "examples",
    "download_all_examples": False,
    "write_computation_times": False,
    "show_signature": False,
}


def relink(text, origin):
    """Mend the links of a page that is read from `origin`, which are written for the repository."""
    pages = {path: f"{name}.md" for name, path in HOUSED_ELSEWHERE.items()}
    pages |= {path: path.name for path in DOCS.glob("*.md")}

    def mended(link):
        image, label, target, anchor = link.groups("")
        path = (origin.parent / target).resolve()
        if not path.exists():
            return link[0]  # for Sphinx to report
        if image:
            return f"![{label}]({os.path.relpath(path, DOCS)})"
        if path in pages:
            return f"[{label}]({pages[path]}{anchor})"
        name = path.relative_to(DOCS.parent).as_posix()  # not a page, so say where it is
        return label if name in label else f"{label} (`{name}`)"

    return re.sub(r"(!?)\[([^\]]+)\]\((?!https?:)([^)#\s]+)(#[^)]*)?\)", mended, text)


def read_page(app, name, source):
    if name in HOUSED_ELSEWHERE:
        origin = HOUSED_ELSEWHERE[name]
        source[0] = relink(origin.read_text("utf-8"), origin) + "\n" + source[0]
    elif (DOCS / f"{name}.md").exists():
        source[0] = relink(source[0], DOCS / f"{name}.md")


def setup(app):
    app.connect("source-read", read_page)
