"""Each kind of edit, and what all of them keep true."""

from random import Random

import pytest

from bluejay import read, read_lexicon
from bluejay.data import provenance
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.workbench import Stale
from tests.workbench.bench import validate

pytestmark = pytest.mark.quick

SPANISH = """\
# newdoc id = d
# sent_id = a
# text = Vino del mar, ella también.
# text_en = He came from the sea, she too.
1	Vino	venir	VERB	v	Tense=Past	0	root	0:root	Gloss=came
2-3	del	_	_	_	_	_	_	_	_
2	de	de	ADP	p	_	4	case	4:case	_
3	el	el	DET	d	_	4	det	4:det	_
4	mar	mar	NOUN	n	_	1	obl	1:obl	SpaceAfter=No
5	,	,	PUNCT	_	_	6	punct	6.1:punct	_
6	ella	ella	PRON	_	_	1	conj	6.1:nsubj	_
6.1	vino	venir	VERB	_	_	_	_	1:conj	_
7	también	también	ADV	_	_	6	orphan	6.1:advmod	SpaceAfter=No
8	.	.	PUNCT	_	_	1	punct	1:punct	_

"""


def test_a_correction_is_a_persons_and_outlasts_new_guesses(bench):
    bench.edit(1, "tag", 3, "VERB")
    bench.edit(1, "tag", 2, "NOUN")  # the same as the guess
    bench.guess("ADJ")
    assert bench.column(1, "upos") == ["ADJ", "ADJ", "NOUN", "VERB", "ADJ", "ADJ", "ADJ"]
    assert ["upos" in guessed for guessed in bench.column(1, "guessed")][1:4] == [
        True,
        False,
        False,
    ]


def test_a_check_accepts_what_was_shown_and_not_what_was_learned_since(bench):
    shown = bench.sentence(3)
    bench.guess("ADJ")
    bench.change(shown["id"], shown["guesses"], "check")
    assert bench.column(3, "upos") == ["NOUN"] * 5
    assert not any(bench.column(3, "guessed"))


def test_with_trees_hidden_a_check_accepts_no_tree(bench):
    bench.prefer(trees=False)
    bench.edit(3, "check")
    bench.guess()
    assert bench.column(3, "head") == bench.column(3, "deprel") == ["_"] * 5
    assert bench.progress()["scores"] == [[5, 5, 0, 0, 0]]


def test_a_sentence_with_no_draft_cannot_be_checked(start):
    with pytest.raises(Refusal, match="“The” has no tag yet"):
        start().edit(1, "check")


def test_attaching_a_word_under_its_dependent_turns_the_arc_around(bench):
    assert "no cycle" in bench.edit(3, "head", 1, 3)["remark"]
    assert bench.column(3, "head") == ["0", "3", "1", "3", "4"]
    assert "was the root" in bench.edit(3, "head", 2, 0)["remark"]
    assert bench.column(3, "head") == ["3", "3", "0", "3", "4"]
    assert bench.column(3, "deprel") == ["dep", "dep", "root", "dep", "dep"]
    with pytest.raises(Refusal, match="own head"):
        bench.edit(3, "head", 2, 3)
    with pytest.raises(Refusal, match="is the root"):
        bench.edit(3, "relation", 2, "obj")


def test_a_cycle_is_broken_at_a_guess_rather_than_at_a_persons_arc(bench):
    bench.edit(3, "head", 3, 3)
    bench.edit(3, "head", 1, 4)
    assert bench.column(3, "head") == ["0", "4", "1", "3", "4"]


def test_what_is_typed_is_tidied_or_refused(bench):
    bench.edit(1, "features", 0, " number = Sing  Case=Nom,Acc|Abbr=Yes")
    bench.edit(1, "lemma", 0, " e\u0301\tb\n")
    word = bench.sentence(1)["words"][0]
    assert (word["feats"], word["lemma"]) == ("Abbr=Yes|Case=Acc,Nom|number=Sing", "é b")
    for action, value in ("features", "plural"), ("relation", "a b"):
        with pytest.raises(Refusal):
            bench.edit(1, action, 1, value)
    assert bench.status()["undo"] == "the lemma of “The”"


def test_emptied_features_are_not_guessed_again(bench):
    bench.edit(1, "features", 1, "")
    given = provenance.status(read(bench.path), "feats") == provenance.GIVEN
    assert given.nonzero()[0].tolist() == [1]


def test_a_treebank_comes_back_as_it_went_in(start):
    bench = start(SPANISH, "es.conllu")
    bench.edit(1, "lemma", 0, "venir")
    assert bench.stored() == [(SPANISH, False)]
    assert bench.sentence(1)["translations"] == ["He came from the sea, she too."]


def test_splitting_a_word_renumbers_all_that_points_past_it(start):
    bench = start(SPANISH, "es.conllu")
    bench.edit(1, "split", 0, "Vin o")
    lines = bench.stored()[0][0].splitlines()
    assert lines[2] == "# text = Vino del mar, ella también."
    assert lines[4:7] == [
        "1	Vin	venir	VERB	v	Tense=Past	0	root	0:root	Gloss=came|SpaceAfter=No",
        "2	o	_	_	_	_	_	_	_	_",
        "3-4	del	_	_	_	_	_	_	_	_",
    ]
    assert lines[11:14:2] == [
        "7	ella	ella	PRON	_	_	1	conj	7.1:nsubj	_",
        "8	también	también	ADV	_	_	7	orphan	7.1:advmod	SpaceAfter=No",
    ]
    bench.edit(1, "merge", 0)
    assert bench.stored() == [(SPANISH, False)]


def test_multiword_tokens_are_made_and_unmade(bench):
    before = bench.stored()
    bench.edit(1, "split multiword", 5, "riv era")
    assert "6-7\triver\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n6\triv\t" in bench.stored()[0][0]
    with pytest.raises(Refusal, match="do not spell"):
        bench.edit(1, "ungroup", 5)
    with pytest.raises(Refusal, match="inside a multiword token"):
        bench.edit(1, "break", 6)
    bench.edit(1, "merge", 5)
    bench.edit(1, "group", 5)
    assert "6-7\triver.\t" in bench.stored()[0][0]
    bench.edit(1, "ungroup", 6)
    assert bench.stored() == before


def test_sentences_split_and_join_with_their_comments(start):
    bench = start(SPANISH, "es.conllu")
    bench.edit(1, "break", 5)
    assert [bench.sentence(n)["name"] for n in (1, 2)] == ["a", "a.2"]
    assert bench.column(2, "head") == ["0", "1", "1"]
    bench.edit(2, "translation", 0, "More.")
    bench.edit(1, "join")
    assert bench.sentence(1)["translations"] == ["He came from the sea, she too. More."]
    assert "# text = Vino del mar, ella también.\n" in bench.stored()[0][0]
    with pytest.raises(Refusal, match="last sentence"):
        bench.edit(1, "join")


def test_both_parts_of_a_starred_sentence_stay_starred(start):
    bench = start(SPANISH.replace("# text_en", "# judgement = *\n# text_en"), "es.conllu")
    bench.edit(1, "break", 5)
    assert [sentence.comments["judgement"] for sentence in read(bench.path)] == ["*", "*"]


def test_a_long_transcription_can_be_cut_again_and_again(start):
    words = [f"w{n}" for n in range(90)]
    bench = start(" ".join(words) + "\nend\n", "long.tok")
    for number in range(1, 90):
        bench.edit(number, "break", 1)
    assert read(bench.path).form.tolist() == [*words, "end"]


def random_edit(bench, random):
    number = random.randint(1, bench.status()["sentences"])
    words = bench.sentence(number)["words"]
    at = random.randrange(len(words))
    halves = f"{words[at]['form'][:1]} {words[at]['form'][1:]}"
    values = {
        **dict.fromkeys(["merge", "group", "ungroup", "break", "join", "check", "reopen"]),
        **{"split": halves, "split multiword": halves, "tag": random.choice(["VERB", "ADV"])},
        **{"head": random.randint(0, len(words)), "relation": random.choice(["obj", "root"])},
    }
    action = random.choice([*values, "head", "head", "head"])
    bench.edit(number, action, at, values[action])


def test_any_edits_leave_valid_trees_and_are_undone_exactly_after_a_restart(bench, start, tmp_path):
    random, states = Random(0), [bench.stored()]
    letters = "".join(read(bench.path).form)
    exports = []
    while len(states) < 200:
        try:
            random_edit(bench, random)
        except Refusal:
            assert bench.stored() == states[-1]
            continue
        states.append(bench.stored())
        exported = bench.export("all").decode()
        exports.append(exported.replace("sent_id = ", f"sent_id = {len(states)}-"))
    (tmp_path / "states.conllu").write_text("".join(exports), encoding="utf-8")
    validate(tmp_path / "states.conllu")
    assert "".join(read(bench.path).form).replace(" ", "") == letters

    bench = start()
    for state in reversed(states[:-1]):
        bench.undo()
        assert bench.stored() == state
    with pytest.raises(Refusal, match="nothing to undo"):
        bench.undo()
    bench = start()
    for state in states[1:]:
        bench.undo(back=False)
        assert bench.stored() == state


def test_undo_shows_the_guesses_again_and_a_new_edit_ends_redo(bench):
    bench.edit(2, "tag", 0, "DET")
    bench.guess("ADJ")
    assert bench.undo() == {"description": "the tag of “His”", "number": 2}
    assert bench.column(2, "upos")[:2] == ["NOUN", "NOUN"]
    bench.edit(1, "tag", 0, "X")
    assert bench.status()["redo"] is None
    assert [tag for tag in read(bench.path).upos if tag != "_"] == ["X"]


def test_stale_edits_are_refused(bench):
    old, revision = bench.sentence(1), bench.status()["revision"]
    bench.edit(1, "tag", 0, "DET")
    bench.tag_word("river", {"name": "NOUN"})
    before, fresh = bench.stored(), bench.sentence(2)["id"]
    for stale in [
        lambda: bench.change(old["id"], old["guesses"], "check"),
        lambda: bench.retag([(old["id"], 1), (fresh, 0)], {"name": "X"}),
        lambda: bench.tag_word("River", {"name": "VERB"}),
        lambda: bench.step(True, revision),
    ]:
        with pytest.raises(Stale, match="another tab"):
            stale()
    assert bench.stored() == before


def test_a_word_is_tagged_everywhere_at_once_in_a_persons_own_name(bench, tmp_path):
    bench.tag_word("the", {"name": "def art", "upos": "DET"})
    assert bench.column(1, "xpos") == ["def_art", "_", "_", "_", "def_art", "_", "_"]
    assert bench.search(10, conditions=[["def art", "tag"]])["total"] == 3
    assert read(bench.path).upos.tolist().count("DET") == 3
    assert "the" not in [word["key"] for word in bench.words(False, 100)]
    bench.edit(1, "tag", 0, "PRON")  # an exception, which does not weaken it
    assert read(bench.path).upos.tolist().count("DET") == 2
    assert bench.column(1, "xpos")[:5:4] == ["_", "def_art"]
    bench.tag_word("=river", {"name": "NOUN"})
    (path := tmp_path / "words.csv").write_bytes(bench.export("lexicon"))
    assert "'=river" in path.read_text(encoding="utf-8")
    assert read_lexicon(path).lookup("the") == ("PRON", "def_art")
    for _ in range(3):
        bench.undo()
    assert (bench.status()["ownTags"], bench.column(1, "upos")[0]) == ({}, "NOUN")


def test_the_next_sentence_is_an_unchecked_one(bench):
    bench.edit(1, "check")
    assert bench.next(1, [bench.sentence(2)["id"]])["number"] == 3
    bench.prefer(inOrder=True)
    assert [bench.next(after, [])["number"] for after in (1, 2, 3)] == [2, 3, 2]
    bench.edit(2, "check")
    bench.edit(3, "check")
    assert bench.next(1, []) is None


def test_progress_scores_the_draft_that_was_corrected(bench):
    bench.edit(3, "tag", 0, "DET")
    bench.edit(3, "head", 4, 3)
    bench.edit(3, "relation", 3, "xcomp")
    bench.guess()
    bench.edit(3, "check")
    progress = bench.progress()
    assert progress["scores"] == [[5, 4, 5, 4, 3]]
    assert progress["texts"][0]["checkedWords"] == 5


def test_exports_keep_guesses_apart_from_a_persons_labels(bench, tmp_path):
    with pytest.raises(Refusal, match="No sentence is checked"):
        bench.export("checked")
    bench.edit(1, "tag", 0, "DET")
    bench.edit(3, "check")
    (path := tmp_path / "all.conllu").write_bytes(bench.export("all"))
    assert provenance.without_guesses(read(path)).upos.tolist() == ["DET", *"_" * 12, *["NOUN"] * 5]
    assert "_" not in read(path).upos.tolist()
    checked = bench.export("checked").decode()
    assert checked.count("sent_id") == checked.count("# checked = yes") == 1
    assert "Guess" not in checked


@pytest.mark.parametrize(
    ("edits", "remark"),
    [
        ([("relation", 2, "subject")], "subject is no universal relation"),
        ([("head", 2, 2)], "“de” is attached as case"),
        ([("tag", 2, "VERB")], "attached as det should not be VERB"),
        ([("relation", 2, "flat")], "head of flat is the word that comes first"),
        ([("relation", 3, "obj"), ("relation", 5, "obj")], "already has an object"),
        ([("head", 4, 2)], "should cross no other"),
        ([("features", 0, "tense=past")], "start with a capital"),
    ],
)
def test_breaches_of_the_rules_are_pointed_out(start, edits, remark):
    bench = start(SPANISH, "es.conllu")
    assert not bench.sentence(1)["remarks"]
    for edit in edits:
        bench.edit(1, *edit)
    assert remark in " ".join(found["text"] for found in bench.sentence(1)["remarks"])


def interlinear(*words):
    """One sentence whose tags are a linguist's own, as FLEx's are read."""
    rows = (f"{at}\t{form}\t_\t_\t{tag}" + "\t_" * 5 for at, (form, tag) in enumerate(words, 1))
    return "\n".join(rows) + "\n\n"


def test_tags_that_came_with_a_text_are_shown_and_offered_as_the_persons(start):
    bench = start(interlinear(("asu", "n"), ("tim", "n"), ("Iou", "np"), ("oum", "_")), "a.conllu")
    assert [entry["form"] for entry in bench.words(tagged=False, limit=9)] == ["oum"]
    bench.guess("NOUN")
    assert list(bench.status()["ownTags"].items()) == [("n", "NOUN"), ("np", "NOUN")]
    assert ["upos" in cells for cells in bench.column(1, "guessed")] == [False] * 3 + [True]
    assert bench.column(1, "kindIsGuessed") == [True] * 3 + [False]
    assert bench.search(9, status="given tag")["total"] == 3
    bench.edit(1, "tag", 3, {"name": "n", "upos": "NOUN"})
    assert bench.export("lexicon").decode().split()[1:] == [
        "asu,n,NOUN",
        "iou,np,",
        "oum,n,NOUN",
        "tim,n,NOUN",
    ]
    bench.edit(1, "check")
    assert bench.progress()["scores"][0][:2] == [1, 0]  # only `oum` was a guess, with no name


def test_tagging_a_word_everywhere_spares_the_tags_that_came_with_the_text(start):
    bench = start(interlinear(("ba", "v"), ("ba", "_")), "a.conllu")
    bench.guess("VERB")
    bench.tag_word("ba", {"name": "AUX"})
    assert bench.column(1, "upos") == ["VERB", "AUX"]
    assert read(bench.path).upos[0] == "_"


def test_progress_counts_a_changed_tag_name_as_wrong_and_no_tag_of_a_word_everywhere(bench):
    bench.edit(3, "tag", 2, {"name": "vi", "upos": "NOUN"})
    bench.tag_word("river", {"name": "NOUN"})
    bench.edit(3, "check")
    assert bench.progress()["scores"][0][:2] == [4, 3]
    bench.edit(3, "lemma", 0, "the")
    assert bench.progress()["scores"][0][:2] == [4, 3]


def test_a_sentence_keeps_its_turn_in_the_plot(bench):
    for number in 3, 1:
        bench.edit(number, "check")
    bench.edit(3, "tag", 0, "DET")
    assert [score[:2] for score in bench.progress()["scores"]] == [[5, 4], [7, 7]]
