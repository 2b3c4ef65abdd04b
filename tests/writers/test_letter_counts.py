import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from lusr_core.writers.baseline import HABITS_FILE, WRITER_BASELINE
from lusr_core.writers.letter_habits import LetterHabits, masked
from tests.synthetic import ESSAY


def test_runs_are_counted_as_scikit_learn_counts_them():
    habits = LetterHabits.load(WRITER_BASELINE / HABITS_FILE)
    texts = [ESSAY, "", "a", "It \n\n is\tna\u00efve \u2014 or \u4e2d\u6587 \U0001f600, _a_very_long_name_ isn't it? "]
    plain = {"lowercase": False, "alternate_sign": False, "norm": None}
    letters = HashingVectorizer(analyzer="char", ngram_range=(1, 4), **plain).transform(texts)
    words = HashingVectorizer(tokenizer=str.split, token_pattern=None, ngram_range=(1, 3), **plain).transform(
        [masked(text, frozenset(habits.kept_words.tolist())) for text in texts]
    )
    expected = sparse.hstack([letters, words], "csr")[:, habits.runs].toarray()
    assert expected[0].sum() > len(ESSAY)
    assert np.array_equal(habits.count(texts).toarray(), expected)
