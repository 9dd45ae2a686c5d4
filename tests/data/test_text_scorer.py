"""A text's score is a ridge regression's, and has seen neither its row's grade nor its group's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from text_tables import noise, reviews

from ordlab.core.folds import make_folds
from ordlab.data import text_scorer
from ordlab.data.prepare import prepare_table
from ordlab.data.text_scorer import FOLDS, PENALTY, TextScorer
from ordlab.data.training_matrix import encode_training
from ordlab.options.table import TableOptions


def learn(texts, ranks, groups=None, weights=None):
    return TextScorer.learn(pd.Series(texts), np.asarray(ranks), groups, weights, 0)


def test_scores_are_those_of_scikit_learns_ridge_in_each_fold():
    table = reviews(120, 0)
    texts, ranks = table["review"], table["grade"].to_numpy()
    weights = np.random.default_rng(0).uniform(0.5, 2, 120)
    scorer, scores = learn(texts, ranks, weights=weights)
    by_text, by_term, _ = scorer._factors(texts.tolist())
    X, n_phrases = (by_text @ by_term).toarray(), len(scorer.phrases)
    tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(texts)
    np.testing.assert_allclose(X[:, :n_phrases], tfidf.toarray())
    np.testing.assert_allclose(np.linalg.norm(X[:, n_phrases:], axis=1), 1)
    of_folds = []
    for train, held in make_folds(ranks, FOLDS, 0):
        centred = ranks[train] - np.average(ranks[train], weights=weights[train])
        ridge = Ridge(PENALTY * weights.mean(), fit_intercept=False)
        of_folds.append(ridge.fit(X[train], centred, weights[train]).predict(X))
        np.testing.assert_allclose(scores[held], of_folds[-1][held], atol=0.005)
    np.testing.assert_allclose(scorer.scores(texts), np.mean(of_folds, axis=0), atol=0.005)


@pytest.mark.parametrize("repeats", ["groups", "counts", "copies"])
def test_a_grade_does_not_reach_the_scores_of_its_row_or_its_repeats(repeats, monkeypatch):
    table, options = noise(40, 0, repeats)
    data, _ = prepare_table(table, TableOptions(target="grade", **options), "fit")
    # The folds are stratified, and must stay the same when a grade changes.
    monkeypatch.setattr(
        text_scorer, "make_folds", lambda _, *others: make_folds(data.ranks, *others)
    )
    is_changed = np.arange(len(data.ranks)) < 4
    changed = replace(data, ranks=np.where(is_changed, (data.ranks + 2) % 4, data.ranks))
    scores = []
    for each in (data, changed):
        encoder, X = encode_training(each, 0, mark_gaps=True)
        scores.append((X * encoder.scale + encoder.mean)[:, 0])
    np.testing.assert_allclose(scores[0][is_changed], scores[1][is_changed], atol=1e-12)
    assert np.abs(scores[0] - scores[1]).max() > 0.01


@pytest.mark.parametrize(
    ("good", "bad", "filler", "space"),
    [
        ("ОТЛИЧНО", "плохо", "книга дом стол день вечер", " "),
        ("ممتاز", "سيئ", "كتاب بيت يوم ليل قلم", " "),
        ("दिन", "दान", "किताब घर रात पानी शहर", " "),  # which differ in a vowel mark alone
        ("很好", "太差", "电影 今天 我们 故事 演员", ""),
        ("ดีมาก", "แย่", "หนัง วันนี้ เรื่อง อาหาร ร้าน", ""),
        ("👍", "👎", "so the a it was", ""),
    ],
)
def test_any_script(good, bad, filler, space):
    random, ranks = np.random.default_rng(0), np.arange(80) % 2
    texts = [
        space.join(random.permutation([(bad, good)[rank], *random.choice(filler.split(), 4)]))
        for rank in ranks
    ]
    scores = learn(texts[:60], ranks[:60])[0].scores(pd.Series(texts[60:]))
    assert scores[1::2].min() > scores[::2].max()


@pytest.mark.parametrize("texts", [list("abcdef"), ["一", "二"] * 3, ["same old words"] * 6])
def test_texts_that_share_nothing_or_everything_get_finite_scores(texts):
    scorer, scores = learn(texts, [0, 0, 0, 1, 1, 1])
    assert np.isfinite([*scores, *scorer.scores(pd.Series(["new", "a"]))]).all()
    assert scorer.effects(pd.Series(texts), np.arange(6)).empty


def test_spellings_of_one_text_get_one_score():
    table = reviews(60, 0, bad="won't")
    scorer, _ = learn(table["review"], table["grade"])
    scores = scorer.scores(pd.Series(["won't", "WON\u2019T", "\uff57on't"]))
    assert scores[0] == scores[1] == scores[2] < 0


def test_a_phrase_of_few_groups_is_not_shown():
    table = reviews(100, 0)
    table.loc[:9, "review"] += " smith"
    scorer, _ = learn(table["review"], table["grade"])
    assert "smith" in scorer.effects(table["review"], np.arange(100))["phrase"].tolist()
    assert "smith" not in scorer.effects(table["review"], np.arange(100) // 5)["phrase"].tolist()
