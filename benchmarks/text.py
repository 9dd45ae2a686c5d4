"""Free text: the error on two tables of graded sentences, and the cost of 100,000 texts.

The two files must be in the folder that ORDLAB_DATA_MIRROR names. docs/text.md says where they are.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from csv import QUOTE_NONE
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ONE_CORE, Row, limited, report
from sklearn.model_selection import train_test_split

from ordlab.model import fit

ROWS, SPLITS = 2_000, 5
MANY_TEXTS, WORDS = 100_000, 50


def read(name: str, columns: list[str]) -> pd.DataFrame:
    path = Path(os.environ["ORDLAB_DATA_MIRROR"], name)
    return pd.read_csv(path, sep="\t", names=columns, usecols=[0, 1], quoting=QUOTE_NONE)


def cefr() -> pd.DataFrame:
    """The first annotator's levels, with the two rare ends merged into their neighbours."""
    table = read("CEFR-SP_Wikiauto_train.txt", ["text", "grade"])
    return table.assign(grade=table["grade"].clip(2, 5))


def sst() -> pd.DataFrame:
    table = read("sst_train.txt", ["grade", "text"])
    return table.assign(grade=table["grade"].str[-1].astype(int))


def error(name: str, table: pd.DataFrame, limit: float) -> Row:
    """Each split draws its own rows. The peer is the median grade."""
    errors = []
    for seed in range(SPLITS):
        rows = table.sample(ROWS, random_state=seed)
        train, test = train_test_split(
            rows, train_size=0.7, stratify=rows["grade"], random_state=seed
        )
        model = fit(train, "grade", text=["text"])
        guesses = model.predict(test).astype(int), train["grade"].median()
        errors.append([(guess - test["grade"]).abs().mean() for guess in guesses])
    ours, median = np.mean(errors, axis=0).tolist()
    return Row(**vars(limited(f"MAE, {name}", ours, limit)) | {"peer_mae": median})


def cost(sentences: pd.DataFrame) -> Iterator[Row]:
    """Each text joins random sentences of one grade, and is cut to its number of words."""
    random, parts = np.random.default_rng(0), []
    for grade, own in sentences.groupby("grade")["text"]:
        drawn = random.choice(own.to_numpy(), (MANY_TEXTS // sentences["grade"].nunique(), 8))
        texts = [" ".join(" ".join(row).split()[:WORDS]) for row in drawn]
        parts.append(pd.DataFrame({"text": texts, "grade": grade}))
    with tempfile.TemporaryDirectory() as folder:
        pd.concat(parts).sample(frac=1, random_state=0).to_csv(f"{folder}/t.csv", index=False)
        command = "ordlab fit t.csv --target grade --text text --cores 1 --out model"
        run = [sys.executable, "-m", *command.split()]
        subprocess.run(run, cwd=folder, env=os.environ | ONE_CORE, check=True)
        megabytes = Path(folder, "model").stat().st_size / 1e6
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    yield limited("ordlab fit, 100,000 texts", used.ru_utime + used.ru_stime, 180)
    yield limited("Its peak memory in GB", used.ru_maxrss / 1e6, 3)
    yield Row("Its model file in MB", megabytes)


def run() -> None:
    report("text", [error("CEFR", cefr(), 0.47), error("SST-5", sst(), 0.89), *cost(sst())])


if __name__ == "__main__":
    run()
