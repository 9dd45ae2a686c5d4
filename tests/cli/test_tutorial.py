"""The manual's commands run, and print the lines that it shows."""

import re
import runpy
import shlex
from pathlib import Path

import pandas as pd
import pytest

from ordlab.cli import main

REPOSITORY = Path(__file__).parents[2]

# Fewer methods and splits than the defaults, to be quick. The other commands run as they are shown.
COMPARE_FLAGS = ["--config=mine.yaml", "--methods=softolvq,neighbours", "--splits=2"]


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def pattern(shown):
    """Three dots stand for any lines if they are alone, and else for any part of one line."""
    return "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"
        for line in shown
    )


@pytest.mark.slow
def test_tutorial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend("")
    Path("mine.yaml").write_text(*blocks("tutorial.md", "yaml"))
    Path("costs.csv").write_text(*blocks("tutorial.md", "text"))
    for block in blocks("tutorial.md", "console"):
        command, *shown = block.splitlines()
        _, program, *arguments = shlex.split(command)
        if program == "python":
            runpy.run_path(REPOSITORY / arguments[0], run_name="__main__")
            continue
        if program == "head":
            encoding = "cp1252" if arguments == ["patients.csv"] else "utf-8"
            printed = Path(*arguments).read_text(encoding)
        else:
            status = main(arguments + COMPARE_FLAGS * (arguments[0] == "compare"))
            out, err = capsys.readouterr()
            printed = err + out
            assert status == shown[0].startswith("ordlab: error"), printed
        assert re.fullmatch(pattern(shown), printed), f"{command}\n{printed}"
    exec(*blocks("tutorial.md", "python"), {})

    costs = pd.read_csv("report/summary.csv").set_index(["metric", "method"])["mean"]["cost"]
    assert max(costs["softolvq"], costs["neighbours"]) < costs["median"]
    assert list(Path("report").rglob("typical-cases.csv"))
    predictions = pd.read_csv("predictions.csv")
    assert predictions["Patient"].tolist() == [f"P-{number}" for number in range(301, 443)]
    assert predictions["probability_slow"][1] > predictions["probability_fast"][1]


def test_python_example_of_odds_ratios(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("odds.md", "python")), names := {})
    assert names["found"].ratios["column"].tolist() == ["arm", "sex", "age", "arm:sex"]


def test_python_examples_of_model_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("model-files.md", "python")), names := {})
    assert names["model"].predict(names["frame"]).tolist() == names["frame"]["pain"].tolist()
