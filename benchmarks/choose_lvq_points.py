"""Choose the points of config/methods/lvq.yaml: `python benchmarks/choose_lvq_points.py`.

It reads the development tables and no data set of either paper. Every learner gets the same
tasks, the same ladder of prototype counts, and as many trials. Each round draws settings for every
rung, screens them on a few tasks, scores the best on all tasks, and picks the set of points that a
search does best with. The first round draws at random, and the later ones near the set so far.

It prints the grids, and writes the error of every point that was scored on all tasks to
results/lvq-points.csv. Fits are kept under results/ at the root, so a stopped run resumes.
"""

import zlib
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import yaml
from joblib import Memory
from threadpoolctl import threadpool_limits

import ordlab
from ordlab.catalogue.benchmark import published_dataset
from ordlab.data.discretise import equal_frequency
from ordlab.data.encode import Encoder
from ordlab.errors import DivergenceError

HERE = Path(__file__).resolve().parent
Point = dict[str, Any]

LEARNERS = ("OGMLVQ", "OMLVQ", "GMLVQ", "MLVQ")
LADDER = (1, 1, 2, 3, 5, 8, 16, 48)  # prototypes per class, one point of the grid each
DRAWS = (12, 6, 6, 6)  # settings tried for each rung, in each round
PROMOTED = 2  # of those, how many are scored on all tasks
PATIENCE = 1000  # draws near the grid, after which its neighbours count as used up
SPACE: dict[str, list[Any]] = {
    "prototype_rate": [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0],
    "metric_rate": [1e-6, 3e-6, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1],
    "init": ["kmeans", "subsets"],
    "l_min": [0, None, 1, 2],
    "radius": [1.1, 1.25, 1.5, 2.5, "mean"],
    "sigma": [0.5, 1.0, 2.0, 4.0, 8.0],
    "sigma_prime": [0.25, 0.5, 1.0, "radius", 2.0, 4.0],
}
MOST_HELD_OUT = 1500
FLOOR = 0.05  # added before taking logarithms, so that a task with almost no error cannot rule


class Task(NamedTuple):
    """With `column`, that input is the target, cut into ten grades as the paper cuts its own."""

    table: str
    train_rows: int
    column: str | None = None

    def __str__(self) -> str:
        return f"{self.table} {self.column}" if self.column else self.table


SCREEN = (
    Task("nursery", 1200),
    Task("whitewine", 1200),
    Task("maternal", 600),
    Task("esl", 200),
    Task("whitewine", 3000, "alcohol"),
    Task("whitewine", 150, "density"),
    Task("hepatitis", 100, "PROT"),
)
TASKS = (
    *SCREEN,
    Task("tae", 75),
    Task("newthyroid", 100),
    Task("cleveland", 150),
    Task("obesity", 250),
    Task("hepatitis", 300),
    Task("student", 300),
    Task("balance-scale", 300),
    Task("era", 500),
    Task("cmc", 750),
    Task("credit", 1200),
    Task("support", 1200),
    # Few tables have more than six grades, so these stand in for finer scales.
    Task("newthyroid", 50, "Thyroxin"),
    Task("support", 60, "sps"),
    Task("cleveland", 150, "thalach"),
    Task("obesity", 250, "Weight"),
    Task("hepatitis", 300, "ALB"),
    Task("whitewine", 1000, "residual.sugar"),
    Task("whitewine", 3000, "pH"),
    Task("support", 4000, "aps"),
)


def seeded(name: object) -> np.random.RandomState:
    return np.random.RandomState(zlib.crc32(str(name).encode()))


@cache
def rows_of(task: Task) -> tuple[Any, Any, Any, Any]:
    """Training rows, their ranks, held-out rows and their ranks."""
    data = published_dataset(task.table)
    inputs, ranks = data.inputs.copy(), data.ranks
    # One column for each input, since a fit costs the square of the width.
    for name in inputs.select_dtypes("category"):
        inputs[name] = inputs[name].cat.codes.where(inputs[name].notna()).astype(float)
    if task.column:
        inputs = inputs.dropna(subset=task.column)
        ranks = equal_frequency(inputs.pop(task.column).to_numpy(), 10)
    shuffled = seeded(task).permutation(len(ranks))
    train, held = shuffled[: task.train_rows], shuffled[task.train_rows :][:MOST_HELD_OUT]
    X = Encoder.learn(inputs.iloc[train]).encode(inputs)
    return X[train], ranks[train], X[held], ranks[held]


@Memory(HERE.parent / "results" / "lvq-points", verbose=0).cache
def row_errors(learner: str, point: Point, task: Task) -> Any:
    """The absolute error on each held-out row. A fit that diverges gets the worst."""
    X, ranks, X_held, held_ranks = rows_of(task)
    try:
        model = getattr(ordlab, learner)(**point, random_state=0).fit(X, ranks)
    except DivergenceError:
        return np.full(len(held_ranks), ranks.max())
    return np.abs(model.predict(X_held) - held_ranks)


@cache
def halvings(task: Task) -> Any:
    """Masks of held-out rows to choose a point on: no more than a real search would have."""
    n_held, random = len(rows_of(task)[3]), seeded(task)
    size = min(task.train_rows, n_held // 2)
    return np.array([random.permutation(n_held) < size for _ in range(40)])


class Trial:
    """A point, with its errors on the two sides of every halving of every task."""

    def __init__(self, learner: str, point: Point) -> None:
        self.point = point
        errors = {task: row_errors(learner, point, task) for task in TASKS}
        self.mae = {str(task): errors[task].mean() for task in TASKS}
        self.choosing = np.array([mean_within(halvings(task), errors[task]) for task in TASKS])
        self.judging = np.array([mean_within(~halvings(task), errors[task]) for task in TASKS])


def mean_within(masks: Any, errors: Any) -> Any:
    return masks @ errors / masks.sum(axis=1)


def search_loss(grid: list[Trial]) -> float:
    """The mean log error of a search that chooses on some rows and is judged on the others."""
    chosen = np.argmin([trial.choosing for trial in grid], axis=0)
    errors = np.take_along_axis(np.array([trial.judging for trial in grid]), chosen[None], 0)[0]
    return float(np.log(errors.mean(axis=1) + FLOOR).mean())


def best_grid(trials: list[Trial], start: list[Trial]) -> list[Trial]:
    """Exchange one point at a time for another of its rung, while that helps."""
    grid = list(start)
    while True:
        exchanges = [
            [*grid[:place], trial, *grid[place + 1 :]]
            for place, rung in enumerate(LADDER)
            for trial in trials
            if trial.point["prototypes_per_class"] == rung and trial not in grid
        ]
        best = min(exchanges, key=search_loss)
        if search_loss(best) >= search_loss(grid):
            return grid
        grid = best


def is_allowed(point: Point) -> bool:
    # Among many prototypes, a wide radius moves most of them at each step, which is slow.
    slow = point["prototypes_per_class"] > 8 and point.get("radius") in (2.5, "mean")
    return point["prototype_rate"] > point["metric_rate"] and not slow  # the paper's footnote 9


def draw(learner: str, rung: int, near: Point | None, random: np.random.RandomState) -> Point:
    """Any settings, or those of `near` with about half of them moved by a step."""
    point = {"prototypes_per_class": rung}
    for name, values in SPACE.items():
        if name not in getattr(ordlab, learner)().get_params():
            continue
        if near is None:
            place = random.randint(len(values))
        else:
            place = values.index(near[name]) + random.choice([-1, 0, 0, 1])
        point[name] = values[np.clip(place, 0, len(values) - 1)]
    return point


def untried(
    learner: str, place: int, grid: list[Trial], tried: list[Point], random: np.random.RandomState
) -> Iterator[Point]:
    """New points for one place of the ladder: near the grid, until those run out."""
    seen = list(tried)
    for attempt in range(10 * PATIENCE):
        # Settings that suit one rung often suit the next.
        parent = np.clip(place + random.choice([-2, -1, 0, 0, 0, 1, 2]), 0, len(LADDER) - 1)
        near = grid[parent].point if grid and attempt < PATIENCE else None
        point = draw(learner, LADDER[place], near, random)
        if is_allowed(point) and point not in seen:
            seen.append(point)
            yield point


def promising(learner: str, points: list[Point]) -> list[Point]:
    """The points that do best on the better half of the screen: none must suit every task."""
    errors = [[row_errors(learner, point, task).mean() for task in SCREEN] for point in points]
    losses = np.log(np.array(errors) + FLOOR)
    regrets = np.sort(losses - losses.min(axis=0), axis=1)[:, : len(SCREEN) // 2 + 1]
    return [points[index] for index in np.argsort(regrets.mean(axis=1), kind="stable")[:PROMOTED]]


def choose(learner: str) -> tuple[list[Trial], list[Trial]]:
    """The grid, and all the points that were scored on every task."""
    random = seeded(learner)
    tried: list[Point] = []
    trials: list[Trial] = []
    grid: list[Trial] = []
    for n_draws in DRAWS:
        for place in range(len(LADDER)):
            points = list(islice(untried(learner, place, grid, tried, random), n_draws))
            tried += points
            trials += [Trial(learner, point) for point in promising(learner, points)]
        grid = best_grid(trials, grid or trials[::PROMOTED])
        print(f"# {learner}: loss {search_loss(grid):.4f} after {len(tried)} points", flush=True)
    return grid, trials


def main() -> None:
    rows = []
    for learner in LEARNERS:
        grid, trials = choose(learner)
        points = [{name: [value] for name, value in trial.point.items()} for trial in grid]
        print(yaml.safe_dump({learner: points}, default_flow_style=None, sort_keys=False))
        rows += [
            {"learner": learner, "chosen": trial in grid}
            | {name: str(value) for name, value in trial.point.items()}
            | trial.mae
            for trial in trials
        ]
    pd.DataFrame(rows).round(3).to_csv(HERE / "results" / "lvq-points.csv", index=False)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
