"""Loading the `Study` that a report needs from the stored scores."""

import json
from typing import Any

import numpy as np
import pandas as pd

from ordlab.data.encode import Encoder
from ordlab.pipeline.cache.datasets import dataset_of
from ordlab.pipeline.cache.store import Record
from ordlab.report.studies.study import Fit, Study, Task

SCORE_COLUMNS = ["experiment", "dataset", "method", "variant", "split", "metric", "value"]


def load_study(stored: Record) -> Study:
    manifest, artefacts = stored["manifest"], stored["artefacts"]
    methods = dict(manifest["methods"])
    return Study(
        name=manifest["name"],
        title=manifest["title"],
        note=manifest["note"],
        tasks=[load_task(entry, artefacts) for entry in manifest["tasks"]],
        scores=pd.DataFrame(stored["scores"], columns=SCORE_COLUMNS),
        labels={name: entry.get("label", name) for name, entry in methods.items()},
        provenance={
            "seed": manifest["seed"],
            "config": dict(manifest["experiments"]),
            "methods": methods,
            "finished": stored["finished"],
            "machines": _machines(manifest, artefacts) or [stored["machine"] | {"results": []}],
        },
        illustrations=artefacts.get(manifest["illustrations"]),
        tabular=manifest["tabular"],
    )


def load_task(entry: dict[str, Any], artefacts: dict[str, Any]) -> Task:
    def records(name: str) -> list[Record]:
        return list(artefacts[name][: entry["n_splits"]])

    data = dataset_of(artefacts[entry["data"]]).judged_by(entry["metric"])
    fits = {method: records(name) for method, name in entry["fits"]}
    for method, place in entry["reused"].items():
        record = {
            "is_reused": True,
            "seconds": np.nan,
            "details": {"reference": place["reference"]},
        }
        fits[method] = [record] * entry["n_splits"]
    complexity = entry["complexity"]
    return Task(
        **{key: entry[key] for key in ("experiment", "protocol", "dataset", "label", "source")},
        metric=entry["metric"],
        latex=entry["latex"],
        data=data,
        dimension=len(Encoder.learn(data.inputs, mark_gaps=entry["is_own_table"]).mean),
        splits=[
            (np.flatnonzero(draw["is_train"]), np.flatnonzero(draw["is_test"]))
            for draw in records(entry["splits"])
        ],
        fits={m: [_fit(*run) for run in enumerate(fits[m])] for m in entry["methods"]},
        recipes={
            method: next((run["recipe"] for run in runs if "recipe" in run), {})
            for method, runs in fits.items()
            if method not in entry["reused"]
        },
        refits=_refits([(method, records(name)) for method, name in entry["refits"]]),
        complexity=artefacts[complexity]["measures"] if complexity else None,
    )


def _fit(split: int, record: Record) -> Fit:
    return Fit(split, **{key: record[key] for key in record.keys() - {"recipe", "machines"}})


def _refits(runs: list[tuple[str, list[Record]]]) -> dict[str, dict[str, list[Fit]]]:
    refits: dict[str, dict[str, list[Fit]]] = {}
    for method, records in runs:
        for split, record in enumerate(records):
            for variant, run in record.get("variants", {}).items():
                refits.setdefault(method, {}).setdefault(variant, []).append(_fit(split, run))
    return refits


def _machines(manifest: Record, artefacts: dict[str, Any]) -> list[Record]:
    """Each processor and set of versions that had a part in a fit, and the results it made."""
    made: dict[str, dict[tuple[str, str], None]] = {}
    for task in manifest["tasks"]:
        for method, name in task["fits"] + task["refits"]:
            for record in artefacts[name][: task["n_splits"]]:
                for machine in record["machines"]:
                    made.setdefault(json.dumps(machine), {})[task["label"], method] = None
    return [json.loads(machine) | {"results": list(results)} for machine, results in made.items()]
