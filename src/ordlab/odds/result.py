"""What an analysis finds."""

from dataclasses import dataclass, field

import pandas as pd

from ordlab.messages import Message
from ordlab.odds.variance import Test


@dataclass(frozen=True, eq=False)
class OddsRatios:
    """What `ordlab.odds.odds_ratios` finds. docs/odds.md explains each table.

    Attributes
    ----------
    ratios : DataFrame
        `column, level, odds_ratio, low, high, p`, then `reference, per, cases, coefficient,
        standard_error, note`. Where a figure cannot be given it is NaN, and `note` says why.
    thresholds : DataFrame
        Those of logit P(grade <= k) = threshold_k - x'coefficients.
    tests : DataFrame
        For each column, the Wald test that all its odds ratios are 1.
    assumption : DataFrame
        For each column, Brant's test that its odds ratios are the same at every threshold.
    overall_assumption : (chi_square, df, p)
        The same test of all columns at once.
    ratios_by_step : DataFrame
        The odds ratios of a grade `above` each one, from separate logistic regressions.
    effects : DataFrame
        Each grade's mean probability at each value of a column, indexed by column and value.
    rows_used, rows_left_out, cases, groups : int
        `cases` differs from `rows_used` if weights are counts. Without groups, `groups` is 0.
    log_likelihood, null_log_likelihood, aic : float
        With sampling weights, scaled to a mean of 1, these are pseudo-likelihoods and AIC is NaN.
    method : list of str
        How missing values, weights and groups were handled.
    warnings : list
        Each has a `statement` and `advice`.
    notes : list of str
        What was inferred while reading the table.
    """

    target: str
    grades: list[str]
    ratios: pd.DataFrame = field(repr=False)
    thresholds: pd.DataFrame = field(repr=False)
    tests: pd.DataFrame = field(repr=False)
    assumption: pd.DataFrame = field(repr=False)
    overall_assumption: Test = field(repr=False)
    ratios_by_step: pd.DataFrame = field(repr=False)
    effects: pd.DataFrame = field(repr=False)
    rows_used: int
    rows_left_out: int
    cases: float
    groups: int
    log_likelihood: float
    null_log_likelihood: float
    aic: float
    method: list[str] = field(repr=False)
    warnings: list[Message] = field(repr=False)
    notes: list[str] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result, and what a page shows besides.

    `ratios` and `ratios_by_step` are the result's, but for columns in huge or tiny units: unless
    the user chose an increment, those are per a power of ten that can be read.
    """

    result: OddsRatios
    ratios: pd.DataFrame
    ratios_by_step: pd.DataFrame
    rescaled: dict[str, float]
    levels: dict[str, dict[str, float]]  # the cases of each level, in the order of listing
    notes: list[Message]  # on how the table was read
    labels: dict[str, str]
