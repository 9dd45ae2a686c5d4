"""What an analysis finds."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ordlab.errors import InputError
from ordlab.messages import Message, raise_warnings
from ordlab.odds.prediction import Predictor
from ordlab.odds.variance import Test


@dataclass(frozen=True, eq=False)
class OddsRatios:
    """What `ordlab.odds.odds_ratios` finds. docs/odds.md explains each table.

    Attributes
    ----------
    ratios : DataFrame
        `column, level, odds_ratio, low, high, p`, then `reference, per, cases, coefficient,
        standard_error, note` and `crude_odds_ratio, crude_low, crude_high`. Where a figure cannot
        be given it is NaN, and `note` says why. A partial model adds `above`, the grade below each
        threshold. Another link than the logit has no `odds_ratio`: `low` and `high` then bound the
        `coefficient`, and the crude one is `crude_coefficient`.
    contrasts : DataFrame
        For a column in an interaction or on a curve: its odds ratios `within` the levels of its
        partners, or at several of its values against its median.
    thresholds : DataFrame
        Those of P(grade <= k) = F(threshold_k - x'coefficients).
    tests : DataFrame
        For each column or term, the Wald test that all its odds ratios are 1.
    term_tests : DataFrame
        `term, chi_square, df, p`: the likelihood-ratio test of dropping each term, or under robust
        errors Wald's. Interactions that contain the term are left out of both models.
    assumption : DataFrame
        Whether each column's odds ratios are the same at every threshold: Brant's `chi_square, df,
        p`, and `lr_chi_square, lr_df, lr_p` against the partial model. The `verdict` rests on
        `adjusted_p`, which allows for sparse cells and for the number of columns.
    overall_assumption : (chi_square, df, p)
        Brant's test of all columns at once.
    ratios_by_step : DataFrame
        The odds ratios of a grade `above` each one, from separate logistic regressions.
    effects : DataFrame
        Each grade's mean probability at each value of a column, indexed by column and value.
    probabilities, expected_grade : DataFrame
        The same with confidence intervals, also `within` the levels of an interaction; and the
        mean grade that follows from them.
    margins, expected_margins : DataFrame
        Average marginal effects on each grade's probability, and on the expected grade: the change
        from the reference level, or from 0 to 1, or else the slope per unit.
    observed : DataFrame
        The cases of each grade, indexed by column and level. Numbers are cut at their quartiles.
    link : str
    random_sd : float
        The standard deviation of the random intercept. Without one it is NaN.
    random_intercept : DataFrame or None
        That and the intraclass correlation, with confidence intervals and the p of no variance.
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
    # The defaults serve pickled results that lack these fields.
    link: str = "logit"
    term_tests: pd.DataFrame = field(default=None, repr=False)
    contrasts: pd.DataFrame = field(default=None, repr=False)
    observed: pd.DataFrame = field(default=None, repr=False)
    probabilities: pd.DataFrame = field(default=None, repr=False)
    margins: pd.DataFrame = field(default=None, repr=False)
    expected_grade: pd.DataFrame = field(default=None, repr=False)
    expected_margins: pd.DataFrame = field(default=None, repr=False)
    random_sd: float = field(default=np.nan, repr=False)
    random_intercept: pd.DataFrame = field(default=None, repr=False)
    _predictor: Predictor | None = field(default=None, repr=False)

    def predict_proba(self, frame: pd.DataFrame, interval: bool = False) -> pd.DataFrame:
        """The probability of each grade for new rows, which are read as the table was.

        A row with a missing value, or a level that the table lacked, gets NaN and a warning. With a
        random intercept, the probabilities are those of a new group: averaged over all intercepts.

        Parameters
        ----------
        frame : DataFrame
        interval : bool, default=False
            In place of a column for each grade, give `row, grade, estimate, low, high`, with 95%
            confidence intervals. `row` is the label in the frame's index.
        """
        if self._predictor is None:
            raise InputError("This result was stored without its model. Call odds_ratios again.")
        table, messages = self._predictor.predict(frame, interval)
        raise_warnings(messages)
        return table


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result, and what a page shows besides.

    `ratios`, `ratios_by_step` and `contrasts` are the result's, but for columns in huge or tiny
    units: unless the user chose an increment, those are per a power of ten that can be read.
    Their `estimate` is the odds ratio, or with another link the coefficient.
    """

    result: OddsRatios
    ratios: pd.DataFrame
    ratios_by_step: pd.DataFrame
    contrasts: pd.DataFrame
    probabilities: pd.DataFrame  # for a column that fails the assumption, of its partial model
    observed_weights: pd.DataFrame  # as `observed`, with sampling weights applied
    column_p: dict[str, float]  # of each input with all its terms
    interaction_p: dict[tuple[str, ...], float]
    per: dict[str, float]
    rescaled: dict[str, float]  # those of `per` that the user did not choose
    levels: dict[str, dict[str, float]]  # the cases of each level, in the order of listing
    plain: set[str]  # the inputs that enter by themselves, and in no other term
    units: dict[str, str]
    is_adjusted: bool  # whether there is another column to adjust for
    is_robust: bool
    tests_by_likelihood: bool  # whether those of the terms are likelihood-ratio tests
    noun: str  # what the estimates are called
    scale: list[str]  # all grades, with those that no complete row has
    subject: str  # the column of the random intercept, if any
    notes: list[Message]  # on how the table was read
    labels: dict[str, str]

    @property
    def is_logit(self) -> bool:
        return self.result.link == "logit"
