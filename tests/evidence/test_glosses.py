import logging
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.column import Column
from bluejay.data.lexicon import Lexicon
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError
from bluejay.evidence.block import Sources
from bluejay.evidence.glosses.glossary import Glossary
from bluejay.evidence.table import Blocks, fit_blocks
from bluejay.io.model_file import Prior, read_record, write_record
from tests.language import with_misc


def glossed(glosses, words=None):
    corpus = Corpus.from_sentences([words or [f"w{n}" for n in range(len(glosses))]])
    return replace(corpus, gloss=Column.of([gloss or "_" for gloss in glosses]))


def hints_of(corpus, **sources):
    return Blocks.adapt(corpus, Sources(**sources)).hints(corpus)


def feats_of(corpus):
    tagged = replace(corpus, upos=Column.of(best(hints_of(corpus))))
    return Glossary.adapt(corpus, Sources()).feats(tagged).tolist()


def best(hints):
    return [UPOS[row.argmax()] if row.any() else None for row in hints.tags]


TAGS = {
    "dog": "NOUN", "dogs": "NOUN", "went": "VERB", "go.out": "VERB", "older_brother": "NOUN",
    "to-work": "VERB", "work-PST": "VERB", "work-PL-ERG": "NOUN", "be.red": "VERB", "big": "ADJ",
    "quickly": "ADV", "three": "NUM", "25": "NUM", "and,also": "CCONJ", "with": "ADP",
    "1SG": "PRON", "3PL-ERG": "PRON", "1sg.gen": "PRON",
    "=LOC": "ADP", "COP.3SG": "AUX", "=POST": "PART",
    "0": None, "FOC": "PART",
    "Kobre": "PROPN", "workPST": "VERB", "work-ᴘꜱᴛ": "VERB", "3sS-work-PST": "VERB",
}  # fmt: skip


def test_glosses_point_to_their_tags():
    assert dict(zip(TAGS, best(hints_of(glossed(list(TAGS)))), strict=True)) == TAGS


def test_small_labels_say_what_capitals_do():
    capitals = ["1SG", "work-PST", "dog-PL-ERG", "house-TOP", "top", "see-PASS-3PL", "pass-PST"]
    small, large = (hints_of(glossed(g)) for g in ([g.lower() for g in capitals], capitals))
    np.testing.assert_array_equal(small.tags, large.tags)
    assert feats_of(glossed([g.lower() for g in capitals])) == feats_of(glossed(capitals))
    shouted = hints_of(glossed([gloss.upper() for gloss in capitals]))
    np.testing.assert_array_equal(shouted.tags, large.tags)


def test_french_words_are_not_taken_for_english(caplog):
    glosses = ["chat", "pour", "but", "manger", "prendre", "voir", "enfant", "maison", "aller"]
    with caplog.at_level(logging.INFO):
        hints = hints_of(
            glossed([*glosses, "chercher", "mourir", "boire", "femme", "1SG", "venir-PST"])
        )
    assert np.abs(hints.tags[: len(glosses)]).max() < 0.05
    assert best(hints)[-2:] == ["PRON", "VERB"]
    assert "Few of their words are English" in caplog.text


def test_a_gloss_passes_to_its_word_elsewhere_and_to_nothing_else():
    corpus = glossed(["eat", "", "", "***", "PUNCT"], ["kala", "Kala", "mo", "su", "."])
    assert best(hints_of(corpus)) == ["VERB", "VERB", None, None, None]


def test_a_list_of_glosses_is_a_lexicon():
    glosses = {"kala": ("eat",), "-tol-": ("child",), "-niku": ("PST",), "mo": ("and",)}
    corpus = glossed(["", "", "", "", "dog"], ["kala", "atoli", "aniku", "mo", "mo"])
    hints = hints_of(corpus, lexicon=Lexicon({}, glosses=glosses))
    assert best(hints) == ["VERB", "NOUN", None, "NOUN", "NOUN"]


@given(st.lists(st.text("aB1 3-.=,/()ᴘé中SGto", max_size=12), min_size=1, max_size=5))
def test_any_gloss_gives_finite_hints(glosses):
    hints = hints_of(glossed(glosses))
    if hints is not None:  # some text has no gloss with a letter
        assert hints.tags.shape == (len(glosses), len(UPOS))
        assert np.isfinite(hints.tags).all()


def test_saved_blocks_give_the_same_hints_for_new_text(tmp_path):
    blocks = Blocks.adapt(glossed(["eat-PST", "dog"], ["kala", "mo"]), Sources())
    write_record(blocks.record(), tmp_path / "model")
    new = glossed(["", "1SG", ""], ["mo", "ni", "kala"])
    before, after = blocks.hints(new), read_record(tmp_path / "model", Blocks.restore).hints(new)
    assert best(after) == ["NOUN", "PRON", "VERB"]
    np.testing.assert_array_equal(before.features, after.features)


def test_a_newer_block_is_refused():
    record = Blocks.adapt(glossed(["dog"]), Sources()).record()
    record.parts["glosses"].fields["version"] += 1
    with pytest.raises(InputError, match="newer bluejay"):
        Blocks.restore(record)


def test_a_prior_learns_a_label_from_treebanks():
    def treebank():
        glosses = [f"ZZ{'.' * n}" for n in range(60)] * 20
        return replace(glossed(glosses), upos=Column.filled(len(glosses), "INTJ"))

    parts = fit_blocks({str(number): treebank() for number in range(3)}, Sources(), 0)
    assert best(hints_of(glossed(["ZZ"]), prior=Prior(parts, ()))) == ["INTJ"]
    assert best(hints_of(glossed(["ZZ"]))) != ["INTJ"]


def test_without_evidence_there_is_no_block_and_no_torch():
    corpus = Corpus.from_sentences([["a", "b"]])
    assert not Blocks.adapt(corpus, Sources(Lexicon({"a": ("NOUN",)})))
    assert fit_blocks({"a": corpus}, Sources(), 0) == {}
    program = "import sys, bluejay.evidence.table; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_tag_and_parse_follow_glosses():
    corpus = glossed(["1SG", "eat-PST", "dog-PL", "with", "knife"])
    assert bluejay.tag(corpus).corpus.upos.tolist() == ["PRON", "VERB", "NOUN", "ADP", "NOUN"]
    assert bluejay.parse(corpus).corpus.feats[1:4] == ["Tense=Past", "Number=Plur", "_"]


def with_guess(corpus, glosses, confidence):
    sure = {"gloss": np.full(len(glosses), confidence)}
    return provenance.with_guesses(corpus, {"gloss": Column.of(glosses)}, sure)


def test_a_guessed_gloss_counts_by_its_confidence_and_never_for_more_than_a_persons():
    text, verb = glossed(["dog", None]), UPOS.index("VERB")
    drafts = [with_guess(text, ["_", "go-PST"], confidence) for confidence in (0.1, 0.9)]
    corpora = text, *drafts, glossed(["dog", "go-PST"])
    none, doubtful, sure, given = (hints_of(corpus).tags[1, verb] for corpus in corpora)
    assert none == 0 < doubtful < sure < given


def test_a_guessed_gloss_passes_to_no_other_use_of_its_word():
    draft = with_guess(glossed([None, None], ["toluk", "toluk"]), ["go-PST", "_"], 0.9)
    assert best(hints_of(draft)) == ["VERB", None]
    assert feats_of(draft) == ["Tense=Past", "_"]
    assert not Glossary.of(draft, Sources()).usual.glosses


def test_a_persons_morpheme_glosses_outrank_a_guess_at_the_words():
    text = with_misc(glossed([None]), ["MSeg=mir-ot|MGloss=dog-PL"])
    assert best(hints_of(with_guess(text, ["go-PST"], 0.99))) == ["NOUN"]
