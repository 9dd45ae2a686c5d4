"""A planned artefact, whose name is its cache key."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ordlab.pipeline.cache.fingerprint import code_digest, digest, with_imports
from ordlab.pipeline.cache.layout import FORMAT, RESULTS


@dataclass
class Artefact:
    """Its name ends in a hash of its settings and of the names of its inputs.

    `inputs` maps each named input of its rule (a role) to the artefacts that it reads there. From
    an input that is stored in blocks of splits, a job reads the splits of its own block. A job
    without a block reads the input's first `n_splits` splits.
    """

    stage: str  # its folder under results/
    label: str
    spec: dict[str, Any]
    inputs: dict[str, list["Artefact"]] = field(default_factory=dict)
    in_blocks: bool = False
    # The fields below do not affect the name.
    n_splits: int = 0  # how many splits the study asks for
    rows: int = 0  # the number of training rows, which sets the job's resources
    source: str = ""  # where its data is found; the spec has the checksum

    @cached_property
    def name(self) -> str:
        # Compiling in advance only saves time, so it is not part of the key.
        roles = self.inputs.keys() - {"compiled"}
        inputs = {role: [artefact.name for artefact in self.inputs[role]] for role in roles}
        return f"{self.label}-{digest([FORMAT, self.spec, *([inputs] if inputs else [])])}"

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
    """A step's settings, with a digest of its code plus the modules in `also`, less `without`."""
    code = _code((f"ordlab.pipeline.steps.{step}", *also), tuple(without))
    return {"step": step, "code": code, **settings}


@cache
def _code(modules: tuple[str, ...], without: tuple[str, ...]) -> dict[str, Any]:
    checksum = code_digest(with_imports(modules, without))
    return {"modules": modules, "without": without, "digest": checksum}
