"""An artefact that is yet to be built, named after all that decides its content."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ordlab.pipeline.cache.fingerprint import code_digest, digest, with_imports
from ordlab.pipeline.cache.layout import FORMAT, RESULTS


@dataclass
class Artefact:
    """`spec` names the artefacts that this one is made from, so their keys are part of its own."""

    stage: str  # its folder under results/
    label: str
    spec: dict[str, Any]
    inputs: list["Artefact"] = field(default_factory=list)
    in_blocks: bool = False
    rows: int = 0  # that its job trains on; sizes the job and is no part of the key
    file: str | None = None  # the user's table, whose checksum is in the spec in its place

    @cached_property
    def name(self) -> str:
        return f"{self.label}-{digest([FORMAT, self.spec])}"

    @property
    def path(self) -> Path:
        """The file, or the folder of blocks."""
        return RESULTS / self.stage / (self.name if self.in_blocks else f"{self.name}.npz")

    @property
    def spec_text(self) -> str:
        return json.dumps(self.spec, sort_keys=True, separators=(",", ":"))


def step_spec(
    step: str, also: Iterable[str] = (), without: Iterable[str] = (), **settings: Any
) -> dict[str, Any]:
    """A step's settings, with the digest of the step and of the modules that it `also` loads."""
    code = {"modules": [f"ordlab.pipeline.steps.{step}", *also], "without": list(without)}
    code_spec = code | {"digest": code_digest(with_imports(**code))}
    return {"step": step, "code": code_spec, **settings}
