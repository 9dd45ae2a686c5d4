"""No file ends in a traceback. ORDLAB_FUZZ=100 tries a hundred times as many."""

import csv
import io
import os
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from reading import load_labelled, load_table, open_new_rows
from table_files import WRITERS, workbook

from ordlab.data.encode import Encoder
from ordlab.data.tables.output.originals import open_originals
from ordlab.data.tables.output.writers import open_output
from ordlab.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ROUNDS = int(os.environ.get("ORDLAB_FUZZ", 1))

NAMES = ["y", "a", "b", "a", "", "id", "date", "phone", "1", "2", "Response", "prediction", "a: 1"]
POOLS = [
    ["1", "2", "3"],
    [1, 2, 3, 4, 99],
    ["1", "2", "3", "-99", ""],
    ["0.5", "1.25", "-3", "1e3", "8.500", "0"],
    ["1,5", "2,25", "1.234,5", "7,804"],
    ["1,2", "1,3", "2,3", "1", "2", "3"],
    ["a;b", "a", "b", "b;c", "c", ""],
    ["never", "rarely", "always", "Don't know"],
    ["10 or under", "11", "12", "13+"],
    ["x", ""],
    ["NA", "", "good", "basic"],
    ["5 kg", "7 kg", "45%", "1Bed"],
    ["2024-01-31", "01/02/2024", "31 Feb 2024", "2024-Q1", "12:30"],
    ["train", "test"],
    [0],
]
ODD = [
    *(
        "",
        " ",
        "?",
        "-",
        '"',
        "'",
        "\n",
        ",",
        ";",
        "=1+1",
        "inf",
        "nan",
        "1e999",
        "1e-320",
        "9" * 400,
    ),
    *(
        "Total",
        "é",
        "²",
        "\N{ARABIC-INDIC DIGIT THREE}",
        "()",
        "{",
        "%",
        "<5",
        "a=b",
        "\ufeff",
        "y",
    ),
    *('{"ImportId":"x"}', "Source: me", "0000-00-00", "1e99", -0.0, 1e300, 2**70),
]


def some_rows(rng, names, pools):
    rows = [[rng.choice(pool) for pool in pools] for _ in range(rng.choice([0, 1, 5, *[30] * 9]))]
    rows = [list(names), *rows]
    for _ in range(rng.choice([0, 0, 0, 1, 1, 3])):
        row = rng.choice(rows)
        change = rng.randrange(5)
        if change == 0:
            rows.insert(rng.randrange(len(rows)), rng.choices(ODD, k=rng.randrange(len(names) + 2)))
        elif change == 1:
            row.append(rng.choice(ODD))
        elif row:
            row[rng.randrange(len(row))] = rng.choice(ODD)
    return rows


def some_file(rng, rows):
    form = rng.random()
    if form < 0.1:
        return workbook(Data=rows)
    text = io.StringIO()
    if form < 0.2:
        for name in rows[0]:
            text.write(f"@attribute '{name}' {rng.choice(['real', 'string', 'date', '{1,2,3}'])}\n")
        text.write("@data\n")
        rows = [row + ["{2}"] * (rng.random() < 0.1) for row in rows[1:]]
    csv.writer(text, delimiter="," if form < 0.2 else rng.choice(",,;\t ")).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "replace")


def some_options(rng, names):
    name = rng.choice(names)
    choices = [
        *(
            {role: [name]}
            for role in ("drop", "numeric", "categorical", "verbatim", "multiple", "columns")
        ),
        *({role: name} for role in ("group", "weight", "time", "split_column")),
        *({"missing": [code]} for code in ("99", "1", f"{name}=2", "x")),
        *({"header_rows": count} for count in (1, 2, 9)),
        {"input_order": {name: ["1", "2", "3"]}},
        {"order": ["3", "2", "1"]},
        {"bins": 3},
        {"decimal": "comma"},
        {"no_header": True, "target": "1"},
        {"header_line": 2},
        {"skip_lines": [1, 3]},
        {"pad_rows": True},
    ]
    chosen = rng.sample(choices, rng.randrange(3))
    return {"target": "y"} | {key: value for choice in chosen for key, value in choice.items()}


def use(path, new_content, options, out):
    """Train on the file, then read another by what was learnt."""
    data, schema = load_table(path, options)
    assert len(data.inputs) == len(data.ranks) == len(data.lines)
    assert 0 <= data.ranks.min() < data.ranks.max() < len(data.grades)
    encoder = Encoder.learn(data.inputs, data.weights, mark_gaps=True)
    path.write_bytes(new_content)
    with suppress(InputError):
        assert list(load_labelled(path, schema, encoder, {}).inputs) == list(data.inputs)
    with (
        suppress(InputError),
        open_new_rows(path, schema, encoder, {}) as rows,
        open_originals(path, None, rows.sheet_rows) as copy,
        open_output(out) as output,
    ):
        for chunk, inputs in rows.chunks(7):
            assert len(encoder.encode(inputs)) == len(chunk)
            output.write(copy(chunk), {"prediction": np.ones(len(chunk))})


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(ROUNDS))
def test_generated_grids(batch, tmp_path):
    n_read = 0
    for seed in range(150 * batch, 150 * batch + 150):
        rng = random.Random(seed)
        names = ["y", *rng.choices(NAMES[1:], k=rng.randrange(1, 5))]
        pools = [rng.choice(POOLS[:3] * 20 + POOLS), *rng.choices(POOLS, k=len(names) - 1)]
        first, second = (some_file(rng, some_rows(rng, names, pools)) for _ in range(2))
        (path := tmp_path / f"table-{seed}").write_bytes(first)
        out = tmp_path / f"out.{rng.choice(['csv', 'csv', 'xlsx', 'parquet', 'sav', 'dta'])}"
        with suppress(InputError):
            use(path, second, some_options(rng, names), out)
            n_read += 1
    assert n_read > 15  # or the refusals would hide everything after them


@pytest.mark.parametrize("suffix", WRITERS)
def test_damaged_files(suffix, tmp_path):
    frame = pd.DataFrame({"dose": np.arange(12) / 4, "town": ["a", "b"] * 6, "y": [1, 2, 3] * 4})
    WRITERS[suffix](frame, path := tmp_path / f"table.{suffix}")
    sound = path.read_bytes()
    n_refused = 0
    for seed in range(12 * ROUNDS):
        rng, content = random.Random(seed), bytearray(sound)
        for _ in range(rng.choice([1, 1, 5])):
            content[rng.randrange(len(content))] = rng.randrange(256)
        path.write_bytes(content[: rng.randrange(len(content))] if seed % 3 == 0 else content)
        try:
            load_table(path, {"target": "y"})
        except InputError:
            n_refused += 1
    assert n_refused
