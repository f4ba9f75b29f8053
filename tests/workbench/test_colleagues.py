"""Taking in a colleague's project or draft, and settling what the two disagree on."""

import gzip
import shutil
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import bluejay
from bluejay import InputError, UsageError, read
from bluejay.workbench.workbench import Stale
from tests.workbench.bench import TEXT, Bench
from tests.workbench.exports import MARKET, RIVER, changed, counts, flex

pytestmark = pytest.mark.quick


@pytest.fixture
def me(start):
    return start(flex(river=RIVER), "river.flextext")


@pytest.fixture
def colleague(me, tmp_path):
    """Someone who starts from the same export, or from a copy of my project."""
    with ExitStack() as opened:

        def begin(name="ana", copied=False):
            path = tmp_path / f"{name}.bluejay"
            if copied:
                shutil.copy(me.path, path)
            return opened.enter_context(closing(Bench(path, tmp_path / "river.flextext")))

        yield begin


def take(one, other):
    one.upload(other.path.read_bytes(), other.path.name)
    return one.accept()


def settle(bench, take, at=0):
    shown = bench.review(at)["disagreement"]
    bench.settle(shown["sentence"]["id"], shown["which"], take)
    return shown


def test_work_is_combined_and_a_settled_disagreement_stays_settled(me, colleague):
    ana = colleague()
    for bench, tags in (me, "DET NOUN VERB"), (ana, "DET PROPN VERB NOUN"):
        for word, tag in enumerate(tags.split()):
            bench.edit(1, "tag", word, tag)
    shown = take(me, ana)
    assert counts(shown) == {"disagreement": 1, "new label": 1}
    assert shown["agreement"][0] == {
        "layer": "upos",
        "words": 3,
        "agreed": 2,
        "kappa": pytest.approx(4 / 7),
    }
    one = settle(me, take=False)
    assert (one["word"], one["kept"], one["other"]) == (1, "NOUN", "PROPN")
    with pytest.raises(Stale):
        me.settle(one["sentence"]["id"], one["which"], True)
    ana.edit(1, "tag", 3, "ADV")
    assert counts(take(me, ana)) == {"label": 1}
    assert me.column(1, "upos") == ["DET", "NOUN", "VERB", "ADV"]
    # The decision reaches her as a change, and comes back as nothing.
    assert counts(take(ana, me)) == {"label": 1}
    ana.edit(1, "tag", 0, "PRON")
    assert counts(take(me, ana)) == {"label": 1}


def test_a_second_colleague_does_not_stand_for_the_first(me, colleague):
    ana, ben = colleague(), colleague("ben")
    ana.edit(1, "tag", 0, "DET")
    ana.edit(2, "tag", 0, "DET")
    ben.edit(1, "tag", 0, "PRON")
    take(me, ana)
    assert counts(take(me, ben)) == {"disagreement": 1}
    assert me.column(2, "upos")[0] == "DET"
    settle(me, take=True)
    assert (me.column(1, "upos")[0], me.status()["disagreements"]) == ("PRON", 0)
    me.undo()
    assert (me.column(1, "upos")[0], me.status()["disagreements"]) == ("DET", 1)


def test_a_copy_of_the_project_is_merged_from_where_it_parted(me, colleague):
    me.edit(1, "tag", 0, "DET")
    me.edit(1, "tag", 1, "NOUN")
    ana = colleague(copied=True)
    ana.edit(1, "tag", 0, "PRON")
    me.edit(1, "tag", 1, "PROPN")
    assert bluejay.merge(me.path, ana.path).corpus.upos[:3] == ["PRON", "PROPN", "_"]
    assert counts(take(me, ana)) == {"label": 1}
    assert me.column(1, "upos")[:2] == ["PRON", "PROPN"]


def test_their_texts_word_tags_and_tag_names_come_too(me, colleague):
    ana = colleague()
    ana.upload(flex(market=MARKET).encode(), "market.flextext")
    ana.tag_word("ra", {"name": "time", "upos": "ADV"})
    ana.tag_word("lupo", {"name": "VERB"})
    me.tag_word("lupo", {"name": "NOUN"})
    before = me.stored()
    assert counts(take(me, ana)) == {"disagreement": 1, "word tag": 1, "text": 1, "new sentence": 2}
    assert (me.column(5, "xpos")[3], me.column(5, "upos")[3]) == ("time", "ADV")
    one = settle(me, take=True)
    assert (one["layer"], one["sentence"]["number"], one["word"]) == ("everywhere", 2, 3)
    assert me.column(3, "upos")[1] == "VERB"
    assert counts(take(me, ana)) == {}
    me.upload(flex(market=changed(MARKET, "salt", "sugar")).encode(), "later.flextext")
    assert counts(me.accept()) == {"label": 1}
    for _ in range(4):
        me.undo()
    assert (me.stored(), me.status()["ownTags"]) == (before, {})


def test_work_on_a_deleted_sentence_waits_for_a_decision(me):
    me.edit(4, "tag", 0, "NOUN")
    me.upload(flex(river={id: RIVER[id] for id in ("r1", "r2", "r3")}).encode(), "river.flextext")
    assert counts(me.accept()) == {"disagreement": 1}
    assert settle(me, take=True)["layer"] == "sentence"
    assert me.status()["sentences"] == 3
    me.undo()
    assert me.column(4, "upos")[0] == "NOUN"


def test_a_sentence_that_a_decision_unchecks_is_listed(me, colleague):
    ana = colleague()
    me.guess()
    me.edit(1, "check")
    ana.edit(1, "head", 0, 2)
    take(me, ana)
    assert me.sentence(1)["checked"]
    settle(me, take=True)  # with my arc from the second word, that would be a cycle
    assert [one["number"] for one in me.review(0)["rechecks"]] == [1]


def test_a_disagreement_follows_its_word_through_splits_and_joins(me, colleague):
    def place():
        one = me.review(0)["disagreement"]
        return one["sentence"]["number"], one["word"], one["form"]

    ana = colleague()
    me.edit(1, "tag", 1, "NOUN")
    ana.edit(1, "tag", 1, "PROPN")
    take(me, ana)
    me.edit(1, "split", 0, "ka mira")
    assert place() == (1, 2, "mira")
    me.edit(1, "break", 2)
    assert place() == (2, 0, "mira")
    me.edit(2, "split", 0, "mir a")
    me.edit(1, "join")
    assert place() == (1, 2, "mir")
    settle(me, take=True)
    assert me.column(1, "upos")[2] == "PROPN"


def test_a_draft_is_never_the_base_and_takes_back_no_later_export(me, colleague):
    ana = colleague()
    ana.guess()
    ana.edit(1, "tag", 0, "DET")
    ana.edit(3, "check")
    me.edit(1, "tag", 0, "PRON")
    me.upload(flex(river=(later := changed(RIVER, "far", "away"))).encode(), "later.flextext")
    me.accept()
    me.upload(ana.export("all"), "ana.conllu")
    assert me.accept()["kind"] == "draft"
    assert me.column(3, "gloss")[3] == "away" and me.sentence(3)["checked"]
    assert read(me.path).upos[:2] == ["PRON", "_"]
    settle(me, take=False)
    for what in "all", "checked":
        me.upload(ana.export(what), "again.conllu")
        assert counts(me.accept()) == {} and me.status()["disagreements"] == 0
    assert [reading["name"] for reading in me.files()["readings"]] == ["later.flextext"]
    me.upload(flex(river=changed(later, "heron", "egret")).encode(), "last.flextext")
    assert counts(me.accept()) == {"label": 1}


def test_a_project_of_format_1_is_taken_in(bench):
    saved = Path(__file__).parents[1] / "saved/format-1/project.bluejay.gz"
    bench.upload(gzip.decompress(saved.read_bytes()), "old.bluejay")
    bench.accept()
    assert (bench.status()["sentences"], bench.status()["checked"]) == (3, 1)
    assert bench.column(1, "xpos")[0] == "art"


@pytest.mark.parametrize(
    "fault",
    [
        "DROP TABLE word_tags",
        "DROP TABLE edits; CREATE VIEW edits AS SELECT 1 AS number, 'x' AS description",
        "UPDATE sentences SET conllu = x'00'",
        "UPDATE sentences SET conllu = 'nonsense'",
        "UPDATE sentences SET conllu = ''",
        "UPDATE readings SET about = '[]'",
        "UPDATE readings SET base = x'00'",
        "DELETE FROM history",
        "PRAGMA user_version = 9",
    ],
)
def test_a_faulty_project_is_refused(fault, me, bench_of_another):
    with closing(sqlite3.connect(":memory:")) as faulty:
        faulty.deserialize(bench_of_another)
        faulty.executescript(fault)
        with pytest.raises(InputError, match=r"^theirs\.bluejay") as refusal:
            me.upload(faulty.serialize(), "theirs.bluejay")
    assert type(refusal.value) is InputError  # and no alarm about my own project
    assert me.proposal() is None


@pytest.fixture
def bench_of_another(tmp_path):
    (text := tmp_path / "other.txt").write_text(TEXT, encoding="utf-8")
    with closing(Bench(tmp_path / "other.bluejay", text)) as bench:
        return bench.workbench.project.serialized()


def test_merging_writes_a_new_project_and_leaves_the_open_one(me, colleague, tmp_path):
    ana = colleague()
    me.edit(1, "tag", 0, "DET")
    ana.edit(1, "tag", 1, "NOUN")
    before, output = me.path.read_bytes(), tmp_path / "both.bluejay"
    (merged := bluejay.merge(me.path, ana.path)).write(output)
    assert me.path.read_bytes() == before
    with pytest.raises(UsageError, match="is a workbench project"):
        merged.write(output)
    bluejay.merge(read(output), read(output)).write(again := tmp_path / "again.bluejay")
    assert read(again).upos[:2] == ["DET", "NOUN"]
    with closing(Bench(output)) as both:
        assert both.undo()["description"] == "taking in ana.bluejay"
        assert both.stored() == me.stored()
