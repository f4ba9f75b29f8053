"""What releases 56a6841 and df641db saved still opens whole, through the public API alone.

tests/saved/README.md describes the files, and the notation of those that end in `.expected`.
"""

import gzip
import shutil
from itertools import product
from pathlib import Path

import pytest

import bluejay

pytestmark = pytest.mark.quick

DATA = Path(__file__).parent
LABELS = ("lemma", "upos", "xpos", "feats", "head", "deprel")
MARKS = {"unknown": "", "guessed": "?", "given": "!"}

TAGGERS = [
    "format-1/tagger.model",
    "format-1/vote.model",
    "format-1/default-tagger.model",
    "format-2/default-tagger.model",
    "format-2/fast-tagger.model",
    "format-2/vote.model",
]
PARSERS = [
    "format-1/parser.model",
    "format-1/dmv.model",
    "format-2/parser.model",
    "format-2/parser-from-tags.model",
    "format-2/parser-with-tagger.model",
    "format-2/dmv.model",
]
PRIORS = ["format-1/tags.prior", "format-1/arcs.prior", "format-2/whole.prior"]
DRAFTS = ["format-1/draft.conllu", "format-2/draft.conllu", "format-2/interlinear.conllu"]
COPIES = ["format-2/copy.flextext", "format-2/copy.eaf", "format-2/copy.sfm"]
PROJECTS = ["format-1/project.bluejay", "format-2/project.bluejay"]

NOUNS, VERBS = ["mirot", "sobot", "kenot", "lupot"], ["toluk", "sanuk", "pekuk"]


@pytest.fixture
def unpacked(tmp_path):
    """A copy of a file, since opening it may upgrade it."""

    def copy_of(name):
        path = tmp_path / Path(name).name
        if name in PROJECTS:
            path.write_bytes(gzip.decompress((DATA / f"{name}.gz").read_bytes()))
        else:
            shutil.copyfile(DATA / name, path)
        return path

    return copy_of


def expected(name):
    """The comments and rows of each sentence."""
    for block in (DATA / f"{name}.expected").read_text(encoding="utf-8").split("\n\n"):
        lines = block.splitlines()
        comments = dict(line[2:].split(" = ", 1) for line in lines if line.startswith("# "))
        yield comments, [line.split() for line in lines if not line.startswith("# ")]


def cell(word, label):
    value = getattr(word, label)
    return f"{'_' if value is None else value}{MARKS[word.status[label]]}"


def assert_as_expected(corpus, name):
    for number, (sentence, (comments, rows)) in enumerate(
        zip(corpus, expected(name), strict=True), 1
    ):
        assert [word.form for word in sentence] == [row[0] for row in rows]
        assert sentence.checked == ("checked" in comments), f"sentence {number}"
        assert comments.items() <= sentence.comments.items()
        for word, (_, *cells, of_tag, of_head, misc) in zip(sentence, rows, strict=True):
            where = f"sentence {number}, word {word.id}"
            wanted = {label: c for label, c in zip(LABELS, cells, strict=True) if c != "*"}
            assert {label: cell(word, label) for label in wanted} == wanted, where
            for label, sure, written in (
                ("upos", word.confidence, of_tag),
                ("head", word.head_confidence, of_head),
            ):
                if word.status[label] == "guessed" and word.status["xpos"] != "given":
                    wanted = None if written == "_" else float(written)
                    # Those releases did not round the weights to bytes.
                    assert sure == pytest.approx(wanted, abs=0.021), where
            assert set(misc.split("|")) - {"_"} <= set(word.misc.split("|")), where


def annotated_by(model, name):
    if name in ("format-1/tagger.model", "format-1/vote.model"):
        text = [["the", "saw", "saw", "a", "yak"], ["this", "duck", "hears", "the", "hen"]]
    else:
        text = bluejay.read(DATA / "sentences.conllu")
    if name.endswith("dmv.model"):
        text = text.take([2])  # it holds no tagger, and only this sentence has tags
    annotate = bluejay.parse if name in PARSERS else bluejay.tag
    return annotate(text, model=model, threads=1).corpus


def story():
    """Sentences of the invented language, with no labels."""
    before = [[], ["ka"], ["bela"], ["ni", "dura"]]
    after = [[], ["zindot"], ["ka", "fina", "sobot"], ["po", "mirot"], ["su", "ni", "kenot"]]
    parts = product(before, NOUNS, VERBS, after)
    return [[*first, noun, verb, *rest, "."] for first, noun, verb, rest in parts]


def test_every_file_is_tested():
    found = {path.relative_to(DATA).as_posix() for path in DATA.glob("format-[12]/*.*")}
    names = {name.removesuffix(".gz").removesuffix(".expected") for name in found}
    assert names == {*TAGGERS, *PARSERS, *PRIORS, *DRAFTS, *COPIES, *PROJECTS}


@pytest.mark.parametrize("name", TAGGERS + PARSERS)
def test_a_model_gives_the_labels_of_its_release(name):
    assert_as_expected(annotated_by(DATA / name, name), name)


@pytest.mark.parametrize("name", TAGGERS + PARSERS)
def test_a_model_that_is_saved_again_loses_nothing(name, tmp_path):
    bluejay.load(DATA / name).save(tmp_path / "again.model")
    assert_as_expected(annotated_by(bluejay.load(tmp_path / "again.model"), name), name)


@pytest.mark.parametrize("name", [name for name in TAGGERS if name.endswith("-tagger.model")])
def test_a_tagger_keeps_the_tag_names_of_its_lexicon(name):
    tagger = bluejay.load(DATA / name)
    own = {"art": "DET", "qual": "ADJ", "n": "NOUN", "prep": "ADP", "v": "VERB"}
    assert own.items() <= set(zip(tagger.tags, tagger.upos, strict=True))


@pytest.mark.parametrize("name", PRIORS)
def test_a_prior_gives_a_full_result(name):
    text = story()[::7]
    tagged = bluejay.tag(text, prior=DATA / name, threads=1).corpus
    parsed = bluejay.parse(text, prior=DATA / name, threads=1).corpus
    for corpus, labels in (tagged, ["upos"]), (parsed, ["upos", "head", "deprel"]):
        assert [[word.form for word in sentence] for sentence in corpus] == text
        statuses = {word.status[label] for s in corpus for word in s for label in labels}
        assert statuses == {"guessed"}
    assert all([word.head for word in sentence].count(0) == 1 for sentence in parsed)


def test_a_prior_of_format_2_still_teaches_its_own_tags():
    """It was fitted with nouns and verbs swapped, so the shipped one cannot stand in for it."""
    corpus = bluejay.tag(story(), prior=DATA / "format-2/whole.prior", threads=1).corpus
    tagged = set(zip(corpus.form, corpus.upos, strict=True))
    assert {tag for form, tag in tagged if form in NOUNS} == {"VERB"}
    assert {tag for form, tag in tagged if form in VERBS} == {"NOUN"}


@pytest.mark.parametrize("name", DRAFTS + COPIES + PROJECTS)
def test_every_cell_keeps_its_value_and_status(name, unpacked):
    assert_as_expected(bluejay.read(unpacked(name)), name)


@pytest.mark.parametrize("name", DRAFTS + COPIES + PROJECTS)
def test_another_run_keeps_the_given_cells_and_takes_no_guess_for_one(name, unpacked):
    model = DATA / "format-2/parser-with-tagger.model"
    result = bluejay.parse(unpacked(name), model=model, threads=1).corpus
    for sentence, (_, rows) in zip(result, expected(name), strict=True):
        for word, row in zip(sentence, rows, strict=True):
            for label, before in zip(LABELS, row[1:7], strict=True):
                if before.endswith("!"):
                    assert cell(word, label) == before, (sentence.text, word.id, label)
                elif before.endswith("?"):
                    assert word.status[label] != "given", (sentence.text, word.id, label)


@pytest.mark.parametrize(
    ("name", "token"), [(PROJECTS[0], "3-4\tdidn't\t"), (PROJECTS[1], "4-5\tpoka\t")], ids=PROJECTS
)
def test_a_project_keeps_its_multiword_token(name, token, unpacked, tmp_path):
    bluejay.write(bluejay.read(unpacked(name)), path := tmp_path / "project.conllu")
    assert f"\n{token}" in path.read_text(encoding="utf-8")
