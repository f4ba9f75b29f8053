"""Text without spaces in the workbench."""

from tests.unspaced import WORDS, sentences, written
from tests.workbench.test_gloss import Word

GOLD = sentences(40)


def forms(bench):
    return [bench.column(number, "form") for number in range(1, len(bench.workbench.outline) + 1)]


def put_right(bench, number, gold=GOLD):
    """Join all its letters, and type the spaces."""
    while len(bench.column(number, "form")) > 2:
        bench.edit(number, "merge", 0)
    bench.edit(number, "split", 0, " ".join(gold[number - 1][:-1]))
    bench.guess()
    return bench.edit(number, "check")["remark"]


def test_a_text_is_cut_and_a_check_teaches_the_untouched_sentences(start):
    word = max((w for w in WORDS if len(w) == 2), key=written(GOLD).count)
    parted = [" ".join(words).replace(word, " ".join(word)).split() for words in GOLD]
    bench = start(written(GOLD))
    bench.guess()
    first = forms(bench)
    labelled, *having = (at for at, words in enumerate(first, 1) if word in words)
    assert len(having) > 6
    bench.edit(labelled, "tag", 0, "VERB")
    bulk, stop = having[-2], len(first[having[-2] - 1]) - 1
    bench.retag([(bench.sentence(bulk)["id"], stop)], {"name": "SYM"})
    assert "guessed the word breaks" in "".join(put_right(bench, at, parted) for at in having[:4])
    later = forms(bench)
    assert [at for at, words in enumerate(later, 1) if word in words] == [labelled]
    assert later[labelled - 1] == first[labelled - 1]
    assert bench.column(labelled, "upos")[0] == "VERB"
    assert bench.column(bulk, "upos")[-1] == "SYM"
    assert bench.stored()[bulk - 1][0].count("FormGuess") >= len(later[bulk - 1]) - 1
    assert "FormGuess" in bench.stored()[labelled - 1][0]
    assert "FormGuess" not in bench.stored()[having[0] - 1][0]

    bench.guess()
    assert not bench.edit(having[-1], "check")["remark"]
    assert list(map(list, bench.learned().text)) == later


def test_a_new_text_is_cut_and_undo_takes_that_back(start):
    bench = start(written(GOLD, " "))
    assert forms(bench) == GOLD
    added = bench.upload(written(new := sentences(2, 1)).encode(), "more.txt")
    assert "word breaks of 2 sentences" in added["warnings"][-1]
    assert forms(bench) == GOLD + new
    bench.step(True, bench.workbench.revision)
    assert forms(bench)[-1] == ["".join(new[-1][:-1]), "。"]
    assert len(bench.learned()[-1]) == 2


def test_a_longer_version_of_the_file_keeps_the_work_and_is_cut_too(start):
    bench = start(written(GOLD[:30]))
    put_right(bench, 1)
    assert bench.upload(written(GOLD).encode(), "story.txt") is None
    proposal = bench.proposal()
    bench.decide(proposal["number"], proposal["basis"], "accept")
    found = forms(bench)
    assert (found[0], len(found)) == (GOLD[0], len(GOLD))
    assert min(map(len, found)) > 3
    assert ["FormGuess" in conllu for conllu, *_ in bench.stored()] == [False] + [True] * 39
    assert not any("disagreement" in conllu for conllu, *_ in bench.stored())


def test_glossing_quick_rounds_and_searching_keep_the_words_that_are_shown(start):
    bench = start(written(GOLD))
    first = forms(bench)
    bench.learn()
    word = Word(bench, 1, 0)
    word.analysis["morphemes"][0]["gloss"] = "fish"
    word.save()
    assert (forms(bench), "FormGuess" in bench.stored()[0][0]) == (first, True)
    assert "MGloss=fish" in bench.stored()[0][0]

    bench.learn_quickly([0, 1, 2])  # so few sentences alone would be cut otherwise
    assert forms(bench) == first
    assert "_" not in bench.column(2, "upos")
    uses = sum(words.count(first[0][0]) for words in first)
    assert bench.search(1, conditions=[[f'"{first[0][0]}"', "word"]])["total"] == uses
