"""A method that is a command: what it is given, what it may write, and how it fails."""

import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from ordlab.errors import InputError
from ordlab.pipeline.external.classifier import read_output

# Predicts the grade in $4, a JSON file such as {"grade": 2}, for every test row.
CONSTANT = """grade=$(tr -dc 0-9 < "$4")
{ echo prediction; tail -n +2 "$2" | sed "s/.*/$grade/"; } > "$3"
"""


def method(script, arguments="", **keys):
    Path("script.sh").write_text(script)
    command = f"sh script.sh {{train}} {{test}} {{out}} {{params}} {arguments}"
    return {"methods": {"mine": {"command": command, "params": {"grade": 1}, **keys}}}


def test_it_gets_its_values_as_arguments_and_a_folder_without_test_labels(study_of, tmp_path):
    Path("lib").mkdir()
    Path("lib/helper.sh").write_text(CONSTANT)
    script = f"""cp -RL . {shlex.quote(str(tmp_path))}/seen; . lib/helper.sh
printf '%s\\n' "$5" "$6" > {shlex.quote(str(tmp_path))}/arguments
"""
    changes = method(script, "'$(echo a); b' k={grades}", depends_on=["lib/helper.sh"])
    (task,) = study_of(changes, methods=["mine"], splits=1).tasks
    assert Path("arguments").read_text().splitlines() == ["$(echo a); b", "k=4"]
    assert sorted(path.name for path in Path("seen").iterdir()) == [
        *("lib", "ordlab-params.json", "ordlab-test.csv", "ordlab-train.csv", "script.sh")
    ]
    train, test = (pd.read_csv(f"seen/ordlab-{side}.csv") for side in ("train", "test"))
    assert [*test, "grade"] == list(train)
    assert train["grade"].tolist() == task.data.ranks[task.splits[0][0]].tolist()
    assert json.loads(Path("seen/ordlab-params.json").read_text()) == {"grade": 1}
    assert task.fits["mine"][0].predictions.tolist() == [1] * len(test)


def test_its_grid_is_searched_for_the_metric_and_it_gets_no_rps_without_probabilities(study_of):
    grades = np.repeat([0, 1, 2], [30, 20, 22])  # the mode is 0, and the median 1
    pd.DataFrame({"a": np.arange(72) % 7 / 3, "grade": grades}).to_csv("toy.csv", index=False)
    changes = method(CONSTANT, grid={"grade": [2, 9, 1, 0]}, folds=2)
    for metric, best in (("mae", 1), ("accuracy", 0)):
        study = study_of(changes, methods=["mine"], splits=1, metric=metric)
        (fit,) = study.tasks[0].fits["mine"]
        assert (fit.params, set(fit.predictions)) == ({"grade": best}, {best})
        assert "off the scale" in fit.details["skipped"][0]["error"]
        assert "rps" not in set(study.scores["metric"])


@pytest.mark.parametrize(("metric", "grade"), [("mae", 1), ("mze", 3)])
def test_the_metric_turns_its_probabilities_into_grades(study_of, metric, grade):
    script = CONSTANT.replace("prediction", "probability_0,probability_1,probability_3")
    changes = method(script.replace("$grade/", "0.3,0.3,0.4/"))
    (task,) = study_of(changes, methods=["mine"], splits=1, metric=metric).tasks
    assert set(task.fits["mine"][0].predictions) == {grade}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("echo out of cheese >&2; exit 3", 'status 3 after printing "out of cheese"'),
        ("exit", "wrote no file"),
        ('printf "prediction\\n1\\n" > "$3"; exit', "wrote 1 rows for 15 test rows"),
    ],
)
def test_a_fault_fails_its_split_alone_and_names_the_log(study_of, tmp_path, fault, message):
    script = f"if mkdir {shlex.quote(str(tmp_path))}/once 2> /dev/null; then {fault}; fi\n"
    (task,) = study_of(method(script + CONSTANT), methods=["mine", "median"]).tasks
    first, second = task.fits["mine"]
    assert message in first.error
    assert message in Path(re.search(r"Its log is (.*)", first.error)[1]).read_text()
    assert [fit.error for fit in (second, *task.fits["median"])] == [None] * 3


def test_a_program_that_is_not_installed_fails_only_its_method(study_of):
    changes = {"methods": {"mine": {"command": ["no-such-program", "{train}", "{test}", "{out}"]}}}
    (task,) = study_of(changes, methods=["mine"], splits=1).tasks
    assert "could not start no-such-program" in task.fits["mine"][0].error


def test_a_time_out_ends_its_children_too(study_of, tmp_path):
    script = f"sleep 600 & echo $! > {shlex.quote(str(tmp_path))}/child; wait"
    (task,) = study_of(method(script, timeout=1), methods=["mine"], splits=1).tasks
    assert "timed out after 1 seconds" in task.fits["mine"][0].error
    try:
        child = psutil.Process(int(Path("child").read_text()))
        psutil.wait_procs([child], timeout=0.2)
        assert child.status() == psutil.STATUS_ZOMBIE  # dead, though nobody has collected it
    except psutil.NoSuchProcess:
        pass


def test_its_processor_time_counts(study_of):
    spin = "import time\nwhile time.process_time() < 0.3: pass"
    script = f"{shlex.quote(sys.executable)} -c '{spin}'\n{CONSTANT}"
    (task,) = study_of(method(script), methods=["mine"], splits=1).tasks
    assert task.fits["mine"][0].seconds > 0.25


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("0\n1\n", "no column named prediction"),
        ("prediction\n1\n3\n", "predicted 3, which is off the scale 0 to 2"),
        ("prediction\n1\n0.5\n", "predicted 0.5"),
        ("prediction\n1\nNA\n", "predicted nan"),
        ("prediction\nlow\n1\n", "predicted low"),
        ("probability_1,probability_3\n1,0\n1,0\n", "probability_3, which is off the scale"),
        ("probability_0,probability_1\n0.5,0.4\n1,0\n", "do not sum to 1"),
        ("probability_0,probability_1\n1.5,-0.5\n1,0\n", "negative"),
        ("probability_0,probability_1\n1,\n1,0\n", "missing"),
    ],
)
def test_output_that_cannot_be_scored_is_refused(tmp_path, text, message):
    (tmp_path / "out.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_output(tmp_path / "out.csv", 2, 3)


def test_output_as_r_writes_it_is_read(tmp_path):
    (tmp_path / "out.csv").write_text(
        '"","probability_2","prediction","probability_0"\n"1",0.75,"2",0.25\n'
    )
    predictions, probabilities = read_output(tmp_path / "out.csv", 1, 3)
    assert (predictions.tolist(), probabilities.tolist()) == ([2], [[0.25, 0, 0.75]])


def test_its_files_decide_its_results_and_its_resources_do_not(plan_of):
    def key(script=CONSTANT, **keys):
        plan = plan_of(method(script, depends_on=["weights"], **keys), methods=["mine"])
        return plan.studies["small"].scores.inputs["fits"][0].name

    with pytest.raises(InputError, match=r"methods\.mine: there is no file or folder 'weights'"):
        key()
    Path("weights").mkdir()
    Path("weights/first").write_text("1")
    before = key()
    assert key(timeout=5, resources={"gpu": 1}, latex="$M$") == before
    assert key(CONSTANT + "true") != before
    Path("weights/first").write_text("2")
    assert key() != before
