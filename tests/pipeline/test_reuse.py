"""Scores from the reference reports: when they are taken, when refused, and how they are shown."""

import json
from dataclasses import replace

import numpy as np
import pytest
from lab import REPOSITORY, build
from synthetic_study import items

from ordlab.catalogue.validation import load_config
from ordlab.errors import InputError
from ordlab.pipeline.cache import store
from ordlab.pipeline.plan.index import Plan
from ordlab.pipeline.plan.reuse import find_scores, read_identities
from ordlab.pipeline.steps.gather import load_study
from ordlab.pipeline.steps.reused import identities, reused_scores
from ordlab.report.engine.formats import to_tabular

REUSING = {"datasets": ["contact-lenses"], "methods": ["svorim"], "reuse": ["svorim"]}


@pytest.mark.slow
def test_a_refit_finds_the_reused_scores_and_ties_with_them_exactly(study_of):
    twin = load_config({})["methods"]["proportionalodds"] | {"label": "Twin"}
    study = study_of(
        {"methods": {"twin": twin}},
        datasets=["contact-lenses", "lev"],
        methods=["proportionalodds", "twin"],
        reuse=["proportionalodds"],
        splits=3,
    )
    scores = study.scores.pivot(
        index=["metric", "dataset", "split"], columns="method", values="value"
    )
    np.testing.assert_allclose(scores["proportionalodds"], scores["twin"], atol=1e-4)
    np.testing.assert_allclose(*scores.loc["mae"].to_numpy().T, rtol=1e-14)
    tables = items(study)
    reused = "Proportional odds (reused)"
    assert [row["Mean rank"].value for row in tables["trial/all/ranks"].rows] == [1.5, 1.5]
    worst = tables["trial/all/max_mae"].rows[0]
    assert worst["Max MAE", reused].value == pytest.approx(worst["Max MAE", "Twin"].value, abs=1e-4)
    assert r"Proportional odds$^\dagger$ & Twin" in to_tabular(tables["trial/all/mae"], "")


@pytest.mark.slow
def test_a_report_writes_the_identities_that_the_references_have(plan_of):
    plan = plan_of(**REUSING | {"methods": ["svorim", "proportionalodds"]})
    scores = plan.studies["small"].scores
    build(plan, scores, scores.path)
    stored = store.read(scores.path)
    (task,) = load_study(stored).tasks
    (ours,) = json.loads(json.dumps(identities(stored["manifest"], [task])))
    shipped = read_identities(REPOSITORY / "reports" / "reference" / "extended")
    (theirs,) = [each for each in shipped if each["dataset"] == "contact-lenses"]
    assert (ours["conditions"], ours["splits"]) == (theirs["conditions"], theirs["splits"][:2])
    assert ours["methods"] == {"proportionalodds": theirs["methods"]["proportionalodds"]}

    place = find_scores("svorim", theirs["methods"]["svorim"], task.dataset, ours["conditions"], 2)
    with pytest.raises(InputError, match="rows or grades of its splits differ"):
        next(reused_scores(replace(task, splits=task.splits[::-1]), "svorim", place))


@pytest.mark.parametrize("study", ["audit", "extended"])
def test_the_shipped_config_is_still_that_of_the_references(study):
    experiments = load_config({})["studies"][study]["experiments"]
    reusing = {name: {"reuse": each["methods"]} for name, each in experiments.items()}
    plan = Plan(load_config({"studies": {study: {"experiments": reusing}}}))
    assert plan.studies[study].scores.inputs.keys().isdisjoint({"fits", "refits"})


@pytest.mark.parametrize(
    ("changes", "experiment", "reason"),
    [
        ({"seed": 1}, {}, "the seed is 1, and the reference's is 0"),
        ({}, {"metric": "amae"}, "the metric is amae"),
        ({}, {"splits": 31}, "31 splits are asked for, and the reference has 30"),
        ({}, {"protocol": "lvq"}, "the protocol is 'lvq'"),
        ({"protocols": {"kernel": {"train_share": 0.5}}}, {}, "the splits follow"),
        ({"datasets": {"contact-lenses": {"sha256": "0" * 64}}}, {}, "another checksum"),
        ({"datasets": {"contact-lenses": {"drop": ["age"]}}}, {}, "read or discretised"),
        (
            {},
            {"datasets": ["stock"], "binning": {"rule": "equal-width", "bins": 10}},
            "discretised",
        ),
        ({"methods": {"svorim": {"grid": {"C": [1.0]}}}}, {}, "entry differs"),
        (
            {"methods": {"msokl": {"params": {"start": 0.1}}}},
            {"methods": ["kernelogmlvq"], "reuse": ["kernelogmlvq"]},
            "entry differs",
        ),
        ({}, {"methods": ["median"], "reuse": ["median"]}, "no reference report has"),
        ({}, {"datasets": ["toy"]}, "only the published data sets"),
        ({}, {"methods": ["median"]}, "list 'svorim' in `methods` too"),
    ],
)
def test_reuse_is_refused_with_the_reason(plan_of, changes, experiment, reason):
    with pytest.raises(InputError, match=reason):
        plan_of(changes, **REUSING | experiment).studies["small"].is_current()


def test_a_new_label_does_not_prevent_reuse(plan_of):
    names = {"label": "Other", "latex": "$O$"}
    plan = plan_of({"methods": {"svorim": names}, "datasets": {"contact-lenses": names}}, **REUSING)
    assert "fits" not in plan.studies["small"].scores.inputs
