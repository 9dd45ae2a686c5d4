import pytest

from ordlab.data.tables.output.csv_text import defuse


@pytest.mark.parametrize("text", ["=1+1", " =A1", "\t=A1", "+A1", "-1+1", "@SUM(A1)", "-5 to 3"])
def test_formulas_become_text(text):
    assert defuse(text) == "'" + text


@pytest.mark.parametrize(
    "cell", ["-1.5", "-1.234,5", "+3", "-1e-3", "-5 %", -2.5, "-", "++", "a=b"]
)
def test_numbers_and_plain_text_are_left_alone(cell):
    assert defuse(cell) == cell
