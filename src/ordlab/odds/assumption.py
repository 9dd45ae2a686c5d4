"""The tables on whether the odds are proportional."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ordlab.odds.brant import BinaryFits
from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.variance import CONFIDENCE

FAILS, DOUBTFUL, NOT_REJECTED, UNTESTED = "fails", "doubtful", "not rejected", "not tested"


def column_tests(design: Design, binary: BinaryFits) -> pd.DataFrame:
    """Among many columns one has a small p by chance, so "fails" takes Bonferroni's level."""
    rows = [(column, *binary.test(terms)) for column, terms in design.positions.items()]
    table = pd.DataFrame(rows, columns=["column", "chi_square", "df", "p"])
    p, level = table["p"], 1 - CONFIDENCE
    conditions = [p.isna(), p * p.count() < level, p < level]
    return table.assign(verdict=np.select(conditions, [UNTESTED, FAILS, DOUBTFUL], NOT_REJECTED))


def ratios_by_step(design: Design, binary: BinaryFits, per: Mapping[str, float]) -> pd.DataFrame:
    """The odds ratios of the separate logistic regressions, threshold by threshold."""
    kept = ["column", "level", "odds_ratio", "low", "high", "p", "reference", "per", "note"]
    tables = [
        Estimates(design, fit).ratios(per)[kept].assign(above=design.grades[rank])
        for rank, fit in zip(binary.above, binary.fits, strict=True)
    ]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return table.reindex(columns=["above", *kept])
