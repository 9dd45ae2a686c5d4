"""All the warnings about a table, worded for what is about to be done with it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ordlab.core.arrays import Ints
from ordlab.data.dataset import Dataset
from ordlab.data.diagnostics.counts import count_columns
from ordlab.data.diagnostics.duplicates import (
    can_find_near_copies,
    count_copied_texts,
    count_copies,
    share_of_near_copies,
)
from ordlab.data.diagnostics.leakage import can_find_leaks, leaking_columns
from ordlab.data.diagnostics.subjects import FEWEST_VALUES, find_subjects
from ordlab.data.rows import graded_hashes
from ordlab.data.tables.cells import abridged, counted, listing, quote
from ordlab.data.texts import text_columns
from ordlab.messages import Message, option, warning

# With fewer rows, a quarter held out is two rows or none.
FEWEST_OF_A_GRADE = 10

# What goes wrong when related rows are taken for independent ones, by purpose.
HARM = {
    "compare": "A method can then score well by memorising rows, and fail on new ones.",
    "fit": "Tuning then rewards memorising rows, and the predictions are overconfident.",
    "odds": "The confidence intervals are then too narrow, and the p-values too small.",
    "evaluate": "The confidence intervals are then too narrow.",
}


def is_optimistic(message: Message) -> bool:
    """Whether it warns that scores are likely to be better than those on new rows."""
    return is_dependence(message) or message.kind in ("giveaway", "seen")


def is_dependence(message: Message) -> bool:
    """Whether it warns that rows are not independent, which every test takes them to be."""
    return message.kind in ("subjects", "copies", "near copies")


def checks_not_made(data: Dataset, purpose: str = "compare") -> list[str]:
    """A sentence for each check of `diagnose` whose silence on this table means nothing."""
    data, sentences = _as_in_the_file(data), []
    if purpose != "evaluate" and not can_find_leaks(data):
        reason = "one input column" if data.inputs.shape[1] < 2 else "so few rows of most grades"
        sentences.append(f"Target leakage could not be checked with {reason}.")
    elif purpose != "evaluate" and text_columns(data.inputs):
        sentences.append("Whether the free text gives the grade away could not be checked.")
    if data.groups is None and not can_find_near_copies(data):
        sentences.append(
            "Near duplicates could not be checked, which takes more rows or more finely measured "
            "columns."
        )
    return sentences


def diagnose(data: Dataset, purpose: str = "compare") -> list[Message]:
    """What could mislead about `data`. `purpose` is the name of a command."""
    data = _as_in_the_file(data)
    found = list(_related_rows(data, purpose))
    if purpose != "evaluate":  # whose columns were settled in training
        found += [*_leakage(data), *_counts_as_input(data)]
    # Only these two judge each grade, and the rows of a table of counts do not say how rare it is.
    if purpose in ("compare", "evaluate") and all(message.kind != "counts" for message in found):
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
    """Equal numbers for the rows that no split separates."""
    if data.groups is not None and not _has_own_splits(data):
        return data.groups
    if data.test_masks is not None:
        return np.asarray(np.unique(data.test_masks, axis=1, return_inverse=True)[1].ravel())
    return np.arange(len(data.ranks))


def _has_own_splits(data: Dataset) -> bool:
    return data.test_masks is not None and data.times is None


def _related_rows(data: Dataset, purpose: str) -> Iterator[Message]:
    harm, sides, n_rows = HARM[purpose], _sides(data), len(data.ranks)
    instead = f" in place of {option('split_column')}" if _has_own_splits(data) else ""
    if subjects := find_subjects(data, sides):
        name = subjects.column
        remedy = option("group", name) + instead
        if not instead and data.dropped.get(name) == "asked":
            remedy += " in place of dropping it"
        # A model may be meant to know its subjects, but their rows are never independent.
        predicts = purpose in ("compare", "fit")
        condition = "Unless you will predict for these same ones" if predicts else "If it is one"
        yield warning(
            f"Column {quote(name)} looks like a subject that repeats: {subjects.n_rows:,} of "
            f"{n_rows:,} rows share {counted(subjects.n_values, 'value')}.",
            f"{harm} {condition}, give {remedy}.",
            kind="subjects",
        )
        codes = data.identifiers[name] if name in data.identifiers else data.inputs[name]
        sides = np.asarray(pd.factorize(codes)[0])  # what that remedy would leave
    if n_copies := count_copies(data, sides):
        remedy = option("group_duplicates", True) + instead
        yield warning(
            f"{n_copies:,} of {n_rows:,} rows have a duplicate, more than chance explains"
            f"{_example_of_copies(data)}.",
            f"{harm} Remove the copies, or keep them together with {remedy}.",
            kind="copies",
        )
    elif not subjects and (share := share_of_near_copies(data, sides)):
        yield warning(
            f"About {share:.0%} of the rows are near duplicates of others, as repeated "
            "measurements of one subject are.",
            f"{harm} Add a column that names the subject, and name it in {option('group')}.",
            kind="near copies",
        )
    for name in [] if n_copies else text_columns(data.inputs):
        if n_rows_copied := count_copied_texts(data.inputs[name], sides):
            yield warning(
                f"{n_rows_copied:,} of {n_rows:,} rows have the same text in {quote(name)} as "
                "another row.",
                f"{harm} Remove the copies, or keep them together with {option('group')} or, if "
                f"the whole rows are equal, {option('group_duplicates', True)}{instead}.",
                kind="copies",
            )


def _example_of_copies(data: Dataset) -> str:
    hashes = pd.Series(graded_hashes(data.inputs, data.ranks))
    if data.lines is None or not hashes.duplicated().any():
        return ""
    first, second = data.lines[hashes == hashes[hashes.duplicated().idxmax()]][:2]
    return f" (such as lines {first} and {second})"


def _leakage(data: Dataset) -> Iterator[Message]:
    if not (found := leaking_columns(data)):
        return
    (name, accuracy, where_filled), names = found[0], [leak.column for leak in found]
    others = f" So can {listing(names[1:], 5)}." if names[1:] else ""
    advice = (
        "If the grade was derived from it, or it is not known until the grade is, leave it "
        f"out with {option('drop', names[:6])}."
    )
    values = data.inputs[name]
    if isinstance(values.dtype, pd.CategoricalDtype) and values.nunique() >= FEWEST_VALUES:
        advice += f" If it names subjects, give {option('group', name)}."
    yield warning(
        f"Possible target leakage: column {quote(name)} alone can predict the grade of "
        f"{accuracy:.0%} of the rows{' in which it has a value' * where_filled}.{others}",
        advice,
        kind="giveaway",
    )


def _counts_as_input(data: Dataset) -> Iterator[Message]:
    for name in count_columns(data):
        yield warning(
            f"Column {quote(name)} looks like a count of cases, but is used as an input.",
            f"Each row then counts once. If it is a count, give {option('weight', name)}.",
            kind="counts",
        )


def _rare_grades(data: Dataset, is_training: bool) -> Iterator[Message]:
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
    named = [f"{quote(data.grades[at])} ({counted(round(counts[at]), unit)})" for at in rare]
    advice = "Scores for such a grade are mostly noise, which carries into MMAE. Gather more rows"
    if is_training and size > 2:
        neighbour = min(
            (at for at in (rare[0] - 1, rare[0] + 1) if 0 <= at < size), key=counts.__getitem__
        )
        pair = [data.grades[at] for at in sorted((rare[0], neighbour))]
        advice += f", or join it to a neighbour, as with {option('merge', pair)}"
    yield warning(
        f"{'A grade is' if len(rare) == 1 else 'Some grades are'} too rare to judge: "
        f"{abridged(named, 8)}.",
        f"{advice}.",
        kind="rare",
    )
