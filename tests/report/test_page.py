import re

import pytest

from ordlab.report.engine.items import Figure, Finding, Number, Section, Table
from ordlab.report.engine.page import write_report


@pytest.mark.slow
def test_a_report_without_a_study_replaces_the_last_and_spares_other_files(tmp_path):
    def write(path):
        table = Table(path, "Ratios", "", [{"Column": "=<b>", "Ratio": Number(2.0)}])
        figure = Figure("plot", "Plot", "", lambda canvas: canvas.subplots(), (2, 2))
        sections = [
            Section("Warnings", findings=[Finding("Few rows.", "caution", "")]),
            Section("Effects", items=[table, figure]),
        ]
        write_report(tmp_path / ".ordlab-odds", "<i>", sections, {"data.csv": "a\n1\n"})

    (tmp_path / "mine.txt").write_text("kept")
    write("old")
    write("new")
    page = (tmp_path / "index.html").read_text("utf-8")
    links = set(re.findall(r'<a href="([^#"]+)"', page))
    assert links == {
        "new.csv",
        "new.md",
        "new.tex",
        "new.tabular.tex",
        "plot.pdf",
        "plot.png",
        "data.csv",
    }
    others = {".ordlab-odds", "index.html", "mine.txt"}
    assert {path.name for path in tmp_path.iterdir()} == links | others
    assert set(re.findall(r'href="#(.+?)"', page)) <= set(re.findall(r'id="(.+?)"', page))
    assert "Few rows." in page
    assert not re.search("<[bi]>", page)
