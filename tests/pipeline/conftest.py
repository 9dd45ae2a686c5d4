"""A study whose steps run in the test's own process, up to its scores."""

import pytest
from lab import CONFIG, Lab, build

from ordlab.catalogue.entries import merge
from ordlab.catalogue.validation import load_config
from ordlab.pipeline.cache import store
from ordlab.pipeline.plan.index import Plan
from ordlab.pipeline.steps.gather import load_study


@pytest.fixture
def plan_of(tmp_path, monkeypatch):
    """Plans the study `small` on a table `toy`. Keywords go to its experiment `trial`."""
    Lab(tmp_path).create()
    monkeypatch.chdir(tmp_path)

    def plan(changes=None, **experiment):
        experiments = {"trial": {"methods": ["median"], "splits": 2} | experiment}
        config = merge(CONFIG, {"studies": {"small": {"experiments": experiments}}})
        return Plan(load_config(merge(config, changes or {})))

    return plan


@pytest.fixture
def study_of(plan_of):
    def study(changes=None, **experiment):
        plan = plan_of(changes, **experiment)
        scores = plan.studies["small"].scores
        build(plan, scores, scores.path)
        return load_study(store.read(scores.path))

    return study
