"""The artefact format: a `.npz` file of plain arrays, with everything else as JSON."""

import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ordlab.core.files import atomic
from ordlab.pipeline.cache.layout import FORMAT, block_range

Record = dict[str, Any]


class DamagedArtefactError(Exception):
    """An artefact is missing, cut short, altered, or of another format."""


def write(path: Path, content: Record) -> None:
    """Store nested dicts, lists, arrays and JSON values."""
    arrays: dict[str, Any] = {}

    def to_json(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"An artefact cannot hold a {type(value).__name__}.")
        name = f"array{len(arrays)}"
        arrays[name] = value
        return {"$array": name}

    text = json.dumps({"format": FORMAT, "content": content}, default=to_json)
    with atomic(path) as partial:
        np.savez_compressed(partial, json=np.frombuffer(text.encode(), dtype=np.uint8), **arrays)


def read(path: Path) -> Record:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            stored = json.loads(
                arrays["json"].tobytes(),
                object_hook=lambda value: arrays[value["$array"]] if "$array" in value else value,
            )
    except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error):
        raise DamagedArtefactError(path) from None
    if stored.get("format") != FORMAT:
        raise DamagedArtefactError(path)
    return dict(stored["content"])


def write_block(path: Path, records: list[Record]) -> None:
    write(path, {"splits": records})


def read_blocks(files: Iterable[Path], splits: range) -> list[Record]:
    """The record of each of `splits`, from whichever of the blocks holds it."""
    records: dict[int, Record] = {}
    for path in files:
        records.update(zip(block_range(path.name), read(path)["splits"], strict=True))
    return [records[split] for split in splits]
