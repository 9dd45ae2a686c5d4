"""An experiment's metric, protocol and archive, and its results as data."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import graded_data
from synthetic_study import items
from text_tables import noise, reviews

from ordlab import metrics, results
from ordlab.catalogue.entries import read_yaml, workflow_root
from ordlab.errors import InputError
from ordlab.pipeline.cache.fingerprint import with_imports
from ordlab.report.contents import contents
from ordlab.report.engine.folder import write_files
from ordlab.report.studies.per_split import per_split_files
from ordlab.report.studies.results import Results

TREE = {
    "estimator": "sklearn.tree.DecisionTreeClassifier",
    "grid": {"max_depth": [1, 2, None], "criterion": ["gini", "entropy"]},
    "n_iter": 2,
    "folds": 2,
}


def loaded(study):
    write_files(Path("report"), per_split_files(study))
    return results.load("report")


def write_archive(*names):
    X, ranks = graded_data(n_rows=40)
    for name in names:
        (folder := Path("archive", name)).mkdir(parents=True)
        pd.DataFrame(X).assign(y=ranks).to_csv(folder / f"{name}.csv", index=False)
        masks = {str(split): [row % 4 != split for row in range(40)] for split in range(3)}
        (folder / "train_masks.json").write_text(json.dumps(masks))
    return ranks


def test_the_frames_agree_with_the_table_and_with_each_other(study_of):
    changes = {"methods": {"tree": TREE}, "protocols": {"three": {"folds": 3}}}
    found = loaded(study_of(changes, methods=["tree", "median"], protocol="three", splits=3))
    keys = ["experiment", "dataset", "method", "split"]
    assert list(found.predictions) == [*keys, "row", "truth", "prediction"]
    assert list(found.scores) == [*keys, *(m for m in metrics.METRICS if m != "cost"), "seconds"]
    table, lines = pd.read_csv("toy.csv"), pd.read_csv("report/per-split/lines.csv")
    assert lines["line"].tolist() == list(range(2, 62))
    tree = found.predictions.query("method == 'tree'").sort_values("row")
    assert tree["truth"].tolist() == table["grade"].tolist()  # each row is tested once
    errors = (tree["truth"] - tree["prediction"]).abs()
    worst = errors.groupby([tree["split"], tree["truth"]]).mean().groupby("split").max()
    scores = found.scores.query("method == 'tree'")
    np.testing.assert_allclose(scores["mae"], errors.groupby(tree["split"]).mean())
    np.testing.assert_allclose(scores["max_mae"], worst)
    assert (scores["seconds"] > 0).all()
    assert len(found.parameters) == 3 * 2
    for name, values in found.parameters.groupby("parameter")["value"]:
        assert set(values) <= set(TREE["grid"][name])


def test_a_reference_report_has_scores_and_no_predictions(tmp_path):
    reference = results.load(workflow_root() / "reports" / "reference" / "paper")
    assert len(reference.scores.query("experiment == 'kernel'")) == 8 * 3 * 30
    with pytest.raises(InputError, match="never holds predictions"):
        len(reference.predictions)
    with pytest.raises(InputError, match="not a study's report folder"):
        results.load(tmp_path)


def test_the_metric_decides_the_grades_and_replaces_a_tables_own(study_of):
    grades = np.repeat([0, 1, 2], [48, 8, 8])
    pd.DataFrame({"a": np.arange(64) % 7 / 3, "grade": grades}).to_csv("toy.csv", index=False)

    def predicted(**experiment):
        (task,) = study_of({"datasets": {"toy": {"metric": "mmae"}}}, **experiment).tasks
        return set(task.fits["median"][0].predictions)

    assert predicted() == predicted(metric="amae") == {1}  # every grade counts alike
    assert predicted(metric="mae") == {0}


def test_the_schema_offers_every_metric():
    schema = read_yaml(workflow_root() / "workflow" / "schemas" / "config.schema.yaml")
    assert schema["$defs"]["experiment"]["properties"]["metric"]["enum"] == list(metrics.METRICS)


@pytest.mark.parametrize("metric", ["rps", "kendall", "max_mae"])
def test_a_users_table_is_compared_in_any_metric(study_of, metric):
    changes = {"protocols": {"table": {"explain": False}}}
    study = study_of(changes, protocol="table", methods=["proportionalodds"], metric=metric)
    (row,) = items(study)["trial/toy/ranking"].rows
    mean = study.scores.query("metric == @metric")["value"].mean()
    assert row[metrics.METRICS[metric].label].value == pytest.approx(mean)
    findings = [each for section in contents(Results(study)) for each in section.findings]
    assert not re.search(r"\bnan\b", " ".join(each.statement + each.evidence for each in findings))


def test_a_pattern_gives_a_data_set_for_each_folder(study_of):
    ranks = write_archive("dr04_buoysFlux", "oc09_era", "swd")
    Path("archive/README").write_text("")
    changes = {"datasets": {"all": {"partitions": "archive/*"}}}
    study = study_of(changes, datasets=["all"], splits_for={"all": 3, "oc09_era": 1})
    splits = {task.dataset: len(task.splits) for task in study.tasks}
    assert splits == {"dr04_buoysFlux": 3, "oc09_era": 1, "all-swd": 3}
    tested = loaded(study).predictions.query("dataset == 'all-swd' and split == 2")
    assert (tested["row"].tolist(), tested["truth"].tolist()) == (
        list(range(2, 40, 4)),
        list(ranks[2::4]),
    )


def test_a_pattern_without_a_match_fails_only_the_study_that_uses_it(plan_of):
    changes = {"datasets": {"all": {"partitions": "archive/*"}}}
    assert not plan_of(changes).studies["small"].is_current()
    with pytest.raises(InputError, match=r"datasets\.all\.partitions: No folder matches"):
        plan_of(changes, datasets=["all"]).studies["small"].is_current()


@pytest.mark.parametrize("text", [[], ["review"]])
def test_the_scorer_of_text_is_in_the_key_only_of_a_table_with_text(plan_of, text):
    reviews(40, 0).to_csv("reviews.csv", index=False)
    entry = {"path": "reviews.csv", "target": "grade"} | ({"text": text} if text else {})
    changes = {"datasets": {"reviews": entry}}
    plan = plan_of(changes, protocol="table", datasets=["reviews"], methods=["median"])
    code = plan.studies["small"].scores.inputs["fits"][0].spec["code"]
    in_key = with_imports(code["modules"], code["without"])
    assert ("ordlab.data.text_scorer" in in_key) == bool(text)


@pytest.mark.slow
@pytest.mark.parametrize("repeats", ["groups", "counts"])
def test_text_with_shuffled_grades_scores_no_better_than_the_median_grade(study_of, repeats):
    table, options = noise(200, 0, repeats)
    table.to_csv("reviews.csv", index=False)
    changes = {"datasets": {"reviews": {"path": "reviews.csv", "target": "grade", **options}}}
    methods = ["median", "proportionalodds"]
    study = study_of(changes, protocol="table", datasets=["reviews"], methods=methods)
    errors = study.scores.query("metric == 'mae'").groupby("method")["value"].mean()
    assert errors["proportionalodds"] > 0.9 * errors["median"]
