"""The paths that modules had in earlier releases. Pickles and configs name them."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# A package stands for all that is inside it.
MOVED = {
    "analysis.cautions": "data.diagnostics",
    "analysis.cautions.caution": "messages",
    "analysis.odds": "odds",
    "arrays": "core.arrays",
    "auto": "methods.ensemble.auto",
    "checks": "core.checks",
    "complexity": "analysis.complexity",
    "ensemble": "methods.ensemble",
    "ensemble.warp": "methods.rank_normal",
    "explain": "analysis.explain",
    "folds": "core.folds",
    "foreign": "methods.foreign",
    "kdlor": "methods.kernel_learning.kdlor",
    "kernel_lvq": "methods.kernel_learning.kernel_lvq",
    "kernels": "methods.kernels",
    "kernels.learner": "methods.kernel_learning.learner",
    "labels": "core.labels",
    "lvq": "methods.lvq",
    "methods.warp": "methods.rank_normal",
    "model_file": "model.file",
    "okl": "methods.kernel_learning.okl",
    "probability": "core.probability",
    "proportional_odds": "methods.proportional_odds",
    "search": "methods.search",
    "svm": "methods.svm",
    "tables": "data.tables",
    "trees": "methods.trees",
}


def present_path(module: str) -> str:
    """Where a module lives today, given any path that it has had."""
    for old in sorted(MOVED, key=len, reverse=True):
        if f"{module}.".startswith(f"ordlab.{old}."):
            return module.replace(f"ordlab.{old}", f"ordlab.{MOVED[old]}", 1)
    return module


class _OldPaths:
    """Answers an import of an old path with the very module that the new path gives."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return None if present_path(name) == name else ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(present_path(module.__name__))


def keep_old_paths() -> None:
    # First in line, or Python would load a second copy of a module inside a moved package.
    sys.meta_path.insert(0, _OldPaths())
