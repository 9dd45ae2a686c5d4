"""Conclusions on tables whose truth is known: a small part of `benchmarks/false_alarms.py`."""

import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture
def simulated(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module("false_alarms")


def assert_within_chance(claims):
    """Of 5% false claims and 10% misses, for each sentence and for all of them together."""
    for is_true, allowed in [(False, 0.05), (True, 0.1)]:
        tried = claims[claims["is_true"] == is_true]
        for sentence, some in [("all", tried), *tried.groupby("sentence")]:
            n_wrong = (some["is_made"] != is_true).sum()
            assert stats.binom.sf(n_wrong - 1, len(some), allowed) > 0.01, (sentence, is_true)


@pytest.mark.parametrize("design", ["missing values", "sampling weights", "subjects"])
def test_compare_names_what_is_planted_and_nothing_else(simulated, design):
    compare = simulated.compare
    trials = compare.on_noise, compare.on_ties, compare.on_equal_columns, compare.on_effect
    assert_within_chance(pd.concat(simulated.claims(trial, design, 3, 0) for trial in trials))


@pytest.mark.parametrize("design", ["missing values", "sampling weights", "subjects"])
def test_evaluate_names_what_is_planted_and_nothing_else(simulated, design):
    trials = simulated.evaluate.on_null, simulated.evaluate.on_changes
    assert_within_chance(pd.concat(simulated.claims(trial, design, 2, 0) for trial in trials))


def test_a_strong_predictor_in_few_rows_is_not_taken_for_a_leak(simulated):
    design, random = simulated.DESIGNS["few rows"], np.random.default_rng(0)

    def is_flagged(cases):
        return any(m.kind == "giveaway" for m in design.read(random, cases, "fit")[0].diagnostics)

    tables = [design.cases(random, (3.0,)) for _ in range(30)]
    assert sum(map(is_flagged, tables)) <= 3
    assert is_flagged(tables[0].assign(total=tables[0]["y"] + random.random(40)))


def test_few_subjects_leave_checks_unmade_and_the_page_says_so(simulated):
    evaluate, design = simulated.evaluate, simulated.DESIGNS["few subjects"]
    random = np.random.default_rng(0)
    model, _ = evaluate.fitted(simulated.DESIGNS["subjects"], random)
    page = evaluate.Page(design, random, model, design.cases(random, (3.0,)))
    assert page.says("Drift since training could not be checked", "untested")
    assert page.says("calibrated", "untested")


@pytest.mark.slow
@pytest.mark.parametrize("design", ["missing values", "sampling weights", "subjects"])
def test_odds_names_what_is_planted_and_nothing_else(simulated, design):
    odds = simulated.odds
    trials = odds.on_noise, odds.on_effect, odds.on_departures, odds.on_random_intercepts
    claims = pd.concat(simulated.claims(trial, design, 2, 0) for trial in trials)
    assert_within_chance(claims[~claims["sentence"].str.contains("interval")])
