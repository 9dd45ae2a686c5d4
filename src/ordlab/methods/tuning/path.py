"""Cross-validating a grid whose candidates share work along a regularisation path."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any, ClassVar

from joblib import Parallel, delayed

from ordlab.core.arrays import Floats, Ints
from ordlab.core.checks import check_positive
from ordlab.core.folds import Fold
from ordlab.methods.tuning.candidates import CANDIDATE_ERRORS, Candidate, with_params

# A candidate's predicted ranks for the held-out rows of each fold, or the error that stopped it.
Outcome = list[Ints] | Exception


class PathSearch:
    """Mixin for estimators that can fit many values of some hyperparameters at once.

    A path is a set of candidates that differ only in `_path_parameters`, which must be positive.
    """

    _path_parameters: ClassVar[tuple[str, ...]]
    _parallel_folds: ClassVar[bool]  # if False, one model fits a path's folds in turn

    def cross_predict_grid(
        self,
        X: Floats,
        ranks: Ints,
        candidates: list[Candidate],
        folds: list[Fold],
        n_jobs: int | None,
        weights: Sequence[Floats | None] = (),
    ) -> list[Outcome]:
        """Each candidate's outcome. `weights` are those of each fold's training rows."""
        defaults = {name: getattr(self, name) for name in self._path_parameters}
        candidates = [defaults | candidate for candidate in candidates]
        paths, outcomes = self._group_into_paths(candidates)
        data, ranks, folds = self._prepare_search(X, ranks, folds, len(paths))
        weighted = list(zip_longest(folds, weights))
        batches = [[fold] for fold in weighted] if self._parallel_folds else [weighted]

        def predict(path: list[int], batch: list[Any]) -> list[Sequence[Ints | Exception]]:
            on_path = [candidates[index] for index in path]
            model = with_params(self, on_path[0])
            try:
                return [model._predict_path(data, ranks, *fold, on_path) for fold in batch]
            except CANDIDATE_ERRORS as error:
                return [[error] * len(path)] * len(batch)

        jobs = (delayed(predict)(path, batch) for path in paths for batch in batches)
        results = chain.from_iterable(Parallel(n_jobs, prefer="threads")(jobs))
        for path in paths:
            for index, *by_fold in zip(path, *(next(results) for _ in folds), strict=True):
                errors = [result for result in by_fold if isinstance(result, Exception)]
                outcomes[index] = errors[0] if errors else by_fold
        return [outcomes[index] for index in range(len(candidates))]

    def _prepare_search(
        self, X: Floats, ranks: Ints, folds: list[Fold], n_paths: int
    ) -> tuple[Any, Ints, list[Fold]]:
        """The data, ranks and folds that `_predict_path` gets. All paths share work done here."""
        return X, ranks, folds

    def _predict_path(
        self, data: Any, ranks: Ints, fold: Fold, weights: Floats | None, path: list[Candidate]
    ) -> Sequence[Ints | Exception]:
        """For each candidate, the predicted ranks of the fold's held-out rows, or its error."""
        raise NotImplementedError

    def _group_into_paths(
        self, candidates: list[Candidate]
    ) -> tuple[list[list[int]], dict[int, Outcome]]:
        """The candidates' indices, path by path, and the errors of those with an invalid value."""
        paths: dict[tuple[Any, ...], list[int]] = {}
        errors: dict[int, Outcome] = {}
        for index, candidate in enumerate(candidates):
            try:
                for name in self._path_parameters:
                    check_positive(name, candidate[name])
            except ValueError as error:
                errors[index] = error
                continue
            # A grid repeats the very same objects, and they need not be hashable.
            others = sorted(candidate.keys() - self._path_parameters)
            paths.setdefault(tuple((name, id(candidate[name])) for name in others), []).append(
                index
            )
        return list(paths.values()), errors
