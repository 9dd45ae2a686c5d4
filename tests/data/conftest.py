import pytest

from ordlab.messages import options_spelt_as


@pytest.fixture(autouse=True)
def _advice_names_flags():
    with options_spelt_as("flag"):
        yield
