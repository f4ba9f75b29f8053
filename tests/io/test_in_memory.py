from types import SimpleNamespace

import pytest

from bluejay import Corpus, InputError, read
from bluejay.io.conll import parse_conllu
from bluejay.io.source import Source

pytestmark = pytest.mark.quick


def test_pairs_of_word_and_tag():
    corpus = read([[("ka", "DET"), ("mira", None), "tolu"], [["ni", "PRON"]]])
    assert list(corpus.text) == [("ka", "mira", "tolu"), ("ni",)]
    assert corpus.upos.tolist() == ["DET", "_", "_", "PRON"]
    assert not corpus.xpos.annotated.any()
    assert read([[("ka", "poss cl"), ("ni", "X")]]).xpos.tolist() == ["poss_cl", "X"]


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([[("ka", "DET", 1)]], "neither a word nor"),
        ([("ka", "DET"), ("mira", "NOUN")], "one sentence"),
        ([1, 2], "a list of words"),
    ],
)
def test_other_lists_are_refused(items, message):
    with pytest.raises(InputError, match=message):
        read(items)


class Doc(list):
    """As much of spaCy's Doc as we use."""

    text_with_ws = ""

    def __init__(self, *rows):
        for i, (text, space, pos, dep, head) in enumerate(rows):
            token = SimpleNamespace(i=i, text=text, whitespace_=space, is_space=text.isspace())
            vars(token).update(lemma_="", pos_=pos, tag_="", morph="", dep_=dep)
            token.head = SimpleNamespace(i=head)
            self.append(token)
        self.sents = [self[:4], self[4:]]

    def has_annotation(self, name):
        return name == "SENT_START"


def test_a_spacy_doc_keeps_its_sentences_tags_and_trees():
    doc = Doc(
        ("Ka", " ", "PRON", "nsubj", 2),
        (" ", "", "SPACE", "dep", 0),
        ("tolu", "", "VERB", "ROOT", 2),
        (".", " ", "PUNCT", "punct", 2),
        ("Ni", "", "", "", 4),
    )
    for corpus in read(doc), read([doc]):
        assert list(corpus.text) == [("Ka", "tolu", "."), ("Ni",)]
        assert corpus.upos.tolist() == ["PRON", "VERB", "PUNCT", "_"]
        assert corpus.head.tolist() == ["2", "0", "2", "_"]
        assert corpus.deprel.tolist() == ["nsubj", "root", "punct", "_"]
        assert corpus.misc.tolist() == ["_", "SpaceAfter=No", "_", "_"]


@pytest.mark.parametrize("text", ["Ka mira tolu.", "ka\nmira", ["Ka mira.", "Ni."], "ka" * 900])
def test_text_in_place_of_a_path_names_from_text(text):
    with pytest.raises(InputError, match=r"Corpus\.from_text"):
        read(text)


@pytest.mark.parametrize("path", ["my texts.txt", "field notes/day one", "texts"])
def test_a_missing_file_is_only_missing(path):
    with pytest.raises(InputError, match="No such file"):
        read(path)


def test_text_is_cut_as_its_file_is_and_a_lexicon_may_be_a_file(saved):
    text, lexicon = "Ka ta' mira. Ni, tolu.", saved("word,tag\nta',n\n", "words.csv")
    expected = [("Ka", "ta'", "mira", "."), ("Ni", ",", "tolu", ".")]
    assert list(Corpus.from_text(text, lexicon=lexicon).text) == expected
    assert list(read(saved(text), lexicon=str(lexicon)).text) == expected


def test_conllu_in_a_string():
    assert parse_conllu("1\tka" + "\t_" * 8 + "\n", "x").form.tolist() == ["ka"]
    with pytest.raises(InputError, match="x, line 1"):
        parse_conllu("1\tka\n", "x")


def test_small_files_make_one_chunk(saved):
    source = Source.of([saved(f"Ka mira {n}.", f"{n}.txt") for n in range(120)])
    (chunk,) = source.chunks()
    assert [f"# sent_id = {header.id}" for header in chunk.headers] == [
        f"# sent_id = {n}-1" for n in range(120)
    ]


def test_a_sentence_is_a_read_only_view():
    sentence = read([["ka", "bela"]])[0]
    with pytest.raises(TypeError, match="item assignment"):
        sentence[0] = sentence[1]
    assert [word.form for word in sentence] == ["ka", "bela"]
    assert {sentence: "kept"}[sentence] == "kept"
