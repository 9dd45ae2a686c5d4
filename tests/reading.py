"""The reader of tables, with its options as a dict."""

import pandas as pd

from ordlab.data.encode import Encoder
from ordlab.data.tables import load, new_rows
from ordlab.options.table import TableOptions


def load_table(source, options):
    return load.load_table(source, TableOptions(**options))


def load_dataset(source, options):
    return load_table(source, options)[0]


def load_labelled(source, schema, encoder, options):
    return new_rows.load_labelled(source, schema, encoder, TableOptions(**options))


def open_new_rows(path, schema, encoder, options):
    return new_rows.open_new_rows(path, schema, encoder, TableOptions(**options))


def new_inputs(path, schema, data, chunk_rows=1000, **options):
    """The inputs that `predict` reads from `path`, for a model of `data`."""
    with open_new_rows(path, schema, Encoder.learn(data.inputs), options) as rows:
        return pd.concat([inputs for _, inputs in rows.chunks(chunk_rows)], ignore_index=True)


def notes_of(data):
    return [str(note) for note in data.notes]


def warnings_of(data):
    return "\n".join(str(note) for note in data.notes if note.warns)
