"""A table is read the same way by every command, by a config and in Python."""

import re
import shlex
import warnings
from pathlib import Path

import pandas as pd
import pytest

from ordlab.catalogue.validation import load_config
from ordlab.cli import compare, main
from ordlab.core.files import sha256
from ordlab.errors import InputError
from ordlab.messages import option, options_spelt_as
from ordlab.model import evaluate, fit, load, save
from ordlab.odds import odds_ratios
from ordlab.pipeline.cache.datasets import read_dataset
from ordlab.pipeline.steps import read_table
from ordlab.pipeline.steps.job import Job

CASES = Path(__file__).parent / "data" / "tables" / "cases"
QUICK = ["--method=proportionalodds", "--cores=1"]
OUTCOMES = ["dead", "severe", "moderate", "well"]

COUNTS = "The weights are counts."
STATED_SAMPLING = "The weights are sampling weights."
DOUBTFUL = "Warning: The weights are whole numbers, but this is not plainly a table of counts"
FRACTIONS = "The weights are not whole numbers, so they are sampling weights"

TABLES = {
    "survey": ("survey-weights.csv", {"weight": "wt"}, DOUBTFUL),
    "one column of it": ("survey-weights.csv", {"weight": "wt", "columns": ["sex"]}, DOUBTFUL),
    "large": ("large-weights.csv", {"weight": "w"}, DOUBTFUL),
    "confirmed": ("large-weights.csv", {"weight": "w", "weight_kind": "sampling"}, STATED_SAMPLING),
    "fractions": ("fractional-weights.csv", {"weight": "w"}, f"{FRACTIONS}."),
    "fractions as counts": (
        "fractional-weights.csv",
        {"weight": "w", "weight_kind": "counts"},
        f"Warning: {FRACTIONS}, and not counts.",
    ),
    "counts": ("harm-hidden.csv", {"target": "outcome", "order": OUTCOMES, "weight": "n"}, COUNTS),
    "rearranged": (
        "survey-weights.csv",
        {"drop": ["wt"], "categorical": ["age"], "merge": [["0", "1"]], "group": "region"},
        "Merged into '0 or 1' < '2'",
    ),
}

OF_THE_READING = re.compile(
    r"(Warning: )?(The weights|Weights from|Merged|Numbers|Categories|Dropped|[\d,]+ (rows|groups))"
)


def reading(lines):
    """The first sentence of each note, which names no option."""
    found = (line for line in lines if OF_THE_READING.match(line) and " are used" not in line)
    return sorted(re.split(r"(?<=\.) (?!They)", line)[0] for line in found)


def flags(options):
    with options_spelt_as("flag"):
        return shlex.split(
            " ".join(
                option(name, value[0] if name == "merge" else value)
                for name, value in options.items()
            )
        )


class NoWorkflowError(Exception):
    pass


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    def stop(*_):
        raise NoWorkflowError

    monkeypatch.setattr(compare, "run_workflow", stop)
    monkeypatch.setattr("ordlab.cli.odds.write_report", lambda *_: None)
    monkeypatch.chdir(tmp_path)

    def command(*words):
        try:
            assert main(list(map(str, words))) == 0
        except NoWorkflowError:
            assert words[0] == "compare"
        return capsys.readouterr().out.splitlines()

    return command


def by_config(path, options, tmp_path):
    config = load_config({"datasets": {"mine": {"path": str(path), **options}}})
    spec = {"entry": config["datasets"]["mine"], "sha256": sha256(path)}
    read_table.run(Job(spec=spec, inputs={}, output=tmp_path / "d.npz", threads=1, source=path))
    return list(map(str, read_dataset(tmp_path / "d.npz").messages))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("case", TABLES)
def test_every_door_gives_the_same_reading(case, command, tmp_path):
    name, options, expected = TABLES[case]
    path, options = CASES / name, {"target": "y"} | options
    frame, given = pd.read_csv(path), flags(options)
    model = fit(frame, method="proportionalodds", **options)
    readings = {
        "odds": command("odds", path, *given, "--out=odds"),
        "compare": command("compare", path, *given, "--out=compare"),
        "fit": command("fit", path, *given, *QUICK, "--out=model"),
        "config": by_config(path, options, tmp_path),
        "odds_ratios": odds_ratios(frame, **options).notes,
    }
    assert any(line.startswith(expected) for line in model.notes)
    for door, lines in readings.items():
        assert reading(lines) == reading(model.notes), door
    assert load("model").schema.scoring == model.schema.scoring
    if "weight" in options:
        kind = COUNTS if expected == COUNTS else STATED_SAMPLING
        assert kind in command("evaluate", "model", path)
        assert kind in evaluate(model, frame).notes


def test_advice_is_spelt_for_the_door_that_was_used(command, tmp_path):
    path, options = CASES / "survey-weights.csv", {"target": "y", "weight": "wt"}
    assert "give --weight-kind counts," in "".join(
        command("odds", path, *flags(options), "--out=o")
    )
    assert 'give `weight_kind: "counts"`,' in "".join(by_config(path, options, tmp_path))
    from_command = by_config(path, options | {"from_command": True}, tmp_path)
    assert "give --weight-kind counts," in "".join(from_command)
    with pytest.warns(UserWarning, match='give weight_kind="counts",'):
        odds_ratios(pd.read_csv(path), **options)
    with pytest.raises(InputError, match=r"no column 'x' for drop=\."):
        odds_ratios(pd.read_csv(path), "y", drop=["x"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_survey_of_pure_noise_shows_no_effect():
    frame = pd.read_csv(CASES / "survey-weights.csv")
    assert odds_ratios(frame, "y", weight="wt").tests["p"].min() > 0.05
    assert odds_ratios(frame, "y", weight="wt", weight_kind="counts").tests["p"].min() < 0.001


def interval(model, **options):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        new = pd.read_csv(CASES / "large-weights-new.csv").assign(other=lambda rows: rows["w"])
        return evaluate(model, new, **options).summary.loc["mae", ["low", "high"]].tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_kind_of_weight_is_stored_with_the_model(tmp_path):
    frame, wide = pd.read_csv(CASES / "large-weights.csv"), pytest.approx([0.313, 0.489], abs=0.002)
    save(fit(frame, "y", weight="w", method="proportionalodds"), tmp_path / "model")
    model = load(tmp_path / "model")
    assert interval(model) == wide
    low, high = interval(model, weight_kind="counts")
    assert high - low < 0.02

    model.schema.scoring.update(weight_kind="counts")  # as if inferred from a table of counts
    assert interval(model) == [low, high]
    assert interval(model, weight="other") == wide
    del model.schema.scoring["weight_kind_of"]  # as if stated
    assert interval(model, weight="other") == [low, high]
    del model.schema.scoring["weight_kind"]  # as models without a kind were stored
    assert interval(model) == wide


def test_the_seed_comes_from_the_config_unless_it_is_given():
    frame = pd.read_csv(CASES / "large-weights.csv")
    for seed, expected in ((None, 7), (0, 0)):
        model = fit(frame, "y", method="mlvq", config={"seed": 7}, seed=seed)
        assert model.estimator.random_state == expected


def test_options_of_a_file_cannot_apply_to_a_frame():
    frame = pd.read_csv(CASES / "large-weights.csv")
    with pytest.warns(UserWarning, match="Ignored, .*: sheet=, skip_lines="):
        fit(frame, "y", method="median", sheet="Data", skip_lines=[2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": [0, 1, 2], "bins": 3}, "Give either .*order.* or .*bins"),
        ({"bins": 1}, "bins.*less than the minimum of 2"),
        ({"dorp": ["a"]}, "'dorp'"),
    ],
)
def test_python_and_a_config_refuse_the_same(options, message):
    path = CASES / "large-weights.csv"
    with pytest.raises(InputError, match=message):
        fit(pd.read_csv(path), "y", **options)
    with pytest.raises(InputError, match=message):
        load_config({"datasets": {"mine": {"path": str(path), "target": "y", **options}}})
