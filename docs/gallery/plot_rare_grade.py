"""
A rare grade
============

A grade that few rows have is seldom the median, so it is seldom predicted. `class_weight` trades
errors on the common grades for errors on the rare one.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.model_selection import cross_val_predict

from ordlab import ProportionalOdds
from ordlab.metrics import mae, mmae

random = np.random.default_rng(0)
X = random.normal(size=(2000, 2))
grades = ["sound", "worn", "broken"]
y = np.array(grades)[np.digitize(X.sum(axis=1) + random.logistic(size=len(X)), [0.5, 4])]

figure, panels = plt.subplots(1, 2, figsize=(9, 4.2), layout="constrained")
for panel, class_weight in zip(panels, [None, "balanced"], strict=True):
    model = ProportionalOdds(order=grades, class_weight=class_weight)
    predicted = cross_val_predict(model, X, y)
    ConfusionMatrixDisplay.from_predictions(
        y, predicted, labels=grades, normalize="true", values_format=".0%", colorbar=False, ax=panel
    )
    plain, by_grade = (metric(y, predicted, labels=grades) for metric in (mae, mmae))
    panel.set_title(f"class_weight={class_weight!r}\nMAE {plain:.2f}, MMAE {by_grade:.2f}")
plt.show()
