import pytest

from ordlab.methods.ensemble import members


@pytest.fixture
def small_ensemble(monkeypatch):
    """Shrink AutoOrdinal("quick"), for tests that fit it many times."""
    monkeypatch.setitem(members.EFFORTS, "quick", 0.1)
