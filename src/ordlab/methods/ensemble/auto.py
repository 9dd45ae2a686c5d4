"""An ensemble of several families, weighted by their errors on held-out folds."""

from dataclasses import KW_ONLY, dataclass
from functools import cache, partial
from typing import Any, Self

import numpy as np
from scipy.special import logit
from sklearn.utils import check_random_state

from ordlab.core.arrays import Floats
from ordlab.core.checks import check_choice
from ordlab.core.folds import (
    Split,
    check_folding,
    held_out,
    make_folds,
    make_splits,
    warn_if_groups_are_weights,
)
from ordlab.core.probability import exceeds
from ordlab.core.progress import steps
from ordlab.core.renamed import stored_as
from ordlab.methods.ensemble.members import (
    DEFAULT_STRENGTH,
    EFFORTS,
    QUICK_MEMBERS,
    affordable_candidates,
    fit_member,
    is_refitted,
    predict_from_half,
)
from ordlab.methods.ensemble.repeats import Repeats
from ordlab.methods.ensemble.shrinkage import frequencies, reliable_share
from ordlab.methods.ensemble.sigmoids import calibrate_mean
from ordlab.methods.ensemble.weights import choose_weights, is_noisy
from ordlab.methods.frames import EncodesFrames
from ordlab.methods.rank_normal import Warp

FOLDS = 5
CHUNK_ROWS = 20_000
ENOUGH_HELD_ROWS = 2_000  # with a half this large, the other need not be predicted too


@dataclass(eq=False, repr=False)
class AutoOrdinal(EncodesFrames):
    """A weighted mean of several families' P(y > k), predicting the median grade.

    The members are two Gaussian processes with learnt kernels, a forest, SoftOLVQ, boosted trees
    and proportional odds. Where the grades follow a rule with little noise, an SVORIM with a hard
    margin joins them. Each is fitted from scratch in every fold. Their out-of-fold predictions set
    their weights (stacking), and calibrate their mean. Columns need no scaling, and a data frame
    may have text, Categoricals and missing values.

    Parameters
    ----------
    effort : {"quick", "normal", "thorough"}, default="normal"
        Each level doubles the trees, the rows that kernels are learnt on, and the size of
        table up to which SVORIM may take part.
    cv : int, splitter or list of (train, test), default=5
        The folds. A number gives that many stratified folds. At the default of 5, "quick" uses
        none: it fits the first three members once, and weighs them equally. Smaller versions
        of them, fitted to half of the rows, say how far to shrink their probabilities.
    n_jobs : int, optional
        The number of threads that fit the folds. The result does not depend on it.
    classes : array-like, optional
        Like `order`, but the columns of `predict_proba` run from the lowest grade to the highest.
    random_state : int, RandomState or None, default=0
        Seeds the folds and the members.
    order : array-like, optional
        The whole scale, lowest grade first. `classes_` and the columns of `predict_proba` are
        then sorted, as scikit-learn's tools assume, and `grades_` holds the scale.
    class_weight : "balanced", dict or list, optional
        Multiplies the weights of each grade's rows. A dict is keyed by label, a list by rank.

    Attributes
    ----------
    member_weights_ : dict
        The weight of each member, by name. They sum to one.

    Examples
    --------
    >>> X, y = [[value] for value in range(30)], [1] * 10 + [2] * 10 + [5] * 10
    >>> model = AutoOrdinal().fit(X, y)
    >>> model.predict([[3], [15], [28]])
    array([1, 2, 5])
    >>> round(sum(model.member_weights_.values()), 6)
    1.0
    """

    effort: str = "normal"
    _: KW_ONLY
    cv: Any = FOLDS
    n_jobs: int | None = None
    classes: Any = None
    random_state: Any = 0
    order: Any = None
    class_weight: Any = None

    member_weights_ = stored_as("weights_", "The share of each member, by name.")
    # Stored models may lack these two.
    _share = 1.0  # of the members' departure from the frequencies
    _sigmoids = None  # of the log-odds of the members' mean

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Fit and weight the members.

        Rows with equal `groups` stay in one fold, and are not taken for independent evidence:
        near-copies count once, and other rows as far as they differ.
        """
        check_choice("effort", self.effort, EFFORTS)
        check_folding(self.cv)
        warn_if_groups_are_weights(groups)
        has_folds = self.effort != "quick" or not isinstance(self.cv, int) or self.cv != FOLDS
        X, ranks, given = self._check_weighted(X, y, sample_weight)
        random, scale = check_random_state(self.random_state), np.arange(len(self.grades_))
        repeats = Repeats.find(X, ranks, given.total, groups)
        weights = repeats.weights
        counted = given._replace(total=weights)
        assign_folds = partial(make_folds, n_folds=self.cv if has_folds else 2, random_state=random)
        splits = make_splits(self.cv, X, ranks, groups, counted, assign_folds)
        splits = [repeats.discounted(split) for split in splits]
        splits, halves = (splits, []) if has_folds else ([], splits)
        if halves and len(halves[0].held) >= ENOUGH_HELD_ROWS:
            halves = halves[:1]
        held, held_weights = held_out(splits)
        targets = exceeds(ranks[held], len(scale))

        self.warp_ = Warp.learn(X, weights)
        transformed = cache(partial(self.warp_, X))
        usual, _, usual_weights = (given if groups is None else counted).present(
            transformed(DEFAULT_STRENGTH), ranks
        )
        candidates = affordable_candidates(self.effort, usual, usual_weights)
        names = list(candidates) if has_folds else QUICK_MEMBERS
        n_fits = len(splits) + is_refitted(len(usual), splits)
        members, errors = {}, np.empty((0, *targets.shape))

        def predict_other_half(half: Split) -> Floats:
            total = np.zeros((len(half.held), len(scale) - 1))
            for name in names:
                rows = transformed(candidates[name].strength)
                total += predict_from_half(candidates[name], rows, ranks, repeats, half, random)
                advance()
            return total / len(names)

        with steps(len(names) * (n_fits + len(halves))) as advance:
            for name in names:
                candidate = candidates[name]
                if candidate.needs_little_noise and is_noisy(errors, targets, held_weights):
                    for _ in range(n_fits):
                        advance()
                    continue
                candidate.estimator.set_params(classes=scale)
                rows = transformed(candidate.strength)
                members[name], predicted = fit_member(
                    candidate, rows, ranks, repeats, splits, random, self.n_jobs, advance
                )
                errors = np.concatenate([errors, [predicted - targets]])
            self._share = reliable_share(predict_other_half, halves, ranks, len(scale))
        self._frequencies = frequencies(ranks, repeats.evidence, len(scale))
        shares = choose_weights(errors, held_weights).tolist()
        self.member_weights_ = dict(zip(members, shares, strict=True))
        self.members_ = {name: members[name] for name in members if self.member_weights_[name] > 0}
        self.pop_held_out()  # those of an earlier fit
        stacked = targets + np.tensordot(shares, errors, 1)
        self._sigmoids = calibrate_mean(stacked, ranks[held], held_weights) if splits else None
        if has_folds:
            self._held_out = np.full((len(ranks), len(scale) - 1), np.nan, dtype=np.float32)
            self._held_out[held] = self._calibrated(stacked)
            self._held_out = self._held_out[repeats.originals]
        return self

    def _exceedance(self, X: Floats) -> Floats:
        total = np.zeros((len(X), len(self.grades_) - 1))
        strengths = {member.warp for member in self.members_.values()}
        for start in range(0, len(X), CHUNK_ROWS):
            rows = slice(start, start + CHUNK_ROWS)
            inputs = {strength: self.warp_(X[rows], strength) for strength in strengths}
            for name, member in self.members_.items():
                total[rows] += self.member_weights_[name] * member.exceedance(inputs[member.warp])
        return self._calibrated(total)

    def _calibrated(self, mean: Floats) -> Floats:
        if self._sigmoids is not None:
            return self._sigmoids.apply(logit(mean.clip(0, 1)))
        if self._share < 1:
            return self._frequencies + self._share * (mean - self._frequencies)
        return mean
