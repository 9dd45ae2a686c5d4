"""`ordlab predict`: a table's rows with their grades, streamed a chunk at a time."""

import sys
from argparse import Namespace

import numpy as np

from ordlab.base import OrdinalClassifier
from ordlab.cli.outputs import check_output_file
from ordlab.cli.table_flags import table_entry
from ordlab.core.arrays import Array, Floats, Ints
from ordlab.core.probability import grade_probabilities, median_rank
from ordlab.data.tables.cells import counted
from ordlab.data.tables.new_rows import open_new_rows
from ordlab.data.tables.output import DIGITS, open_output
from ordlab.errors import InputError
from ordlab.model import Model, load

# Entries of the encoded matrix, or of the probabilities, that one chunk may have.
CHUNK_ENTRIES = 1_000_000


def run(arguments: Namespace) -> None:
    if arguments.out:
        inputs = arguments.model, arguments.table
        check_output_file(arguments.out, "table", *inputs, force=arguments.force)
    model = load(arguments.model)
    if not isinstance(model, Model):
        raise InputError(
            f"{arguments.model} holds a bare {type(model).__name__}, which knows nothing of "
            "tables. Load it in Python, or make a model with `ordlab fit`."
        )
    most_rows = CHUNK_ENTRIES // (len(model.encoder.mean) + len(model.grades))
    n_rows = 0
    with (
        open_new_rows(arguments.table, model.schema, model.encoder, table_entry(arguments)) as rows,
        open_output(arguments.out) as write,
    ):
        for chunk, inputs in rows.chunks(most_rows):
            write(chunk, _results(model, model.encode(inputs)))
            n_rows += len(chunk)
    destination = f" into {arguments.out}" if arguments.out else ""
    print(
        *rows.notes(),
        f"Predicted {counted(n_rows, 'row')}{destination}.",
        sep="\n",
        file=sys.stderr,
    )


def _results(model: Model, X: Floats) -> dict[str, Array]:
    """For each row its grade, then the probability of each grade."""
    ranks, probabilities = _forecast(model.estimator, X)
    # Rounding the running sums makes the printed probabilities add up to exactly one.
    running = np.cumsum(probabilities, axis=1, dtype=float).round(DIGITS)
    shares = np.diff(running, axis=1, prepend=0).round(DIGITS).T
    return {
        "prediction": np.array(model.grades, dtype=object)[ranks],
        **{
            f"probability_{grade}": share for grade, share in zip(model.grades, shares, strict=True)
        },
    }


def _forecast(estimator: OrdinalClassifier, X: Floats) -> tuple[Ints, Floats]:
    """`predict` and `predict_proba`, in one pass if the method predicts the median grade."""
    exceedance = estimator.predict_exceedance(X)
    ranks = median_rank(exceedance) if estimator.predicts_median else estimator.predict_ranks(X)
    return ranks, grade_probabilities(exceedance)
