"""The manual's commands run, and print the lines that it shows."""

import re
import runpy
import shlex
from pathlib import Path

import pandas as pd

from ordlab.cli import main

REPOSITORY = Path(__file__).parents[2]

# Fewer methods and splits than the defaults, to be quick.
EXTRA_FLAGS = {
    "compare": ["--config=mine.yaml", "--methods=ogmlvq,neighbours", "--splits=2"],
    "fit": ["--method=proportionalodds"],
}


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_tutorial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    Path("mine.yaml").write_text(*blocks("tutorial.md", "yaml"))
    for block in blocks("tutorial.md", "console"):
        command, *shown = block.splitlines()
        _, program, *arguments = shlex.split(command)
        if program == "python":
            runpy.run_path(REPOSITORY / arguments[0], run_name="__main__")
            continue
        status = main([*arguments, *EXTRA_FLAGS.get(arguments[0], [])])
        printed = "".join(capsys.readouterr()).splitlines()
        assert set(shown) - {"..."} <= set(printed), printed
        assert status == shown[0].startswith("ordlab: error")
    exec(*blocks("tutorial.md", "python"), {})

    errors = pd.read_csv("report/summary.csv").set_index(["metric", "method"])["mean"]["mae"]
    assert max(errors["ogmlvq"], errors["neighbours"]) < errors["median"]
    predictions = pd.read_csv("predictions.csv")
    assert predictions["Patient"].tolist() == [f"P-{number}" for number in range(401, 443)]
    assert set(predictions["prediction"]) == {"slow", "moderate", "fast", "very fast"}


def test_python_example_of_odds_ratios():
    exec(*blocks("odds.md", "python"), names := {})
    assert names["found"].ratios["level"].tolist() == ["drug"]


def test_python_examples_of_model_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("model-files.md", "python")), names := {})
    assert names["model"].predict(names["frame"]).tolist() == names["frame"]["pain"].tolist()
