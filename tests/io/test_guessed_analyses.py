"""Whose each morpheme and gloss is, in a draft and after a person has edited it."""

import numpy as np
import pytest

import bluejay
from bluejay import Corpus
from bluejay.data import provenance
from bluejay.data.layered_text import ANALYSES
from bluejay.data.morphemes import SURE_OF
from bluejay.io import misc
from tests.language import with_misc

pytestmark = pytest.mark.quick

GUESS = "Gloss=went|MGloss=PST-go|MHeadword=ka-lotan|MHomograph=?-2|MPos=pfx-v|MSeg=ka-lota"


def word(cell, form="kalota"):
    return with_misc(Corpus.from_sentences([[form]]), [cell])


def drafted(cell="_", guess=GUESS, form="kalota"):
    ours, sure = word(guess, form), dict.fromkeys(SURE_OF, np.array([0.8]))
    return provenance.with_guessed_analyses(word(cell, form), ours.morphemes, ours.gloss, sure)


def items(corpus):
    return dict(item.partition("=")[::2] for item in corpus.misc[0].split("|") if item != "_")


def edited(draft, **changes):
    """As it is read back. None deletes a key."""
    cell = "|".join(f"{k}={v}" for k, v in (items(draft) | changes).items() if v is not None)
    return with_misc(draft, [cell])


def own(corpus):
    return provenance.without_guesses(corpus, ANALYSES).misc[0]


def confident(corpus):
    return {key.removesuffix("Confidence") for key in items(corpus) if "Confidence" in key}


def test_a_draft_holds_plain_lines_and_gives_nothing_to_a_person():
    draft = drafted()
    assert items(draft).items() >= items(word(GUESS)).items()
    assert draft.lemma[0] == "lotan" and "StemTag" not in items(draft)
    assert confident(draft) == {"MSeg", "MGloss", "MPos", "Gloss", "Lemma"}
    again = edited(draft)
    assert again.misc[0] == draft.misc[0] and again.morphemes[0] == draft.morphemes[0]
    assert own(again) == "_" and provenance.without_guesses(again, ANALYSES).lemma[0] == "_"
    assert provenance.stem_tags(again)[0] == "_"
    assert provenance.analysis_confidence(again).tolist() == [0.8]


def test_stray_spaces_are_no_part_of_a_label_and_correct_nothing():
    draft = drafted()
    spaced = edited(draft, **{key: f"{value} " for key, value in items(draft).items()})
    assert spaced.morphemes[0] == draft.morphemes[0] and own(spaced) == "_"
    assert provenance.analysis_confidence(spaced).tolist() == [0.8]
    assert (
        word("MSeg=ka -lota |MGloss=? - go").morphemes[0]
        == (word("MSeg=ka-lota|MGloss=?-go").morphemes[0])
    )
    assert own(edited(drafted(guess="MSeg=ka -lota", form="ka lota"))) == "_"


@pytest.mark.parametrize("line", ["MGloss=FUT-run", "Gloss=ran", "MSeg=kal-ot-a"])
def test_a_line_that_is_typed_beside_its_guess_replaces_it(line):
    draft = drafted()
    beside, over = with_misc(draft, [f"{draft.misc[0]}|{line}"]), edited(draft, **items(word(line)))
    assert line in own(beside).split("|") and items(beside) == items(over)


def test_a_saved_draft_keeps_its_meaning():
    """Drafts outlive releases, so these keys may be added to but never respelled."""
    records = (
        "GlossGuess=went|MSegGuess=ka-lota|MGlossGuess=PST-go|MPosGuess=pfx-v|"
        "MHeadwordGuess=ka-lotan|MHomographGuess=?-2|StemTagGuess=v|"
        "MSegConfidence=0.90|MGlossConfidence=0.80|MPosConfidence=0.70|GlossConfidence=0.60"
    )
    draft = word(f"{GUESS}|{records}")
    assert draft.misc[0] == f"{GUESS}|{records}" and own(draft) == "_"
    assert [*draft[0][0].confidences.values()] == [0.9, 0.8, 0.7, 0.6]


@pytest.mark.parametrize(
    ("changes", "kept", "unsure"),
    [
        ({"MGloss": "PST-run"}, "MGloss=?-run|MSeg=ka-lota", {"MSeg", "MGloss"}),
        ({"MGlossGuess": None}, "MGloss=PST-go|MSeg=ka-lota", {"MSeg", "MGloss"}),
        ({"MSeg": "kal-ota"}, "MSeg=kal-ota", {"MSeg"}),
        ({"MSeg": "ka=lota"}, "MSeg=ka=lota", {"MSeg", "MGloss", "MPos"}),
        ({"MSeg": "ka-lo-ta"}, "MSeg=ka-lo-ta", {"MSeg", "MGloss", "MPos"}),
        ({"MGloss": "gone"}, "MGloss=gone", {"MSeg", "MGloss", "MPos"}),
        ({"Gloss": "left"}, "Gloss=left", {"Gloss"}),
        ({"MHomograph": "?-1"}, "MHeadword=?-lotan|MHomograph=?-1|MSeg=ka-lota", {"MSeg"}),
    ],
)
def test_a_correction_is_a_persons_and_has_no_confidence(changes, kept, unsure):
    corrected = edited(drafted(), **changes)
    assert own(corrected).partition("|Lemma")[0] == kept
    assert confident(drafted()) - confident(corrected) == unsure


@pytest.mark.parametrize("cell", ["MSeg=ka-lota", "MGloss=?-run|MSeg=ka-lota", "MGloss=PST-run"])
def test_guesses_fill_only_the_gaps_of_a_persons_analysis(cell):
    draft = edited(drafted(cell))
    assert items(draft)["MSeg"] == "ka-lota" and items(draft)["MGloss"].startswith("PST-")
    assert own(draft) == cell


def test_a_guess_with_other_breaks_than_a_persons_is_not_put_in():
    assert items(drafted("MSeg=kalota", "MGloss=PST-go|MSeg=ka-lota")) == {"MSeg": "kalota"}


def test_the_stem_of_a_guess_is_still_the_stem_once_it_is_accepted():
    draft = edited(drafted(guess="MGloss=past-go|MPos=pfx-v|MSeg=kalo-ta|StemTag=v"))
    accepted = edited(provenance.with_accepted_analyses(draft, np.array([True])))
    assert provenance.stem_tags(accepted)[0] == "v" and not confident(accepted)


@pytest.mark.parametrize(
    ("form", "cell"),
    [("?", "MGloss=?|MSeg=?"), ("-", "MGloss=-|MSeg=-"), ("ka", "MGloss=go-|MSeg=ka-")],
)
def test_marks_that_cannot_be_misread_are_written_as_they_are(form, cell):
    draft = edited(drafted(guess=cell, form=form))
    assert draft.misc[0].startswith(f"{cell}|") and own(draft) == "_"
    assert word(cell, form).morphemes[0][0].form == form


def test_lines_with_different_counts_are_found():
    cells = "MSeg=ka-lota|MGloss=went", "MSeg=-ka|MGloss=PST", "MSeg=ka-lota|Gloss=went"
    assert [misc.unaligned(word(cell))[0] for cell in cells] == [True, False, False]


def test_checking_a_sentence_accepts_no_gloss():
    assert own(provenance.with_checked(drafted(), [0])) == "_"


def test_a_score_leaves_out_the_given_lines_of_a_draft():
    text = Corpus.join([word(GUESS), drafted("MSeg=ka-lota"), drafted()])
    assert provenance.not_predicted(text, "morphemes").tolist() == [True, True, False]
    assert provenance.not_predicted(text, "morpheme_glosses").tolist() == [True, False, False]
    assert not provenance.not_predicted(word(GUESS), "morphemes").any()


def test_a_draft_is_kept_only_if_a_persons_analysis_would_be_lost(tmp_path):
    path, other = tmp_path / "draft.conllu", drafted(guess="MGloss=stone|MSeg=kalota")
    for draft in drafted(), other, drafted(), edited(drafted(), MGloss="PST-run"), other:
        bluejay.write(draft, path)
    kept = [file.read_text() for file in sorted(tmp_path.glob("*.old-*"))]
    assert len(kept) == 2 and "MGloss=PST-run" in kept[1]
