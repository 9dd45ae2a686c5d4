"""`ordlab predict`: a table's rows with their grades, streamed a chunk at a time."""

import sys
from argparse import Namespace
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ordlab.catalogue.options import table_options
from ordlab.cli.outputs import check_output_file
from ordlab.cli.table_flags import given_options
from ordlab.core.arrays import Array
from ordlab.data.tables.cells import counted
from ordlab.data.tables.new_rows import open_new_rows
from ordlab.data.tables.output.originals import open_originals
from ordlab.data.tables.output.writers import DIGITS, open_output
from ordlab.metrics import METRICS
from ordlab.model import Model, load_table_model

# Entries of the encoded matrix, or of the probabilities, that one chunk may have.
CHUNK_ENTRIES = 1_000_000


def run(arguments: Namespace) -> None:
    if arguments.out:
        inputs = arguments.model, arguments.table
        check_output_file(arguments.out, "table", *inputs, force=arguments.force)
    model = load_table_model(arguments.model)
    coverage, n_reasons = arguments.coverage, arguments.reasons
    if coverage:
        model.check_coverage(coverage)
    most_rows = CHUNK_ENTRIES // (len(model.encoder.mean) + len(model.grades))
    options = table_options("predict", given_options(arguments))
    with (
        open_new_rows(arguments.table, model.schema, model.encoder, options) as rows,
        open_originals(arguments.table, options.encoding, rows.sheet_rows) as copy,
        open_output(arguments.out) as output,
    ):
        for chunk, inputs in rows.chunks(most_rows):
            output.write(copy(chunk), _results(model, inputs, coverage, n_reasons))
    destination = f" into {arguments.out}" if arguments.out else ""
    print(
        *rows.notes(),
        *output.notes(),
        *_legend(model, coverage, n_reasons),
        f"Predicted {counted(output.n_rows, 'row')}{destination}.",
        sep="\n",
        file=sys.stderr,
    )


def _results(
    model: Model, inputs: pd.DataFrame, coverage: float | None, n_reasons: int | None
) -> dict[str, Array]:
    """For each row its grade, prediction interval, probabilities and feature attributions."""
    forecast, grades = model.forecast(model.encode(inputs)), np.array(model.grades, dtype=object)
    results = {"prediction": grades[forecast.ranks]}
    if coverage:
        lowest, highest = model.bounds(forecast, coverage)
        results |= {"lowest": grades[lowest], "highest": grades[highest]}
    # Rounding the running sums makes the printed probabilities add up to exactly one.
    running = np.cumsum(forecast.probabilities, axis=1, dtype=float).round(DIGITS)
    shares = np.diff(running, axis=1, prepend=0).round(DIGITS).T
    results |= {f"probability_{grade}": share for grade, share in zip(grades, shares, strict=True)}
    return results | (model.reasons_for(inputs, n_reasons) if n_reasons else {})


def _legend(model: Model, coverage: float | None, n_reasons: int | None) -> Iterator[str]:
    if model.loss.metric not in ("mae", "mze"):
        name = METRICS[model.loss.metric].name
        yield f"The grades are chosen for the {name}, and need not be the most probable."
    if coverage:
        yield (
            "The prediction interval from 'lowest' to 'highest' holds the true grade for "
            f"{100 * coverage:g}% of rows like those of training: on average, not for each kind "
            "of row."
        )
    if n_reasons:
        yield (
            "Each reason is a feature attribution: by how many grades a value moves the expected "
            "grade, against the column's typical values in training. It describes the model, not "
            "cause and effect."
        )
