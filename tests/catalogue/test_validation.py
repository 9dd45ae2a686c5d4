import pytest

from ordlab.catalogue.entries import recipe_for
from ordlab.catalogue.validation import load_config
from ordlab.errors import InputError
from ordlab.pipeline.plan.index import Plan


def quick(**changes):
    return {"studies": {"quick": {"experiments": {"lvq": changes}}}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sead": 1}, "'sead' was unexpected"),
        ({"seed": "one"}, "at seed"),
        (quick(splits=0), "at studies.quick.experiments.lvq.splits"),
        (quick(methods=["ogmlqv"]), "Did you mean 'ogmlvq'"),
        (quick(datasets=["cars"], binning={"rule": "equal-width", "bins": 5}), "continuous"),
        (quick(reading="equal-length"), "'cars' has no reading 'equal-length'. It has: indicators"),
        (
            quick(
                datasets=["boston"],
                reading="equal-length",
                binning={"rule": "equal-width", "bins": 5},
            ),
            "both binning and reading",
        ),
        (quick(variant={"of": "kernal", "name": "Mine"}), "variant.of: .* Did you mean 'kernel'"),
        ({"datasets": {"cars": {"readings": {"a": {"codes": {}}}}}}, "at datasets.cars.readings.a"),
        ({"datasets": {"cars": {"sha256": "0"}}}, "at datasets.cars.sha256"),
        ({"methods": {"mlvq": {"estimator": "no_such.Model"}}}, "no module 'no_such'"),
        ({"methods": {"mlvq": {"command": "a {train} {test} {out}"}}}, "either 'estimator' or"),
        ({"methods": {"a": {"command": "a {train} {out}"}}}, "methods.a.command: it lacks {test}"),
        ({"methods": {"a": {"command": "a {train} {test} > {out}"}}}, "no shell runs it"),
        ({"methods": {"a": {"command": "a '{train}"}}}, "methods.a.command: No closing quot"),
        ({"methods": {"mlvq": {"timeout": 5}}}, "'timeout' is only for a command"),
        ({"protocols": {"kernel": {"folds": 5}}}, "at protocols.kernel: 'folds' decides"),
        (quick(metric="amea"), "at studies.quick.experiments.lvq.metric"),
        (quick(metric="cost"), "has no `costs`"),
        ({"studies": {"a": {"extends": "b"}, "b": {"extends": "a"}}}, "extends itself"),
        ({"studies": {"a": {"experiments": {"b": {"splits": 1}}}}}, "'datasets' is missing"),
    ],
)
def test_a_mistake_names_its_key(changes, message):
    with pytest.raises(InputError, match=message):
        Plan(load_config(changes)).studies["quick"].is_current()


@pytest.mark.slow
def test_studies_share_the_fits_that_they_have_in_common():
    studies = Plan(load_config({})).studies
    fits = {
        name: {artefact.name for artefact in study.scores.inputs["fits"]}
        for name, study in studies.items()
    }
    assert len(fits["paper"]) == 10 * 4 + 8 * 3
    assert fits["quick"] < fits["paper"] < fits["audit"]
    assert fits["paper"] < fits["extended"]


@pytest.mark.parametrize(
    "entry",
    [
        {"path": "loans.csv", "target": "grade"},
        {"credit": "Us", "url": "https://example.org/a", "sha256": "0" * 64, "rows": 9, "bins": 3},
    ],
)
def test_own_data_may_have_the_name_of_a_development_table(entry):
    config = load_config({"datasets": {"credit": entry}})
    assert config["datasets"]["credit"] == entry
    development = config["studies"]["development-tables"]["experiments"]["development"]
    assert "credit" not in development["datasets"]
    assert "credit" in load_config({})["datasets"]


@pytest.mark.parametrize("study", [{}, {"extends": "audit", "title": "Mine"}])
def test_a_config_may_change_an_experiment_that_the_audit_no_longer_has(study):
    name = "mine" if study else "audit"
    changes = {"studies": {name: study | {"experiments": {"lvq-five-classes": {"splits": 2}}}}}
    experiments = load_config(changes)["studies"][name]["experiments"]
    assert experiments["lvq-five-classes"]["binning"] == {"rule": "equal-frequency", "bins": 5}
    assert experiments["lvq-five-classes"]["splits"] == 2
    assert "lvq-equal-width" not in experiments


def test_k_folds_are_k_splits_unless_the_experiment_says_otherwise():
    experiment = {"protocol": "ten", "datasets": ["swd"], "methods": ["median"]}
    study = {"experiments": {"once": experiment, "thrice": experiment | {"splits": 30}}}
    config = load_config({"protocols": {"ten": {"folds": 10}}, "studies": {"a": study}})
    assert [each["splits"] for each in config["studies"]["a"]["experiments"].values()] == [10, 30]


def test_the_lvq_learners_share_one_budget_and_a_grid_of_ones_own_inherits_none_of_it():
    own = {"omlvq": {"grid": {"l_min": [0, 1]}}, "gmlvq": {"n_iter": 5}}
    shipped, changed = (load_config({"methods": each})["methods"] for each in ({}, own))
    for rows in (100, 100_000):
        recipes = [recipe_for(shipped[name], rows) for name in ("mlvq", "gmlvq", "omlvq", "ogmlvq")]
        assert len({(recipe["n_iter"], recipe["race"]) for recipe in recipes}) == 1
        assert all(recipes[0]["grid"].items() <= recipe["grid"].items() for recipe in recipes)
        recipe = recipe_for(changed["omlvq"], rows)
        assert recipe["grid"] == {"l_min": [0, 1]}
        assert not recipe.keys() & {"n_iter", "race"}
        assert recipe_for(changed["gmlvq"], rows) == recipes[1] | {"n_iter": 5}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"grid": {"sigma": {"uniform": [1, 2]}}}, "needs 'n_iter'"),
        ({"grid": {"sigma": {"uniform": [2, 1]}}, "n_iter": 2}, "from low to high"),
        ({"grid": {"sigma": {"log_uniform": [0, 1]}}, "n_iter": 2}, "methods.omlvq.grid"),
        ({"default_search": {"grid": {"sigma": {"times": "raduis"}}}}, "Did you mean 'radius'"),
        ({"race": 1}, "methods.omlvq.race"),
    ],
)
def test_a_wrong_range_or_race_is_named(entry, message):
    with pytest.raises(InputError, match=message):
        load_config({"methods": {"omlvq": entry}})
