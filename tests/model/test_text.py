"""Free text as an input, from the table to the model file and the report."""

import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from text_tables import noise, reviews

from ordlab.cli import main
from ordlab.data.prepare import prepare_table
from ordlab.errors import InputError
from ordlab.model import evaluate, fit, load, save
from ordlab.options.table import TableOptions

QUICK = {"text": ["review"], "method": "proportionalodds"}


def messages(table, purpose="fit", **options):
    data, _ = prepare_table(table, TableOptions(target="grade", **options), purpose)
    return " ".join(map(str, data.messages))


@pytest.mark.slow
@pytest.mark.parametrize("repeats", [None, "groups", "counts"])
def test_shuffled_grades_make_neither_probabilities_nor_intervals_confident(repeats):
    # One table's coverage varies by 0.07, as it does with numbers in place of text. Were a group's
    # rows in different folds, the coverage would be 0.24 and the confidence 0.71.
    coverage, confidence = [], []
    for seed in range(8):
        (table, options), new = noise(300, 2 * seed, repeats), noise(300, 2 * seed + 1, repeats)[0]
        model = fit(table, "grade", method="proportionalodds", **options)
        bounds = model.predict_range(new, 0.8).astype(int)
        coverage.append(new["grade"].between(bounds["lowest"], bounds["highest"]).mean())
        confidence.append(model.predict_proba(new).max(axis=1).mean())
    assert np.mean(coverage) > 0.74
    assert np.mean(confidence) < 0.29


def test_text_alone_is_learnt_saved_and_evaluated(tmp_path):
    table, new = reviews(200, 0), reviews(100, 1)
    table.loc[0, "review"] += " quartz"
    model = fit(table, "grade", **QUICK)
    save(model, tmp_path / "model")
    loaded = load(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.predict_proba(new), model.predict_proba(new))
    scores = evaluate(loaded, new)
    assert scores.summary.loc["mae", "high"] < scores.summary.loc["mae", "baseline"] / 2
    assert not scores.drift["drifted"].any()
    longer = evaluate(loaded, new.assign(review=new["review"] + " and so on and so on")).drift
    assert longer.loc["review", "drifted"]
    assert longer.loc["review", "what"].endswith(" characters")
    with pytest.warns(UserWarning, match="trained on"):
        evaluate(loaded, table)
    document = zipfile.ZipFile(tmp_path / "model").read("model.json").decode()
    assert json.loads(document)["format"] == 2
    assert "superb" in document
    assert not any(text in document for text in ["quartz", *table["review"]])


def test_reasons_take_a_text_as_one_column_and_a_row_does_not_depend_on_the_others():
    table = reviews(200, 0).assign(age=np.arange(200) % 7 / 2)
    table.loc[::10, "review"] = ["", None, "N/A", " "] * 5
    model = fit(table, "grade", **QUICK)
    assert "'review' (20)" in " ".join(model.notes)
    new = pd.DataFrame({"review": ["superb superb superb", "AWFUL, awful!", None, 12], "age": 1})
    reasons = model.reasons(new, 5)
    assert reasons.shape == (4, 2)
    assert reasons.iloc[0, 0].startswith("the text of review: raises")
    assert reasons.iloc[1, 0].startswith("the text of review: lowers")
    singly = pd.concat([model.predict_proba(new[row : row + 1]) for row in range(4)])
    pd.testing.assert_frame_equal(singly, model.predict_proba(new))


def test_a_table_of_counts_of_stock_answers_keeps_its_signal():
    counts = {"poor": [50, 9, 1], "so so": [9, 40, 9], "great": [1, 9, 50]}
    cells = [(text, grade, n) for text, row in counts.items() for grade, n in enumerate(row)]
    table = pd.DataFrame(cells, columns=["review", "grade", "n"])
    model = fit(table, "grade", weight="n", **QUICK)
    assert model.predict(pd.DataFrame({"review": list(counts)})).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "texts", [reviews(40, 0)["review"], [f"电影很好看第{n}次" for n in range(40)]]
)
def test_dropped_text_gets_a_note_with_the_option_where_there_is_one(texts):
    table = pd.DataFrame({"review": texts, "grade": np.arange(40) % 2})
    with pytest.raises(InputError, match=r'give text=\["review"\]'):
        messages(table)
    assert 'text=["review"]' in messages(table.assign(age=np.arange(40) / 2))
    assert "text=" not in messages(table.assign(age=np.arange(40) / 2), "odds")


def test_copied_texts_get_a_warning_until_they_are_grouped():
    table, options = noise(40, 0, "copies")
    assert "160 of 160 rows have the same text" in messages(table, **options)
    assert "Warning" not in messages(table, **options, group_duplicates=True)


@pytest.mark.slow
def test_a_table_without_text_imports_no_vectoriser():
    program = (
        "import sys, ordlab.model, ordlab.pipeline.steps.train, ordlab.analysis.explain;"
        "sys.exit('sklearn.feature_extraction.text' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.slow
def test_compare_shows_phrases_as_text_and_only_where_they_predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = reviews(300, 0, good="=", bad="<b").assign(other=noise(300, 1)[0]["review"])
    table.loc[::30, "review"] = ""
    table.to_csv("t.csv", index=False)
    flags = "--text review,other --methods proportionalodds --splits 2 --cores 1 --out report"
    assert main(f"compare t.csv --target grade {flags}".split()) == 0
    (path,) = tmp_path.glob("report/**/phrases-*.csv")
    phrases = pd.read_csv(path, comment="#")
    assert "'=" in phrases["Raises the grade phrase"].tolist()
    assert "< b" in phrases["Lowers the grade phrase"].tolist()
    page = (tmp_path / "report" / "index.html").read_text()
    assert "Phrases in review" in page
    assert "&lt; b" in page
    assert "< b" not in page
