"""
Text labels in scikit-learn's tools
===================================

With `order=`, a classifier knows that slow < moderate < fast, and still sorts its columns as
scikit-learn's scorers and ensembles expect.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline

from ordlab import ProportionalOdds, TableEncoder
from ordlab.metrics import qwk_scorer

X, progression = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
grades = ["slow", "moderate", "fast"]
y = pd.qcut(progression, 3, labels=grades).astype(str)

model = make_pipeline(TableEncoder(), ProportionalOdds(order=grades))
scores = cross_validate(model, X, y, scoring={"AUC": "roc_auc_ovr", "QWK": qwk_scorer})
print(pd.DataFrame(scores)[["test_AUC", "test_QWK"]].mean().round(2))

# %%
# Name the columns by `classes_`, and then pick them in the order of the scale.

model.fit(X, y)
typical = pd.DataFrame([X.median()] * 25).assign(bmi=range(18, 43))
chances = pd.DataFrame(model.predict_proba(typical), typical["bmi"], model.classes_)
chances[grades].plot.area(
    colormap="viridis", ylim=(0, 1), xlim=(18, 42), xlabel="Body mass index", ylabel="Probability"
)
plt.show()
