"""What follows a word or a sentence that is cut anew, and what the person is told of it."""

from random import Random

import pytest

from bluejay import read
from bluejay.pipeline.editing.sentence import Refusal
from tests.workbench.bench import validate
from tests.workbench.test_editing import SPANISH, random_edit
from tests.workbench.test_gloss import SEEN, Word
from tests.workbench.test_morphemes import rename

pytestmark = pytest.mark.quick


def sentence(words, *comments):
    """Each word is its form, and perhaps a colon and its MISC."""
    cells = (word.partition(":")[::2] for word in words.split())
    rows = [
        f"{at}\t{form}" + "\t_" * 7 + f"\t{misc or '_'}" for at, (form, misc) in enumerate(cells, 1)
    ]
    return "\n".join([*comments, *rows]) + "\n\n"


def test_breaking_a_cycle_keeps_hand_given_relations_and_names_what_gave_way(bench):
    bench.edit(1, "relation", 2, "nsubj")
    bench.edit(1, "relation", 3, "acl")
    remark = bench.edit(1, "head", 2, 4)["remark"]
    assert bench.column(1, "head")[2:4] == ["4", "2"]
    assert bench.column(1, "deprel")[2:4] == ["nsubj", "acl"]
    assert remark.endswith("you had given: the head “man” of “saw”.")
    bench.edit(3, "relation", 1, "nsubj")
    assert bench.edit(3, "head", 0, 2)["remark"].endswith(
        "the relation nsubj of “river”, the head “The” of “river”."
    )
    assert not bench.edit(1, "relation", 2, "obj")["remark"]


def test_merging_words_names_the_label_that_cannot_stay(bench):
    bench.edit(1, "tag", 1, "ADJ")
    bench.edit(1, "tag", 2, "NOUN")
    bench.edit(1, "lemma", 2, "man")
    assert bench.edit(1, "merge", 1)["remark"].endswith("given: the tag NOUN of “man”.")
    assert (bench.column(1, "upos")[1], bench.column(1, "lemma")[1]) == ("ADJ", "man")


def test_in_a_merge_a_tokens_own_tag_outranks_that_of_a_word_everywhere(bench):
    bench.tag_word("old", {"name": "ADJ"})
    bench.edit(1, "tag", 2, {"name": "n", "upos": "NOUN"})
    assert not bench.edit(1, "merge", 1)["remark"]
    assert (bench.column(1, "upos")[1], bench.column(1, "xpos")[1]) == ("NOUN", "n")


@pytest.mark.parametrize(
    ("at", "first", "second"),
    [
        (3, "He came.", "“She left!” It rained."),
        (6, "He came. “She left!”", "It rained."),
        (1, *["He came. “She left!” It rained."] * 2),
    ],
)
def test_each_half_of_a_sentence_has_its_speaker_and_translation(start, at, first, second):
    whole = "He came. “She left!” It rained."
    comments = (
        "# speaker = Ana",
        "# participant_age = 70",
        f"# text_en = {whole}",
        "# text_es = Todo",
    )
    bench = start(sentence("ni ka . no lo ! pa su .", *comments), "a.conllu")
    assert "whole translation" in bench.edit(1, "break", at)["remark"]
    halves = [bench.sentence(number) for number in (1, 2)]
    assert [half["translations"] for half in halves] == [[first, "Todo"], [second, "Todo"]]
    assert [half["speaker"] for half in halves] == ["Ana", "Ana"]
    assert read(bench.path)[1].comments["participant_age"] == "70"
    bench.edit(1, "join")
    assert bench.sentence(1)["translations"] == [whole, "Todo"]


def test_a_full_stop_does_not_become_the_root(bench):
    bench.edit(1, "head", 6, 1)
    bench.edit(1, "break", 4)
    assert bench.column(2, "head") == ["0", "1", "1"]


def test_the_parts_of_a_word_get_their_own_morphemes(start):
    word = "kanalotni:MSeg=kana-lota=ni|MGloss=PST-go=3SG|Gloss=PST-go=3SG"
    bench = start(sentence(f"{word} su:MSeg=su|MGloss=dog"), "a.conllu")
    bench.edit(1, "tag", 0, "VERB")
    assert not bench.edit(1, "split", 0, "kana lot ni")["remark"]
    assert bench.column(1, "morphemes") == ["kana", "lota", "ni", "su"]
    assert (
        bench.column(1, "morphemeGlosses")[:3]
        == bench.column(1, "gloss")[:3]
        == ["PST", "go", "3SG"]
    )
    assert read(bench.path).upos.tolist() == ["_", "VERB", "_", "_"]  # with the stem
    assert "all stay with “s”" in bench.edit(1, "split", 3, "s u")["remark"]
    assert bench.column(1, "morphemeGlosses")[3:] == ["dog", ""]


def test_an_enhanced_arc_follows_the_tree(start):
    bench = start(SPANISH, "es.conllu")
    bench.edit(1, "relation", 3, "obj")
    bench.edit(1, "head", 7, 6)
    deps = read(bench.path).deps
    assert (deps[3], deps[7], deps[5]) == ("1:obj", "6:punct", "6.1:nsubj")


def test_any_edits_of_a_treebank_with_enhanced_arcs_pass_the_validator(start, tmp_path):
    bench, random, exports = start(SPANISH, "es.conllu"), Random(1), []
    while len(exports) < 120:
        try:
            random_edit(bench, random)
        except Refusal:
            continue
        exports.append(
            bench.export("all").decode().replace("sent_id = ", f"sent_id = {len(exports)}-")
        )
    (tmp_path / "states.conllu").write_text("".join(exports), encoding="utf-8")
    validate(tmp_path / "states.conllu")


FRENCH = """\
Il parle du chat.
Elle vient du port.
Du pain reste.
Il voit l'ami.
On prend l'eau et l'ami.
"""


def test_a_multiword_token_is_split_elsewhere_once_its_sentence_is_checked(start):
    bench = start(FRENCH)
    bench.guess()
    bench.edit(1, "split multiword", 2, "de le")
    assert bench.column(2, "form")[2] == "du"
    assert "2 other sentences" in bench.edit(1, "check")["remark"]
    assert bench.column(2, "form") == ["Elle", "vient", "de", "le", "port", "."]
    assert [token["form"] for token in bench.sentence(3)["tokens"]] == ["Du", "pain", "reste", "."]
    bench.undo()
    assert bench.sentence(1)["checked"] and bench.column(2, "form")[2] == "du"
    bench.guess()
    assert not bench.edit(4, "check")["remark"]


@pytest.mark.parametrize("how", ["retag", "all uses", "renaming"])
def test_a_bulk_edit_leaves_a_guessed_split_a_guess(how, start):
    bench = start(f"{FRENCH}Il rit du vent du nord.\nOn a du sel.\nOn a du riz.\nOn a du blé.\n")
    bench.guess()
    bench.edit(1, "split multiword", 2, "de le")
    bench.edit(1, "check")
    ids = bench.workbench.outline.ids.tolist()
    if how == "all uses":
        word = Word(bench, 1, 0).type("gloss", "he")
        bench.gloss_all(word.id, 0, word.analysis, SEEN)
    else:
        bench.retag([(ids[5], 0)], {"name": "he", "upos": "PRON"})
    if how == "renaming":
        rename(bench, "tags", "he", "she")
    bench.retag([(int(bench.workbench.outline.ids[5]), 5)], {"name": "ADP"})
    for number in 7, 8, 9:
        bench.edit(number, "merge", 2)
        bench.guess()
        bench.edit(number, "check")
    assert bench.column(6, "form") == ["Il", "rit", "du", "vent", "de", "le", "nord", "."]
    first = bench.workbench.sentence_at(5).words[0]
    label = first.morphemes[0].gloss if how == "all uses" else first.xpos
    assert (label, bench.column(6, "upos")[4]) == ("she" if how == "renaming" else "he", "ADP")


def test_a_bulk_edit_leaves_a_sentence_open_to_splits(start):
    bench = start(FRENCH)
    bench.guess("X")
    bench.retag([(int(bench.workbench.outline.ids[1]), 3)], {"name": "NOUN"})
    bench.edit(1, "split multiword", 2, "de le")
    bench.edit(1, "check")
    assert bench.column(2, "form") == ["Elle", "vient", "de", "le", "port", "."]
    assert bench.column(2, "upos") == ["_", "_", "_", "_", "NOUN", "_"]


def test_word_breaks_are_learned_and_stay_guesses(start):
    bench = start(FRENCH)
    bench.guess()
    bench.edit(4, "split", 2, "l' ami")
    bench.edit(4, "check")
    assert bench.column(5, "form")[-3:] == ["l'", "ami", "."]
    assert "# text = On prend l'eau et l'ami.\n" in bench.stored()[4][0]
    assert "\tl'\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n" in bench.stored()[4][0]

    bench = start(FRENCH)
    bench.edit(4, "merge", 2)
    bench.edit(4, "check")
    assert bench.column(5, "form") == ["On", "prend", "l'eau", "et", "l'ami", "."]


def test_a_new_text_is_split_and_a_sentence_that_was_worked_on_is_not(start):
    bench = start(FRENCH)
    bench.guess()
    bench.edit(2, "translation", 0, "She comes from the port.")
    bench.edit(1, "split multiword", 2, "de le")
    bench.edit(1, "check")
    assert bench.column(2, "form")[2] == "du"
    assert (
        "1 other sentence" in bench.upload(b"Nous mangeons du riz.\n", "more.txt")["warnings"][-1]
    )
    assert bench.column(6, "form")[2:4] == ["de", "le"]
