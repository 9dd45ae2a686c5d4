"""Run the benchmarks: `python benchmarks/run.py [NAME ...]`, by default all of `NAMES`."""

import sys
from importlib import import_module

NAMES = (
    "lvq",
    "lvq_batch",
    "svm",
    "kernels",
    "boosting",
    "vectors",
    "commands",
    "growth",
    "regression",
    "decisions",
    "text",
    "accuracy",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(NAMES)}.")
    for name in sys.argv[1:] or NAMES:
        import_module(name).run()
