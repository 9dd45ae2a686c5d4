"""Encoding the rows that a method trains on."""

import numpy as np

from ordlab.core.arrays import Floats
from ordlab.core.weights import take
from ordlab.data.dataset import Dataset
from ordlab.data.encode import Encoder
from ordlab.data.texts import text_columns


def encode_training(data: Dataset, seed: int, *, mark_gaps: bool) -> tuple[Encoder, Floats]:
    """The encoder of new rows, and the matrix of these.

    With text, that is not `encoder.encode(data.inputs)`, whose scores have seen the rows' grades.
    """
    scorers, scores = {}, {}
    for name in text_columns(data.inputs):
        from ordlab.data.text_scorer import TextScorer  # only then is it part of an artefact's key

        filled = np.flatnonzero(data.inputs[name].notna())
        texts, ranks = data.inputs[name].iloc[filled], data.ranks[filled]
        groups, weights = take(data.groups, filled), take(data.weights, filled)
        scorers[name], scores[name] = TextScorer.learn(texts, ranks, groups, weights, seed)
    encoder = Encoder.learn(
        data.inputs, data.weights, mark_gaps=mark_gaps, scorers=scorers, scores=scores
    )
    return encoder, encoder.encode(data.inputs, scores)
