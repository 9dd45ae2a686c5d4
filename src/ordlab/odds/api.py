"""Odds ratios from a data frame: `ordlab odds` in Python."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ordlab.catalogue.options import table_options
from ordlab.messages import raise_warnings
from ordlab.odds.analyse import Regression
from ordlab.odds.result import OddsRatios
from ordlab.odds.table import regression_table


def odds_ratios(
    frame: pd.DataFrame,
    target: str,
    *,
    reference: Mapping[Any, Any] | None = None,
    per: Mapping[Any, float] | None = None,
    **options: Any,
) -> OddsRatios:
    """Fit the proportional odds model, or a relative, by maximum likelihood on the complete cases.

    Warnings are raised, and also kept in the result: in `warnings`, or in `notes` if they are
    about how the table was read.

    Parameters
    ----------
    frame : DataFrame
    target : str
        The graded column. Text needs `order`, unless it is an ordered Categorical.
    reference : dict, optional
        For a column of categories, the level to compare the others with. By default the first.
    per : dict, optional
        For a column of numbers, the increment that its odds ratio is for. By default 1.
    **options
        The other flags of `ordlab odds`, with lists for lists. For the model: `formula`, `link`,
        `partial`, `random` and `intervals`. For the table: `order`, `columns`, `drop`,
        `categorical`, `group`, `weight`, `weight_kind`, `strata` and so on.

    Examples
    --------
    >>> import pandas as pd
    >>> from ordlab.odds import odds_ratios
    >>> trial = pd.DataFrame({
    ...     "arm": ["placebo"] * 3 + ["drug"] * 3,
    ...     "relief": [1, 2, 3] * 2,
    ...     "patients": [50, 30, 20, 25, 35, 40],
    ... })
    >>> found = odds_ratios(trial, "relief", weight="patients", reference={"arm": "placebo"})
    >>> found.ratios[["column", "level", "odds_ratio", "low", "high"]].round(2)
      column level  odds_ratio   low  high
    0    arm  drug        2.85  1.68  4.83
    """
    given = {"target": target, "reference": reference, "per": per} | options
    checked = table_options("odds", given)
    data, reading = regression_table(frame, checked)
    result = Regression(data, reading, checked).result()
    raise_warnings([*data.notes, *result.warnings])
    return result
