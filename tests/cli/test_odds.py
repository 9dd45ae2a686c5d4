"""`ordlab odds` writes the figures that Python gives, and a page that explains them."""

import html
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from odds_tables import analysed, trial

from ordlab.cli import main
from ordlab.cli.odds import OUR_NAMES, summary
from ordlab.odds.analyse import analyse
from ordlab.odds.table import regression_table
from ordlab.options.table import TableOptions
from ordlab.report.engine import formats
from ordlab.report.engine.items import Table
from ordlab.report.user.odds import odds_sections


@pytest.fixture
def odds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(frame, *flags, status=0):
        frame.to_csv("trial.csv", index=False)
        assert main(["odds", "trial.csv", "--target=grade", "--out=report", *flags]) == status
        return "".join(capsys.readouterr())

    return run


def page(folder):
    return html.unescape(re.sub(r"<[^>]+>", "", (folder / "report/index.html").read_text("utf-8")))


@pytest.mark.slow
def test_files_terminal_and_page_have_the_figures(odds, tmp_path):
    frame = trial(800, n_clinics=50)
    frame["polarised"] = (
        np.random.default_rng(1).random(800) < frame["grade"].isin([1, 4]) / 2 + 0.2
    )
    frame.loc[:69, "age"] = np.nan
    printed = odds(frame, "--group=clinic", "--reference=arm=c", "--per", "age=10")
    expected = analysed(frame, group="clinic", reference={"arm": "c"}, per={"age": 10})
    written = pd.read_csv("report/odds-ratios.csv")
    assert list(written)[:6] == ["column", "level", "odds_ratio", "low", "high", "p"]
    pd.testing.assert_frame_equal(
        written.select_dtypes("number").dropna(axis=1, how="all"),
        expected.ratios.select_dtypes("number"),
    )
    age = expected.ratios.iloc[0]
    for text in (printed, page(tmp_path)):
        assert re.search(
            rf"per 10\s*730\s*{age.odds_ratio:.2f}\s*{age.low:.2f} to {age.high:.2f}", text
        )
        assert "730 rows are used, and 70 left out" in text
        assert "clustered in 50 groups" in text
        assert "The odds are not proportional for 'polarised'" in text
        assert f"{expected.aic:.2f}"[:-1] in text
        assert "filled in from" not in text
    of_other_models = ("coefficients", "contrasts", "random-intercept")
    names = {name for name in OUR_NAMES if not name.startswith(of_other_models)}
    assert {path.name for path in (tmp_path / "report").glob("[!.]*")} == names

    odds(trial(cuts=[0]))  # which replaces all of the first report
    assert not list(tmp_path.glob("report/*step*"))


@pytest.mark.slow
def test_a_users_text_stays_text(odds, tmp_path):
    frame = trial(cuts=[0]).rename(columns={"age": "<b>$x_1^$", "arm": "a=b"})
    frame["a=b"] = frame["a=b"].map({"a": "=1+1", "b": "<=5", "c": "<b>"})
    odds(frame, '--reference="a=b"=<=5')
    assert not re.search(r"<b>", (tmp_path / "report/index.html").read_text("utf-8"))
    levels = pd.read_csv("report/odds-ratios.csv").dropna(subset="level")
    assert set(levels["level"]) == {"'=1+1", "<b>"}
    assert set(levels["reference"]) == {"<=5"}


def test_other_files_are_not_replaced(odds, tmp_path):
    (tmp_path / "report").mkdir()
    (tmp_path / "report/fit.csv").write_text("mine")
    assert "--force" in odds(trial(), status=1)
    assert (tmp_path / "report/fit.csv").read_text() == "mine"


@pytest.mark.parametrize("flag", ["--reference=arm", "--per=age", "--per=age=ten", "--per==1"])
def test_a_malformed_flag_shows_an_example(odds, capsys, flag):
    with pytest.raises(SystemExit):
        odds(trial(), flag)
    assert ", as in " in capsys.readouterr().err


def all_text(frame, **options):
    given = TableOptions(target="grade", **options)
    analysis = analyse(*regression_table(frame, given), given)
    sections = odds_sections(analysis)
    texts = [f"{f.statement} {f.evidence}" for section in sections for f in section.findings]
    tables = [item for section in sections for item in section.items if isinstance(item, Table)]
    return "\n".join([summary(analysis), *texts, *(formats.to_markdown(t, "") for t in tables)])


def test_the_files_labels_are_shown():
    options = TableOptions(target="grade")
    data, schema = regression_table(trial(), options)
    data = replace(data, labels={"age": "Years lived"})
    ratios = odds_sections(analyse(data, schema, options))[1]
    assert ratios.items[1].cells[0][0] == "age: Years lived"
    assert any(finding.statement.startswith("age: Years lived") for finding in ratios.findings)


def test_percentages_are_in_points():
    points = np.random.default_rng(1).integers(0, 100, 400)
    frame = trial().assign(age=lambda frame: frame["age"].round())
    shown = frame.assign(age=[f"{value:g}%" for value in frame["age"]], dose=points)
    expected = analysed(frame.assign(dose=points), per={"age": 10})
    found = analysed(shown, per={"age": 10})
    pd.testing.assert_frame_equal(found.ratios, expected.ratios)
    pd.testing.assert_frame_equal(found.effects, expected.effects)
    assert "each 10 percentage points more" in all_text(shown, per={"age": 10})
    assert not any("fractions" in note for note in found.notes)


def test_an_increment_beyond_a_columns_range_is_warned_of():
    text = all_text(trial().eval("age = age / 100"), per={"age": 10})
    assert 'For percentage points, give per={"age": 0.1}' in text


def test_a_rare_indicator_is_shown_and_warned_of_as_a_category_is():
    frame = trial().assign(exposed=[1] * 3 + [0] * 397)
    assert analysed(frame).ratios["cases"].iloc[-1] == 3
    text = all_text(frame)
    assert re.search(r"exposed +0 +397 +1 +reference\nexposed +1 +3 ", text)
    assert "few cases: 'exposed' = '1' (3)" in text


@pytest.mark.parametrize(
    ("levels", "reference"),
    [
        (["Week 4", "Week 12", "Week 24"], "Week 12"),
        (["Low", "Medium", "High"], "High"),
        (["under 18", "18-64", "65+"], "18-64"),
    ],
)
def test_levels_are_listed_in_natural_order_whichever_is_the_reference(levels, reference):
    frame = trial().replace({"arm": dict(zip("abc", levels, strict=True))})
    found = analysed(frame)
    assert found.ratios["reference"][1] == reference
    assert found.effects.xs("arm").index.tolist() == levels
    assert re.findall(r"^arm  +(.+?)  ", all_text(frame), re.MULTILINE) == levels


def test_huge_and_tiny_units_are_shown_per_a_step_that_can_be_read():
    frame = trial()
    ratio = analysed(frame).ratios["odds_ratio"][0]
    for factor, step in ((1e4, "10,000"), (1e-6, "1e-06")):
        text = all_text(frame.assign(age=frame["age"] * factor))
        assert f"each {step} more multiplies the odds of a higher grade by {ratio:.3f}" in text
        assert "The CSV is per unit" in text


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (trial().eval("score = grade + noise / 100"), {}),
        (trial().eval("top = grade == 4 and age > 60"), {}),
        (trial().eval("copy = age * 2"), {}),
        (trial(n_clinics=2), {"group": "clinic"}),
        (trial(12), {}),
        (trial().eval("w = age"), {"weight": "w", "weight_kind": "sampling"}),
    ],
)
def test_what_cannot_be_given_is_explained_and_never_printed_as_a_number(frame, options):
    assert not re.search(r"\b(nan|inf|None)\b|\de\+\d", all_text(frame, **options))


MODELS = {
    "formula": {"formula": "arm * age + bs(noise, df=4)", "per": {"age": 10}},
    "partial": {"partial": ["arm", "age"], "drop": ["clinic"], "intervals": "profile"},
    "mixed": {"formula": "arm * age", "random": "clinic", "partial": ["age"]},
    "clusters": {"formula": "arm:age + I(noise > 0)", "group": "clinic", "partial": ["noise"]},
}


@pytest.mark.parametrize("link", ["logit", "cauchit"])
@pytest.mark.parametrize("model", MODELS)
def test_only_the_logit_link_speaks_of_odds(model, link):
    text = all_text(trial(200, n_clinics=20), link=link, **MODELS[model])
    assert ("odds" in text.lower()) == (link == "logit")
    assert not re.search(r"\b(nan|inf|None)\b", text)


@pytest.mark.slow
def test_the_files_of_a_mixed_model_with_another_link(odds, tmp_path):
    frame = trial(200, n_clinics=20)
    odds(frame, "--formula=arm * age", "--random=clinic", "--link=probit")
    expected = analysed(frame, formula="arm * age", random="clinic", link="probit")
    for name in ("margins", "contrasts", "term_tests", "random_intercept", "expected_grade"):
        written = pd.read_csv(f"report/{name.replace('_', '-')}.csv")
        figure = "p" if "p" in written else "high"
        np.testing.assert_allclose(written[figure], getattr(expected, name)[figure])
    names = {path.name for path in (tmp_path / "report").glob("[!.]*")}
    assert "coefficients.csv" in names <= set(OUR_NAMES)
    assert "odds" not in page(tmp_path).lower()


def test_a_column_without_a_test_is_not_said_to_be_unrelated():
    text = all_text(trial().eval("copy = age * 2"))
    assert "The association could not be tested for copy." in text


@pytest.mark.slow
def test_the_manuals_examples_print_what_it_shows(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "odds.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), {})
    examples = re.findall(r"```sh\n([^`]*)```[^#]*?```text\n(.*?)```", manual, re.S)
    assert len(examples) == 2
    for command, shown in examples:
        assert main(shlex.split(command.replace("\\\n", ""))[1:]) == 0
        printed = " ".join(capsys.readouterr().out.split())
        assert [line for line in shown.splitlines() if " ".join(line.split()) not in printed] == []
