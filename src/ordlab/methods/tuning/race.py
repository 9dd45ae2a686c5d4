"""Racing over folds, or successive halving: after each fold only the best candidates go on."""

from math import ceil

import numpy as np

from ordlab.core.folds import Split
from ordlab.core.progress import steps
from ordlab.methods.tuning.candidates import Candidate
from ordlab.methods.tuning.scoring import Scoring
from ordlab.methods.tuning.trial import Folds, Trial

FINALISTS = 3  # the fewest that go on, so that the last folds still decide something


def field_sizes(n_candidates: int, n_folds: int, factor: float) -> list[int]:
    """How many candidates run on each fold."""
    sizes = [n_candidates]
    while len(sizes) < n_folds:
        sizes.append(max(ceil(sizes[-1] / factor), min(n_candidates, FINALISTS)))
    return sizes


def run_race(
    trial: Trial,
    candidates: list[Candidate],
    scoring: Scoring,
    splits: list[Split],
    factor: float,
    n_jobs: int | None,
) -> list[Folds | Exception]:
    """Each candidate's results on the folds that it reached, or the error that stopped it."""
    results = {index: Folds([], []) for index in range(len(candidates))}
    errors: dict[int, Exception] = {}
    field, sizes = list(results), field_sizes(len(candidates), len(splits), factor)
    with steps(sum(sizes)) as advance:
        for split, size in zip(splits, sizes, strict=True):
            if len(field) > size:
                scores = np.array([trial.score(results[index], scoring, splits) for index in field])
                if not np.isnan(scores).all():  # as a correlation is on a fold of one grade
                    field = sorted(field[at] for at in np.argsort(-scores, kind="stable")[:size])
            running = [candidates[index] for index in field]
            outcomes = trial.cross_validate(running, scoring, [split], n_jobs, advance)
            for index, outcome in zip(field, outcomes, strict=True):
                if isinstance(outcome, Exception):
                    errors[index] = outcome
                else:
                    results[index].predicted.extend(outcome.predicted)
                    results[index].scores.extend(outcome.scores)
            field = [index for index in field if index not in errors]
            if not field:
                break
    return [errors.get(index, result) for index, result in results.items()]
