"""Deciding whether a table's weights are counts of cases or sampling weights."""

import pandas as pd

from ordlab.core.arrays import Floats
from ordlab.data.tables.columns.table import Table
from ordlab.messages import Message, note, option, warning


def weight_kind(
    table: Table, target: int, column: int | None, weights: Floats, known: str | None
) -> tuple[str | None, Message | None]:
    """The kind, and a message about it. `known` is what the user stated or the model stored.

    Counts that are taken for sampling weights only widen the confidence intervals. The opposite
    mistake finds effects in noise, and tests a method on copies of its training rows.
    """
    if known == "sampling":
        return known, note("The weights are sampling weights.")
    if (weights % 1).any():
        statement = "The weights are not whole numbers, so they are sampling weights"
        if known is None:
            return "sampling", note(f"{statement}.")
        advice = "If they are meant as counts, round them."
        return "sampling", warning(f"{statement}, and not counts.", advice)
    if known is None and (weights <= 1).all():
        return None, None  # weights of 0 and 1 say nothing about those of later tables
    counts, sampling = (option("weight_kind", kind) for kind in ("counts", "sampling"))
    if known == "counts" or _is_frequency_table(table, target, column):
        advice = "" if known else f"For a survey's weights, give {sampling}."
        return "counts", note("The weights are counts.", advice)
    return "sampling", warning(
        "The weights are whole numbers, but this is not plainly a table of counts, so they were "
        "taken as sampling weights.",
        f"If each row stands for that many cases, {weights.sum():,.0f} in all, give {counts}, "
        f"which gives the earlier result, from when counts were the default. {sampling} confirms "
        "this reading.",
        kind="weight kind",
    )


def _is_frequency_table(table: Table, target: int, weight: int | None) -> bool:
    """Whether each combination of inputs and grade stands once, and most inputs recur.

    The file's own columns count, even those that the user drops. One without a name holds the
    row numbers that R and pandas write.
    """
    named = (at for at, name in enumerate(table.names) if name and at != weight)
    cells = pd.DataFrame({at: table.column(at).value_codes(frozenset()) for at in named})
    if cells.shape[1] < 2 or cells.duplicated().any():
        return False
    return bool(cells.drop(columns=target).duplicated(keep=False).mean() >= 0.5)
