import json
from dataclasses import replace

import numpy as np
import pytest

import bluejay
from bluejay.data.column import Column
from bluejay.published.tagging.voting import Vote, align, majority
from tests.published import toy

pytestmark = pytest.mark.quick


def tagged(words="abcdef", **columns):
    corpus = bluejay.Corpus.from_sentences([list(words)])
    return replace(corpus, **{name: Column.of(tags.split()) for name, tags in columns.items()})


@pytest.fixture(scope="module")
def tagger():
    return bluejay.train(toy.corpus(), method="hmm")


def test_the_backbone_is_the_most_typical_run():
    runs = np.array([[0, 1, 1, 1, 2, 2], [2, 2, 0, 0, 1, 1], [1, 1, 2, 2, 2, 0]])
    backbone, renamings = align(runs)
    assert backbone == 1
    assert np.array(renamings).tolist() == [[2, 0, 1], [0, 1, 2], [1, 2, 0]]


def test_a_tie_goes_to_the_earliest_run_that_does_not_abstain():
    tags, shares = majority(np.array([[0, 0, -1], [1, 1, -1], [1, 2, 2]]))
    assert tags.tolist() == [1, 0, 2]
    assert shares == pytest.approx([2 / 3, 1 / 3, 1 / 3])


def test_only_an_aligned_model_sees_through_renumbered_tags(tagger):
    order, text, tagger = [1, 2, 0], toy.corpus(seed=1).text, tagger.tagging
    rotated = replace(
        tagger,
        emission=tagger.emission[:, order],
        transition=tagger.transition[np.ix_([*order, 3], [*order, 3])],
    )
    members, expected = [tagger, rotated, rotated], tagger.predict(text).tags
    aligned = Vote.of(members, toy.corpus().text)
    assert (aligned.predict(text).tags == expected).all()
    assert (Vote.of(members).predict(text).tags != expected).all()
    given = tagged(["the", "saw"], upos="_ VERB")
    assert bluejay.tag(given, model=bluejay.Tagger((aligned,))).corpus.upos.tolist() == [
        "DET",
        "VERB",
    ]


@pytest.mark.parametrize(
    ("voting", "expected"), [("aligned", "P P Q Q R R"), ("naive", "Q Q R R R P")]
)
def test_voting_over_files(run, tmp_path, voting, expected):
    files = [tmp_path / f"{number}.conllu" for number in range(3)]
    for file, tags in zip(files, ["Q Q R R R P", "P P Q Q R R", "Q S S S P P"], strict=True):
        bluejay.write(tagged(xpos=tags), file)
    assert run("vote", *files, "--voting", voting, "-o", tmp_path / "out.conllu").status == 0
    assert bluejay.read(tmp_path / "out.conllu").xpos.tolist() == expected.split()


def test_bad_votes_are_refused():
    voter = tagged(xpos="P P Q Q R R")
    with pytest.raises(bluejay.UsageError, match="at least two"):
        bluejay.vote([voter])
    with pytest.raises(bluejay.InputError, match="no tags to vote with"):
        bluejay.vote([voter, tagged()])
    with pytest.raises(bluejay.InputError, match=r"has 'f' where .* has 'z'"):
        bluejay.vote([voter, tagged("abcdez", xpos="P P Q Q R R")])
    halves = replace(voter, offsets=np.array([0, 3, 6]))
    with pytest.raises(bluejay.InputError, match="sentence 1 is cut otherwise"):
        bluejay.vote([voter, halves])


def test_scores_on_each_tagset(run, tmp_path):
    files = tmp_path / "gold.conllu", tmp_path / "predicted.conllu"
    bluejay.write(tagged(upos="NOUN PROPN VERB AUX DET _", xpos="N N V V D D"), files[0])
    bluejay.write(tagged(upos="NOUN NOUN VERB VERB VERB X", xpos="N N V V V D"), files[1])
    rows = json.loads(run("score", *files, "--json").out)["tags"]
    found = {name: (row["scored"], round(row["accuracy"])) for name, row in rows.items()}
    assert found == {"twelve": (5, 80), "upos": (5, 40), "xpos": (6, 83)}


def test_classes_have_no_accuracy():
    gold = tagged(upos="NOUN NOUN NOUN NOUN VERB VERB")
    row = bluejay.score(gold, tagged(xpos="C1 C1 C2 C2 C0 C0"))["tags"]["upos"]
    assert (row["accuracy"], row["many_to_one"]) == (None, 100)
    assert row["one_to_one_greedy"] == pytest.approx(400 / 6)


@pytest.mark.parametrize("passes", ["once", "twice", "voted"])
def test_given_labels_are_left_out_and_counted(tagger, passes):
    gold = tagged(["the", "dog", "sees", "a", "hen"], upos="DET ADJ VERB DET ADJ")
    output = bluejay.tag(
        replace(gold, upos=Column.of(["DET", "ADJ", "_", "_", "_"])), model=tagger
    ).corpus
    if passes == "twice":
        output = bluejay.tag(output, model=tagger).corpus
    if passes == "voted":
        output = bluejay.vote([output, output])
    row = bluejay.score(gold, output)["tags"]["upos"]
    assert (row["scored"], row["given"], round(row["accuracy"])) == (3, 2, 67)


def test_a_corrected_guess_counts_as_given(tagger):
    gold = tagged(["the", "dog"], upos="DET ADJ")
    output = bluejay.tag(toy.unlabelled(gold), model=tagger).corpus
    row = bluejay.score(gold, replace(output, upos=gold.upos))["tags"]["upos"]
    assert (row["scored"], row["given"]) == (1, 1)


def test_gold_labels_that_passed_through_are_not_scored(tagger):
    gold = toy.corpus(5)
    with pytest.raises(bluejay.InputError, match="every gold label was given"):
        bluejay.score(gold, bluejay.tag(gold, model=tagger).corpus)
    again = bluejay.tag(gold, model=tagger, ignore_labels="tags").corpus
    assert bluejay.score(gold, again)["tags"]["upos"]["scored"] == len(gold.form)


def test_corpora_that_cannot_be_compared():
    gold = tagged("ab", upos="DET NOUN")
    for other, message in [
        (tagged("abc"), "has 2 words and"),
        (tagged("ac"), "sentence 1 of .* has 'b' where .* has 'c'"),
        (tagged("ab"), "no kind of label in common"),
    ]:
        with pytest.raises(bluejay.InputError, match=message):
            bluejay.score(gold, other)
