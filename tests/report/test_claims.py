"""The verdicts on the papers' claims, in studies whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from synthetic_study import (
    finding,
    items,
    make_study,
    make_task,
    table,
    with_curves,
    with_scores,
    with_sweep,
)

from ordlab.report.papers import published
from ordlab.report.papers.claim_rule import Comparison, Paired, combined
from ordlab.report.papers.claims import by_metric
from ordlab.report.papers.lvq_claims import lvq_claims
from ordlab.report.studies.results import Results

LVQ_SETS = list(published.by_dataset("lvq-datasets"))
KERNEL_SETS = list(published.by_dataset("kernel-datasets"))
TASK = make_task("lvq", "cars", {})

# Differences on one data set, where the splits spread by 0.05.
WIN, LOSS, SLIGHT_WIN, SLIGHT_LOSS = -0.3, 0.3, -0.01, 0.01


def comparison(differences, splits=20, in_paper=None):
    pairs = [
        Paired(TASK, 1 + difference + np.resize([0.05, -0.05, 0], splits), np.ones(splits))
        for difference in differences
    ]
    return Comparison("a / b", "MAE", pairs, in_paper or len(pairs))


@pytest.mark.parametrize(
    ("differences", "status"),
    [
        ([WIN] * 10, "holds"),
        ([SLIGHT_WIN] * 10, "holds"),
        ([WIN] * 9 + [LOSS / 2], "holds"),
        ([WIN] * 2, "holds"),
        ([WIN] * 3 + [SLIGHT_LOSS], "holds"),
        ([WIN] * 5 + [LOSS] * 5, "mixed"),
        ([WIN] + [LOSS] * 3, "mixed"),
        ([WIN] + [SLIGHT_LOSS] * 3, "mixed"),
        ([WIN] + [SLIGHT_WIN] * 3, "inconclusive"),
        ([SLIGHT_WIN, SLIGHT_LOSS] * 5, "inconclusive"),
    ],
)
def test_the_rule_treats_both_sides_alike(differences, status):
    assert comparison(differences).status == status
    mirrored = comparison([-difference for difference in differences]).status
    assert mirrored == {"holds": "does not hold"}.get(status, status)


@pytest.mark.parametrize(
    ("sets", "splits", "in_paper", "status"),
    [
        (5, 3, 10, "too few results"),
        (5, 20, 10, "too few results"),
        (2, 3, 2, "too few results"),
        (6, 1, 10, "holds"),
        (0, 20, 10, "untested"),
    ],
)
def test_a_verdict_needs_enough_data_sets_or_splits(sets, splits, in_paper, status):
    assert comparison([WIN] * sets, splits, in_paper).status == status


@pytest.mark.parametrize("sets", [2, 10])
def test_noise_is_seldom_given_a_verdict(sets):
    """As with overlapping splits, each data set has a chance effect that all its splits share."""
    random, statuses = np.random.default_rng(0), []
    for _ in range(200):
        shared = random.normal(0, np.sqrt(TASK.test_to_train), (sets, 1))
        noise = 0.05 * (shared + random.normal(size=(sets, 20)))
        pairs = [Paired(TASK, 1 + own, np.ones(20)) for own in noise]
        statuses.append(Comparison("a / b", "MAE", pairs, sets).status)
    assert statuses.count("holds") <= 10
    assert statuses.count("inconclusive") >= 170


@pytest.mark.parametrize(
    ("parts", "status"),
    [
        ([[WIN], [WIN]], "holds"),
        ([[WIN], [LOSS]], "mixed"),
        ([[WIN], [0]], "mixed"),
        ([[WIN], []], "holds where tested"),
        ([[LOSS], [0]], "does not hold"),
        ([[LOSS], [WIN, LOSS]], "does not hold"),
        ([[0], [WIN, LOSS]], "mixed"),
        ([[0], []], "inconclusive"),
    ],
)
def test_a_claim_holds_only_if_all_of_it_does(parts, status):
    assert combined(map(comparison, parts)) == status


@pytest.fixture(scope="module")
def lvq():
    errors = dict.fromkeys(published.OWN_METHODS["lvq"], 0.05)
    return make_study(*(make_task("lvq", name, errors, 6) for name in LVQ_SETS))


def claims_with(study, ordinal_error):
    """The nominal learners' errors are 0.5. The others' are a function of data set and metric."""
    scores = study.scores.copy()
    errors = [ordinal_error(*cell) for cell in zip(scores.dataset, scores.metric, strict=True)]
    is_ordinal, wobble = scores.method.str.startswith("o"), 0.001 * (-1) ** scores.split
    scores["value"] = np.where(is_ordinal, errors + wobble, 0.5)
    return lvq_claims(Results(replace(study, scores=scores)))


@pytest.mark.parametrize(
    ("mze", "others", "lower", "gains_more"),
    [
        (0.45, 0.4, "holds", "holds"),
        (0.3, 0.4, "holds", "does not hold"),
        (0.5, 0.5, "inconclusive", "inconclusive"),
        (0.6, 0.4, "mixed", "holds"),
        (0.6, 0.7, "does not hold", "does not hold"),
    ],
)
def test_every_metric_of_a_claim_counts(lvq, mze, others, lower, gains_more):
    claims = claims_with(lvq, lambda _, metric: mze if metric == "mze" else others)
    assert (claims[0].status, claims[2].status) == (lower, gains_more)


def test_a_win_in_mae_and_a_loss_in_mze_are_both_told(lvq):
    claim = claims_with(lvq, lambda _, metric: 0.6 if metric == "mze" else 0.4)[0]
    assert by_metric(claim) == (
        "MZE: does not hold (favoured in 0 of 20 cases). MAE: holds (20 of 20). "
        "MMAE: holds (4 of 4)."
    )
    assert "in MZE -20% for OMLVQ (printed +10%) and -20% for OGMLVQ (printed +5%)" in claim.note


@pytest.mark.parametrize(("factor", "status"), [(1.02, "holds"), (1.1, "does not hold")])
def test_competitive_means_near_the_median_quoted_rival(lvq, factor, status):
    quoted = {}
    for cell in published.errors("lvq").values():
        if cell.quoted_from:
            quoted.setdefault((cell.dataset, cell.metric), []).append(cell.mean)
    claim = claims_with(lvq, lambda *cell: factor * np.median(quoted.get(cell, 1)))[1]
    assert claim.status == status
    assert "as quoted there, so they come from other splits" in claim.note


def test_rivals_that_ran_replace_the_quoted_ones():
    task = make_task("lvq", "cars", {"omlvq": 0.2, "svorim": 0.3, "redsvm": 0.5})
    rows = table([task], "claims/lvq-by-data-set")
    assert [row["Second"].value for row in rows if row["Metric"] == "MAE"] == pytest.approx([0.4])
    assert "ours, on the same splits" in finding([task], "compete").evidence


def test_the_quick_study_counts_but_gives_no_verdict():
    errors = {"mlvq": 0.9, "gmlvq": 0.9, "omlvq": 0.3, "ogmlvq": 0.3}
    names = ["machine", "boston", "abalone", "cars", "redwine"]
    found = finding([make_task("lvq", name, errors, 3) for name in names], "than the nominal")
    assert found.status == "too few results"
    assert "MAE: 10 of 10. MMAE: 4 of 4." in found.evidence


@pytest.mark.parametrize(
    ("wobble", "status", "words"),
    [(0.01, "holds", "As in the paper"), (0.2, "does not hold", "goes against the paper")],
)
def test_stability_ignores_the_descent(wobble, status, words):
    nominal, ordinal = [1, 1, 1, 1, 1.1, 1], [9, 5, 3, 1, 1 + wobble, 1]
    tasks = [
        with_curves(make_task("lvq", name, dict.fromkeys(curves, 0.1), 6), curves)
        for name, curves in (
            ("abalone", {"mlvq": nominal, "omlvq": ordinal}),
            ("boston", {"gmlvq": nominal, "ogmlvq": ordinal}),
        )
    ]
    assert finding(tasks, "more stably").status == status
    assert words in items(make_study(*tasks))["lvq/figure-6"].caption


@pytest.mark.parametrize(
    ("moved", "status"),
    [
        ((0.6, 0.6, 0.4, 0.4), "holds"),
        ((0.6, 0.1, 0.1, 0.9), "mixed"),
        ((0.1, 0.1, 0.9, 0.9), "does not hold"),
    ],
)
def test_sensitivity_counts_a_change_in_either_direction(moved, status):
    errors = {"omlvq": 0.5, "ogmlvq": 0.5}
    tasks = [
        with_sweep(make_task("lvq", name, errors, 6), {"omlvq": 0.75, "ogmlvq": error})
        for name, error in zip(("pyrimidines", "abalone", "cars", "redwine"), moved, strict=True)
    ]
    rows = [row for row in table(tasks, "claims/lvq") if "L_min" in row["Claim"]]
    assert (rows[0]["Metric"], rows[0]["Verdict"]) == ("MAE", status)
    assert rows[0]["Published", "for"].value == 4


@pytest.mark.parametrize(
    ("uokl", "status", "excluded"),
    [
        ([0.5] * 8, "holds", True),
        ([0.3] * 8, "does not hold", True),
        ([0.39, 0.41] * 4, "inconclusive", True),
        ([0.3, 0.7] * 4, "inconclusive", False),
    ],
)
def test_no_evidence_against_uokl_is_set_beside_the_papers_gap(uokl, status, excluded):
    pairs = zip(KERNEL_SETS, uokl, strict=True)
    tasks = [make_task("kernel", name, {"svorim": 0.4, "uokl": error}) for name, error in pairs]
    accuracy, mae = table(tasks, "claims/kernel")
    assert accuracy["Verdict"] == mae["Verdict"] == status
    assert (accuracy["Published", "for"].value, mae["Published", "for"].value) == (7, 6)
    assert bool(mae["Published", "ratio"].remark) == excluded


@pytest.mark.parametrize(("sign", "status"), [(1, "holds"), (-1, "does not hold")])
@pytest.mark.parametrize(("measure", "hardness"), [("F1", -1), ("F3", -1), ("L1", 1), ("N1", 1)])
def test_hard_tasks_are_claimed_to_get_more_weight(measure, hardness, sign, status):
    tasks = [make_task("kernel", name, {"msokl": 0.1}, 6) for name in ("automobile", "eucalyptus")]
    for task in tasks:
        sheet = [r for r in published.records("kernel-complexity") if r["dataset"] == task.dataset]
        weights = [0.2 + sign * hardness * row[measure] / 100 for row in sheet]
        for fit in task.fits["msokl"]:
            fit.details["kernel_weights"] = np.append(weights, 0.5)
    verdicts = {row["Comparison"][-2:]: row["Verdict"] for row in table(tasks, "claims/kernel")}
    assert verdicts[measure] == status


def test_a_caption_says_when_its_split_goes_against_the_paper():
    task = make_task("lvq", "machine", {"mlvq": 1.0, "omlvq": 0.8, "gmlvq": 1.0, "ogmlvq": 0.8})
    figures = items(with_scores(make_study(task), task, "omlvq", "mae", [1.9, 0.8, 0.8, 0.8]))
    assert (
        "This split goes against the paper: OMLVQ's MAE is above MLVQ's (1.90 against 1.01). It is "
        "the lower on 3 of 4 splits. As in the paper, OGMLVQ's MAE is below GMLVQ's"
    ) in figures["lvq/figure-5"].caption
    assert figures["lvq/figure-3"].caption.endswith("learner's: OMLVQ's MAE on machine.")
    assert "Against" not in figures["lvq/figure-2"].caption


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ([(0.1, 0.2)] * 8, ""),
        ([(0.1, 0.2, 0.3)] * 8, "A beats B on 8 of 8 data sets (p = 0.023), but their mean ranks"),
        ([(0.1, 0.2, 0.3)] * 5, "Wilcoxon's needs 6 data sets"),
        ([(0.1, 0.2, 0.3)] * 6, "for 3 pairs raises Wilcoxon's p = 0.031 to p = 0.094"),
        ([(0.1, 0.2)] * 7 + [(0.9, 0.2)], "the other data sets weigh enough"),
    ],
)
def test_the_diagram_says_why_wilcoxon_and_nemenyi_disagree(errors, words):
    tasks = [
        make_task("mine", f"set{i}", dict(zip("abc", own, strict=False)), 1)
        for i, own in enumerate(errors)
    ]
    caption = items(make_study(*tasks))["mine/all/critical-difference"].caption
    assert ("disagree" in caption) == bool(words)
    assert words in caption
