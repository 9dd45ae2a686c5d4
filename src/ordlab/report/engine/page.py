"""From sections to files: their tables, their figures and the pages that show them."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from ordlab.core.files import scratch_folder
from ordlab.report.engine import formats, style
from ordlab.report.engine.folder import replace_report, write_files
from ordlab.report.engine.items import Figure, Item, Page, Section, Table

TABLE_FORMATS = {
    "csv": formats.to_csv,
    "md": formats.to_markdown,
    "tex": formats.to_latex,
    "tabular.tex": formats.to_tabular,
}


def write_report(
    stamp: Path, title: str, sections: Sequence[Section], data_files: Mapping[str, str]
) -> None:
    """Write index.html, its tables and its figures beside `stamp`, in place of an older report.

    `stamp` is a file named `.ordlab-COMMAND`, which will list what was written. `data_files`
    are further files, by name and text, to which the foot of the page links.
    """
    with scratch_folder() as folder:
        save_tables(sections, folder)
        save_figures(sections, folder)
        pages = page_texts(
            [Page("index", title)], sections, folder, folder, data_files=list(data_files)
        )
        files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        }
    texts = {**data_files, **pages}
    replace_report(stamp, files | {name: text.encode() for name, text in texts.items()})


def save_tables(sections: Sequence[Section], folder: Path, note: str = "") -> None:
    """Write each table as CSV, Markdown and LaTeX."""
    files = {
        f"{item.path}.{suffix}": convert(item, note).encode()
        for section in sections
        for item in section.items
        if isinstance(item, Table)
        for suffix, convert in TABLE_FORMATS.items()
    }
    write_files(folder, files)


def save_figures(sections: Sequence[Section], folder: Path) -> None:
    """Write each figure as PNG and PDF."""
    for section in sections:
        for item in section.items:
            if isinstance(item, Figure):
                style.save(item, folder)


def page_texts(
    pages: Sequence[Page],
    sections: Sequence[Section],
    tables_folder: Path,
    figures_folder: Path,
    *,
    note: str = "",
    config: str = "",
    data_files: Sequence[str] = (),
) -> dict[str, str]:
    """The text of each page, by file name. The first is index.html, and the last has the config.

    A page holds its images, and links to the files that will lie by it.
    """

    def image(figure: Figure) -> str:
        return base64.b64encode((figures_folder / f"{figure.path}.png").read_bytes()).decode()

    def suffixes(item: Item) -> list[str]:
        folder = tables_folder if isinstance(item, Table) else figures_folder
        return sorted(path.name.partition(".")[2] for path in folder.glob(f"{item.path}.*"))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ordlab.report.engine"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shown: dict[str, list[Section]] = {page.name: [] for page in pages}
    for section in sections:
        shown.get(section.page, shown["index"]).append(section)
    return {
        f"{page.name}.html": environment.get_template("page.html").render(
            page=page,
            home=pages[0],
            linked=[other for other in pages[1:] if shown[other.name]],
            note=note,
            sections=shown[page.name],
            config=config if page is pages[-1] else "",
            data_files=data_files,
            image=image,
            suffixes=suffixes,
        )
        for page in pages
    }
