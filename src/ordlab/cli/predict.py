"""`ordlab predict`: a table's rows with their grades, streamed a chunk at a time."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from ordlab.base import OrdinalClassifier
from ordlab.cli.arguments import table_entry
from ordlab.cli.outputs import check_output_file
from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.files import atomic
from ordlab.core.probability import grade_probabilities, median_rank
from ordlab.data.tables.align import Aligner
from ordlab.data.tables.cells import counted, key
from ordlab.data.tables.reader import open_table, totals_line
from ordlab.data.tables.write import write_rows
from ordlab.errors import InputError
from ordlab.model import LASTING_OPTIONS, Model, load

# Entries of the encoded matrix, or of the probabilities, that one chunk may have.
CHUNK_ENTRIES = 1_000_000

DIGITS = 6


def run(arguments: Namespace) -> None:
    if arguments.out:
        check_output_file(arguments.out, arguments.model, arguments.table)
    model = load(arguments.model)
    if not isinstance(model, Model):
        raise InputError(
            f"{arguments.model} holds a bare {type(model).__name__}, which knows nothing of "
            "tables. Load it in Python, or make a model with `ordlab fit`."
        )
    options = table_entry(arguments)
    for name in LASTING_OPTIONS:
        options[name] = [*model.options.get(name, []), *options.get(name, [])]
    most_rows = CHUNK_ENTRIES // (len(model.encoder.mean) + len(model.grades))
    n_rows = 0
    with open_table(arguments.table, options, model.columns) as reader, _open(arguments.out) as out:
        aligner = Aligner(model.encoder, model.units, options, reader.usual_mark)
        for chunk in reader.chunks(most_rows):
            results = _results(model, aligner.encode(chunk))
            if not n_rows:  # only now, so that a refused table leaves no output
                write_rows(out, [_header(chunk.names, model.grades)])
            write_rows(out, np.hstack([chunk.cells, results]).tolist())
            n_rows += len(chunk)
    notes = reader.notes() + [f"Warning: {warning}" for warning in aligner.warnings()]
    if totals := totals_line(chunk):
        notes.append(f"Warning: Line {totals} looks like a row of totals, but got a prediction.")
    if aligner.n_missing:
        notes.append(f"Filled in {counted(aligner.n_missing, 'missing value')}, as in training.")
    destination = f" into {arguments.out}" if arguments.out else ""
    print(*notes, f"Predicted {counted(n_rows, 'row')}{destination}.", sep="\n", file=sys.stderr)


@contextmanager
def _open(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", line_buffering=False)
        yield sys.stdout
        sys.stdout.flush()
        return
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        yield file


def _header(names: list[str], grades: list[str]) -> list[str]:
    """The input's columns, then ours. An input column that has one of our names gives way."""
    ours = ["prediction", *(f"probability_{grade}" for grade in grades)]
    reserved, header = set(map(key, ours)), []
    for name in names:
        if key(name) in reserved:
            while name in names:
                name = f"input_{name}"
        header.append(name)
    return header + ours


def _results(model: Model, X: Floats) -> Array:
    """For each row its grade, then the probability of each grade as text."""
    ranks, probabilities = _forecast(model.estimator, X)
    # Rounding the running sums makes the printed probabilities add up to exactly one.
    running = np.cumsum(probabilities, axis=1, dtype=float).round(DIGITS)
    as_text = np.frompyfunc(f"{{:.{DIGITS}f}}".format, 1, 1)
    grades = np.array(model.grades, dtype=object)[ranks]
    return np.column_stack([grades, as_text(np.diff(running, axis=1, prepend=0))])


def _forecast(estimator: OrdinalClassifier, X: Floats) -> tuple[Ints, Floats]:
    """`predict` and `predict_proba`, in one pass if the method predicts the median grade."""
    exceedance = estimator.predict_exceedance(X)
    ranks = median_rank(exceedance) if estimator.predicts_median else estimator.predict_ranks(X)
    return ranks, grade_probabilities(exceedance)
