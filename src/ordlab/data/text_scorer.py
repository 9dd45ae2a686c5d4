"""Scoring a text by a ridge regression of the grade on TF-IDF features.

The features are phrases (words and pairs of words) and fragments (character n-grams of words).
Model files hold a `TextScorer`, so how a text becomes features is part of their format.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import CountVectorizer

from ordlab.core.arrays import Floats, Ints
from ordlab.core.folds import make_folds
from ordlab.data.texts import UNSPACED, copy_groups, is_own_text

FOLDS = 10
PENALTY = 2.0  # fixed, since a search would let a row's grade touch its own score

MOST_TERMS = 100_000  # of each kind
VOCABULARY_TEXTS = 20_000
TEXTS_AT_ONCE = 5_000

# A phrase is shown only if so many texts, and groups, have it.
FEWEST_USES = 5

# A word is a run of anything but spaces and signs, since \w would cut words at the vowel marks of
# Indic scripts. Each punctuation mark, emoji and Chinese or Japanese character stands alone.
_ALONE = (
    r"!-/:-@\[-`{-~"
    "\xa1-\xbf\u060c\u061b\u061f\u06d4\u0964\u0965\u2010-\u2bff\u3001-\u303f\U0001f000-\U0001faff"
    + UNSPACED
)
WORDS = {"token_pattern": rf"[{_ALONE}]|[^\s{_ALONE}]+"}
PHRASES = WORDS | {"ngram_range": (1, 2)}
FRAGMENTS = {"analyzer": "char_wb", "ngram_range": (2, 5)}


@dataclass(frozen=True, eq=False)
class TextScorer:
    phrases: list[str]
    fragments: list[str]
    idf: Floats  # of the phrases and then the fragments, as are the coefficients
    coefficients: Floats

    @classmethod
    def learn(
        cls, texts: pd.Series, ranks: Ints, groups: Ints | None, weights: Floats | None, seed: int
    ) -> tuple[Self, Floats]:
        """The scorer of new texts, and the cross-fitted scores of these, none of them missing.

        Each of those scores is from a regression that saw neither the row nor its group, or without
        groups its copies. A method thus learns how far to trust the score of a new text, and can
        hold rows out to tune and calibrate. New texts get the mean of the folds' regressions.
        """
        codes, distinct = pd.factorize(texts)
        scorer = cls._without_grades(_folded(distinct[:: len(distinct) // VOCABULARY_TEXTS + 1]))
        scores, coefficients = np.zeros(len(texts)), np.zeros(len(scorer.idf))
        if not len(scorer.idf):
            return scorer, scores
        by_text, by_term, _ = scorer._factors(_folded(distinct))
        by_row = by_text[codes]
        weights = np.ones(len(texts)) if weights is None else weights / weights.mean()
        groups = copy_groups(codes, is_own_text(texts)) if groups is None else groups
        folds = make_folds(ranks, FOLDS, seed, groups)
        for train, held in folds:
            own = _ridge(by_row[train], by_term, ranks[train], weights[train])
            scores[held] = by_row[held] @ (by_term @ own)
            coefficients += own / len(folds)
        return replace(scorer, coefficients=coefficients), scores

    def scores(self, texts: pd.Series) -> Floats:
        """By about how many grades each text lies above the mean grade."""
        codes, distinct = pd.factorize(texts)
        by_text, by_term, _ = self._factors(_folded(distinct))
        return np.asarray((by_text @ (by_term @ self.coefficients))[codes])

    def effects(self, texts: pd.Series, groups: Ints) -> pd.DataFrame:
        """The `effect` of each common `phrase`: what it adds to the score of a text that has it.

        That is a mean over so many `texts`, and for a word it includes the word's fragments.
        """
        is_first = ~texts.duplicated().to_numpy()
        by_text, by_term, words = self._factors(_folded(texts[is_first]))
        cells = by_text.tocoo()
        uses = pd.DataFrame(
            {
                "phrase": np.array(self.phrases + words, dtype=object)[cells.col],
                "text": cells.row,
                "group": groups[is_first][cells.row],
                "effect": cells.data * (by_term @ self.coefficients)[cells.col],
            }
        ).groupby("phrase")
        n_texts = uses["text"].nunique()
        found = pd.DataFrame({"effect": uses["effect"].sum() / n_texts, "texts": n_texts})
        found = found[uses["group"].nunique() >= FEWEST_USES]
        found.index = found.index.map(lambda phrase: re.sub(f"(?<=[{UNSPACED}]) ", "", phrase))
        return found.reset_index()

    @classmethod
    def _without_grades(cls, texts: list[str]) -> Self:
        """The terms that occur twice or more, which leaves out a name that only one text has."""
        of_phrases, phrases = _count(texts, min_df=2, max_features=MOST_TERMS, **PHRASES)
        of_words, words = _count(texts, **WORDS)
        of_fragments, fragments = _count(words, binary=True, **FRAGMENTS)
        uses = (of_words > 0).sum(axis=0) @ of_fragments
        kept = np.argsort(-uses, kind="stable")[: min(MOST_TERMS, (uses >= 2).sum())]
        uses = np.r_[(of_phrases > 0).sum(axis=0), uses[kept].clip(max=len(texts))]
        idf = 1 + np.log((1 + len(texts)) / (1 + uses))
        return cls(phrases, [fragments[at] for at in kept], idf, np.zeros(len(idf)))

    def _factors(self, texts: list[str]) -> tuple[Any, Any, list[str]]:
        """Two sparse matrices whose product is the features, and the words of the texts.

        A text's fragments are those of its words. So the first factor has a text's phrases and
        words, and the second has a word's fragments. The product would be ten times their size.
        """
        of_phrases, _ = _count(texts, vocabulary=self.phrases, **PHRASES)
        of_words, words = _count(texts, **WORDS)
        of_fragments, _ = _count(words, vocabulary=self.fragments, **FRAGMENTS)
        phrase_idf, fragment_idf = map(sparse.diags_array, np.split(self.idf, [len(self.phrases)]))
        terms = phrase_idf.tocsr(), (of_fragments @ fragment_idf).tocsr()
        parts = list(map(_normalised, (of_phrases, of_words), terms))
        return sparse.hstack(parts, "csr"), sparse.block_diag(terms, "csr"), words


def _folded(texts: Any) -> list[str]:
    """One spelling, whatever the case, and whether or not a phone has curled the apostrophes."""
    return [unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'") for text in texts]


def _count(texts: list[str], **options: Any) -> tuple[Any, list[str]]:
    """How often each text has each term, and the terms."""
    vectoriser = CountVectorizer(lowercase=False, dtype=np.float64, **options)
    try:
        counts = vectoriser.fit_transform(texts)
    except ValueError:  # there are no texts, or no terms in them
        terms = options.get("vocabulary", [])
        return sparse.csr_array((len(texts), len(terms))), terms
    return sparse.csr_array(counts), vectoriser.get_feature_names_out().tolist()


def _normalised(counts: Any, by_term: Any) -> Any:
    """The counts on a log scale, such that each row of their product with `by_term` has norm 1."""
    counts.data = 1 + np.log(counts.data)
    squares = np.zeros(counts.shape[0])
    for start in range(0, len(squares), TEXTS_AT_ONCE):
        rows = slice(start, start + TEXTS_AT_ONCE)
        features = counts[rows] @ by_term
        features.data **= 2
        squares[rows] = features.sum(axis=1)
    return sparse.diags_array(1 / np.sqrt(np.where(squares > 0, squares, 1))) @ counts


def _ridge(by_row: Any, by_term: Any, ranks: Ints, weights: Floats) -> Floats:
    """The coefficients for the centred ranks, by conjugate gradients on the dual problem."""
    root = np.sqrt(weights)

    def coefficients(dual: Floats) -> Floats:
        return np.asarray(by_term.T @ (by_row.T @ (root * dual)))

    def product(dual: Floats) -> Floats:
        return np.asarray(root * (by_row @ (by_term @ coefficients(dual))) + PENALTY * dual)

    system = LinearOperator((len(ranks), len(ranks)), product, dtype=float)
    centred = ranks - np.average(ranks, weights=weights)
    return coefficients(cg(system, root * centred, rtol=1e-3)[0])
