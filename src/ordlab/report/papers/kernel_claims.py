"""What the kernel paper claims, and the measure by which each claim is tested."""

import numpy as np

from ordlab.metrics import METRICS
from ordlab.report.papers import published
from ordlab.report.papers.claim_rule import Claim, Comparison, Paired, paired_errors
from ordlab.report.papers.judged import paper_tasks
from ordlab.report.papers.kernel_tables import learnt
from ordlab.report.studies.results import Results

# By complexity measure: 1 if a hard task has a high value, and -1 if it has a low one.
HARDNESS = {"F1": -1, "F3": -1, "L1": 1, "N1": 1}

# Where section 4.2 finds that hard tasks get more weight.
WEIGHTED_BY_HARDNESS = ("automobile", "eucalyptus")


def kernel_claims(results: Results) -> list[Claim]:
    return [
        Claim(
            "MSOKL generalises better than SVORIM",
            "abstract and conclusion",
            _lower(results, "msokl", "svorim"),
        ),
        Claim(
            "A width for each input suits the data better than one width",
            "abstract",
            _lower(results, "msokl", "uokl"),
            "The paper speaks of how well the kernel fits, and its evidence is the test errors of "
            "MSOKL and UOKL. We compare those.",
        ),
        Claim(
            "The kernels' weights follow the complexity of their tasks",
            "conclusion",
            [_weighted_by(results, measure) for measure in HARDNESS],
            "Section 4.2 finds more weight on the harder binary tasks of automobile and "
            "eucalyptus, and makes an exception of machine. On those two, we compare the mean "
            "weight of the easier half of the tasks with that of the harder half, by each "
            "complexity measure as Table 5 prints it.",
        ),
        Claim(
            "One model does the work of a model for each binary task",
            "abstract and conclusion",
            note="It is one model by construction, and the paper does not compare it with several.",
        ),
        Claim(
            "UOKL does worse than SVORIM",
            "section 4.1",
            _lower(results, "svorim", "uokl"),
        ),
    ]


def _lower(results: Results, first: str, second: str) -> list[Comparison]:
    return [
        Comparison(
            f"{results.label(first)} / {results.label(second)}",
            METRICS[metric].label,
            paired_errors(results, paper_tasks(results, "kernel"), first, second, metric),
            len(published.records("kernel-datasets")),
        )
        for metric in ("accuracy", "mae")
    ]


def _weighted_by(results: Results, measure: str) -> Comparison:
    """The paper does not say how it computed the measures, so its own values order the tasks."""
    pairs = []
    for task in paper_tasks(results, "kernel"):
        weights = learnt(task, "kernel_weights")
        if task.dataset not in WEIGHTED_BY_HARDNESS or weights is None:
            continue
        sheet = [r for r in published.records("kernel-complexity") if r["dataset"] == task.dataset]
        if weights.shape[1] != len(sheet) + 1:  # the last is that of the original labels
            continue
        order = np.argsort([HARDNESS[measure] * row[measure] for row in sheet], kind="stable")
        easy, hard = order[: len(order) // 2], order[-(len(order) // 2) :]
        theirs = np.array([row["weight"] for row in sheet])
        ours = weights[:, easy].mean(axis=1), weights[:, hard].mean(axis=1)
        pairs.append(Paired(task, *ours, printed=(theirs[easy].mean(), theirs[hard].mean())))
    name = f"Easier / harder tasks by {measure}"
    return Comparison(name, "Weights", pairs, len(WEIGHTED_BY_HARDNESS))
