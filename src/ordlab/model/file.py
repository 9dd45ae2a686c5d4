"""The format of model files: a zip archive of one JSON document and NumPy arrays.

Loading builds only the classes in `CLASSES`, and only by filling in their attributes. Nothing is
unpickled, and the file cannot name a module to import or a function to call.
"""

import json
import math
import zipfile
import zlib
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ordlab
from ordlab.base import ScoringClassifier
from ordlab.core.arrays import Array
from ordlab.core.files import atomic
from ordlab.errors import InputError
from ordlab.model.upgrade import upgrade_model

KIND = "ordlab model"
FORMAT = 2
DOCUMENT = "model.json"

# Files name a class without its module, so a class may move, but must keep its name.
CLASSES = dict.fromkeys(ordlab.__all__, "ordlab") | {
    "Calibration": "ordlab.base",
    "Column": "ordlab.data.encode",
    "ColumnRecord": "ordlab.data.tables.record",
    "Covariance": "ordlab.methods.ensemble.covariance",
    "Encoder": "ordlab.data.encode",
    "FeatureMap": "ordlab.methods.kernels.nystroem",
    "LearntKernel": "ordlab.methods.kernels.interface",
    "Loss": "ordlab.analysis.decisions",
    "MedianGrade": "ordlab.baseline",
    "Member": "ordlab.methods.ensemble.members",
    "Model": "ordlab.model",
    "NamedKernel": "ordlab.methods.kernels.interface",
    "OrdinalProcess": "ordlab.methods.ensemble.process",
    "Ranges": "ordlab.analysis.ranges",
    "Rule": "ordlab.analysis.decisions",
    "Schema": "ordlab.data.tables.record",
    "SymmetricTrees": "ordlab.methods.trees.arrays",
    "TextColumn": "ordlab.data.encode",
    "TextScorer": "ordlab.data.text_scorer",
    "Trees": "ordlab.methods.trees.arrays",
    "Usual": "ordlab.analysis.reasons",
    "Warp": "ordlab.methods.rank_normal",
}

# Each array with its number, by its identity, so that one that is shared is stored once.
Arrays = dict[int, tuple[int, Any]]

DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)


def write_model(model: Any, path: Path) -> None:
    arrays: Arrays = {}
    document = {"kind": KIND, "format": FORMAT, "written_by": ordlab.__version__}
    packed = _pack(model, arrays)
    text = json.dumps(document | {"arrays": len(arrays), "model": packed}, allow_nan=False)
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr(_member(DOCUMENT), text)
        for number, array in arrays.values():
            with archive.open(_member(f"{number}.npy"), "w", force_zip64=True) as file:
                np.save(file, np.asarray(array), allow_pickle=False)


def read_model(path: Path) -> Any:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise InputError(f"{path} is not an ordlab model file.")
        try:
            with zipfile.ZipFile(file) as archive:
                document = _document(archive, path)
                arrays = [_read_array(archive, number) for number in range(document["arrays"])]
            return _unpack(document["model"], arrays)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(f"The model file {path} is damaged ({error}).") from error


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)  # undated, so that equal models give equal bytes
    member.compress_type = zipfile.ZIP_DEFLATED
    member.external_attr = 0o644 << 16
    return member


def _document(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    document = json.loads(archive.read(DOCUMENT)) if DOCUMENT in archive.namelist() else None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f"{path} is not an ordlab model file.")
    if document["format"] not in range(1, FORMAT + 1):
        raise InputError(
            f"{path} has format {document['format']!r}, but ordlab {ordlab.__version__} reads "
            f"up to format {FORMAT}. Upgrade ordlab: "
            f"version {document.get('written_by')} wrote the file."
        )
    return document


def _pack(value: Any, arrays: Arrays) -> Any:
    """`value` as JSON. What JSON lacks becomes an object whose first key says what it is."""
    if isinstance(value, range | pd.Index | pd.Series):  # as a user may give `classes`
        value = np.asarray(value)
    if isinstance(value, np.ndarray) and value.dtype.hasobject:
        return {"objects": _pack(value.ravel().tolist(), arrays), "shape": value.shape}
    if isinstance(value, np.ndarray | np.generic):
        number, _ = arrays.setdefault(id(value), (len(arrays), value))
        return {"array" if isinstance(value, np.ndarray) else "scalar": number}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if type(value) in (list, tuple):
        items = [_pack(item, arrays) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, dict):
        return {"dict": [_pack(list(pair), arrays) for pair in value.items()]}
    return _pack_object(value, arrays)


def _pack_object(value: Any, arrays: Arrays) -> dict[str, Any]:
    name = type(value).__name__
    if name not in CLASSES or _class_named(name) is not type(value):
        advice = " Use an integer as random_state." if name in ("RandomState", "Generator") else ""
        raise InputError(
            f"A model file holds only ordlab's own estimators and plain data, not a {name}.{advice}"
        )
    if isinstance(value, ScoringClassifier) and hasattr(value, "classes_"):
        value.calibrate()  # or the file would hold the training rows
    attributes = {key: _pack(item, arrays) for key, item in vars(value).items()}
    return {"class": name, "attributes": attributes}


def _unpack(node: Any, arrays: list[Array]) -> Any:
    match node:
        case list():
            return [_unpack(item, arrays) for item in node]
        case {"array": int(number)}:
            return arrays[number]
        case {"scalar": int(number)}:
            return arrays[number][()]
        case {"objects": list(items), "shape": list(shape)}:
            return np.fromiter(_unpack(items, arrays), dtype=object).reshape(shape)
        case {"float": str(text)}:
            return float(text)
        case {"tuple": list(items)}:
            return tuple(_unpack(items, arrays))
        case {"dict": list(pairs)}:
            return dict(_unpack(pairs, arrays))
        case {"class": str(name), "attributes": dict(attributes)}:
            return _build(name, {key: _unpack(item, arrays) for key, item in attributes.items()})
        case dict():
            raise ValueError(f"unknown entry {list(node)}")
    return node


def _read_array(archive: zipfile.ZipFile, number: int) -> Array:
    with archive.open(f"{number}.npy") as file:
        array: Array = np.lib.format.read_array(file, allow_pickle=False)
        if file.read(1):  # the checksum is compared only at the end
            raise ValueError("an array is longer than it says")
    return array


def _class_named(name: str) -> Any:
    return getattr(import_module(CLASSES[name]), name)


def _build(name: str, attributes: dict[str, Any]) -> Any:
    if name not in CLASSES:
        raise InputError(
            f"The model file holds a {name!r}, which ordlab {ordlab.__version__} does not load. "
            "If a newer ordlab wrote it, upgrade."
        )
    kind = _class_named(name)
    if hidden := [key for key in attributes if callable(getattr(kind, key, None))]:
        raise ValueError(f"{hidden[0]} is a method of {name}")
    instance = object.__new__(kind)
    vars(instance).update(upgrade_model(attributes) if name == "Model" else attributes)
    return instance
