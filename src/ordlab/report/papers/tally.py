"""One table that counts the verdicts on every kind of number that the papers print."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ordlab.report.engine.items import Number, Row, Table, whole
from ordlab.report.papers import kernel_tables, lvq_tables, published
from ordlab.report.papers.gains import gains
from ordlab.report.papers.judged import paper_tasks
from ordlab.report.papers.ledger import Entry
from ordlab.report.papers.published import PAPERS
from ordlab.report.papers.verdicts import (
    DIFFERS,
    FAILED,
    INCONCLUSIVE,
    NOT_RUN,
    REACHED,
    REPRODUCED,
    WORSE,
)
from ordlab.report.studies.results import Results

WORSE_OR_DIFFERS = "worse or differs"
CAPTION = (
    "Every number in the papers' tables and results, by kind. Weights, angles, measures, sizes "
    'and L_min cannot be better or worse: they are reproduced or differ. "Not run" counts what '
    'this study has no figure for; the study "extended" runs the quoted methods. The paper\'s '
    "one L_min for a data set counts once for each learner."
)


@dataclass(frozen=True)
class Kind:
    """`verdicts` are on those of the `printed` numbers that we have a figure for."""

    name: str
    printed: int
    verdicts: list[str]
    by_variants: list[str] = field(default_factory=list)  # verdicts that only a variant reaches


def tally_table(results: Results, entries: list[Entry]) -> Table:
    others = {"lvq": _lvq_kinds, "kernel": _kernel_kinds}
    kinds = [
        (name, kind)
        for paper, name in PAPERS.items()
        if paper_tasks(results, paper)
        for kind in (*_errors(results, paper, entries), *others[paper](results))
    ]
    shown = [*REACHED, WORSE_OR_DIFFERS, INCONCLUSIVE]
    shown += [FAILED] if any(FAILED in kind.verdicts for _, kind in kinds) else []
    rows = []
    for paper, kind in kinds:
        counts = Counter(kind.verdicts)
        counts[WORSE_OR_DIFFERS] = counts[WORSE] + counts[DIFFERS]
        judged = {verdict: counts[verdict] for verdict in shown}
        judged[NOT_RUN] = kind.printed - sum(judged.values())
        row: Row = {"Paper": paper, "Kind of number": kind.name}
        row["Published"] = whole(kind.printed, printed=True)
        row |= {("Under the stated protocol", name): whole(n) for name, n in judged.items()}
        if kind.by_variants:
            for verdict in REACHED:
                row["Reached only by a variant", verdict] = whole(kind.by_variants.count(verdict))
        rows.append(row)
    return Table("tally", "Every kind of published number", CAPTION, rows)


def _errors(results: Results, paper: str, entries: list[Entry]) -> Iterator[Kind]:
    """The paper's own, then those that it quotes for each method that ran, then the rest."""
    entries = [entry for entry in entries if entry.paper == paper]
    ran = {entry.printed.method for entry in entries}

    def name(cell: published.Printed) -> str:
        if not cell.quoted_from:
            return "Errors of its own runs"
        if cell.method in ran:
            return f"Errors quoted for {results.label(cell.method)}"
        return "Errors quoted for methods that did not run"

    cells = sorted(
        published.errors(paper).values(),
        key=lambda cell: (bool(cell.quoted_from), cell.method not in ran),
    )
    for kind, printed in Counter(map(name, cells)).items():
        own = [entry for entry in entries if name(entry.printed) == kind]
        by_variants = [entry.best_verdict for entry in own if entry.reaching_variant]
        yield Kind(kind, printed, [entry.verdict for entry in own], by_variants)


def _lvq_kinds(results: Results) -> Iterator[Kind]:
    tasks, sheet = paper_tasks(results, "lvq"), published.records("lvq-datasets")
    yield Kind(
        "Gains over the nominal learners",
        len(published.records("lvq-gains")),
        [gain.judgement.verdict for gain in gains(results)],
    )
    yield Kind(
        "Chosen L_min",
        len(lvq_tables.NOMINAL_OF) * sum(row["l_min"] != "" for row in sheet),
        _equal_or_not(lvq_tables.sensitivity(results, tasks, 5, "mae"), "L_min"),
    )
    sizes = ("Dimension", "Training", "Testing")
    verdicts = _equal_or_not(lvq_tables.partitions(tasks), *sizes)
    yield Kind("Sizes of the data sets", len(sizes) * len(sheet), verdicts)


def _kernel_kinds(results: Results) -> Iterator[Kind]:
    tasks, records = paper_tasks(results, "kernel"), published.records
    n_weights = sum(len(row["weights"].split()) for row in records("kernel-weights"))
    yield Kind("Kernel weights", n_weights, _verdicts(kernel_tables.weights(tasks)))
    yield Kind("Angles", len(records("kernel-angles")), _verdicts(kernel_tables.angles(tasks)))
    yield Kind(
        "Complexity measures",
        len(kernel_tables.MEASURES) * len(records("kernel-complexity")),
        _verdicts(kernel_tables.complexity(tasks), but=("δ", "ours")),  # Table 4 has those
    )
    sizes = ("N", "d", "K", "Class sizes")
    verdicts = _equal_or_not(kernel_tables.characteristics(tasks), *sizes)
    yield Kind("Sizes of the data sets", len(sizes) * len(records("kernel-datasets")), verdicts)


def _verdicts(table: Table, but: tuple[str, str] | None = None) -> list[str]:
    """Read from the table itself, so that the tally cannot disagree with it."""
    return [
        cell.verdict
        for row in table.rows
        for header, cell in row.items()
        if isinstance(cell, Number) and header != but
    ]


def _equal_or_not(table: Table, *groups: str) -> list[str]:
    pairs = [
        [
            cell if isinstance(cell, str) else cell.text
            for cell in (row[group, "published"], row[group, "ours"])
        ]
        for row in table.rows
        for group in groups
    ]
    return [REPRODUCED if theirs == ours else DIFFERS for theirs, ours in pairs if theirs and ours]
