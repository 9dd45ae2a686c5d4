"""A figure or table is a target, costs only what it shows, and is what the whole report has."""

import re
import shutil

import pytest
from lab import REPOSITORY, Lab, trial

from ordlab.errors import InputError
from ordlab.pipeline.plan.excerpts import NEEDS, excerpt

pytestmark = pytest.mark.slow


def test_one_figure_takes_a_small_part_of_the_paper_study(empty_lab):
    figure = empty_lab.pending("reports/paper/lvq/figure-6.png")
    assert (figure["train"], figure["refit"], figure["one_figure"]) == (2, 2, 1)
    assert figure.total() < empty_lab.pending("paper").total() / 4


@pytest.mark.parametrize(
    ("file", "jobs"),
    [
        ("lvq/figure-1.png", {"one_figure"}),
        ("kernel/figure-2.pdf", {"illustrate", "one_figure"}),
        ("kernel/table-1.tex", {"one_table"}),
    ],
)
def test_a_schematic_needs_no_data_set(empty_lab, file, jobs):
    assert empty_lab.pending(f"reports/paper/{file}").keys() == {"evaluate", *jobs}


def test_each_item_alone_is_what_the_whole_report_has(published, tmp_path):
    shutil.copytree(published.folder, tmp_path / "lab", ignore=shutil.ignore_patterns("reports"))
    lab = Lab(tmp_path / "lab")
    files = [f"{item}.{'png' if 'figure' in item else 'tex'}" for item in [*NEEDS, "lvq/gains"]]
    targets = [f"reports/quick/{file}" for file in files if (published.report / file).exists()]
    assert len(targets) >= len(files) - 4  # four show abalone, cars or redwine, which it lacks
    lab.run(*targets)
    for target in targets:
        alone, in_report = lab.folder / target, published.folder / target
        assert alone.read_bytes() == in_report.read_bytes(), target
    assert not (lab.folder / "reports" / "quick" / "index.html").exists()


def test_a_file_follows_the_config_and_the_report_takes_it_back(lab, finished):
    target = "reports/small/provenance/searches.csv"
    assert lab.pending(target) == {}
    lab.configure(trial(methods=["lvq"]))
    lab.run(target)
    assert "MSOKL" not in (lab.folder / target).read_text()
    assert lab.pending(target) == {}
    lab.configure({})
    assert lab.pending(target) == {"one_table": 1}
    lab.run()
    assert (lab.folder / target).read_text() == (finished.folder / target).read_text()


def test_a_file_of_the_users_is_not_replaced(lab):
    (lab.report / "mine.csv").write_text("kept")
    assert "is in the way" in lab.run("reports/small/mine.csv", fails=True)
    assert (lab.report / "mine.csv").read_text() == "kept"


@pytest.mark.parametrize("file", ["lvq/figure-9.png", "kernel/table-3.png"])
def test_an_item_that_the_papers_lack_is_refused_before_any_work(file):
    with pytest.raises(InputError, match="It can have"):
        excerpt({}, file)


def test_the_picture_in_the_docs_is_the_rule_graph(empty_lab):
    graph = empty_lab.run("paper", "--rulegraph")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    picture = (REPOSITORY / "docs" / "rulegraph.svg").read_text()
    assert ("learn_kernels", "combine_kernels") in edges
    drawn = dict(re.findall(r"<title>(\d+)</title>.*?>(\w+)</text>", picture, re.S))
    arrows = re.findall(r"<title>(\d+)&#45;&gt;(\d+)</title>", picture)
    assert edges == {(drawn[a], drawn[b]) for a, b in arrows}
