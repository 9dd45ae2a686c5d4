"""Whether the warnings about a table find the faults that are planted in it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from simulated.tables import NOISE, STRONG, Claim, Design


def on_faults(design: Design, random: np.random.Generator) -> Iterator[Claim]:
    def warns(kind: str, cases: pd.DataFrame, as_read: Design = design) -> bool:
        data, _ = as_read.read(random, cases, "compare")
        return any(message.kind == kind for message in data.diagnostics)

    cases = design.cases(random, STRONG)
    total = (10 * cases["y"] + random.integers(5, size=len(cases))).mask(
        random.random(len(cases)) < 0.3
    )
    yield Claim("warning: target leakage", True, warns("giveaway", cases.assign(total=total)))

    if design.has_counts:
        table = design.file(random, cases[["x0", "x1", "y"]]).rename(columns={"w": "people"})
        yield Claim("warning: a count is an input", True, warns("counts", table, Design()))
    elif design.visits > 1:
        # The subjects are not declared. Their column has a name that does not give them away.
        is_made = warns("subjects", design.cases(random, NOISE), replace(design, options={}))
        yield Claim("warning: subjects repeat", True, is_made)
    else:
        half = design.cases(random, NOISE)[: design.n_rows // 2]
        copied = half.iloc[random.integers(len(half), size=len(half))]
        yield Claim("warning: duplicates", True, warns("copies", pd.concat([half, copied])))
        near = half.iloc[np.arange(design.n_rows) // 4].copy()
        near.iloc[:, :-1] += random.normal(0, 0.02, (len(near), design.n_columns))
        yield Claim("warning: near duplicates", True, warns("near copies", near))
