"""Made-up studies, for testing reports without training anything."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.catalogue.entries import merge
from ordlab.data.dataset import Dataset
from ordlab.report.contents import contents
from ordlab.report.studies.results import Results
from ordlab.report.studies.study import Fit, Study, Task

GRADES = {
    "cars": 4,
    "redwine": 6,
    "contact-lenses": 3,
    "pasture": 3,
    "swd": 4,
    "eucalyptus": 5,
    "lev": 5,
    "automobile": 6,
}


def make_task(experiment, dataset, errors, splits=4, protocol=None, rows=400):
    """`errors` gives each method's MAE, which the splits straddle by at most 0.02."""
    n_grades = GRADES.get(dataset, 10)
    random = np.random.default_rng(list(f"{experiment}{dataset}".encode()))
    ranks = np.arange(rows) % n_grades
    inputs = pd.DataFrame({"size": ranks + random.normal(size=rows), "noise": random.random(rows)})
    orders = [random.permutation(rows) for _ in range(splits)]
    parts = [(order[100:], order[:100]) for order in orders]
    fits = {
        method: [
            Fit(
                split,
                _predict(ranks[test], n_grades, error + _wobble(split, splits, position), random),
                seconds=0.5 + position,
                details=_details(method, n_grades, random),
            )
            for split, (_, test) in enumerate(parts)
        ]
        for position, (method, error) in enumerate(errors.items())
    }
    return Task(
        experiment=experiment,
        protocol=protocol or experiment.partition("-")[0],
        dataset=dataset,
        label=dataset,
        data=Dataset(inputs, ranks, [str(grade + 1) for grade in range(n_grades)], "grade"),
        dimension=2,
        splits=parts,
        fits=fits,
        recipes={method: {"grid": {"C": [1, 2, 3]}} for method in errors},
        source={"sha256": "ab" * 32, "origin": "made up"},
    )


def _wobble(split, splits, position):
    """Sums to zero over the splits."""
    unpaired = splits % 2 and split == splits - 1
    return 0 if unpaired else (-1) ** split * (0.01, 0.02)[position % 2]


def _predict(truth, n_grades, error, random):
    """Move predictions away from the truth, a grade at a time, until the MAE is `error`."""
    predictions, away = truth.copy(), np.where(truth < n_grades / 2, 1, -1)
    for _ in range(round(error * len(truth))):
        row = random.choice(np.flatnonzero(np.isin(predictions + away, range(n_grades))))
        predictions[row] += away[row]
    return predictions


def _details(method, n_grades, random):
    if method in ("omlvq", "ogmlvq"):
        return {"l_min": 1}
    if method == "msokl":
        weights = random.dirichlet(np.ones(n_grades))
        return {"kernel_weights": weights, "kernel_widths": random.uniform(1, 3, (n_grades, 2))}
    return {"member_weights": {"svorim": 0.75, "ordinalforest": 0.25}} if method == "auto" else {}


def with_failure(task, method, split, error="DivergenceError: it left the finite numbers"):
    fits = [Fit(split, error=error) if fit.split == split else fit for fit in task.fits[method]]
    return replace(task, fits=task.fits | {method: fits})


def with_sweep(task, errors, step="l_min+1"):
    """Add refits at another L_min that have these errors."""
    moved = make_task(task.experiment, task.dataset, errors, len(task.splits))
    refits = {m: task.refits.get(m, {}) | {step: moved.fits[m]} for m in errors}
    return replace(task, refits=task.refits | refits)


def with_curves(task, curves):
    refits = {
        method: task.refits.get(method, {})
        | {"curve": [replace(fit, details={"training_mae": curve}) for fit in task.fits[method]]}
        for method, curve in curves.items()
    }
    return replace(task, refits=task.refits | refits)


def with_scores(study, task, method, metric, values):
    """Set a result's value on each split, where a test needs an exact mean and spread."""
    scores = study.scores.copy()
    wanted = {"experiment": task.experiment, "dataset": task.dataset, "method": method}
    wanted |= {"metric": metric, "variant": ""}
    scores.loc[(scores[list(wanted)] == pd.Series(wanted)).all(axis=1), "value"] = values
    return replace(study, scores=scores)


def make_study(
    *tasks, note="", labels=None, illustrations=None, name="made-up", experiments=None, methods=None
):
    """`experiments` and `methods` are what the config says of each, beyond what the tasks show."""
    scores = [
        [task.experiment, task.dataset, method, variant, fit.split, metric, value]
        for task in tasks
        for method, fits in task.fits.items()
        for variant, runs in {"": fits, **task.refits.get(method, {})}.items()
        for fit in runs
        for metric, value in _score(task.data.ranks[task.splits[fit.split][1]], fit).items()
    ]
    columns = ["experiment", "dataset", "method", "variant", "split", "metric", "value"]
    return Study(
        name=name,
        title="A made-up study",
        note=note,
        tasks=list(tasks),
        scores=pd.DataFrame(scores, columns=columns),
        labels={method: method.upper() for task in tasks for method in task.fits} | (labels or {}),
        provenance={
            "seed": 0,
            "config": merge(_experiments(tasks), experiments or {}),
            "methods": methods or {},
            "machines": [{"versions": {"ordlab": "0"}, "processor": "abacus", "results": []}],
            "finished": "2000-01-01 00:00 UTC",
        },
        illustrations=illustrations,
    )


def _experiments(tasks):
    experiments = {}
    for task in tasks:
        entry = {"protocol": task.protocol, "datasets": [], "splits": 4, "splits_for": {}}
        entry = experiments.setdefault(task.experiment, entry | {"methods": list(task.fits)})
        entry["datasets"].append(task.dataset)
        entry["splits_for"][task.dataset] = len(task.splits)
    return experiments


def finding(tasks, words, **options):
    """The one finding whose statement holds `words`. `options` go to `make_study`."""
    sections = contents(Results(make_study(*tasks, **options)))
    (found,) = [f for section in sections for f in section.findings if words in f.statement]
    return found


def items(study):
    return {item.path: item for section in contents(Results(study)) for item in section.items}


def table(tasks, path, **options):
    return items(make_study(*tasks, **options))[path].rows


def _score(truth, fit):
    if fit.error:
        return dict.fromkeys(["mze", "accuracy", "mae", "mmae"], np.nan)
    errors = np.abs(truth - fit.predictions)
    return {
        "mze": np.mean(errors > 0),
        "accuracy": np.mean(errors == 0),
        "mae": errors.mean(),
        "mmae": np.mean([errors[truth == grade].mean() for grade in np.unique(truth)]),
    }
