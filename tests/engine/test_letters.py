"""Looking up many words at once finds what spelling out each one does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bluejay.components.syntax.inputs import FeatureIndex, feature_names
from bluejay.data.lexicon import NO_LEXICON
from bluejay.data.text import numbered
from bluejay.engine.features import FormFeatures, form_features, rows_of

pytestmark = pytest.mark.quick
vocabularies = st.lists(st.text("abAİΣσǅ𝐀ª中\u0301\u00ad 7²½-.'’$=\0", max_size=7), min_size=1)
seeded = settings(max_examples=60, derandomize=True, deadline=None)


@seeded
@given(vocabularies)
def test_form_features(words):
    names = tuple(dict.fromkeys(name for word in words[::2] for name in form_features(word)))
    features = FormFeatures(names)(words)
    for word, columns in zip(
        words, np.split(features.columns, features.offsets[1:-1]), strict=True
    ):
        assert sorted(names[at] for at in columns) == sorted({*form_features(word)} & {*names})


@seeded
@given(vocabularies)
def test_rows_of_embeddings(words):
    classes = np.arange(2.0 * len(words)).reshape(-1, 2) % 5 - 1
    index = FeatureIndex.of(words[::2], classes[::2])
    rows = {name: row for row, name in enumerate(index.names, 1)}
    named = map(feature_names, words, classes.tolist())
    assert index.rows(words, classes).tolist() == [[rows.get(n, 0) for n in own] for own in named]


@seeded
@given(vocabularies)
def test_a_new_word_takes_the_row_of_its_folded_spelling(words):
    rows = numbered([*words[::3], *map(NO_LEXICON.key, words[1::3])])
    expected = [rows.get(word, rows.get(NO_LEXICON.key(word), -1)) for word in words]
    assert rows_of(words, rows, NO_LEXICON.key).tolist() == expected
