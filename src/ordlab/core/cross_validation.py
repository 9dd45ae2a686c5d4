"""Fitting a model in each fold, and predicting the rows that the fold holds out."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from ordlab.core.arrays import Floats, Ints
from ordlab.core.folds import Split, fold_inputs
from ordlab.core.weights import weight_argument
from ordlab.errors import DivergenceError

Result = TypeVar("Result")


def fit_folds(
    models: Iterable[Any],
    X: Any,
    ranks: Ints,
    splits: list[Split],
    evaluate: Callable[[Any, Any, Split], Result],
    *,
    n_jobs: int | None = 1,
    fit_params: dict[str, Any] | None = None,
    skip_on: tuple[type[Exception], ...] = (),
) -> list[Result]:
    """Fit one of `models` to each split, and collect `evaluate(model, held-out inputs, split)`.

    A split whose fit raises one of the errors in `skip_on` gives no result.
    """

    def fit(model: Any, split: Split) -> list[Result]:
        X_train, X_held = fold_inputs(model, X, split.fold)
        options = {
            name: _safe_indexing(value, split.train) if _is_per_row(value, ranks) else value
            for name, value in (fit_params or {}).items()
        }
        try:
            model.fit(X_train, ranks[split.train], **options | weight_argument(split.train_weights))
        except skip_on:
            return []
        return [evaluate(model, X_held, split)]

    jobs = (delayed(fit)(model, split) for model, split in zip(models, splits, strict=True))
    return [result for found in Parallel(n_jobs, require="sharedmem")(jobs) for result in found]


def out_of_fold(
    template: Any,
    method: str,
    X: Any,
    ranks: Ints,
    splits: list[Split],
    n_jobs: int | None = 1,
    fit_params: dict[str, Any] | None = None,
) -> Floats:
    """What `method` gives for each row and threshold, from a clone that did not train on the row.

    The values are NaN for a row that no split holds out, or whose model diverged.
    """

    def predict(model: Any, X_held: Any, split: Split) -> tuple[Ints, Floats]:
        return split.held, getattr(model, method)(X_held)

    values = np.full((len(ranks), len(template.classes) - 1), np.nan)
    models = (clone(template) for _ in splits)
    for held, predicted in fit_folds(
        models,
        X,
        ranks,
        splits,
        predict,
        n_jobs=n_jobs,
        fit_params=fit_params,
        skip_on=(DivergenceError,),
    ):
        values[held] = predicted
    return values


def _is_per_row(value: Any, ranks: Ints) -> bool:
    shape = (len(value),) if isinstance(value, list) else getattr(value, "shape", ())
    return bool(shape[:1] == ranks.shape)
