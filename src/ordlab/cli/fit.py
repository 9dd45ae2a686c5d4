"""`ordlab fit`: from a table to a model file."""

from argparse import Namespace

from ordlab.catalogue.entries import default_config
from ordlab.catalogue.options import check_method, check_options
from ordlab.cli.outputs import check_output_file
from ordlab.cli.table_flags import table_entry
from ordlab.data.tables.load import load_table


def run(arguments: Namespace) -> None:
    entry = table_entry(arguments)
    check_options(entry)
    check_method(arguments.method, default_config()["methods"])
    check_output_file(arguments.out, "model", arguments.table, force=arguments.force)
    data, schema = load_table(arguments.table, entry)
    print(*data.notes, sep="\n")

    from ordlab.model import save, train  # a table is refused without waiting for scikit-learn

    model = train(data, schema, arguments.method, arguments.seed or 0, arguments.cores)
    save(model, arguments.out)
    chosen = ", ".join(f"{name}={value}" for name, value in model.params.items())
    print(f"\nFitted {model.method}{f' with {chosen}' if chosen else ''}.")
    print(f"Model: {arguments.out}")
