import pytest

import bluejay
from tests.parsing.language import treebank, without


@pytest.fixture(scope="session")
def gold():
    return treebank(150)


@pytest.fixture(scope="session")
def tagged(gold):
    return without(gold, "head", "deprel")


@pytest.fixture(scope="session")
def parser(tagged):
    return bluejay.parse(tagged).model
