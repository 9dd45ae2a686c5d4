"""A model of format 1 gets records that read new rows as its release did."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reading import load_labelled

from ordlab.errors import InputError
from ordlab.model import load

# ordlab 0.1 fitted it with bins=3, decimal="comma", missing=[-9] and numeric=["load"], to incomes
# from "1.000" to "8.073" and loads such as "7 kg".
MODEL = load(Path(__file__).parent / "files" / "binned-format-1.ordlab")


@pytest.mark.filterwarnings("ignore:.*is not a number")
def test_missing_codes_leniency_and_units_still_hold():
    rows = pd.DataFrame({"income": 4200, "load": ["-9", "heavy", "3 g"]})
    released = [0.241581, 0.686349, 0.07207]
    np.testing.assert_allclose(MODEL.predict_proba(rows), [released] * 3, atol=1e-6)


def test_the_forgotten_decimal_mark_stops_a_wrong_reading():
    with pytest.raises(InputError, match=r"could be 8 or 8000\. Convert it to a number"):
        MODEL.predict(pd.DataFrame({"income": ["8.000"], "load": 1}))
    shown = pd.DataFrame({"income": ["8.000", "1.000,5"], "load": 1})
    assert MODEL.predict(shown).tolist() == ["50 to 72.5", "0 to 22.5"]


def test_bins_are_recovered_from_their_names():
    rows = pd.DataFrame({"income": 4200, "load": 1, "score": [-1, 23, 24.5, 49, 99]})
    assert load_labelled(rows, MODEL.schema, MODEL.encoder, {}).ranks.tolist() == [0, 0, 1, 2, 2]
