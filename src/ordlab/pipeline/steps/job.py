"""What a rule hands to its step."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ordlab.pipeline.cache.layout import block_range


@dataclass(frozen=True)
class Job:
    spec: dict[str, Any]  # all that decides the output, the paths of its inputs among it
    output: Path
    threads: int = 1
    source: str = ""  # where outside data is found, which is no part of the spec

    @property
    def splits(self) -> range:
        return block_range(self.output.name)
