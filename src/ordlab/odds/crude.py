"""Crude estimates: each column by itself, on the rows of the adjusted model."""

from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from ordlab.odds.design import Design
from ordlab.odds.estimates import Estimates
from ordlab.odds.newton import NotConvergedError

KEYS = ["column", "level", "above"]


def crude_models(estimates: Estimates) -> list[Estimates]:
    """Terms that share a column stay together, so that each keeps its meaning."""
    design, models = estimates.design, []
    if len(families := _families(design)) == 1:
        return [estimates]
    for labels in families:
        alone = design.keeping(labels, with_omitted=True)
        with suppress(NotConvergedError):
            models += [Estimates.of(alone, estimates.is_profiled)] if alone.terms else []
    return models


def ratios_with_crude(
    estimates: Estimates, crude: list[Estimates], per: Mapping[str, float]
) -> pd.DataFrame:
    adjusted = estimates.ratios(per)
    keys = [name for name in KEYS if name in adjusted]
    names = ["odds_ratio" if "odds_ratio" in adjusted else "coefficient", "low", "high"]
    tables = [model.ratios(per) for model in crude] or [adjusted[:0]]
    beside = pd.concat(tables).set_index(keys)[names].add_prefix("crude_")
    return adjusted.join(beside, on=keys)


def _families(design: Design) -> list[set[str]]:
    """The labels of the terms that are linked by the inputs they share."""
    families: list[tuple[set[str], set[str]]] = []
    for label, columns in {term.label: term.columns for term in design.moving_terms}.items():
        labels, inputs = {label}, set(columns)
        for family in [each for each in families if each[1] & inputs]:
            families.remove(family)
            labels, inputs = labels | family[0], inputs | family[1]
        families.append((labels, inputs))
    return [labels for labels, _ in families]
