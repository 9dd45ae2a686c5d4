"""The comparisons and the plot that follow from the accuracy benchmark's scores."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HERE
from matplotlib.figure import Figure
from scipy import stats

# Added to both sides of a ratio. Some tables' errors are near zero, and would decide every mean.
FLOORS = {"mae": 0.02, "mmae": 0.02, "rps": 0.01, "seconds": 0.0}

# Every method is set beside auto, and these pairs are compared too.
PAIRS = (
    *(("auto", "release"), ("auto", "cumulative_catboost"), ("auto-quick", "lightgbm")),
    *(("softolvq", "msokl"), ("ogmlvq", "msokl")),
    ("cumulativeboosting", "cumulative_catboost"),
)

NOT_DRAWN = ["release", "median"]


def results_file(tables: str) -> Path:
    return HERE / "results" / f"accuracy-{tables}.csv"


def compare(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, float]:
    """From each side's means by table. Errors and time are ratios, and QWK is a difference."""
    logs = {key: np.log((ours[key] + low) / (theirs[key] + low)) for key, low in FLOORS.items()}
    mae, n_tables = logs["mae"], len(ours)
    low, high = np.exp(stats.t.interval(0.95, n_tables - 1, mae.mean(), mae.sem() or 1e-12))
    without_one = np.exp((mae.sum() - mae) / (n_tables - 1))
    return {key: np.exp(values.mean(skipna=False)) for key, values in logs.items()} | {
        "mae_median": np.exp(mae.median()),
        "rps_median": np.exp(logs["rps"].median(skipna=False)),
        "mae_low": low,
        "mae_high": high,
        "mae_least_without_one": without_one.min(),
        "mae_most_without_one": without_one.max(),
        "wins": (mae < 0).sum(),
        "losses": (mae > 0).sum(),
        "qwk": (ours["qwk"] - theirs["qwk"]).mean(),
        "median_seconds": ours["seconds"].median(),
        "most_seconds": ours["seconds"].max(),
    }


def draw(beside_auto: pd.DataFrame) -> None:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    errors, times = figure.subplots(1, 2, sharey=True, width_ratios=[5, 2])
    for place, (method, row) in enumerate(beside_auto.iterrows()):
        is_peer = any(name in method for name in ("lightgbm", "catboost", "random", "skordinal"))
        colour, marker = ("#b35806", "s") if is_peer else ("#2166ac", "o")
        errors.plot(row[["mae_low", "mae_high"]], [place] * 2, color=colour, alpha=0.4)
        errors.plot(row["mae"], place, marker, color=colour)
        times.plot(row["median_seconds"], place, marker, color=colour)
    errors.axvline(1, color="black", linewidth=0.8)
    errors.set_yticks(range(len(beside_auto)), beside_auto.index.str.replace("_", " "))
    errors.invert_yaxis()
    errors.set(xlabel="MAE relative to auto's (geometric mean, 95% confidence interval)")
    times.set(xscale="log", xlabel="CPU seconds, median table")
    for axes in (errors, times):
        axes.grid(axis="y", color="0.93")
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle("ordlab (circles) and other libraries (squares) on the test tables")
    figure.savefig(HERE.parent / "docs" / "accuracy.png", dpi=110)


def summarise(tables: str) -> None:
    path = results_file(tables)
    means = pd.read_csv(path).groupby(["method", "table"]).mean()
    methods = means.index.unique("method")
    if "auto" not in methods:
        return
    pairs = [*((method, "auto") for method in methods), *PAIRS]
    rows = {
        (first, second): compare(means.loc[first], means.loc[second])
        for first, second in pairs
        if first in methods and second in methods
    }
    summary = pd.DataFrame(rows).T.rename_axis(["method", "against"])
    summary = summary.sort_values(["against", "mae"])
    summary.to_csv(path.with_stem(f"{path.stem}-summary"), float_format="%.4g")
    if tables == "test":
        draw(summary.xs("auto", level="against").drop(index=NOT_DRAWN, errors="ignore"))
    print(summary.round(3).to_string())


if __name__ == "__main__":
    summarise(sys.argv[1])
