"""The reader of tables, with its options as a dict."""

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


def notes_of(data):
    return [str(note) for note in data.notes]


def warnings_of(data):
    return "\n".join(str(note) for note in data.notes if note.warns)
