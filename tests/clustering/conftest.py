from itertools import product

import pytest


@pytest.fixture
def word_groups():
    return [("el", "su"), ("rio", "pan", "sol", "mar"), ("ve", "da", "toma")]


@pytest.fixture
def corpus(tmp_path, word_groups):
    """Every sentence of the form determiner, noun, verb, determiner, noun."""
    determiners, nouns, verbs = word_groups
    sentences = product(determiners, nouns, verbs, determiners, nouns)
    path = tmp_path / "in.txt"
    path.write_text("".join(" ".join(words) + "\n" for words in sentences))
    return path
