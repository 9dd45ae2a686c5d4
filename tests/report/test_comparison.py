from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from synthetic_study import make_study, make_task

from ordlab.report.studies.results import Results
from ordlab.report.user.compare_findings import findings
from ordlab.report.user.comparison import Comparison


@pytest.mark.parametrize("splits", [1, 4])
def test_the_highest_weighted_kappa_ranks_first(splits):
    task = make_task("table", "lev", {"poor": 1.2, "good": 0.2}, splits)
    weights = np.linspace(0.1, 1.9, len(task.data.ranks))
    task = replace(task, data=replace(task.data, metric="qwk", weights=weights))
    study = make_study(task)
    kappas = study.scores[study.scores["metric"] == "mae"].assign(metric="qwk")
    kappas["value"] = [
        cohen_kappa_score(
            task.data.ranks[test], fit.predictions, weights="quadratic", sample_weight=weights[test]
        )
        for fits in task.fits.values()
        for fit, (_, test) in zip(fits, task.splits, strict=True)
    ]
    study = replace(study, scores=pd.concat([study.scores, kappas]))
    comparison = Comparison(Results(study), task)

    assert comparison.methods == ["good", "poor"]
    assert comparison.test("good").mean == pytest.approx(kappas["value"][-splits:].mean())
    best, baseline, rivals, _ = findings(comparison)
    assert "the highest of 2 methods" in best.statement
    assert (baseline.status, rivals.status) == ("yes", "yes")


@pytest.mark.parametrize(("noise_of_rivals", "n_close"), [(0.8, 3), (3.0, 1)])
def test_the_winners_interval_allows_for_those_that_might_have_won(noise_of_rivals, n_close):
    task = make_task("table", "lev", {"a": 0.8, "b": noise_of_rivals, "c": noise_of_rivals}, 10)
    comparison = Comparison(Results(make_study(task)), task)
    score = comparison.test(comparison.learners[0])
    reach = score.margin * stats.t.isf(0.025 / n_close, 9) / stats.t.isf(0.025, 9)
    assert comparison.interval_of_best() == pytest.approx((score.interval[0], score.mean + reach))
