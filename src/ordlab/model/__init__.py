"""Fit to a data frame, save, load and predict: `ordlab fit` and `ordlab predict` in Python."""

import os
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ordlab.catalogue.entries import default_config, recipe_for
from ordlab.catalogue.options import check_method, check_options
from ordlab.catalogue.recipes import build_search
from ordlab.core.arrays import Floats
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.tables.align import FARTHEST, Aligner
from ordlab.data.tables.load import Schema, frame_options, load_table
from ordlab.data.tables.table import Table
from ordlab.errors import InputError
from ordlab.model.file import read_model, write_model
from ordlab.model.upgrade import upgrade_model

__all__ = ["Model", "fit", "load", "save"]


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted estimator with all that it needs to read new rows. `fit` and `load` make one.

    Attributes
    ----------
    target : str
    grades : list of str
        The scale, lowest grade first.
    method : str
        Its name in the catalogue of methods.
    params : dict
        The point of the method's grid that cross-validation chose.
    estimator : estimator
        Fitted to `encoder`'s matrix and the ranks 0..K-1.
    encoder : Encoder
        Fills gaps, expands categories and standardises.
    schema : Schema
        How each column of the training table was read, which also holds for new rows.
    notes : list of str
        What was inferred about the training table. Not saved, since it quotes cells.
    """

    target: str
    grades: list[str]
    method: str
    params: dict[str, Any]
    estimator: Any = field(repr=False)
    encoder: Encoder = field(repr=False)
    schema: Schema = field(repr=False)
    notes: list[str] = field(repr=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgrade_model(state))  # a pickle may be of an earlier release

    @property
    def columns(self) -> list[str]:
        """The columns that new rows must have."""
        return [column.name for column in self.encoder.columns]

    def predict(self, frame: pd.DataFrame) -> pd.Series:
        """The grade of each row, as an ordered Categorical. Columns are matched by name."""
        ranks = self.estimator.predict(self._encode(frame))
        grades = pd.Categorical.from_codes(ranks, self._labels(), ordered=True)
        return pd.Series(grades, index=frame.index, name="prediction")

    def predict_proba(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The probability of each grade, lowest first."""
        probabilities = self.estimator.predict_proba(self._encode(frame))
        return pd.DataFrame(probabilities, index=frame.index, columns=self._labels())

    def encode(self, inputs: pd.DataFrame) -> Floats:
        """The estimator's matrix for new rows that were read by `schema`."""
        return np.ascontiguousarray(self.encoder.encode(inputs).clip(-FARTHEST, FARTHEST))

    def _labels(self) -> pd.Index:
        """The grades, as numbers if that is how they are written."""
        numbers = pd.to_numeric(pd.Index(self.grades), errors="coerce")
        is_numeric = [str(number).removesuffix(".0") for number in numbers] == self.grades
        return numbers if is_numeric and not numbers.hasnans else pd.Index(self.grades)

    def _encode(self, frame: pd.DataFrame) -> Floats:
        table = Table.from_frame(frame)
        aligner = Aligner(self.schema, self.encoder, {}, table.decimal)
        X = self.encode(aligner.read(table))
        for warning in aligner.warnings():
            warnings.warn(warning, stacklevel=3)
        return X


def fit(
    frame: pd.DataFrame,
    target: str,
    *,
    method: str = "auto",
    seed: int = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> Model:
    """Tune and train a method on all graded rows of `frame`.

    Parameters
    ----------
    frame : DataFrame
    target : str
        The graded column. Text needs `order`, unless it is an ordered Categorical.
    method : str, default="auto"
        A name in the catalogue of methods.
    seed : int, default=0
    n_jobs : int, optional
        Threads to search with. The result does not depend on it.
    **options
        `order`, `bins`, `group`, `drop`, `numeric`, `categorical`, `verbatim`, `missing` and
        `decimal`, as the flags of `ordlab fit`, with lists for lists.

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
    entry = frame_options(target=target, **options)
    check_options(entry)
    return train(*load_table(frame, entry), method, seed, n_jobs)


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


def train(data: Dataset, schema: Schema, method: str, seed: int, n_jobs: int | None) -> Model:
    methods = default_config()["methods"]
    check_method(method, methods)
    recipe = recipe_for(methods[method], len(data.ranks))
    encoder = Encoder.learn(data.inputs, data.weights, mark_gaps=True)
    search = build_search(recipe, len(data.grades), seed, n_jobs)
    try:
        search.fit(encoder.encode(data.inputs), data.ranks, data.groups)
    except ValueError as error:
        raise InputError(f"{method} could not be fitted to this table. {error}") from error
    return Model(
        target=data.target,
        grades=data.grades,
        method=method,
        params=search.best_params_,
        estimator=search.best_estimator_,
        encoder=encoder,
        schema=schema,
        notes=data.notes,
    )


def _try_out(model: Any) -> None:
    """Raise an error now, rather than in the middle of a table, if the parts do not fit."""
    if not isinstance(model, Model):
        check_is_fitted(model)
        return
    blank = pd.DataFrame([[""] * len(model.columns)], columns=model.columns)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the row is blank
        model.predict(blank)
        model.predict_proba(blank)
