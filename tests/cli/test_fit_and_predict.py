import csv
import io
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import graded_data

from ordlab import ProportionalOdds
from ordlab.catalogue.validation import load_config
from ordlab.cli import main
from ordlab.cli.arguments import parse_arguments
from ordlab.cli.table_flags import given_options
from ordlab.data.tables.columns import reader
from ordlab.errors import InputError
from ordlab.model import load, save
from ordlab.options.table import declarations

GRADES = ["None", "=1+1", "a/b, c"]
FIT = ["fit", "train.csv", "--target=grade", '--order=None,=1+1,"a/b, c"']
QUICK = ["--method=proportionalodds", "--missing", "-999"]


@pytest.fixture
def table(tmp_path, monkeypatch, capsys):
    """The rows of train.csv, in a folder that also holds the file `model`."""
    monkeypatch.chdir(tmp_path)
    X, ranks = graded_data(n_rows=45, n_columns=2, n_classes=3)
    table = pd.DataFrame(X.round(2), columns=["dose", "Age"])
    table = table.assign(town=["Köln", "@home", "Paris"] * 15, grade=np.array(GRADES)[ranks])
    table.assign(dose=table["dose"].astype(str) + " mg").to_csv("train.csv", index=False)
    assert main([*FIT, *QUICK, "--out=model"]) == 0
    capsys.readouterr()
    return table


@pytest.fixture
def predict(capsys):
    def predict(table, *flags, **form):
        table.to_csv("new.csv", index=False, **form)
        assert main(["predict", "model", "new.csv", *flags]) == 0
        output = capsys.readouterr()
        return list(csv.reader(io.StringIO(output.out))), output.err

    return predict


@pytest.mark.slow
def test_effort_reaches_the_ensemble_and_no_other_method(table, capsys):
    assert main([*FIT, "--effort=Quick", "--out=model"]) == 0
    assert load("model").estimator.effort == "quick"
    assert main([*FIT, *QUICK, "--effort=quick", "--out=other"]) != 0
    assert "Only the method auto has an effort" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("method", ["proportionalodds", "gmlvq", "softolvq", "gpor"])
def test_the_command_agrees_with_python(table, predict, capsys, method):
    assert main([*FIT, f"--method={method}", "--out=model"]) == 0
    assert f"Fitted {method}" in capsys.readouterr().out
    noisy = table.assign(Age=table["Age"].to_numpy()[::-1])
    (_, *rows), _ = predict(noisy)
    assert [row[4].lstrip("'") for row in rows] == load("model").predict(noisy).tolist()
    probabilities = np.array([row[5:] for row in rows], dtype=float)
    np.testing.assert_allclose(probabilities, load("model").predict_proba(noisy), atol=1.1e-6)


def test_predictions_follow_the_input(table, predict):
    (header, *rows), _ = predict(table)
    assert header == [*table, "prediction", *(f"probability_{grade}" for grade in GRADES)]
    assert [float(row[0]) for row in rows] == table["dose"].tolist()
    assert [row[2] for row in rows[:2]] == ["Köln", "'@home"]
    assert {row[4] for row in rows} == {"None", "'=1+1", "a/b, c"}
    assert np.mean([row[4] == row[3] for row in rows]) > 0.8
    assert {sum(map(Decimal, row[5:])) for row in rows} == {1}


def test_layout_and_chunks_change_no_prediction(table, predict, monkeypatch):
    expected = [row[-4:] for row in predict(table)[0]]
    monkeypatch.setattr(reader, "CHUNK_CELLS", 20)
    other = table[["town", "Age", "dose"]].rename(columns=str.upper).assign(prediction="old")
    rows, _ = predict(other, sep=";", decimal=",", encoding="utf-16")
    assert [row[-4:] for row in rows] == expected
    assert rows[0][:5] == ["TOWN", "AGE", "DOSE", "input_prediction", "prediction"]


def test_oddities_are_warned_about_and_count_as_missing(table, predict):
    new = pd.DataFrame(
        {"dose": ["", "-999", "soon", "900"], "Age": 0, "town": ["", "Rome", "?", "rome"]}
    )
    (_, *rows), messages = predict(new, "--numeric=dose")
    assert rows[0][3:] == rows[1][3:] == rows[2][3:] != rows[3][3:]
    assert "Line 3, column 'town': 'Rome' is a category that training did not see" in messages
    assert "(2 such rows)" in messages
    assert "Line 4, column 'dose': 'soon' is not a number" in messages
    assert "Line 5, column 'dose': '900' is far outside" in messages
    assert "no value that the model can use" not in messages


def test_a_row_without_any_input_is_kept_and_warned_about(table, predict):
    new = pd.DataFrame({"dose": [1, "-", "?"], "Age": [30, "-", ""], "town": ["Paris", "", ""]})
    (_, *rows), messages = predict(new)
    assert len(rows) == 3
    assert "Line 3 has no value that the model can use" in messages
    assert "(2 such rows)" in messages


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dose,Ages,town\n1,2,Paris\n", "needs: 'Age'. If 'Ages' is 'Age', rename it."),
        ("dose,Age,town\n1 g,2,Paris\n", "Line 2, column 'dose': '1 g' is not a number in mg"),
        ("dose,Age,town\n" + "1,2,Paris\n" * 9 + "1,old,Paris\n", "Line 11, column 'Age'"),
        ("dose;Age;town\n1,500;2;Paris\n", "--decimal"),
    ],
)
def test_a_refused_table_leaves_the_old_output(table, capsys, monkeypatch, content, message):
    monkeypatch.setattr(reader, "CHUNK_CELLS", 6)
    Path("new.csv").write_text(content)
    Path("out.csv").write_text("old")
    assert main(["predict", "model", "new.csv", "--out=out.csv"]) == 1
    assert message in capsys.readouterr().err
    assert Path("out.csv").read_text() == "old"
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*FIT, "--out=train.csv"], "would overwrite the input"),
        ([*FIT, "--out=."], "must name a regular file"),
        ([*FIT, "--out=train.csv/model"], "cannot be written"),
        ([*FIT, "--out=m", "--method=msokk"], "Did you mean 'msokl'"),
        ([*FIT, "--out=m", "--order=a"], "--order is not valid: ['a'] is too short"),
        (["fit", "absent.csv", "--target=grade", "--out=m"], "does not exist"),
        (["predict", "model", "train.csv", "--out=model"], "would overwrite the input"),
        (["predict", "train.csv", "model"], "not an ordlab model file"),
        (["predict", "absent", "train.csv"], "absent: No such file"),
        (["predict", "bare", "train.csv"], "holds a bare ProportionalOdds"),
    ],
)
def test_mistakes_get_a_message(table, capsys, arguments, message):
    save(ProportionalOdds().fit(*graded_data()), "bare")
    assert main(arguments) == 1
    assert message in capsys.readouterr().err


def test_an_order_may_start_with_a_minus():
    arguments = parse_arguments(["fit", "t", "--target", "y", "--order", "-1,0,1", "--out", "m"])
    assert arguments.order == ["-1", "0", "1"]


def test_each_flag_of_compare_is_a_key_of_the_config():
    flags = "--order=a,b --merge=a,b --group-duplicates --input-order=x=s,l --skip-lines=3 --time=t"
    given = given_options(
        parse_arguments(["compare", "t", "--target=y", "--out=d", *flags.split()])
    )
    assert len(given) == 7
    load_config({"datasets": {"mine": {"path": "t", **given}}})
    with pytest.raises(InputError) as refusal:
        load_config({"datasets": {"mine": {"path": "t", **dict.fromkeys(declarations())}}})
    of_odds = {"formula", "intervals", "link", "partial", "per", "random", "reference", "strata"}
    assert set(re.findall(r"'(\w+)'", str(refusal.value))) == of_odds | {"labelled_as"}


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ordlab", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--target" in done.stdout
    assert "argparse" in done.stderr
    assert "numpy" not in done.stderr
