from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ordlab.cli import main


@pytest.mark.slow
def test_later_rows_are_tested_on_earlier_ones_alone_and_warnings_come_first(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    dose, day = random.normal(size=200), np.arange(200)
    # From day 160 the effect is reversed. Each patient comes back after 50 days.
    grade = np.digitize(np.where(day < 160, dose, -dose), [-0.5, 0.5])
    table = pd.DataFrame({"patient_id": day % 50, "dose": dose, "y": grade})
    table["seen"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    table.sample(frac=1, random_state=0).to_csv("t.csv", index=False)
    flags = ["--target=y", "--time=seen", "--splits=9", "--methods=proportionalodds", "--cores=1"]
    assert main(["compare", "t.csv", *flags, "--out=report"]) == 0

    periods = pd.read_csv("report/table/table/periods.csv")
    assert periods["Period"].iloc[-1] == "2024-06-29 to 2024-07-18"
    assert periods["Rows before it"].tolist() == [100, 120, 140, 160, 180]
    errors = periods.iloc[:, 3]
    assert errors[:3].max() < 0.15 < 1 < errors[3]
    said, page = capsys.readouterr().out, Path("report/index.html").read_text(encoding="utf-8")
    assert "Warning: Column 'patient_id' looks like a subject" in said
    assert page.index("--group patient_id") < page.index("grades on average")
    assert '<span class="status" data-status="in doubt">' in page
