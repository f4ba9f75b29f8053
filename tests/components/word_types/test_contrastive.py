import numpy as np
import pytest

from benchmarks import invented
from bluejay.components.word_types import contrastive
from bluejay.data.text import Text, encode
from bluejay.engine.features import Features

pytestmark = pytest.mark.quick


def test_a_large_text_teaches_what_its_evenly_spaced_sentences_do(monkeypatch):
    whole = Text.of([word for word, _ in sentence] for sentence in invented.sentences(600))
    part = whole.take(np.arange(0, len(whole), 2)).compact()

    def chain(text):
        endings = encode([word[-1] for word in text.vocabulary])[0]
        shares = np.array([[0.1, 0.9] if word[3:] else [0.8, 0.2] for word in text.vocabulary])
        features = Features.of_groups([np.arange(len(endings)), endings])
        found = contrastive.learn_chain(text, features, contrastive.swaps_of(text), shares)
        return found.transition, found.by_word[[*map(text.vocabulary.index, part.vocabulary)]]

    expected = chain(part)
    monkeypatch.setattr(contrastive, "MOST_WORDS", len(whole.words) / 2)
    for found, wanted in zip(chain(whole), expected, strict=True):
        assert np.abs(wanted).max() > 0.1
        np.testing.assert_allclose(found, wanted, atol=1e-3)
