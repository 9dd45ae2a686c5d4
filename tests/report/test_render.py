import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from synthetic_study import make_study, make_task, with_curves, with_failure, with_sweep

from ordlab import MSOKL, OGMLVQ
from ordlab.analysis.explain import explain
from ordlab.analysis.illustrations import illustrations
from ordlab.data.encode import Encoder
from ordlab.messages import warning
from ordlab.report.contents import contents
from ordlab.report.engine import formats
from ordlab.report.engine.items import Table
from ordlab.report.papers import published
from ordlab.report.papers.judged import protocol_note
from ordlab.report.render import write_figures, write_pages, write_tables
from ordlab.report.studies.results import Results

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning"),
]

LVQ = {"mlvq": 1.2, "gmlvq": 1.1, "omlvq": 1.0, "ogmlvq": 0.73}
KERNEL = {"svorim": 0.9, "uokl": 1.0, "msokl": 0.8}
CURVE = [1.0, 0.8, 0.9, 0.7]
SWEEP = {"omlvq": 1.3, "ogmlvq": 1.0}
MEASURES = {"F1": np.inf, "F3": 0.57, "L1": 0.0, "N1": 0.17}

TASKS = [
    make_task("lvq", "machine", LVQ),
    with_curves(make_task("lvq", "boston", LVQ), {"gmlvq": CURVE, "ogmlvq": CURVE}),
    with_curves(make_task("lvq", "abalone", LVQ), {"mlvq": CURVE, "omlvq": CURVE}),
    with_failure(with_sweep(make_task("lvq", "redwine", LVQ), SWEEP), "omlvq", 2),
    replace(make_task("kernel", "machine", KERNEL), complexity=[MEASURES] * 9),
    make_task("lvq-five-classes", "abalone", SWEEP),
]
AUDIT = {"lvq-five-classes": {"variant": {"of": "lvq", "name": "Five classes"}}}


def render(study, folder):
    write_tables(study, folder)
    write_figures(study, folder)
    return write_pages(study, folder, folder)


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return folder, render(
        make_study(*TASKS, illustrations=illustrations(), experiments=AUDIT), folder
    )


def test_every_item_of_both_papers_is_there(report):
    folder, pages = report
    page = "".join(pages.values())
    expected = {"summary.csv", "overview.png", "overview.pdf", "audit/variants.png"}
    for paper, figures, tables in (("lvq", 7, 6), ("kernel", 2, 5)):
        expected |= {f"{paper}/figure-{n + 1}.{s}" for n in range(figures) for s in ("pdf", "png")}
        expected |= {
            f"{paper}/table-{n + 1}.{s}" for n in range(tables) for s in ("csv", "md", "tex")
        }
    assert expected <= files(folder)
    links = set(re.findall(r'(?:href|src)="(?!#|data:)([^"]*)"', page))
    assert links == files(folder) | set(pages)
    assert page.count("data:image/png") == len(list(folder.rglob("*.png")))


def ids(page):
    return re.findall(r'id="(.+?)"', page)


def test_the_first_page_names_the_papers_and_links_to_the_rest(report):
    pages = report[1]
    index = pages["index.html"]
    linked = {f"{name}.html" for name in ("lvq", "kernel", "numbers", "audit", "provenance")}
    assert set(pages) - {"index.html"} == linked <= set(re.findall(r'href="(.+?)"', index))
    assert index.count("data:image/png") == 1
    for words in ("Fouad and Tino", "Pérez-Ortiz", "generalises better", "ORCA calls it AMAE"):
        assert index.index(words) < index.index('id="overview"')
    for name, page in pages.items():
        assert set(re.findall(r'href="#(.+?)"', page)) <= set(ids(page)), name
        assert ("The config of this run" in page) == (name == "provenance.html")
        text = re.sub(r'src=".*?"', "", page)
        for metric in ("MZE", "MAE") if name != "provenance.html" else ():
            assert text.index(metric) == text.index(f"<dfn>{metric}") + len("<dfn>")


def test_figures_and_tables_come_in_the_papers_order(report):
    def order(paper):
        found = (
            re.fullmatch(rf"{paper}/([ft])\w+-(\d)", i) for i in ids(report[1][f"{paper}.html"])
        )
        return " ".join(match[1] + match[2] for match in found if match)

    assert order("lvq") == "f1 t1 f2 f3 f4 t2 t3 t4 t5 t6 f5 f6 f7"
    assert order("kernel") == "t1 f1 f2 t2 t3 t4 t5"


def test_summary(report):
    summary = pd.read_csv(report[0] / "summary.csv")
    summary = summary.set_index(["experiment", "dataset", "method", "metric"]).sort_index()
    assert summary.index.is_unique
    row = summary.loc["lvq", "boston", "ogmlvq", "mae"]
    assert (row["mean"], row["splits"], row["verdict"]) == (0.73, 4, "reproduced")
    assert (row["published_mean"], row["published_sd"]) == (0.731, 0.05)
    assert row["sd"] == pytest.approx(np.std([0.75, 0.71] * 2, ddof=1), abs=1e-6)
    failed = summary.loc["lvq", "redwine", "omlvq", "mae"]
    assert np.isnan(failed["mean"])
    assert (failed["verdict"], failed["failed_splits"]) == ("failed", 1)
    assert summary.loc["lvq-five-classes", "published_mean"].isna().all()


def test_a_short_study_says_so_even_if_its_config_does_not(report):
    folder, pages = report
    assert all("not the papers&#39; full protocol" in page for page in pages.values())
    for path in folder.rglob("*.*"):
        if path.suffix in (".csv", ".md", ".tex"):
            assert "full protocol" in path.read_text(encoding="utf-8"), path


def test_the_full_protocol_carries_no_note():
    tasks = [
        replace(TASKS[0], experiment=paper, protocol=paper, dataset=name)
        for paper in published.PAPERS
        for name in published.by_dataset(f"{paper}-datasets")
    ]
    fits = dict.fromkeys(LVQ | KERNEL, TASKS[0].fits["mlvq"][:1])
    tasks = [replace(task, fits=fits, splits=task.splits[:1] * 30) for task in tasks]
    assert protocol_note(make_study(*tasks)) == ""
    assert "9 of 10 data sets" in protocol_note(make_study(*tasks[1:]))


def test_an_extended_study_renders_the_same_bytes_twice(tmp_path):
    errors = {"auto": 0.4, "svorim": 0.0}
    study = make_study(*(make_task("kernel", name, errors, 1) for name in ("swd", "era")))
    first, second = tmp_path / "first", tmp_path / "second"
    assert render(study, first) == render(study, second)
    assert {"extended/critical-difference.pdf", "extended/mae.csv"} <= files(first)
    for name in files(first):
        assert (first / name).read_bytes() == (second / name).read_bytes(), name


EXTRA = [
    make_task(
        "lvq", "cars", {"auto": 0, "kernelogmlvq": 0, "ogmlvq": 0, "gmlvq": 0, "redsvm": 0}, 1
    ),
    make_task("lvq", "mine", {"omlvq": 0.5, "svorex": 0, "mine": 1}, 2),
    make_task("kernel", "era", {"auto": 1, "svorim": 0}),
    make_task("mine", "cars", LVQ, protocol="lvq"),
    make_task("table", "mine", {"median": 1, "auto": 0, "svorim": 0}, 2),
]


@given(st.data())
def test_any_subset_with_any_failures_has_a_report(data):
    tasks = []
    for index in data.draw(st.sets(st.integers(0, len(TASKS + EXTRA) - 1), min_size=1)):
        task = (TASKS + EXTRA)[index]
        kept = data.draw(st.lists(st.sampled_from(list(task.fits)), min_size=1, unique=True))
        task = replace(
            task,
            fits={method: task.fits[method] for method in kept},
            refits={method: refits for method, refits in task.refits.items() if method in kept},
        )
        for method in data.draw(st.sets(st.sampled_from(kept), max_size=2)):
            task = with_failure(task, method, 0)
        tasks.append(task)
    sections = contents(Results(make_study(*tasks, experiments=AUDIT)))
    items = [item for section in sections for item in section.items]
    assert len({item.path for item in items}) == len(items)
    texts = [f"{f.statement} {f.evidence}" for section in sections for f in section.findings]
    texts += [item.caption for item in items]
    texts += [formats.to_markdown(item, "") for item in items if isinstance(item, Table)]
    assert not re.search(r"\bnan\b", " ".join(texts))


def test_a_users_text_stays_text(tmp_path):
    task = make_task("table", "../a/b", {"ogmlvq": 0.4, "msokl": 0.5}, 1)
    inputs = task.data.inputs.set_axis(["<b>$x_1^$", "=1+1"], axis=1)
    inputs["温度"] = pd.Categorical(np.where(task.data.ranks > 4, "<b>", '"a" b'))
    grades = [f"<b>{grade}$\\bad$" for grade in task.data.grades]
    data = replace(task.data, inputs=inputs, grades=grades, target="<b>", notes=[warning("<b>")])
    ((train, test),), encoder = task.splits, Encoder.learn(inputs)
    for method, model in (("ogmlvq", OGMLVQ(random_state=0)), ("msokl", MSOKL(C=1.0))):
        model.fit(encoder.encode(inputs.iloc[train]), data.ranks[train])
        explanation = explain(model, encoder, inputs.iloc[test], data.ranks[test], 0, table=data)
        task.fits[method][0].details["explanation"] = explanation
    study = make_study(replace(task, data=data, label="<b>"), labels={"msokl": "_<b>$"})
    (page,) = render(replace(study, title="<b>"), tmp_path / "report").values()
    assert not re.search(r"<b>(?![\d.e+-]+</b>)", page)
    assert "&lt;b&gt;$x_1^$: more gives a higher grade" in page
    assert [path.name for path in tmp_path.iterdir()] == ["report"]
    stems = {path.stem for path in tmp_path.rglob("*.*")}
    assert {
        "confusions",
        "importance",
        "typical-cases",
        "relevance",
        "projection",
        "steps",
    } <= stems
    (importance,) = tmp_path.rglob("importance-by-method.csv")
    assert "'=1+1" in set(pd.read_csv(importance)["Column"])
