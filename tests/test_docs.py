"""The manual's Python examples run, and its links lead to files and headings that exist."""

import re
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["README.md", "docs/estimators.md", "docs/lvq.md", "docs/svm.md", "docs/kernels.md"]
)
def test_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert len(names["model"].predict(names["X"])) == len(names["y"])


def test_example_of_evaluation_runs():
    page = (ROOT / "docs" / "evaluation.md").read_text("utf-8")
    exec(*re.findall(r"```python\n(.*?)```", page, re.S), names := {})
    assert names["result"].summary.loc["mae", "gain"] > 0


def test_links_lead_to_files():
    broken = [
        (page.name, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_to_headings():
    broken = [
        (page.name, target, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text("utf-8"))
        if anchor not in anchors_of(page.parent / target if target else page)
    ]
    assert broken == []


def test_the_readme_gives_the_verdicts_of_the_reference_report():
    claims = pd.read_csv(ROOT / "reports/reference/paper/claims.csv")
    main = claims[
        ~claims["Stated in"].str.startswith("section") & (claims["Verdict"] != "untested")
    ]
    results = (ROOT / "README.md").read_text("utf-8").split("## Results")[1].split("\n## ")[0]
    in_italics = re.findall(r"(?<!\*)\*([a-z ]+)\*(?!\*)", " ".join(results.split()))
    assert in_italics == list(main["Verdict"])
