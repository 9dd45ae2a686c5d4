"""Store what a user of the installed ordlab might keep: `python tests/release/make.py FOLDER`.

Run it once, with the release that the folder is named after. Never rewrite an earlier folder.
The folder's CSV files are what that release gave for the commands in test_release.py.
"""

import json
import lzma
import pickle
import runpy
import sys
from pathlib import Path

import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ordlab
from ordlab import metrics
from ordlab.baseline import MedianGrade
from ordlab.model import fit, save

GRADES = ["low", "mid", "high"]
SCALE = {"classes": GRADES}
SEEDED = SCALE | {"random_state": 0}


def estimators():
    plain = ("SVORIM", "SVOREX", "REDSVM", "KDLOR", "UOKL", "MSOKL", "ProportionalOdds")
    online = ("MLVQ", "GMLVQ", "OMLVQ", "OGMLVQ", "KernelOGMLVQ")
    trees = ("OrdinalForest", "OrdinalBoosting", "WeightedLogitBoost")
    return {
        **{name: getattr(ordlab, name)(**SCALE) for name in plain},
        **{name: getattr(ordlab, name)(**SEEDED) for name in online},
        **{name: getattr(ordlab, name)(n_estimators=5, **SEEDED) for name in trees},
        "AutoOrdinal": ordlab.AutoOrdinal("quick", **SEEDED),
        "MedianGrade": MedianGrade(**SCALE),
        "OrdinalSearchCV": ordlab.OrdinalSearchCV(ordlab.SVORIM(), {"C": [0.1, 10]}, **SCALE),
    }


def answers(model, rows):
    return {
        "grades": list(model.predict(rows)),
        "probabilities": pd.DataFrame(model.predict_proba(rows)).round(7).to_numpy().tolist(),
    }


def main(folder):
    table = pd.read_csv(folder / "rows.csv")
    X, y = table[["dose", "age"]], table["grade"]
    expected, attributes = {}, {}

    def keep(name, value):
        (folder / f"{name}.pickle.xz").write_bytes(lzma.compress(pickle.dumps(value)))

    for name, model in estimators().items():
        keep(name, model.fit(X, y))  # before any probability is asked for
        save(model, folder / f"{name}.ordlab")
        expected[name] = answers(model, X)
        attributes[name] = [key for key in dir(model) if key.endswith("_") and key[0] != "_"]
        attributes[name] = [key for key in attributes[name] if hasattr(model, key)]
    others = {
        "calibrated": ordlab.OGMLVQ(**SEEDED).fit(X, y).calibrate(),
        "low-rank": ordlab.MSOKL(approximate=True, **SEEDED).fit(X, y),
        "foreign": ordlab.OrdinalSearchCV(Ridge(), {"alpha": [0.1, 9]}, **SCALE).fit(X, y),
        "pipeline": make_pipeline(StandardScaler(), ordlab.SVORIM(**SCALE)).fit(X, y),
    }
    for name, model in others.items():
        keep(name, model)
        expected[name] = answers(model, X)
    model = fit(table, "grade", order=GRADES, method="ogmlvq", missing=["-9"])
    keep("table", model)
    save(model, folder / "table.ordlab")
    expected["table"] = answers(model, table)
    keep("unfitted", estimators())
    kernel = ordlab.DecomposedKernel().fit(X, y.map(GRADES.index))
    keep("kernel", kernel)
    scorers = [metrics.mae_scorer, metrics.qwk_scorer, metrics.rps_scorer]
    keep("scorers", scorers)
    (folder / "expected.json").write_text(json.dumps(expected))
    program = runpy.run_path(folder / "program.py")
    printed = {
        "numbers": program["numbers"](),
        "interfaces": program["interfaces"](),
        "attributes": attributes,
        "scores": [scorer(ordlab.ProportionalOdds(**SCALE).fit(X, y), X, y) for scorer in scorers],
        "kernel_weights": kernel.weights_.tolist(),
    }
    (folder / "program.json").write_text(json.dumps(printed))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
