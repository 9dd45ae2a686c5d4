"""What `ordlab odds` concludes, and whether its confidence intervals hold the truth.

Grades come from a logistic model, so that proportional odds hold exactly unless a trial says not.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit, roots_hermitenorm

from ordlab.odds.analyse import analyse
from ordlab.odds.design import Design as Model
from ordlab.odds.estimates import Estimates
from ordlab.odds.newton import NotConvergedError
from ordlab.odds.result import Analysis, OddsRatios
from ordlab.odds.table import regression_table
from ordlab.options.table import TableOptions
from ordlab.report.user.odds_findings import assumption_findings, model_findings
from simulated.tables import Claim, Design

THRESHOLDS = np.array([-1.2, 0.0, 1.2])
STRONG = 2.0  # a log odds ratio, per standard deviation
RANDOM_SD = 1.5

ASSOCIATED = r"^(?:Also clearly associated: .*)?(?:{0})(?:: | is associated|,| and|\.$)"
NOT_PROPORTIONAL = r"^The odds are not proportional for .*\b(?:{0})\b"
INTERACTS = r"^The odds ratio of {0} depends on"
DIFFER = r"^Grades differ by who"
ANY = r"x\d+"


class Page:
    """The analysis of a file, and the sentences on its page."""

    def __init__(self, file: pd.DataFrame, **options: Any) -> None:
        self.options = TableOptions(target="y", **options)
        self.data, reading = regression_table(file, self.options)
        self.analysis: Analysis = analyse(self.data, reading, self.options)
        self.result: OddsRatios = self.analysis.result
        self._findings = [*model_findings(self.analysis), *assumption_findings(self.analysis)]

    def says(self, pattern: str, columns: str = "", status: str | None = None) -> bool:
        return any(
            re.search(pattern.format(columns), finding.statement)
            for finding in self._findings
            if status in (None, finding.status)
        )

    def warns(self, text: str) -> bool:
        return any(text in warning.statement for warning in self.result.warnings)


def inputs(design: Design, random: np.random.Generator) -> np.ndarray:
    X = design.normal(random, design.n_columns)
    return X.round().clip(-1, 1) + 0.0 if design.has_counts else X.round(3)


def file_of(
    design: Design, random: np.random.Generator, X: np.ndarray, latent: np.ndarray
) -> pd.DataFrame:
    cases = pd.DataFrame(X).mask(random.random(X.shape) < design.missing).add_prefix("x")
    return design.file(random, cases.assign(y=np.digitize(latent, THRESHOLDS)))


def noise(design: Design, random: np.random.Generator) -> np.ndarray:
    return logit(design.uniform(random))


def formula(design: Design) -> str:
    return " + ".join(["x0", "x1 * x2", *(f"x{at}" for at in range(3, design.n_columns))])


def misses(name: str, line: Any, truth: float) -> Iterator[Claim]:
    """A blank interval claims nothing, and is not counted."""
    if not np.isnan(line["low"] + line["high"]):
        yield Claim(f"interval misses: {name}", False, not line["low"] <= truth <= line["high"])


def on_noise(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    X = inputs(design, random)
    page = Page(file_of(design, random, X, noise(design, random)), **design.options)
    yield Claim("a column is associated", False, page.says(ASSOCIATED, ANY))
    yield Claim("the odds are not proportional", False, page.says(NOT_PROPORTIONAL, ANY))
    yield Claim("a column is a function of others", False, page.warns("is a function of"))
    if design.missing:
        yield Claim("incomplete rows have other grades", False, page.warns("grades than the rest"))


def on_effect(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """x0 alone matters, and the model has an interaction that is not there."""
    X = inputs(design, random)
    file = file_of(design, random, X, STRONG * X[:, 0] + noise(design, random))
    page = Page(file, formula=formula(design), **design.options)
    yield Claim("a column is associated", True, page.says(ASSOCIATED, "x0"))
    yield Claim("a column is associated", False, page.says(ASSOCIATED, r"x[1-9]\d*"))
    yield Claim("a column lowers the grade", False, page.says(ASSOCIATED, ANY, "lower"))
    yield Claim("two columns interact", False, page.says(INTERACTS, ANY))
    yield Claim("the odds are not proportional", False, page.says(NOT_PROPORTIONAL, ANY))
    yield from intervals(page, file)
    model = Model.of(page.data, page.options)
    with suppress(NotConvergedError):
        partial = Estimates.of(model.freeing({"x0"})).ratios({})
        yield from misses("odds ratio at a threshold", partial.iloc[1], np.exp(STRONG))
    if not page.analysis.is_robust:
        profiled = Estimates.of(model, is_profiled=True)
        yield from misses("odds ratio, by profile", profiled.ratios({}).iloc[0], np.exp(STRONG))


def intervals(page: Page, file: pd.DataFrame, random_sd: float = 0.0) -> Iterator[Claim]:
    """Those of x0, whose coefficient is STRONG. Marginal effects are those of the file's rows."""
    result, used = page.result, file.dropna()
    nodes, weights = roots_hermitenorm(40)

    def above(x: Any) -> np.ndarray:
        scores = np.subtract.outer(STRONG * np.asarray(x), THRESHOLDS)[..., None]
        return expit(scores + random_sd * nodes) @ weights / weights.sum()

    yield from misses("odds ratio", result.ratios.iloc[0], np.exp(STRONG))
    for _, line in result.contrasts[:1].iterrows():
        yield from misses("odds ratio within a level", line, 1)
    if "x0" not in set(result.margins["column"]):
        return
    slopes = (above(used["x0"] + 1e-4) - above(used["x0"] - 1e-4))[:, -1] / 2e-4
    line = result.margins.query("column == 'x0'").iloc[-1]
    yield from misses("marginal effect", line, np.average(slopes, weights=used.get("w")))
    line = result.expected_grade.query("column == 'x0'").iloc[-2]
    yield from misses("expected grade", line, above(line["value"]).sum())
    lines = result.probabilities[result.probabilities["column"] == "x0"]
    line = lines[lines["value"] == line["value"]].iloc[-1]
    yield from misses("probability", line, above(line["value"])[-1])
    line = result.predict_proba(used[:1], interval=True).iloc[-1]
    yield from misses("probability of a new row", line, above(used["x0"].iloc[0])[-1])


def on_departures(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """In one table x0 drives the grades to both ends, and in another x1 and x2 interact."""
    X = inputs(design, random)
    X[:, 0] = X[:, 0] > np.median(X[:, 0])
    latent = noise(design, random) * np.where(X[:, 0], 4, 0.5)
    page = Page(file_of(design, random, X, latent), **design.options)
    yield Claim("the odds are not proportional", True, page.says(NOT_PROPORTIONAL, "x0"))

    X = inputs(design, random)
    file = file_of(design, random, X, STRONG * X[:, 1] * X[:, 2] + noise(design, random))
    page = Page(file, formula=formula(design), **design.options)
    yield Claim("two columns interact", True, page.says(INTERACTS, "x1"))


def on_hidden_structure(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """A square is added by hand, and low grades have more missing values."""
    file = file_of(design, random, inputs(design, random), noise(design, random))
    file = file.assign(square=file["x0"] ** 2)
    if design.missing:
        file["x1"] = file["x1"].mask(file["y"] < 2 * (random.random(len(file)) < 0.9))
    page = Page(file, columns=["x0", "x1", "square"], **design.options)
    yield Claim("a column is a function of others", True, page.warns("is a function of"))
    if design.missing:
        yield Claim("incomplete rows have other grades", True, page.warns("grades than the rest"))


def on_random_intercepts(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """x0 matters. x1, like a trial's arm, is constant within a subject, and does not."""
    for random_sd in (0.0, RANDOM_SD) if design.visits > 1 else ():
        X, n_subjects = inputs(design, random)[:, :3], design.n_rows // design.visits
        X[:, 1] = (np.arange(n_subjects) % 2).repeat(design.visits)
        latent = random_sd * random.normal(size=n_subjects).repeat(design.visits)
        latent += STRONG * X[:, 0] + random.logistic(size=len(X))
        page = Page(file := file_of(design, random, X, latent), random="who")
        yield Claim("mixed: the groups differ", random_sd > 0, page.says(DIFFER))
        if not random_sd:
            continue
        yield Claim("mixed: a column is associated", True, page.says(ASSOCIATED, "x0"))
        yield Claim("mixed: a column is associated", False, page.says(ASSOCIATED, "x[12]"))
        yield Claim("mixed: the odds are not proportional", False, page.says(NOT_PROPORTIONAL, ANY))
        for claim in (
            *intervals(page, file, random_sd),
            *misses("odds ratio between groups", page.result.ratios.iloc[1], 1),
            *misses("standard deviation", page.result.random_intercept.iloc[0], random_sd),
        ):
            yield claim._replace(sentence=f"mixed: {claim.sentence}")


def on_strata(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    """Equal samples from unequal strata, which follow the grade, so that the weights matter."""
    if design.has_counts or "weight" not in design.options:
        return
    x, parts = random.normal(size=20_000).round(3), []
    latent = STRONG * x + random.logistic(size=len(x))
    strata = np.digitize(latent + random.normal(size=len(x)), [-4, 0, 2])
    everyone = pd.DataFrame({"x0": x, "y": np.digitize(latent, THRESHOLDS), "stratum": strata})
    for _, rows in everyone.groupby("stratum"):
        parts.append(rows[: design.n_rows // 4].assign(w=len(rows) / 7))
    page = Page(pd.concat(parts), strata="stratum", weight="w", weight_kind="sampling")
    yield from misses("odds ratio, with strata", page.result.ratios.iloc[0], np.exp(STRONG))


# How many tables of each design a trial draws.
TRIALS = {
    on_noise: 60,
    on_effect: 80,
    on_departures: 15,
    on_hidden_structure: 10,
    on_random_intercepts: 60,
    on_strata: 200,
}
