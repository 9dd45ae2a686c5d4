"""Gathering a study from its artefacts."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ordlab.data.encode import Encoder
from ordlab.pipeline.cache import store
from ordlab.pipeline.cache.datasets import read_dataset
from ordlab.report.study import Fit, Study, Task

SCORE_COLUMNS = ["experiment", "dataset", "method", "variant", "split", "metric", "value"]


def load_study(scores: Path | str) -> Study:
    """The study of an artefact under results/scores/. Its paths start at the working folder."""
    stored = store.read(Path(scores))
    manifest = stored["manifest"]
    illustrations = manifest["illustrations"]
    return Study(
        name=manifest["name"],
        title=manifest["title"],
        note=manifest["note"],
        tasks=[load_task(entry) for entry in manifest["tasks"]],
        scores=pd.DataFrame(stored["scores"], columns=SCORE_COLUMNS),
        labels=dict(manifest["labels"]),
        provenance={"seed": manifest["seed"], "config": manifest["experiments"]}
        | stored["machine"],
        illustrations=store.read(Path(illustrations)) if illustrations else None,
    )


def load_task(entry: dict[str, Any]) -> Task:
    data = read_dataset(entry["data"])
    splits = range(entry["n_splits"])
    masks = [draw["is_test"] for draw in store.read_blocks(entry["splits"], splits)]
    records = {method: store.read_blocks(folder, splits) for method, folder in entry["fits"]}
    complexity = entry["complexity"]
    return Task(
        **{key: entry[key] for key in ("experiment", "protocol", "dataset", "label", "source")},
        data=data,
        dimension=len(Encoder.learn(data.inputs).mean),
        splits=[(np.flatnonzero(~is_test), np.flatnonzero(is_test)) for is_test in masks],
        fits={method: list(map(_fit, splits, runs)) for method, runs in records.items()},
        recipes={
            method: next((run["recipe"] for run in runs if "recipe" in run), {})
            for method, runs in records.items()
        },
        refits=_refits(entry["refits"], splits),
        complexity=store.read(Path(complexity))["measures"] if complexity else None,
    )


def _fit(split: int, record: store.Record) -> Fit:
    return Fit(split, **{key: value for key, value in record.items() if key != "recipe"})


def _refits(entries: list[Any], splits: range) -> dict[str, dict[str, list[Fit]]]:
    refits: dict[str, dict[str, list[Fit]]] = {}
    for method, folder in entries:
        for split, record in enumerate(store.read_blocks(folder, splits)):
            for variant, run in record.get("variants", {}).items():
                refits.setdefault(method, {}).setdefault(variant, []).append(_fit(split, run))
    return refits
