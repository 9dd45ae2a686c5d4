"""What a rule hands to its step."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ordlab.pipeline.cache import store
from ordlab.pipeline.cache.layout import block_range


@dataclass(frozen=True)
class Job:
    """A spec holds no paths, so a step can read no artefact that its rule does not name."""

    output: Path
    spec: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, list[Path]] = field(default_factory=dict)  # by their names in the rule
    threads: int = 1
    source: str = ""  # where outside data is found, which is not part of the spec

    @property
    def splits(self) -> range:
        return block_range(self.output.name)

    def file(self, role: str) -> Path:
        if not self.inputs.get(role):
            raise store.DamagedArtefactError(f"The input {role!r}")
        (path,) = self.inputs[role]
        return path

    def read(self, role: str) -> store.Record:
        return store.read(self.file(role))

    def read_blocks(self, role: str) -> list[store.Record]:
        """An input's record for each of this job's splits."""
        return store.read_blocks(self.inputs[role], self.splits)
