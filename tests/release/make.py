"""Store what a user of the installed ordlab might keep: `python tests/release/make.py FOLDER`.

Run it once, with the release that the folder is named after. Never rewrite an earlier folder.
The folder must already hold the user's own files: the tables, the configs and program.py.
"""

import io
import json
import lzma
import os
import pickle
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from pathlib import Path

import pandas as pd
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline

import ordlab
from ordlab import cli, metrics
from ordlab.baseline import MedianGrade
from ordlab.catalogue.entries import workflow_root
from ordlab.model import fit, save
from ordlab.pipeline.cache.datasets import read_dataset

GRADES = ["low", "mid", "high"]
SCALE = {"order": GRADES}
SEEDED = SCALE | {"random_state": 0}
NUMERIC, MIXED = ["dose", "age"], ["dose", "site", "lab"]
ANSWERED_ROWS = 16
COMMANDS = ("odds", "compare", "fit", "predict", "evaluate")


def estimators():
    plain = ("SVORIM", "SVOREX", "REDSVM", "KDLOR", "UOKL", "MSOKL", "ProportionalOdds", "GPOR")
    prototypes = ("MLVQ", "GMLVQ", "OMLVQ", "OGMLVQ", "SoftOLVQ")
    trees = ("OrdinalForest", "OrdinalBoosting", "WeightedLogitBoost")
    return {
        **{name: getattr(ordlab, name)(**SCALE) for name in plain},
        **{name: getattr(ordlab, name)(**SEEDED) for name in prototypes},
        **{name: getattr(ordlab, name)(n_estimators=5, **SEEDED) for name in trees},
        "KernelOGMLVQ": ordlab.KernelOGMLVQ(n_components=8, **SEEDED),
        "AutoOrdinal": ordlab.AutoOrdinal("quick", **SEEDED),
        "MedianGrade": MedianGrade(**SCALE),
        "OrdinalSearchCV": ordlab.OrdinalSearchCV(ordlab.SVORIM(), {"C": [0.1, 10]}, **SCALE),
    }


def variants(table):
    """Estimators with other parts inside, which a model file can hold too."""
    X, y, n, groups = table[NUMERIC], table["grade"], table["n"], table["patient"]
    search = ordlab.OrdinalSearchCV(ordlab.SVORIM(), {"C": [0.1, 10]}, scoring="qwk", **SCALE)
    return {
        "lbfgs": ordlab.OGMLVQ(solver="lbfgs", calibration="fit", **SEEDED).fit(X, y),
        "low-rank": ordlab.MSOKL(approximate=True, n_landmarks=10, **SEEDED).fit(X, y),
        "linear": ordlab.SVORIM(kernel="linear", **SCALE).fit(X, y),
        "weighted": ordlab.SVOREX(class_weight="balanced", **SCALE).fit(X, y, sample_weight=n),
        "grouped": search.fit(X, y, groups=groups, sample_weight=n),
        "rough": ordlab.GPOR("rough", kernel_rows=30, n_landmarks=10, **SCALE).fit(X, y),
        "frame": ordlab.OrdinalBoosting(5, **SEEDED).fit(table[MIXED], y),
        "unvalidated": ordlab.AutoOrdinal("quick", **SEEDED).fit(table[MIXED][:9], y[:9]),
    }


def with_foreign_parts(table):
    X, y = table[NUMERIC], table["grade"]
    scored = {"scoring": metrics.rps_scorer, "cv": KFold(3), **SCALE}
    pipeline = make_pipeline(ordlab.TableEncoder(), ordlab.SVORIM(**SCALE))
    return {
        "foreign": ordlab.OrdinalSearchCV(Ridge(), {"alpha": [0.1, 9]}, **SCALE).fit(X, y),
        "scored": ordlab.OrdinalSearchCV(LogisticRegression(), {"C": [0.1, 9]}, **scored).fit(X, y),
        "pipeline": pipeline.fit(table[MIXED], y),
    }


def table_models(table, program):
    plain, reading = program["PLAIN"], program["READING"]
    counts = {"weight": "n", "weight_kind": "counts"}
    merged = {"order": [*GRADES, "top"], "merge": ["high", "top"], "group": "patient"}
    return {
        "table": fit(table, "fine", method="svorim", metric="qwk", **merged, **reading),
        "table-costs": fit(table, "grade", costs=program["COSTS"], **counts, **plain),
        "table-survey": fit(table, "grade", metric="mmae", weight="share", **plain),
        "table-bins": fit(table, "dose", bins=3, columns=["age", "grade"], method="softolvq"),
    }


def answers(model, table):
    is_table_model = isinstance(model, ordlab.model.Model)
    columns = list(table if is_table_model else model.feature_names_in_)
    rows = table[columns][:ANSWERED_ROWS]
    found = {
        "columns": columns,
        "grades": list(model.predict(rows)),
        "probabilities": pd.DataFrame(model.predict_proba(rows)).round(7).to_numpy().tolist(),
    }
    if is_table_model:
        found["ranges"] = model.predict_range(rows, 0.8).to_dict("list")
        found["reasons"] = model.reasons(rows, 2).to_dict("list")
        found["scores"] = ordlab.model.evaluate(model, table).summary["mean"].to_dict()
    return found


def fitted_attributes(model):
    return [
        key for key in dir(model) if key.endswith("_") and key[0] != "_" and hasattr(model, key)
    ]


def store_objects(folder):
    table = pd.read_csv(folder / "rows.csv")
    X, y = table[NUMERIC], table["grade"]
    program = runpy.run_path(folder / "program.py")

    def keep(name, value):
        (folder / f"{name}.pickle.xz").write_bytes(lzma.compress(pickle.dumps(value)))

    fitted = {name: model.fit(X, y) for name, model in estimators().items()}
    savable = fitted | variants(table) | table_models(table, program)
    expected = {}
    for name, model in (savable | with_foreign_parts(table)).items():
        keep(name, model)  # before any probability is asked for
        if name in savable:
            save(model, folder / f"{name}.ordlab")
        expected[name] = answers(model, table)
    (folder / "expected.json").write_text(json.dumps(expected))

    kernel = ordlab.DecomposedKernel(**SCALE).fit(X, y)
    names = [*program["METRICS"], "rps"]
    scorers = [getattr(metrics, f"{name}_scorer") for name in names]
    scorers.append(metrics.qwk_scorer.with_labels(GRADES).set_score_request(sample_weight=True))
    results = program["results"]()
    others = {"unfitted": estimators(), "kernel": kernel, "scorers": scorers}
    for name, value in (others | results).items():
        keep(name, value)
    printed = {
        "numbers": program["numbers"](),
        "interfaces": program["interfaces"](),
        "attributes": {name: fitted_attributes(model) for name, model in fitted.items()},
        "scores": [scorer(fitted["ProportionalOdds"], X, y) for scorer in scorers],
        "kernel_weights": kernel.weights_.tolist(),
        "results": {name: program["contents"](result) for name, result in results.items()},
    }
    (folder / "program.json").write_text(json.dumps(printed))


def files_in(folder):
    """The files of reports by their paths, with the text of each CSV file."""
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    return {
        path.as_posix(): (folder / path).read_text() if path.suffix == ".csv" else None
        for path in paths
        if not any(part == "results" or part.startswith(".") for part in path.parts)
    }


@contextmanager
def working_copy(folder):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(folder, scratch, dirs_exist_ok=True)
        yield Path(scratch)


def command_outputs(folder, name):
    with working_copy(folder):
        Path("out").mkdir()
        for command in runpy.run_path("program.py")["COMMANDS"][name]:
            assert cli.main(command.split()) == 0, command
        return files_in(Path("out"))


def config_outputs(folder):
    snakemake = [sys.executable, "-m", "snakemake", "-s", workflow_root() / "Snakefile"]
    with working_copy(folder) as copy:
        subprocess.run(
            [*snakemake, "refresh_mine", "--configfile=config.yaml", "--cores=2"],
            env=os.environ | {"ORDLAB_DATA_MIRROR": str(copy)},
            check=True,
        )
        shutil.copy("reports/reference/mine/summary.csv", folder)
        (artefact,) = Path("results/own-data").glob("later-*.npz")
        shutil.copy(artefact, folder / "dataset.npz")
        notes = list(map(str, read_dataset(artefact).notes))
        return {"config": files_in(Path("my-report")), "notes": notes}


def flags_of(command):
    with redirect_stdout(io.StringIO()) as manual, suppress(SystemExit):
        cli.main([command, "--help"])
    return re.findall(r"^  (--[a-z-]+)", manual.getvalue(), re.MULTILINE)


def store_outputs(folder):
    names = runpy.run_path(folder / "program.py")["COMMANDS"]
    outputs = {name: command_outputs(folder, name) for name in names} | config_outputs(folder)
    outputs["flags"] = {command: flags_of(command) for command in COMMANDS}
    (folder / "outputs.json").write_text(json.dumps(outputs, indent=0))


if __name__ == "__main__":
    store_objects(Path(sys.argv[1]).resolve())
    store_outputs(Path(sys.argv[1]).resolve())
