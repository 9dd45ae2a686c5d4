"""Write the tutorial's three tables into the current folder, as a German spreadsheet saves them.

The measurements are real: 442 diabetes patients (Efron, Hastie, Johnstone and Tibshirani, 2004),
as bundled with scikit-learn. The grades are cut from their measure of the disease's progression
after one year. The patient numbers, the missing values and the typing errors are added here.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes

NAMES = {
    "age": "Age",
    "sex": "Sex",
    "bmi": "BMI (kg/m²)",
    "bp": "Blood pressure",
    "s1": "Cholesterol",
    "s2": "LDL",
    "s3": "HDL",
    "s4": "Cholesterol/HDL",
    "s5": "Log triglycerides",
    "s6": "Glucose",
}
GRADES = ["slow", "moderate", "fast", "very fast"]


def messy_table() -> pd.DataFrame:
    inputs, progression = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    table = inputs.rename(columns=NAMES).astype({"Age": int, "Sex": int})
    table.insert(0, "Patient", [f"P-{row + 1:03}" for row in table.index])
    table["Progression"] = pd.cut(progression, [0, 90, 150, 220, np.inf], labels=GRADES).astype(str)
    table.loc[5::40, "HDL"] = np.nan
    table.loc[3::25, "Progression"] = table["Progression"].str.capitalize() + " "
    table.loc[[17, 230], "Progression"] = "?"
    return table


def save(table: pd.DataFrame, name: str, title: str) -> None:
    text = f"{title}\n\n" + table.to_csv(sep=";", decimal=",", index=False, lineterminator="\n")
    Path(name).write_text(text, encoding="cp1252", newline="\r\n")


if __name__ == "__main__":
    table = messy_table()
    earlier, later = table[:300], table[300:]
    save(earlier, "patients.csv", "Diabetes study: progression after one year")
    save(later, "follow-up.csv", "The new patients, one year on")
    new_patients = later.drop(columns="Progression")
    save(new_patients[sorted(new_patients)], "new-patients.csv", "Patients at their first visit")
