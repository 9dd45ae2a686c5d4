"""Tables drawn from a known proportional odds model, and a quiet way to analyse them."""

import warnings

import numpy as np
import pandas as pd

from ordlab.odds import odds_ratios


def trial(n_rows=400, seed=0, cuts=(-1.0, 0.3, 1.5), n_clinics=None):
    """The log odds ratios are 0.04 per year of age, 0.8 for arm b and -0.5 for arm c."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(50, 12, n_rows).round(1),
            "arm": random.choice(["a", "b", "c"], n_rows),
            "noise": random.normal(size=n_rows),
        }
    )
    latent = 0.04 * (frame["age"] - 50) + frame["arm"].map({"a": 0, "b": 0.8, "c": -0.5})
    if n_clinics:
        frame["clinic"] = np.arange(n_rows) % n_clinics
        latent += random.normal(size=n_clinics)[frame["clinic"]]
    return frame.assign(grade=1 + np.digitize(latent + random.logistic(size=n_rows), cuts))


def analysed(frame, **options):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return odds_ratios(frame, "grade", **options)


def warned(result):
    """The text of the result's warnings, by kind."""
    texts = {}
    for caution in result.warnings:
        texts[caution.kind] = texts.get(caution.kind, "") + caution.text
    return texts


def by_term(table):
    return table.set_index(table["column"] + table["level"])
