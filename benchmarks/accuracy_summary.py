"""The comparisons and the plot that follow from `results/accuracy.csv`."""

import numpy as np
import pandas as pd
from harness import HERE
from matplotlib.figure import Figure
from scipy import stats

RESULTS = HERE / "results" / "accuracy.csv"
PROCESSORS = RESULTS.with_stem("accuracy-processors")  # that each method was timed on

# Added to both sides of a ratio. Some tables' errors are near zero, and would decide every mean.
FLOORS = {"mae": 0.02, "mmae": 0.02, "rps": 0.01, "seconds": 0.0}

# Every method is set beside auto, and these pairs are compared too.
PAIRS = (
    *(("auto", "release"), ("auto-quick", "lightgbm")),
    *(("softolvq", "msokl"), ("ogmlvq", "msokl")),
    ("cumulativeboosting", "cumulative_catboost"),
)

LABELS_ON_THE_LEFT = ("auto-quick", "softolvq", "skordinal-SVOR", "proportionalodds", "auto")


def compare(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, float]:
    """From each side's means by table. Errors and time are ratios, and QWK is a difference."""
    logs = {key: np.log((ours[key] + low) / (theirs[key] + low)) for key, low in FLOORS.items()}
    mae, n_tables = logs["mae"], len(ours)
    low, high = np.exp(stats.t.interval(0.95, n_tables - 1, mae.mean(), mae.sem() or 1e-12))
    without_one = np.exp((mae.sum() - mae) / (n_tables - 1))
    return {key: np.exp(values.mean(skipna=False)) for key, values in logs.items()} | {
        "mae_median": np.exp(mae.median()),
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
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.subplots()
    for method, row in beside_auto.iterrows():
        is_peer = any(name in method for name in ("lightgbm", "catboost", "random", "skordinal"))
        colour, marker = ("#b35806", "s") if is_peer else ("#2166ac", "o")
        seconds = row["median_seconds"]
        axes.plot([seconds] * 2, row[["mae_low", "mae_high"]], color=colour, alpha=0.2)
        axes.plot(seconds, row["mae"], marker, color=colour)
        label = method.replace("_", " ")
        offset, side = ((-6, 0), "right") if method in LABELS_ON_THE_LEFT else ((6, 0), "left")
        place = {"textcoords": "offset points", "ha": side, "va": "center"}
        axes.annotate(label, (seconds, row["mae"]), offset, size=8, **place)
    axes.set(xscale="log", xlabel="CPU seconds of a fit, median over the tables")
    axes.set(ylabel="MAE relative to AutoOrdinal's (95% confidence interval)", ylim=(0.9, 1.9))
    axes.set_title("ordlab (circles) and other libraries (squares) on the development tables")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(HERE.parent / "docs" / "accuracy.png", dpi=110)


def summarise() -> None:
    means = pd.read_csv(RESULTS).groupby(["method", "table"]).mean()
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
    processors = pd.read_csv(PROCESSORS, index_col="method")["processor"]
    summary["processor"] = [processors[first] for first, _ in rows]
    # Times from two processors give no ratio, and do not share the plot.
    summary["seconds"] = summary["seconds"].where(
        summary["processor"] == [processors[second] for _, second in rows]
    )
    summary = summary.sort_values(["against", "mae"])
    summary.to_csv(RESULTS.with_stem("accuracy-summary"), float_format="%.4g")
    beside_auto = summary.xs("auto", level="against").dropna(subset="seconds")
    draw(beside_auto.drop(index="release", errors="ignore"))
    print(summary.round(3).to_string())


if __name__ == "__main__":
    summarise()
