import pytest

from bluejay.data.layered_text import LayeredText
from bluejay.data.versions import match_versions

pytestmark = pytest.mark.quick


def paired(old, new):
    found = match_versions(*map(LayeredText.from_sentences, (old, new)))
    return {at: other for upper, lower in found.sentences for at in upper for other in lower}


def test_a_respelled_sentence_is_found_beside_its_neighbors():
    old = [["pelu", "sita"], ["rabo", "gondo", "tiwa"], ["mo", "ke"], ["ayu"]]
    new = [["new"], ["Pelu", "sita", "."], ["rabo", "gonto", "tiwa"], ["wholly", "other"], ["ayu"]]
    assert paired(old, new) == {0: 1, 1: 2, 3: 4}


def test_sentences_that_differ_only_in_tone_or_in_their_spaces_keep_apart():
    old = [["bá", "mo"], ["ke"], ["bà", "mo"], ["su", "ri"], ["ke"], ["suri"]]
    assert paired(old, [["bà", "mo"], ["suri"]]) == {2: 0, 5: 1}
