"""The members of `AutoOrdinal`, and how each is fitted across the folds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from ordlab.base import Calibration, OrdinalClassifier, ScoringClassifier
from ordlab.core.arrays import Floats, Ints
from ordlab.core.cross_validation import fit_folds
from ordlab.core.folds import Split, held_out
from ordlab.core.weights import take
from ordlab.methods.ensemble.process import OrdinalProcess
from ordlab.methods.ensemble.repeats import Repeats
from ordlab.methods.ensemble.sigmoids import calibrate_scores
from ordlab.methods.lvq.soft import SoftOLVQ
from ordlab.methods.proportional_odds import ProportionalOdds
from ordlab.methods.svm.estimators import SVORIM
from ordlab.methods.trees.cumulative import CumulativeBoosting
from ordlab.methods.trees.forest import OrdinalForest

EFFORTS = {"quick": 0.5, "normal": 1.0, "thorough": 2.0}
DEFAULT_STRENGTH = 0.5  # of the rank-normal transform

# Without folds all members get equal weights, so only those take part that suit most tables and
# are not overconfident on noisy ones.
QUICK_MEMBERS = ("smooth_process", "rough_process", "forest")

# Up to this many rows a member is refitted to all of them. Above, its folds' models are averaged.
FEW_ROWS = 2000

SPLIT_COLUMNS = 1000  # the most that a split of the forest chooses from


class Candidate(NamedTuple):
    estimator: OrdinalClassifier
    strength: float = DEFAULT_STRENGTH  # of the rank-normal transform
    prior_slope: float = 1.0  # log-odds per unit of its scores, if it needs calibration
    refit: dict[str, int] | None = None  # the parameters of the final, more thorough fit
    needs_little_noise: bool = False  # on noisy data it is slow, and gets no weight


@dataclass
class Member:
    """The fitted models of one family."""

    warp: float  # the strength of the rank-normal transform of their inputs
    models: list[OrdinalClassifier]

    def exceedance(self, X: Floats) -> Floats:
        return np.asarray(
            sum(model.predict_exceedance(X) for model in self.models) / len(self.models)
        )


def affordable_candidates(
    effort: str, X: Floats, weights: Floats | None = None
) -> dict[str, Candidate]:
    """The candidates, by name, that are affordable on these transformed rows."""
    size, few, quick = EFFORTS[effort], len(X) <= FEW_ROWS, effort == "quick"
    # On few rows more trees gain nothing, and undeclared near-copies would let them overfit.
    rounds = 200 if few else 1000
    boosting = CumulativeBoosting(int(rounds * size), learning_rate=min(0.1 / size, 1.0))
    rows: dict[str, Any] = {"kernel_rows": int(400 * size), "n_landmarks": int(600 * size)}
    process = partial(OrdinalProcess, n_steps=14 if few else 20, counts_missed=quick, **rows)
    prototypes = SoftOLVQ(5 if few else 8, alpha=1.5, max_iter=int(20 * max(size, 1)))
    steps = 20 if quick else 40  # more steps overfit, unless folds calibrate them
    forest = OrdinalForest(int(50 * size), max_features=min(0.6, SPLIT_COLUMNS / X.shape[1]))
    candidates = {
        "smooth_process": Candidate(process(), prior_slope=1.7, refit={"n_steps": steps}),
        "rough_process": Candidate(process(rough=True), 1.0, 1.7, refit={"n_steps": 20}),
        "forest": Candidate(forest, refit={"n_estimators": int(150 * size)}),
        "prototypes": Candidate(prototypes, 0.0),  # it transforms the columns itself
        "boosting": Candidate(boosting),
        "proportional_odds": Candidate(ProportionalOdds(alpha=3.0)),
    }
    if len(X) <= 2000 * size:  # last, since the others' errors measure the noise
        squares = (X - np.average(X, axis=0, weights=weights)) ** 2
        gamma = 0.15 / max(float(np.average(squares, axis=0, weights=weights).sum()), 1e-9)
        hard = SVORIM(C=3000.0, gamma=gamma)
        candidates["hard_svorim"] = Candidate(hard, 0.0, 2.0, needs_little_noise=True)
    return candidates


def is_refitted(n_rows: int, splits: list[Split]) -> bool:
    return n_rows <= FEW_ROWS or len(splits) < 2


def fit_member(
    candidate: Candidate,
    X: Floats,
    ranks: Ints,
    repeats: Repeats,
    splits: list[Split],
    random: np.random.RandomState,
    n_jobs: int | None,
    advance: Callable[[], None],
) -> tuple[Member, Floats]:
    """The member, and its P(y > k) for the held-out rows, fold after fold.

    Each fold's model starts from scratch: a kernel learnt once on all rows would have seen the
    held-out grades, and win more weight than it deserves. `advance` is called after each fit.
    """
    weights = repeats.weights
    present = np.arange(len(X)) if weights is None else np.flatnonzero(weights)
    refit = is_refitted(len(present), splits)
    if isinstance(candidate.estimator, CumulativeBoosting):
        # Its folds stop early together, and their mean stands in for a refit.
        booster = _seeded(candidate.estimator, random).set_params(n_jobs=n_jobs)
        held_exceedance = booster._fit_splits(X, ranks, repeats.evidence, splits)
        for _ in range(len(splits) + refit):
            advance()
        return Member(candidate.strength, [booster.set_params(n_jobs=None)]), held_exceedance
    # The refit is one more split, which holds out no rows.
    whole = repeats.discounted(Split(present, present[:0], take(weights, present)))
    samples = splits + [whole] * refit
    models = [_seeded(candidate.estimator, random) for _ in samples]
    if refit:
        models[-1].set_params(**candidate.refit or {})
    options = _fit_params(candidate, repeats)
    fit_folds(models, X, ranks, samples, lambda *_: advance(), n_jobs=n_jobs, fit_params=options)

    def predicted(method: str) -> Floats:
        parts = [getattr(models[at], method)(X[split.held]) for at, split in enumerate(splits)]
        return np.vstack([np.empty((0, len(models[0].grades_) - 1)), *parts])

    if isinstance(candidate.estimator, ScoringClassifier):
        scores, (held, held_weights) = predicted("step_scores"), held_out(splits)
        calibration = calibrate_scores(scores, ranks[held], held_weights, candidate.prior_slope)
        for model in models:
            model.use_calibration(calibration)
    return Member(candidate.strength, models[-1:] if refit else models), predicted(
        "predict_exceedance"
    )


def predict_from_half(
    candidate: Candidate,
    X: Floats,
    ranks: Ints,
    repeats: Repeats,
    half: Split,
    random: np.random.RandomState,
) -> Floats:
    """P(y > k) for the other half of the rows, from one of the `QUICK_MEMBERS` at half its size."""
    model = _seeded(candidate.estimator, random)
    sizes = (
        ["kernel_rows", "n_landmarks"] if isinstance(model, OrdinalProcess) else ["n_estimators"]
    )
    model.set_params(**{name: getattr(model, name) // 2 for name in sizes})

    def predict(model: Any, X_held: Floats, _: Split) -> Floats:
        if isinstance(model, ScoringClassifier):
            model.use_calibration(Calibration(None, candidate.prior_slope))
        return np.asarray(model.predict_exceedance(X_held))

    options = _fit_params(candidate, repeats)
    return fit_folds([model], X, ranks, [half], predict, fit_params=options)[0]


def _seeded(estimator: OrdinalClassifier, random: np.random.RandomState) -> Any:
    model = clone(estimator)
    if hasattr(model, "random_state"):
        model.set_params(random_state=int(random.randint(2**31 - 1)))
    return model


def _fit_params(candidate: Candidate, repeats: Repeats) -> dict[str, Any]:
    is_process = isinstance(candidate.estimator, OrdinalProcess)
    return {"independent": repeats.independent} if is_process else {}
