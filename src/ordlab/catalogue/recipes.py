"""From an entry of the method catalogue to an estimator that is ready to fit."""

from importlib import import_module
from typing import Any

from sklearn.base import clone

from ordlab.base import OrdinalClassifier
from ordlab.errors import InputError
from ordlab.methods.search import OrdinalSearchCV
from ordlab.methods.tuning.sampling import candidates_of


def build_search(
    recipe: dict[str, Any], n_classes: int, seed: int, n_jobs: int | None = None
) -> OrdinalSearchCV:
    """The search that `recipe` describes (see `catalogue.recipe_for`), to be fitted to ranks."""
    if "command" in recipe:
        raise InputError("A `command` runs only in a study. Here a method needs an `estimator`.")
    module, _, name = recipe["estimator"].rpartition(".")
    params = recipe.get("params", {})
    try:
        estimator = getattr(import_module(module), name)(**params)
        clone(estimator).set_params(**candidates_of(recipe.get("grid"), recipe.get("n_iter"), 0)[0])
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"Cannot set up the estimator {recipe['estimator']}: {error}") from error
    shared: dict[str, Any] = {"random_state": seed}
    if isinstance(estimator, OrdinalClassifier):
        shared |= {"classes": list(range(n_classes)), "n_jobs": n_jobs}
    open_to_set = estimator.get_params().keys() - params.keys()
    estimator.set_params(**{key: shared[key] for key in shared.keys() & open_to_set})
    return search_over(estimator, recipe, n_classes, seed, n_jobs)


def search_over(
    estimator: Any, recipe: dict[str, Any], n_classes: int, seed: int, n_jobs: int | None = None
) -> OrdinalSearchCV:
    return OrdinalSearchCV(
        estimator,
        recipe.get("grid"),
        cv=recipe.get("folds", 5),
        max_rows=recipe.get("search_rows"),
        n_iter=recipe.get("n_iter"),
        race=recipe.get("race"),
        n_jobs=n_jobs,
        classes=list(range(n_classes)),
        random_state=seed,
    )
