"""`ordlab fit`: from a table to a model file."""

from argparse import Namespace
from pathlib import Path

from ordlab.catalogue.entries import recipe_for
from ordlab.catalogue.options import table_options
from ordlab.catalogue.own import Method, import_from_working_folder, method_to_fit
from ordlab.cli.outputs import check_output_file
from ordlab.cli.table_flags import given_options
from ordlab.data.dataset import Dataset
from ordlab.data.prepare import prepare_table
from ordlab.errors import InputError
from ordlab.metrics import METRICS


def run(arguments: Namespace) -> None:
    options = table_options("fit", given_options(arguments))
    method = method_to_fit(arguments.method, arguments.config, arguments.seed, arguments.effort)
    inputs = map(Path, filter(None, [arguments.table, arguments.config, arguments.costs]))
    check_output_file(arguments.out, "model", *inputs, force=arguments.force)
    data, schema = prepare_table(arguments.table, options, "fit")
    print(*data.messages, sep="\n")

    # A table is refused without waiting for scikit-learn.
    from ordlab.cli.progress import progress_bar
    from ordlab.model import save
    from ordlab.model.training import train

    if arguments.config:
        _check_storable(method, data)
    with progress_bar("Fitting"):
        model = train(data, schema, method, arguments.cores)
        save(model, arguments.out)
    chosen = ", ".join(f"{name}={value}" for name, value in model.params.items())
    aim = "" if model.loss.metric == "mae" else f", for the {METRICS[model.loss.metric].name}"
    print(f"\nFitted {model.method}{f' with {chosen}' if chosen else ''}{aim}.")
    print(f"Model: {arguments.out}")


def _check_storable(method: Method, data: Dataset) -> None:
    """Refuse before training what `save` would refuse after it."""
    from ordlab.catalogue.recipes import build_search
    from ordlab.model.file import CLASSES

    import_from_working_folder()
    search = build_search(recipe_for(method.entry, len(data.ranks)), len(data.grades), 0)
    kind = type(search.estimator)
    if kind.__name__ not in CLASSES or not kind.__module__.startswith("ordlab."):
        raise InputError(
            f"The method {method.name} cannot be stored: a model file holds only ordlab's own "
            f"estimators, not {method.entry['estimator']}. `ordlab compare` can test it, and "
            "`ordlab.model.fit` can fit it in Python."
        )
