"""What the decision rules gain and what the ranges cover, on the twelve development tables.

Each method is fitted once for each split, as `ordlab fit` does it by default. Every rule is then
learnt from the training rows of that fit, and scored on the test rows. Nothing here is timed.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from harness import HERE

from ordlab.analysis.decisions import Forecast, Loss, Rule
from ordlab.analysis.ranges import Ranges, learn_ranges
from ordlab.analysis.training import Rows, train_for
from ordlab.catalogue.benchmark import published_dataset
from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.recipes import build_search
from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.split import draw_test_mask, split_seed

TABLES = (
    *("tae", "newthyroid", "cleveland", "obesity", "hepatitis", "student"),
    *("maternal", "cmc", "nursery", "support", "credit", "whitewine"),
)

# The default, and one method for each of the other two ways in which rows are held out.
METHODS = ("auto", "ordinalboosting", "proportionalodds")
SPLITS = 5
MOST_TRAINING_ROWS = 1_500
COVERAGES = (0.8, 0.9)


def losses(n_grades: int) -> list[Loss]:
    """The metrics, and costs under which a step too low is five times as bad as one too high."""
    too_high = np.arange(n_grades) - np.arange(n_grades)[:, None]
    costs = np.where(too_high > 0, too_high, -5.0 * too_high)
    return [Loss("mmae"), Loss("qwk"), Loss("mze"), Loss("cost", costs)]


def measure(name: str, data: Dataset, method: str, split: int) -> dict[str, float]:
    seed, n_grades = split_seed(0, name, split), len(data.grades)
    n_train = min(round(0.75 * len(data.ranks)), MOST_TRAINING_ROWS)
    is_test = draw_test_mask(data.ranks, None, {"train_rows": n_train, "stratify": False}, seed)
    X = Encoder.learn(data.inputs[~is_test], mark_gaps=True).encode(data.inputs)
    rows, truth = Rows(X[~is_test], data.ranks[~is_test]), data.ranks[is_test]
    search = build_search(recipe_for(default_config()["methods"][method], n_train), n_grades, seed)
    default, held_out = train_for(Loss(), search, rows, hold_out=True)
    forecast = default.forecast(search, X[is_test])

    figures = {"held_out_rows": len(held_out.ranks), "test_rows": len(truth), "grades": n_grades}
    figures["mae_default"] = Loss().score(truth, forecast.ranks)
    for loss in losses(n_grades):
        rule = Rule.learn(loss, rows.ranks, n_grades).tuned(held_out)
        decided = rule.decide(forecast.probabilities)
        figures[f"{loss.metric}_default"] = loss.score(truth, forecast.ranks)
        figures[f"{loss.metric}_rule"] = loss.score(truth, decided)
        figures[f"mae_under_{loss.metric}"] = Loss().score(truth, decided)
    ranges = learn_ranges(search, default, held_out, rows)
    errors = np.abs(held_out.ranks - default.decide(held_out.probabilities))
    return figures | dict(range_figures(ranges, errors, forecast, truth))


def range_figures(
    ranges: Ranges, held_out_errors: Ints, forecast: Forecast, truth: Ints
) -> Iterator[tuple[str, float]]:
    top = forecast.probabilities.shape[1] - 1
    for coverage in COVERAGES:
        lowest, highest = ranges.bounds(forecast, coverage)
        yield f"covered_{coverage}", np.mean((lowest <= truth) & (truth <= highest))
        yield f"width_{coverage}", np.mean(highest - lowest + 1)
        # The usual conformal range, for comparison: the same margin around every prediction.
        margin = np.quantile(held_out_errors, coverage, method="higher")
        widths = (forecast.ranks + margin).clip(max=top) - (forecast.ranks - margin).clip(min=0) + 1
        yield f"margin_width_{coverage}", widths.mean()


def summarise(means: pd.DataFrame) -> pd.Series:
    """Over the tables: errors as the geometric mean of their ratios, the rest as plain means."""

    def ratio(first: str, second: str) -> float:
        return float(np.exp(np.log(means[first] / means[second]).mean()))

    figures = {"qwk gain": (means["qwk_rule"] - means["qwk_default"]).mean()}
    for metric in ("mmae", "mze", "cost"):
        figures[f"{metric} ratio"] = ratio(f"{metric}_rule", f"{metric}_default")
    for metric in ("mmae", "qwk", "mze", "cost"):
        figures[f"mae ratio under {metric}"] = ratio(f"mae_under_{metric}", "mae_default")
        is_higher = means[f"{metric}_rule"] > means[f"{metric}_default"]
        is_lower = means[f"{metric}_rule"] < means[f"{metric}_default"]
        figures[f"tables with better {metric}"] = (is_higher if metric == "qwk" else is_lower).sum()
    for coverage in COVERAGES:
        # Both the held-out rows and the test rows are samples.
        sampled = 1 / means["held_out_rows"] + 1 / means["test_rows"]
        errors = np.sqrt(coverage * (1 - coverage) * sampled / SPLITS)
        covered = means[f"covered_{coverage}"]
        figures[f"least covered_{coverage}"] = covered.min()
        figures[f"tables 2 standard errors short of {coverage}"] = (
            covered < coverage - 2 * errors
        ).sum()
    return pd.concat([pd.Series(figures), means.filter(regex="covered|width|grades").mean()])


def run() -> None:
    results = {}
    for name in TABLES:
        data = published_dataset(name)
        for method in METHODS:
            splits = [measure(name, data, method, split) for split in range(SPLITS)]
            results[method, name] = pd.DataFrame(splits).mean()
        print(name, flush=True)
    means = pd.DataFrame(results).T.rename_axis(["method", "table"]).sort_index()
    summary = pd.DataFrame({method: summarise(means.loc[method]) for method in METHODS})
    means.to_csv(HERE / "results" / "decisions.csv", float_format="%.4g")
    summary.to_csv(HERE / "results" / "decisions-summary.csv", float_format="%.4g")
    print(summary.round(3))


if __name__ == "__main__":
    run()
