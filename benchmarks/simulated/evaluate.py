"""What `ordlab evaluate` concludes of a proportional odds model that was fitted to a like table."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.catalogue.own import Method
from ordlab.model import Model
from ordlab.model.evaluation import evaluate_rows
from ordlab.model.training import train
from ordlab.report.user.evaluation_findings import findings
from simulated.tables import STRONG, Claim, Design

METHOD = Method("proportionalodds", {"estimator": "ordlab.ProportionalOdds"}, 0, [])
POPULATION = 10_000

# Intervals of 90% that hold the true grade this seldom must not be said to hold.
POOR_COVERAGE = 0.85


class Page:
    """The findings on one table of new cases."""

    def __init__(
        self, design: Design, random: np.random.Generator, model: Model, cases: pd.DataFrame
    ) -> None:
        data, _ = design.read(random, cases, "evaluate", model)
        self.evaluation, self.warnings = evaluate_rows(model, data, None, 0)
        self.findings = findings(self.evaluation, self.warnings)

    def says(self, words: str, status: str) -> bool:
        return any(words in each.statement and each.status == status for each in self.findings)

    def hardest_grade(self) -> int | None:
        found = re.match(r'It does worst on the grade "(\d)"', self.findings[2].statement)
        return found and int(found[1])

    def interval_misses(self, error: float) -> bool:
        found = re.search(r"interval ([\d.]+) to ([\d.]+)", self.findings[0].evidence)
        return bool(found and not float(found[1]) <= round(error, 2) <= float(found[2]))

    @property
    def has_seen_rows(self) -> bool:
        return any(message.kind == "seen" for message in self.warnings)


def on_null(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """Each claim is tried where it is only just false, since that is where it is made most."""
    model, _ = fitted(design, random)
    population = design.population(POPULATION).cases(random, STRONG)
    truth, forecast = population["y"].to_numpy(), model.forecast(model.encode(population))
    errors = np.abs(forecast.ranks - truth)

    def new_page(turned: float = 0.0) -> Page:
        """The share `turned` of the rows has its grade mirrored."""
        cases = design.cases(random, STRONG)
        cases["y"] = np.where(design.uniform(random) < turned, 2 - cases["y"], cases["y"])
        return Page(design, random, model, cases)

    page = new_page()
    misses = page.interval_misses(errors.mean())
    yield Claim("evaluate: the error is in its interval", False, misses)
    yield Claim("evaluate: has drifted", False, page.says("Drifted", "caution"))
    yield Claim("evaluate: rows were seen in training", False, page.has_seen_rows)
    hardest = pd.Series(errors).groupby(truth).mean().idxmax()
    is_wrong = page.hardest_grade() not in (None, hardest)
    yield Claim("evaluate: does worst on a grade", False, is_wrong)
    yield Claim("evaluate: beats the baseline", True, page.says("beat always", "yes"))
    yield Claim("evaluate: does not beat the baseline", False, page.says("beat always", "no"))

    if page.evaluation.coverage:
        lowest, highest = model.bounds(forecast, 0.9)
        held, mirrored = (((lowest <= y) & (y <= highest)).mean() for y in (truth, 2 - truth))
        if held >= 0.9:
            yield Claim("evaluate: the intervals hold", True, page.says("hold", "yes"))
        if held >= 0.9 > mirrored:
            is_made = new_page((held - 0.9) / (held - mirrored)).says("hold", "no")
            yield Claim("evaluate: the intervals do not hold", False, is_made)
        if mirrored < POOR_COVERAGE:
            is_made = new_page((held - POOR_COVERAGE) / (held - mirrored)).says("hold", "yes")
            yield Claim("evaluate: the intervals hold", False, is_made)

    baseline = np.abs(int(page.evaluation.baseline) - truth).mean()
    turned = (baseline - errors.mean()) / (np.abs(forecast.ranks - 2 + truth) - errors).mean()
    yield Claim("evaluate: beats the baseline", False, new_page(turned).says("beat always", "yes"))

    cases = design.cases(random, STRONG)
    below = model.forecast(model.encode(cases)).probabilities.cumsum(axis=1)[:, :-1]
    cases["y"] = (design.uniform(random)[:, None] > below).sum(axis=1)
    is_made = Page(design, random, model, cases).says("calibrated", "no")
    yield Claim("evaluate: is not calibrated", False, is_made)


def on_changes(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    model, training = fitted(design, random)

    cases = design.cases(random, STRONG)
    cases["y"] = design.cases(random, STRONG)["y"]  # which the inputs no longer predict
    cases["x1"] += 1.5
    page = Page(design, random, model, cases)
    yield Claim("evaluate: has drifted", True, page.says("x1", "caution"))
    yield Claim("evaluate: no column has drifted", False, page.says("drifted", "no fault found"))
    yield Claim("evaluate: is not calibrated", True, page.says("calibrated", "no"))
    yield Claim("evaluate: the intervals do not hold", True, page.says("hold", "no"))
    yield Claim(
        "evaluate: no fault in the calibration", False, page.says("calib", "no fault found")
    )

    cases = design.cases(random, STRONG)
    cases.loc[cases["y"] == 2, "x0"] = design.cases(random, STRONG)["x0"]  # unpredictable now
    page = Page(design, random, model, cases)
    yield Claim("evaluate: does worst on a grade", True, page.hardest_grade() == 2)

    half = design.n_rows // 2
    cases = pd.concat([training[:half], design.cases(random, STRONG)[half:]])
    page = Page(design, random, model, cases)
    yield Claim("evaluate: rows were seen in training", True, page.has_seen_rows)
    is_silent = all("seen in training" not in message.text for message in page.warnings)
    yield Claim("evaluate: is silent on training rows", False, is_silent)


def fitted(design: Design, random: np.random.Generator) -> tuple[Model, pd.DataFrame]:
    design = replace(design, n_rows=2 * design.n_rows)
    cases = design.cases(random, STRONG)
    return train(*design.read(random, cases, "fit"), METHOD, 1), cases
