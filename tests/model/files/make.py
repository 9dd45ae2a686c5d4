"""Store small model files of the current format, with their predictions for rows.csv.

Files that exist are kept: their purpose is to have been written by an earlier ordlab.
"""

from pathlib import Path

import pandas as pd

from ordlab.model import fit, save
from ordlab.model.file import FORMAT

HERE = Path(__file__).parent

METHODS = [
    *("median", "proportionalodds", "ordinalforest", "ordinalboosting", "weightedlogitboost"),
    *("ogmlvq", "svorim", "kdlor", "msokl", "kernelogmlvq", "softolvq", "gpor", "auto"),
    "cumulativeboosting",
]

if __name__ == "__main__":
    rows = pd.read_csv(HERE / "rows.csv")
    fits = {method: {"method": method} for method in METHODS}
    fits["costs"] = {"method": "proportionalodds", "costs": [[0, 1, 2], [2, 0, 1], [9, 4, 0]]}
    fits["text"] = {"method": "proportionalodds", "text": ["weight", "site"]}
    for name, options in fits.items():
        path = HERE / f"format-{FORMAT}" / f"{name}.ordlab"
        if not path.exists():
            model = fit(rows, "grade", order=["low", "mid", "high"], **options)
            save(model, path)
            expected = model.predict_proba(rows).round(7).assign(prediction=model.predict(rows))
            expected.to_csv(path.with_suffix(".csv"), index=False)
