"""The members of `AutoOrdinal`, and how each is fitted across the folds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone

from ordlab.base import Calibration, OrdinalClassifier, ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.folds import Fold
from ordlab.core.probability import fit_sigmoids
from ordlab.methods.ensemble.process import OrdinalProcess
from ordlab.methods.kernel_learning.okl import MSOKL
from ordlab.methods.proportional_odds import ProportionalOdds
from ordlab.methods.svm.estimators import SVORIM
from ordlab.methods.trees.boosting import OrdinalBoosting
from ordlab.methods.trees.forest import OrdinalForest

EFFORTS = {"quick": 0.5, "normal": 1.0, "thorough": 2.0}
USUAL_WARP = 0.5

# Up to here a member is refitted to all rows. Beyond, the mean of its folds' models serves.
FEW_ROWS = 2000

# With this many rows, a calibration is halfway between its prior and the held-out fit.
CALIBRATION_PRIOR_ROWS = 200


class Candidate(NamedTuple):
    estimator: OrdinalClassifier
    warp: float = USUAL_WARP
    prior_slope: float = 1.0  # log-odds per unit of its scores, if it needs calibration


@dataclass
class Member:
    """The fitted models of one family, which see columns warped with this strength."""

    warp: float
    models: list[OrdinalClassifier]

    def exceedance(self, X: Floats) -> Floats:
        return np.asarray(
            sum(model.predict_exceedance(X) for model in self.models) / len(self.models)
        )


def line_up(effort: str, X: Floats) -> dict[str, Candidate]:
    """The candidates, by name, that are affordable on these warped rows."""
    size = EFFORTS[effort]
    rounds, depth = (120, 5) if len(X) <= FEW_ROWS else (200, 8)
    boosting = OrdinalBoosting(int(rounds * size), learning_rate=0.1 / size, max_depth=depth)
    process: dict[str, Any] = {"kernel_rows": int(400 * size), "n_landmarks": int(600 * size)}
    candidates = {
        "smooth_process": Candidate(OrdinalProcess(**process), prior_slope=1.7),
        "rough_process": Candidate(OrdinalProcess(rough=True, **process), 1.0, prior_slope=1.7),
        "forest": Candidate(OrdinalForest(int(50 * size))),
        "boosting": Candidate(boosting),
        "proportional_odds": Candidate(ProportionalOdds(alpha=3.0)),
    }
    if len(X) <= 2000 * size:
        gamma = 0.5 / max(float(X.var(axis=0).sum()), 1e-9)
        candidates["svorim"] = Candidate(SVORIM(C=3.0, gamma=gamma), prior_slope=2.0)
    if len(X) <= 400 * size:
        candidates["msokl"] = Candidate(MSOKL(C=3.0), prior_slope=2.0)
    return candidates


def fit_member(
    candidate: Candidate,
    X: Floats,
    ranks: Ints,
    folds: list[Fold],
    random: np.random.RandomState,
    n_jobs: int | None,
) -> tuple[Member, Floats]:
    """The member, and its P(y > k) for the held-out rows, fold after fold.

    Each fold's model starts from scratch: a kernel learnt once on all rows would have seen the
    held-out grades, and win more weight than it deserves.
    """
    refit = len(X) <= FEW_ROWS or len(folds) < 2
    samples = [train for train, _ in folds] + [np.arange(len(X))] * refit
    models = [clone(candidate.estimator) for _ in samples]
    for model in models:
        if hasattr(model, "random_state"):
            model.set_params(random_state=int(random.randint(2**31 - 1)))
    if refit and isinstance(models[-1], OrdinalForest):
        models[-1].n_estimators *= 3  # fewer trees are enough to weigh it than to predict
    Parallel(n_jobs, require="sharedmem")(
        delayed(model.fit)(X[rows], ranks[rows])
        for model, rows in zip(models, samples, strict=True)
    )

    def held_out(method: str) -> Floats:
        parts = [getattr(models[fold], method)(X[held]) for fold, (_, held) in enumerate(folds)]
        return np.vstack([np.empty((0, len(models[0].classes_) - 1)), *parts])

    if isinstance(candidate.estimator, ScoringClassifier):
        scores = held_out("step_scores")
        calibration = _calibrate(scores, ranks[held_rows(folds)], candidate.prior_slope)
        for model in models:
            model.use_calibration(calibration)
    return Member(candidate.warp, models[-1:] if refit else models), held_out("predict_exceedance")


def held_rows(folds: list[Fold]) -> Ints:
    return np.concatenate([np.arange(0), *(held for _, held in folds)])


def _calibrate(scores: Floats, ranks: Ints, prior_slope: float) -> Calibration:
    slope, offsets = fit_sigmoids(scores, ranks, np.ones(len(ranks)))
    trust = len(ranks) / (len(ranks) + CALIBRATION_PRIOR_ROWS)
    return Calibration(None, slope**trust * prior_slope ** (1 - trust), trust * offsets)
