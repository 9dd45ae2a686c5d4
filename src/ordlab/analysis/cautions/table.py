"""All the warnings about a table, worded for what is about to be done with it."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.analysis.cautions.caution import Caution
from ordlab.analysis.cautions.copies import count_copies, share_of_near_copies
from ordlab.analysis.cautions.giveaways import find_giveaways
from ordlab.analysis.cautions.subjects import FEWEST_VALUES, find_subjects
from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.rows import graded_hashes, row_hashes
from ordlab.data.tables.cells import counted, listing, quote

# With fewer rows, a quarter held out is two rows or none.
FEWEST_OF_A_GRADE = 10

# What goes wrong when related rows are taken for independent ones, by purpose.
HARM = {
    "compare": "A method can then score well by recognising rows, and fail on new ones.",
    "fit": "Tuning then rewards recognising rows, and probabilities and ranges come out too sure.",
    "odds": "The intervals are then too narrow, and the p-values too small.",
    "evaluate": "The intervals are then too narrow.",
}

_COUNT_NAME = re.compile(r"n|counts?|freq(uency)?|cases|total|number|anzahl", re.IGNORECASE)


def cautions(data: Dataset, purpose: str = "compare") -> list[Caution]:
    """What could mislead about `data`. `purpose` is the name of a command."""
    data = _as_in_the_file(data)
    found = list(_related_rows(data, purpose))
    if purpose != "evaluate":  # whose columns were settled in training
        found += [*_giveaways(data), *_counts_as_input(data)]
    # Only these two judge each grade, and the rows of a table of counts do not say how rare it is.
    if purpose in ("compare", "evaluate") and all(caution.kind != "counts" for caution in found):
        found += _rare_grades(data, is_training=purpose != "evaluate")
    return found


def _as_in_the_file(data: Dataset) -> Dataset:
    """Undo the repeating of rows by their counts, which makes no copies in the bad sense."""
    if data.lines is None:
        return data
    _, first, line = np.unique(data.lines, return_index=True, return_inverse=True)
    if len(first) == len(line):
        return data
    return replace(data.take(first), weights=np.bincount(line, data.weights).astype(float))


def _sides(data: Dataset) -> Ints:
    """Equal numbers for the rows that no split parts."""
    if data.groups is not None and not _has_own_splits(data):
        return data.groups
    if data.test_masks is not None:
        return np.asarray(np.unique(data.test_masks, axis=1, return_inverse=True)[1].ravel())
    return np.arange(len(data.ranks))


def _has_own_splits(data: Dataset) -> bool:
    return data.test_masks is not None and data.times is None


def _related_rows(data: Dataset, purpose: str) -> Iterator[Caution]:
    harm, sides, n_rows = HARM[purpose], _sides(data), len(data.ranks)
    own_splits = _has_own_splits(data)
    if subjects := find_subjects(data, sides):
        name = subjects.column
        remedy = _flag("group", name)
        if own_splits:
            remedy += " in place of --split-column"
        elif data.dropped.get(name) == "asked":
            remedy += " in place of dropping it"
        # A model may be meant to know its subjects, but their rows are never independent.
        predicts = purpose in ("compare", "fit")
        condition = "Unless you will predict for these same ones" if predicts else "If it is one"
        yield Caution(
            "subjects",
            f"Column {quote(name)} looks like a subject that repeats: {subjects.n_rows:,} of "
            f"{n_rows:,} rows share {counted(subjects.n_values, 'value')}.",
            f"{harm} {condition}, give {remedy}.",
        )
        codes = data.identifiers[name] if name in data.identifiers else data.inputs[name]
        sides = np.asarray(pd.factorize(codes)[0])  # what that remedy would leave
    if n_copies := count_copies(data, sides):
        remedy = "--group-duplicates" + (" in place of --split-column" if own_splits else "")
        yield Caution(
            "copies",
            f"{n_copies:,} of {n_rows:,} rows have a duplicate, more than chance explains"
            f"{_example_of_copies(data)}.",
            f"{harm} Remove the copies, or keep them together with {remedy}.",
        )
    elif not subjects and (share := share_of_near_copies(data, sides)):
        yield Caution(
            "near copies",
            f"About {share:.0%} of the rows are near duplicates of others, as repeated "
            "measurements of one subject are.",
            f"{harm} Add a column that names the subject, and give it to --group.",
        )


def _example_of_copies(data: Dataset) -> str:
    hashes = pd.Series(graded_hashes(data.inputs, data.ranks))
    if data.lines is None or not hashes.duplicated().any():
        return ""
    first, second = data.lines[hashes == hashes[hashes.duplicated().idxmax()]][:2]
    return f" (such as lines {first} and {second})"


def _giveaways(data: Dataset) -> Iterator[Caution]:
    if not (found := find_giveaways(data)):
        return
    name, names = found[0].column, [giveaway.column for giveaway in found]
    others = f" So can {listing(names[1:], 5)}." if names[1:] else ""
    advice = (
        "If the grade was worked out from it, or it is not known until the grade is, leave it "
        f"out with {_flag('drop', *names[:6])}."
    )
    values = data.inputs[name]
    if isinstance(values.dtype, pd.CategoricalDtype) and values.nunique() >= FEWEST_VALUES:
        advice += f" If it names subjects, give {_flag('group', name)}."
    yield Caution(
        "giveaway",
        f"Column {quote(name)} alone nearly fixes the grade: it can get "
        f"{found[0].accuracy:.0%} of the rows right.{others}",
        advice,
    )


def _counts_as_input(data: Dataset) -> Iterator[Caution]:
    """A table of counts has one row for each grade of each combination of the other columns."""
    if data.weights is not None:
        return
    for name, values in data.inputs.select_dtypes("number").items():
        if not _COUNT_NAME.fullmatch(str(name)) or (values % 1).any() or values.min() < 0:
            continue
        others = data.inputs.drop(columns=name)
        is_one_each = len(np.unique(graded_hashes(others, data.ranks))) == len(others)
        if is_one_each and len(np.unique(row_hashes(others))) <= len(others) / 1.5:
            yield Caution(
                "counts",
                f"Column {quote(name)} looks like a count of cases, but is used as an input.",
                f"Each row then counts once. If it is a count, give {_flag('weight', str(name))}.",
            )


def _rare_grades(data: Dataset, is_training: bool) -> Iterator[Caution]:
    size, unit = len(data.grades), "row"
    if data.weights is not None and data.weight_kind == "counts" and data.groups is None:
        counts, unit = np.bincount(data.ranks, data.weights, size), "case"
    elif data.groups is not None:
        present = np.unique(np.column_stack([data.ranks, data.groups]), axis=0)
        counts, unit = np.bincount(present[:, 0], minlength=size), "group"
    else:
        counts = np.bincount(data.ranks, minlength=size)
    # A training table may state a grade that it lacks, but a model's grade goes untested.
    rare = np.flatnonzero((counts >= int(is_training)) & (counts < FEWEST_OF_A_GRADE))
    if not len(rare):
        return
    named = [f"{quote(data.grades[at])} ({counted(round(counts[at]), unit)})" for at in rare[:8]]
    rest = f" and {len(rare) - 8} more" if len(rare) > 8 else ""
    advice = "What is said of such a grade is mostly chance, and it sways MMAE. Gather more rows"
    if is_training and size > 2:
        neighbour = min(
            (at for at in (rare[0] - 1, rare[0] + 1) if 0 <= at < size), key=counts.__getitem__
        )
        pair = [data.grades[at] for at in sorted((rare[0], neighbour))]
        advice += f", or join it to a neighbour, as with {_flag('merge', *pair)}"
    yield Caution(
        "rare",
        f"{'A grade is' if len(rare) == 1 else 'Some grades are'} too rare to judge: "
        f"{', '.join(named)}{rest}.",
        f"{advice}.",
    )


def _flag(option: str, *values: str) -> str:
    """The option as it can be pasted into a shell."""
    if option in ("drop", "merge"):  # these take lists
        values = tuple(
            '"' + value.replace('"', '""') + '"' if re.search('[,"]', value) else value
            for value in values
        )
    text = shlex.quote(",".join(values))
    return f"--{option}{'=' if text.lstrip(chr(39)).startswith('-') else ' '}{text}"
