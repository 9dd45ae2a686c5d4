"""Reading tables: how time and memory grow, how soon a limit is met, and what `predict` holds.

Each figure is from a process of its own, in CPU seconds and in MB at its peak.
"""

import gzip
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ONE_CORE, Row, limited, overhead, report

# A child inherits its parent's `ru_maxrss`, so the peak is read from /proc.
MEASURE = """
import pathlib, sys, time
from ordlab.cli import main
from ordlab.data.tables.load import load_table
from ordlab.options.table import TableOptions
from ordlab.errors import InputError

def peak():
    return int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024

start, before, outcome = time.process_time(), peak(), "read"
if sys.argv[1] in ("fit", "predict"):
    before, outcome = 0, "failed" if main(sys.argv[1:]) else "read"
else:
    try:
        load_table(pathlib.Path(sys.argv[1]), TableOptions(target="y"))
    except InputError as error:
        outcome = "refused" if "which is the limit" in str(error) else "failed"
print(time.process_time() - start, peak() - before, outcome)
"""


def measure(*arguments: object, expected: str = "read") -> tuple[float, float]:
    command = [sys.executable, "-c", MEASURE, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | ONE_CORE, capture_output=True, text=True)
    if done.returncode or done.stdout.split()[-1] != expected:
        raise RuntimeError(f"{arguments} was not {expected}:\n{done.stdout}{done.stderr}")
    seconds, megabytes, _ = done.stdout.split()[-3:]
    return float(seconds), float(megabytes)


def table(n_rows: int, n_columns: int) -> pd.DataFrame:
    """Measurements, with categories in every fifth column."""
    rng = np.random.default_rng(0)
    columns = {
        f"c{at}": rng.normal(50, 10, n_rows).round(2) if at % 5 else rng.choice(list("abc"), n_rows)
        for at in range(n_columns - 1)
    }
    return pd.DataFrame(columns | {"y": rng.integers(1, 4, n_rows)})


def write_workbook(path: Path, rows: Iterable[str]) -> None:
    """A workbook of the header x, y and these rows of XML, which no library would write."""
    pd.DataFrame(columns=["x", "y"]).to_excel(empty := path.with_stem("empty"), index=False)
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w", 8, compresslevel=1) as copy:
        for name in source.namelist():
            start, end, rest = source.read(name).partition(b"</sheetData>")
            with copy.open(name, "w") as file:
                file.write(start + "".join(rows if end else ()).encode() + end + rest)


def sheet_rows(n_rows: int, n_filled: int, last: str = "") -> Iterator[str]:
    for line in range(2, n_rows + 2):
        cells = f'<c r="A{line}"><v>{line % 17}</v></c><c r="B{line}"><v>{line % 3}</v></c>'
        yield f'<row r="{line}">{cells * (line < n_filled + 2)}{last.format(line)}</row>'


def growth(folder: Path) -> Iterator[Row]:
    costs = {}
    for shape in ((5_000, 50), (50_000, 50), (5_000, 500)):
        table(*shape).to_csv(folder / "t.csv", index=False)
        costs[shape] = measure(folder / "t.csv")
    for what, shape in (("rows", (50_000, 50)), ("columns", (5_000, 500))):
        for at, unit in enumerate(("seconds", "MB")):
            work = f"CSV, 5,000 x 50, ten times the {what}: {unit}"
            yield overhead(work, costs[shape][at], costs[5_000, 50][at], at_most=12)


def extremes(folder: Path) -> Iterator[Row]:
    book, wide, sparse = folder / "t.xlsx", folder / "t.csv.gz", folder / "t.arff"
    write_workbook(book, sheet_rows(60_000, 120, '<c r="XFD{}" s="0"/>'))
    yield limited("120 rows, and 60,000 empty cells in column XFD", measure(book)[0], 5)
    remark = '<row r="1048576"><c r="XFD1048576" t="str"><v>checked</v></c></row>'
    write_workbook(book, [*sheet_rows(120, 120), remark])
    yield limited("120 rows, and a remark in the sheet's last cell", measure(book)[0], 5)
    names = [*(f"c{at}" for at in range(399_999)), "y"]
    wide.write_bytes(
        gzip.compress((",".join(names) + ("\n" + "1," * 399_999 + "1") * 200).encode())
    )
    yield limited("Refusing 400,000 gzipped columns", measure(wide, expected="refused")[0], 5)
    attributes = "".join(f"@attribute {name} real\n" for name in names[-300_000:])
    sparse.write_text(f"@relation r\n{attributes}@data\n" + "{0 1}\n" * 100)
    yield limited("Refusing 300,000 sparse attributes", measure(sparse, expected="refused")[0], 5)
    write_workbook(book, sheet_rows(2_100_000, 2_100_000))
    yield limited("Refusing a workbook of 2,100,000 rows", measure(book, expected="refused")[0], 20)


def streaming(folder: Path) -> Iterator[Row]:
    path, model = folder / "t.csv", folder / "model"
    table(1_000, 7).to_csv(path, index=False)
    measure("fit", path, "--target=y", "--method=proportionalodds", "--out", model)
    header, rows = table(100_000, 7).to_csv(index=False).split("\n", 1)
    for repeats in (1, 10):
        path.write_text(f"{header}\n{rows * repeats}")
        seconds, megabytes = measure("predict", model, path, "--out", folder / "out.csv")
        yield Row(f"predict, {repeats * 100_000:,} rows: seconds", seconds)
        yield limited(f"predict, {repeats * 100_000:,} rows: MB", megabytes, 250)


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        parts = (growth, extremes, streaming)
        report("tables", [row for part in parts for row in part(Path(name))])


if __name__ == "__main__":
    run()
