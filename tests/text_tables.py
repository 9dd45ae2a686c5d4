"""Tables with free text, whose truth is known."""

import numpy as np
import pandas as pd

WORDS = [
    "".join(word) for word in np.random.default_rng(0).choice(list("bdegiklmnorstu"), (300, 5))
]


def reviews(n_rows, seed, good="superb", bad="awful"):
    """Of three words among others, each is good or bad. The grade is how many are good."""
    random = np.random.default_rng(seed)
    is_good = random.random((n_rows, 3)) < 0.5
    texts = [
        " ".join(random.permutation([*np.where(row, good, bad), *random.choice(WORDS, 6)]))
        for row in is_good
    ]
    return pd.DataFrame({"review": texts, "grade": is_good.sum(axis=1)})


def noise(n_texts, seed, repeats=None):
    """Reviews with shuffled grades, each four times if it `repeats`, and the options for them."""
    random, table = np.random.default_rng(seed), reviews(n_texts, seed)
    table["grade"] = random.permutation(np.arange(n_texts) % 4)
    options = {"text": ["review"]}
    if repeats == "counts":
        return table.assign(n=4), options | {"weight": "n", "weight_kind": "counts"}
    if repeats:
        table = table.loc[table.index.repeat(4)]
    if repeats == "groups":  # of near-copies
        table = table.assign(author=table.index)
        table["review"] += [f" {word}" for word in random.choice(WORDS, len(table))]
        options["group"] = "author"
    return table.reset_index(drop=True), options
