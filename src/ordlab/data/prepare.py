"""The one way from a user's file or data frame to a data set."""

from dataclasses import replace
from pathlib import Path
from typing import Protocol

import pandas as pd

from ordlab.data.arrange import arrange, onto_scale
from ordlab.data.costs import with_loss
from ordlab.data.dataset import Dataset
from ordlab.data.diagnostics.findings import diagnose
from ordlab.data.encode import Encoder
from ordlab.data.tables.load import load_table
from ordlab.data.tables.new_rows import load_labelled
from ordlab.data.tables.record import Schema
from ordlab.data.weights import as_cases
from ordlab.messages import warnings_last
from ordlab.options.table import Command, TableOptions


class Trained(Protocol):
    """What a model keeps of its training table."""

    @property
    def schema(self) -> Schema: ...
    @property
    def encoder(self) -> Encoder: ...
    @property
    def grades(self) -> list[str]: ...


def prepare_table(
    source: Path | pd.DataFrame,
    options: TableOptions,
    purpose: Command,
    model: Trained | None = None,
) -> tuple[Dataset, Schema]:
    """The data set with its notes and warnings, and the schema that says how it was read.

    With a `model`, nothing that training decided about the table is decided again.
    """
    if model is None:
        data, schema = load_table(source, options)
    else:
        schema = model.schema
        data = onto_scale(load_labelled(source, schema, model.encoder, options), model.grades)
    data = arrange(data, options)
    if purpose == "odds":  # which takes no text, imputes nothing, and weights its likelihood
        notes = [note for note in data.notes if note.kind not in ("imputed", "free text")]
        data = replace(data, notes=notes)
    else:
        data = as_cases(data, is_training=model is None)
        data = with_loss(data, options.metric, options.costs, options.decimal)
    notes, diagnostics = warnings_last(data.notes), diagnose(data, purpose)
    return replace(data, notes=notes, diagnostics=diagnostics), schema
