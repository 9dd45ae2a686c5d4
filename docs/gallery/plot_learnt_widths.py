"""
Which column matters at which threshold
=======================================

`MSOKL` learns a kernel for each threshold between grades. Here the load alone separates sound parts
from the rest, the heat separates worn ones from broken ones, and the third column is noise.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from ordlab import MSOKL

X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=["load", "heat", "noise"])
y = np.where(X["load"] < -0.5, "sound", np.where(X["heat"] < 0, "worn", "broken"))

model = MSOKL(order=["sound", "worn", "broken"]).fit(X, y)

tasks = ["above sound", "above worn", "all grades"]
labels = [
    f"{task}\nweight {share:.0%}" for task, share in zip(tasks, model.kernel_weights_, strict=True)
]
relevance = pd.DataFrame(1 / model.kernel_.widths_, labels, X.columns)
relevance.plot.bar(rot=0, ylabel="1 / learnt width")
plt.show()
