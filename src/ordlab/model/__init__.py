"""Fit to a data frame, save, load, predict and evaluate: the commands of those names in Python."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ordlab.analysis.evaluation import Evaluation
from ordlab.errors import InputError
from ordlab.model.evaluation import evaluate
from ordlab.model.file import read_model, write_model
from ordlab.model.fitted import Model
from ordlab.model.training import fit

__all__ = ["Evaluation", "Model", "evaluate", "fit", "load", "save"]


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a `Model`, or a fitted ordlab estimator, to one file. The write is atomic."""
    if isinstance(model, Model):
        model = replace(model, notes=[])
    else:
        check_is_fitted(model)
    write_model(model, Path(path))


def load(path: str | os.PathLike[str]) -> Any:
    """Read what `save` or `ordlab fit` wrote. No code in the file is run."""
    model = read_model(Path(path))
    try:
        _try_out(model)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"The model file {path} is damaged ({error}).") from error
    return model


def load_table_model(path: Path) -> Model:
    """As `load`, for the commands, which cannot use an estimator that was saved on its own."""
    if not isinstance(model := load(path), Model):
        raise InputError(
            f"{path} holds a bare {type(model).__name__}, which knows nothing of tables. Load it "
            "in Python, or make a model with `ordlab fit`."
        )
    return model


def _try_out(model: Any) -> None:
    """Raise an error now, rather than in the middle of a table, if the parts do not fit."""
    if not isinstance(model, Model):
        check_is_fitted(model)
        return
    blank = pd.DataFrame([[""] * len(model.columns)], columns=model.columns)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the row is blank
        model.predict(blank)
        model.predict_proba(blank)
        if model.ranges is not None:
            model.predict_range(blank, 0.5)
