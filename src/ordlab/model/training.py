"""From a table to a `Model`."""

import warnings
from os import PathLike
from typing import Any

import pandas as pd

from ordlab.analysis.decisions import Loss
from ordlab.analysis.drift import profile_of
from ordlab.analysis.ranges import learn_ranges
from ordlab.analysis.reasons import learn_background
from ordlab.analysis.training import Rows, train_for
from ordlab.catalogue.entries import Config, recipe_for
from ordlab.catalogue.options import table_options
from ordlab.catalogue.own import Method, method_to_fit
from ordlab.catalogue.recipes import build_search
from ordlab.data.dataset import Dataset
from ordlab.data.diagnostics.training_rows import trace_of
from ordlab.data.prepare import prepare_table
from ordlab.data.tables.record import Schema
from ordlab.data.training_matrix import encode_training
from ordlab.errors import InputError
from ordlab.messages import raise_warnings
from ordlab.model.fitted import Model


def fit(
    frame: pd.DataFrame,
    target: str,
    *,
    method: str = "auto",
    effort: str | None = None,
    seed: int | None = None,
    n_jobs: int | None = None,
    metric: str | None = None,
    costs: Any = None,
    config: Config | str | PathLike[str] | None = None,
    **options: Any,
) -> Model:
    """Tune and train a method on all graded rows of `frame`.

    Parameters
    ----------
    frame : DataFrame
    target : str
        The graded column. Text needs `order`, unless it is an ordered Categorical.
    method : str, default="auto"
        A name in the catalogue of methods, or in `config`.
    effort : {"quick", "normal", "thorough"}, optional
        That of the method "auto". By default "normal".
    seed : int, optional
        By default that of `config`, or else 0.
    n_jobs : int, optional
        Threads to search with. The result does not depend on it.
    metric : {"mae", "mmae", "qwk", "mze"}, optional
        What is tuned, and how probabilities become a grade. By default "mae".
    costs : DataFrame, dict of dicts, square array or path, optional
        In place of `metric`: what each predicted grade (column) costs for each true one (row).
    config : dict or path, optional
        Settings with `methods` of your own, as for ``--config``. Only `method` chooses among them.
    **options
        The other flags of `ordlab fit`, such as `order`, `group`, `weight` and `drop`, with lists
        for lists.

    Examples
    --------
    >>> import pandas as pd
    >>> from ordlab.model import fit
    >>> grades = ["low"] * 4 + ["mid"] * 4 + ["high"] * 4
    >>> frame = pd.DataFrame({"dose": [row / 2 for row in range(12)], "pain": grades})
    >>> model = fit(frame, "pain", order=["low", "mid", "high"], method="proportionalodds")
    >>> model.predict(pd.DataFrame({"dose": [0.2, 5.0]})).tolist()
    ['low', 'high']
    """
    checked = table_options("fit", {"target": target, "metric": metric, "costs": costs} | options)
    chosen = method_to_fit(method, config, seed, effort)
    if method == "auto" and (unused := chosen.others):
        warnings.warn(
            f"Fitting auto. For the config's {', '.join(unused)}, give method=.", stacklevel=2
        )
    data, schema = prepare_table(frame, checked, "fit")
    raise_warnings(data.messages)
    return train(data, schema, chosen, n_jobs)


def train(data: Dataset, schema: Schema, method: Method, n_jobs: int | None) -> Model:
    """Train a method on a data set that has been through `prepare_table`."""
    encoder, X = encode_training(data, method.seed, mark_gaps=True)
    rows = Rows(X, data.ranks, data.groups, data.weights)
    recipe = recipe_for(method.entry, len(data.ranks))
    search = build_search(recipe, len(data.grades), method.seed, n_jobs)
    try:
        rule, held_out = train_for(Loss(data.metric, data.costs), search, rows, hold_out=True)
    except ValueError as error:
        raise InputError(f"{method.name} could not be fitted to this table. {error}") from error
    return Model(
        target=data.target,
        grades=data.grades,
        method=method.name,
        params=search.best_params_,
        estimator=search.best_estimator_,
        encoder=encoder,
        schema=schema,
        notes=list(map(str, data.notes)),
        rule=rule,
        ranges=learn_ranges(search.best_estimator_, rule, held_out, rows),
        usual=learn_background(encoder, data.inputs, X, data.weights),
        profile=profile_of(data) | {"trace": trace_of(data)},
    )
