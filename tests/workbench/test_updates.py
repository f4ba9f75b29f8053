"""New versions of a project's texts: recognising them, merging them in, and sending work back."""

import logging
import re
import sqlite3
from contextlib import closing

import pytest

from bluejay import read
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.workbench import Stale
from tests.workbench.bench import TEXT, Bench, copy_of
from tests.workbench.exports import MARKET, NIGHT, RIVER, changed, counts, flex, toolbox

pytestmark = pytest.mark.quick


def send(bench, name="later.flextext", **texts):
    assert bench.upload(flex(**texts).encode(), name) is None
    return bench.accept()


def first_words(bench):
    return " ".join(sentence[0].form for sentence in read(bench.path))


def test_an_update_is_shown_first_touches_only_what_changed_and_is_one_step(start, caplog):
    caplog.set_level(logging.INFO)
    bench = start(flex(river=RIVER), "river.flextext")
    bench.guess()
    for number in 1, 2:
        bench.edit(number, "tag", 1, "NOUN")
        bench.edit(number, "check")
    before, ids = bench.stored(), bench.workbench.outline.ids.tolist()
    later = changed(changed(RIVER, "keno", "kenno"), "far", "away") | NIGHT
    bench = start(flex(river=later), "river.flextext")
    assert "river.flextext would change river.flextext: 1 sentence to check again" in caplog.text
    assert bench.stored() == before
    shown = bench.accept()
    assert counts(shown) == {"lost check": 1, "words": 1, "label": 1, "new sentence": 1}
    now = bench.workbench.outline.ids.tolist()
    assert [id in ids for id in now] == [True, False, False, True, False]
    assert (bench.column(2, "form")[1], bench.column(2, "upos")[1]) == ("kenno", "NOUN")
    assert bench.undo()["description"] == "the update from river.flextext"
    assert bench.stored() == before
    assert counts(start(flex(river=later), "river.flextext").accept()) == counts(shown)
    assert start(flex(river=later), "river.flextext").proposal() is None


def test_a_sentence_is_listed_until_it_is_checked_again(start):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.guess()
    bench.edit(2, "check")
    send(bench, river=changed(changed(RIVER, "keno", "kenno"), "wele", "welle"))
    bench.edit(2, "tag", 0, "DET")
    bench.guess()
    assert bench.review(0)["rechecks"] == [{"number": 2, "text": "ni kenno peku lupo"}]
    bench.edit(2, "check")
    assert bench.status()["rechecks"] == 0
    bench.undo()
    assert bench.status()["rechecks"] == 1


def test_a_stale_proposal_is_worked_out_again(start):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.edit(1, "lemma", 0, "k")
    bench.upload(flex(river=changed(RIVER, "far", "away")).encode(), "later.flextext")
    shown = bench.proposal()
    bench.undo()
    bench.edit(3, "gloss", 3, "distant")  # at the same position in the history
    for _ in range(2):  # also once another tab has asked for the new one
        with pytest.raises(Stale):
            bench.decide(shown["number"], shown["basis"], "accept")
        assert counts(bench.proposal()) == {"disagreement": 1}
    bench.accept()
    assert bench.column(3, "gloss")[3] == "distant"


def test_an_export_may_hold_more_texts_or_fewer(start):
    bench = start(flex(river=RIVER), "week1.flextext")
    assert counts(send(bench, market=MARKET, river=RIVER))["new sentence"] == 2
    shown = send(bench, river=changed(RIVER, "far", "away"), night=NIGHT)
    assert "leaves out 2 sentences" in shown["remarks"][0]
    assert first_words(bench) == "zuri oku ka ni ka mira vesh"
    # The text that was left out still has its base, so its changes are no disagreements.
    assert counts(send(bench, market=changed(MARKET, "salt", "sugar"))) == {"label": 1}
    assert counts(send(bench, river={id: RIVER[id] for id in ("r1", "r2", "r3")})) == {
        "label": 1,
        "lost sentence": 1,
    }
    assert first_words(bench) == "zuri oku ka ni ka vesh"
    assert start(flex(river=RIVER), "week1.flextext").proposal() is None


def test_one_file_may_hold_what_were_several_texts(start):
    start(flex(river=RIVER), "river.flextext")
    bench = start(flex(market=MARKET), "market.flextext")
    more = {"m0": NIGHT["n1"]} | MARKET
    assert send(bench, market=more, river=RIVER)["texts"] == ["river.flextext", "market.flextext"]
    assert [text["sentences"] for text in bench.files()["texts"]] == [4, 3]
    assert [reading["name"] for reading in bench.files()["readings"]] == ["later.flextext"]
    assert counts(send(bench, river=changed(RIVER, "far", "away"))) == {"label": 1}
    assert counts(send(bench, market=changed(more, "salt", "sugar"))) == {"label": 1}
    assert first_words(bench) == "ka ni ka mira vesh zuri oku"


def test_a_name_makes_no_update_and_a_version_can_be_kept_apart(bench):
    assert (
        bench.upload(b"The rain fell all night.\nWe grew beans.\n", "story.txt")["sentences"] == 2
    )
    assert bench.upload((TEXT + "It dried up.\n").encode(), "other.txt") is None
    bench.accept("separate")
    assert [text["sentences"] for text in bench.files()["texts"]] == [3, 2, 4]
    bench.upload((TEXT + "It dried up.\nThey left.\n").encode(), "third.txt")
    assert bench.accept()["texts"] == ["other.txt"]
    assert [text["sentences"] for text in bench.files()["texts"]] == [3, 2, 5]


def respelled(text, change):
    return {id: (re.sub(r"\S+(?=/)", lambda m: change(m[0]), w), t) for id, (w, t) in text.items()}


@pytest.mark.parametrize(
    "change",
    [
        lambda word: word.replace("a", "ɑ").replace("u", "ʊ"),
        lambda word: re.sub("([aeiou])", "\\1\u0301", word),
        lambda word: word.replace("a", "aa").replace("k", "kh"),
        lambda word: word.translate(dict(zip(range(97, 123), range(1072, 1098), strict=True))),
    ],
    ids=["letters", "tones", "digraphs", "script"],
)
def test_a_new_orthography_is_an_update_and_another_language_is_not(change, start):
    bench = start(toolbox(RIVER), "river.sfm")
    bench.edit(1, "tag", 1, "NOUN")
    # The same questionnaire, word for word. One answer is much the same.
    answers = ["se gulun wapi teer", "o bashi yem tagga", "ka lupa sanu weli", "gulun pir e osta"]
    other = {
        id: (" ".join(f"{word}/x" for word in words.split()), said)
        for (id, (_, said)), words in zip(RIVER.items(), answers, strict=True)
    }
    assert bench.upload(toolbox(other).encode(), "other.sfm")["sentences"] == 4
    assert bench.upload(toolbox(respelled(RIVER, change)).encode(), "new.sfm") is None
    assert bench.accept()["texts"] == ["river.sfm"]
    assert (bench.status()["sentences"], bench.column(1, "upos")[1]) == (8, "NOUN")


def test_a_person_may_say_whose_version_a_file_is(bench):
    bench.upload(b"Rain fell all night.\nWe grew beans.\n", "rain.txt")
    bench.edit(4, "tag", 0, "NOUN")
    assert bench.upload(b"It poured.\n", "other.txt", version_of="2") is None
    assert bench.accept()["texts"] == ["rain.txt"]
    assert sorted(first_words(bench).split()[3:]) == ["It", "Rain"]


def test_two_versions_in_one_folder_are_not_two_texts(tmp_path):
    for week, text in enumerate([RIVER, RIVER | NIGHT]):
        (tmp_path / f"week{week}.flextext").write_text(flex(river=text), encoding="utf-8")
    with closing(Bench(tmp_path / "all.bluejay", *sorted(tmp_path.iterdir()))) as bench:
        assert bench.status()["sentences"] == 4
        assert counts(bench.accept()) == {"new sentence": 1}


def test_text_that_grows_in_one_place_keeps_its_order(start):
    lines = ["the first line here", "the last line here"]
    bench = start("\n".join(lines), "story.tok")
    for week in range(30):
        lines[-1:-1] = [f"w{week} x{week}{n} y{n}{week} z" for n in range(3)]
        bench.upload("\n".join(lines).encode(), "story.tok")
        bench.accept()
    assert [" ".join(w.form for w in sentence) for sentence in read(bench.path)] == lines
    assert len({header.id for header in read(bench.path).headers}) == len(lines)


def test_other_tiers_are_an_update_and_are_remembered(start):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.edit(1, "tag", 1, "NOUN")
    bench.read_again(bench.files()["readings"][0]["id"], "", "gloss=fr")
    assert bench.accept()["kind"] == "rereading"
    assert (bench.column(1, "gloss")[1], bench.column(1, "upos")[1]) == ("WOMAN", "NOUN")
    assert start(flex(river=RIVER), "river.flextext").proposal() is None
    bench = start(later := flex(river=changed(RIVER, "far", "away")), "renamed.flextext")
    assert counts(bench.accept()) == {"label": 1} and bench.column(3, "gloss")[3] == "AWAY"
    bench = start(later, "renamed.flextext", tiers="gloss=")
    assert counts(bench.accept()) == {"lost label": 16}


def test_an_encoding_is_mended_and_remembered_until_the_file_is_unicode(bench, tmp_path):
    text = "Мама мыла раму.\nПапа пил чай.\n"
    bench.upload(text.encode("cp1251"), "ru.txt", "cp1252")
    bench.read_again(bench.files()["readings"][0]["id"], "cp1251", "")
    bench.accept()
    for more, encoding in ("Кот спал весь день.\n", "cp1251"), ("Пёс лаял на луну.\n", "utf-8"):
        bench.upload((text := text + more).encode(encoding), f"{encoding}.txt")
        assert counts(bench.accept()) == {"new sentence": 1}
    assert first_words(bench) == "The His The Мама Папа Кот Пёс"
    bench.upload("Él come pan aquí.".encode(), "es.txt", "cp1252")
    assert bench.column(8, "form")[0] == "Él"


def test_a_removal_shows_the_work_that_goes_and_lasts(start):
    bench = start()
    with pytest.raises(Refusal, match="needs a text"):
        bench.remove(1)
    bench.edit(1, "tag", 0, "DET")
    bench = start(flex(river=RIVER), "river.flextext")
    before = bench.stored()
    bench.remove(1)
    (sentence,) = bench.accept()["sentences"]
    assert [(c["form"], c["after"]) for c in sentence["changes"]] == [("The", "DET")]
    assert first_words(bench) == "ka ni ka mira"
    for text in TEXT, TEXT + "More.\n":
        bench = start(text)
        assert bench.status()["sentences"] == 4
    bench.undo()
    assert bench.stored() == before


def test_a_text_from_format_1_gets_its_file_from_the_same_command(start, tmp_path):
    bench = start(flex(river=RIVER), "river.flextext")
    bench.edit(1, "tag", 1, "NOUN")
    with closing(sqlite3.connect(tmp_path / "old.bluejay")) as old:
        old.deserialize(bench.workbench.project.serialized())
        for table in "readings", "files", "colleagues", "rechecks":
            old.execute(f"DROP TABLE {table}")
        old.execute("PRAGMA user_version = 1")
        data = old.serialize()
    (path := tmp_path / "old.bluejay").write_bytes(data)
    with closing(Bench(path, tmp_path / "river.flextext")) as bench:
        assert (bench.proposal(), bench.status()["undo"]) == (None, "the tag of “mira”")
        assert b"mira" in copy_of(bench, tmp_path).read_bytes()
