import os
from pathlib import Path

# Small matrices gain nothing from threads, and the tests run side by side.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

WORKFLOW_TESTS = Path(__file__).parent / "pipeline" / "workflow"


def pytest_collection_modifyitems(items):
    """Run the longest tests first, so that no worker is left waiting for one at the end."""
    items.sort(key=lambda item: WORKFLOW_TESTS not in item.path.parents)
