import pytest

from benchmarks import invented
from bluejay import Corpus


@pytest.fixture(scope="session")
def language():
    """Sentences of an invented language, and the right tag of each word."""
    sentences = list(invented.sentences(6000))
    words = Corpus.from_sentences([[word for word, _ in sentence] for sentence in sentences])
    return words, [tag for sentence in sentences for _, tag in sentence]
