"""How words are matched with a lexicon."""

import json
from dataclasses import replace

import pytest

from bluejay.data.lexicon import Lexicon, Part

pytestmark = pytest.mark.quick

LEXICON = Lexicon(
    {"so\u200bba": ("N",)}
    | {
        "sır": ("N",),
        "sir": ("V",),
        "Mira": ("PROPN",),
        "mira": ("N",),
        "k'ó": ("V",),
        "ok": ("A",),
    },
    stems={"dok": ("V",)},
    prefixes={"ma": ("V",)},
    suffixes={"mu": ("N",)},
    tag_map={"N": "NOUN"},
)


@pytest.mark.parametrize(
    ("word", "options", "tags"),
    [
        ("Mira", {}, ("PROPN",)),
        ("MIRA", {}, ("PROPN", "N")),
        ("MIRA", {"casing": "exact"}, ()),
        ("SIR", {}, ("V",)),
        ("SIR", {"casing": "turkish"}, ("N",)),
        ("SİR", {"casing": "turkish"}, ("V",)),
        ("SİR", {}, ("V",)),
        ("K’o\u0301", {}, ("V",)),
        ("kʼo", {}, ()),
        ("kʼo", {"ignore_stress": True}, ("V",)),
        ("dok", {}, ()),
        ("\u200fmi\u00adra", {}, ("N",)),
        ("mi\u200cra", {}, ()),
        ("soba", {}, ("N",)),
    ],
)
def test_the_closest_spelling_is_taken(word, options, tags):
    assert replace(LEXICON, **options).lookup(word) == tags


def test_parts_are_found_only_in_their_places():
    assert LEXICON.parts("Madokmu") == [
        Part("stem", 2, 5, ("V",)),
        Part("prefix", 0, 2, ("V",)),
        Part("suffix", 5, 7, ("N",)),
    ]
    assert LEXICON.parts("musirma") == [Part("headword", 2, 5, ("V",))]
    assert LEXICON.parts("dok") == [Part("stem", 0, 3, ("V",))]
    assert LEXICON.parts("sir") == LEXICON.parts("mu") == []


def test_a_lexicon_survives_a_model_file():
    lexicon = replace(LEXICON, casing="turkish", ignore_stress=True)
    assert "glosses" not in lexicon.to_json()  # as in the files of 0.1.0
    for saved in lexicon, replace(lexicon, glosses={"mira": ("river", "flow")}):
        assert Lexicon.from_json(json.loads(json.dumps(saved.to_json()))) == saved
