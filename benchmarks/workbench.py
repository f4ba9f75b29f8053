"""The workbench's speed, and its accuracy beside `parse`, measured through its server.

python -m benchmarks.workbench edits benchmark/sl.conllu --words 50000
python -m benchmarks.workbench glosses ddo-train.txt.gz ddo-dev.txt.gz ddo-test.txt.gz
python -m benchmarks.workbench large --words 1000000
python -m benchmarks.workbench accuracy field/yrl.conllu.gz --sentences 100
"""

import resource
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import bluejay
from benchmarks import invented
from benchmarks.workbench_client import Json, Session
from benchmarks.workbench_glosses import glosses
from benchmarks.workbench_timing import Times, first_words, on_screen, place_of, undo
from bluejay import Corpus
from bluejay.data import provenance

LABELS = ("lemma", "upos", "feats", "head", "deprel")
HELD_OUT_FROM = 500
SEARCHES = [
    {"conditions": [["ta"]]},
    {"conditions": [["-li-", "word"]]},
    {"conditions": [["-n", "word"], ["NOUN", "tag"]], "status": "guessed tag"},
    {"conditions": [["obj", "relation"]], "axes": ["tag", "order"]},
    {"least_sure_first": True},
]
MANY_WORDS = 1_000


def shuffled(treebank: Path) -> Corpus:
    """Its words and labels, with no comments and no MISC."""
    whole = bluejay.read(treebank)
    columns = {name: getattr(whole, name) for name in LABELS}
    gold = replace(unlabelled(whole), **columns)
    return gold.take(np.random.default_rng(0).permutation(len(gold)))


def unlabelled(corpus: Corpus) -> Corpus:
    return Corpus.of(corpus.offsets, form=corpus.form)


def rows(gold: Corpus, sentence: int) -> list[Json]:
    words = range(*gold.offsets[sentence : sentence + 2])
    return [{name: getattr(gold, name)[word] for name in LABELS} for word in words]


def edit_some(session: Session, times: Times, name: str, count: int = 20) -> None:
    sentence = session.call("sentence", number=session.status["sentences"] // 2)
    for turn in range(count):
        with times.of(name):
            sentence = session.change(sentence, "gloss", 0, f"gloss {turn}")


def edits(folder: Path, treebank: Path, words: int, rounds: int) -> None:
    """How soon new tags and trees follow an edit, and its undoing."""
    gold, times = first_words(shuffled(treebank), words), Times()
    print(gold)
    bluejay.write(unlabelled(gold), text := folder / "text.conllu")
    with times.opening(text, lambda own: own.call("sentence", number=1)) as session:
        with times.of("all first guesses, after those"):
            session.wait()
        for _ in range(rounds):
            tag_a_word(session, times, gold)
        session.wait()
        for mistake in islice(shared_mistakes(gold, exported(session, folder)), rounds):
            check_a_sentence(session, times, gold, *mistake)
        edit_some(session, times, "saving an edit, while learning")
        session.wait()
        for sentence in range(len(gold) - 3, len(gold)):
            session.change(session.call("sentence", number=sentence + 1), "check")
            with times.of("all guesses, after a checked sentence"):
                session.wait()
            undo(session)
            with times.of("all guesses, after undoing it"):
                session.wait()
        tag_many_words(session, times)


def exported(session: Session, folder: Path) -> Corpus:
    (path := folder / "export.conllu").write_bytes(session.call("export", what="all"))
    return bluejay.read(path)


def tag_a_word(session: Session, times: Times, gold: Corpus) -> None:
    """Its own tag shows with no learning, so the guesses for the words around it must change."""
    form = session.call("words", tagged=False, limit=1)[0]["form"]
    token = gold.form.tolist().index(form)
    look = partial(session.call, "sentence", number=place_of(gold, token)[0])
    tag = partial(session.call, "tag_word", word=form, tag={"name": gold.upos[token]})

    def around(sentence: Json) -> list[Json]:
        return [word for word in sentence["words"] if word["form"] != form]

    look()
    on_screen(session)
    for name, edit in ("a word tagged everywhere", tag), ("undoing that", partial(undo, session)):
        before = around(look())
        times.until_on_screen(session, name, edit, look, lambda s, old=before: around(s) != old)
    undo(session, back=False)


def shared_mistakes(gold: Corpus, guessed: Corpus) -> Iterator[tuple[int, int, str]]:
    """Two sentences, and a rare word that both have with one tag, and is guessed wrong in both."""
    sentences, used = defaultdict[tuple[str, str], list[int]](list), set[int]()
    for token in np.flatnonzero(~gold.upos.equals(guessed.upos)).tolist():
        sentences[gold.form[token], gold.upos[token]].append(place_of(gold, token)[0] - 1)
    for (form, _), found in sentences.items():
        if len(found) in (2, 3) and len({*found[:2]} - used) == 2:
            used.update(found[:2])
            yield found[0], found[1], form


def check_a_sentence(
    session: Session, times: Times, gold: Corpus, sentence: int, other: int, form: str
) -> None:
    """The next sentence has a word that was corrected in this one, and its tag must follow."""
    look = partial(session.call, "sentence", number=other + 1)

    def is_right(shown: Json) -> bool:
        pairs = zip(shown["words"], rows(gold, other), strict=True)
        return any(word["upos"] == own["upos"] for word, own in pairs if word["form"] == form)

    def then_look(edit: Callable[[], object]) -> Callable[[], object]:
        return lambda: (edit(), look())

    session.correct(sentence + 1, rows(gold, sentence))
    undo(session)  # the check alone, so that it can be timed
    corrected = session.call("sentence", number=sentence + 1)
    on_screen(session)
    check = then_look(partial(session.change, corrected, "check"))
    seen = times.until_on_screen(session, "a checked sentence", check, look, is_right)
    back = then_look(partial(undo, session))
    times.until_on_screen(session, "undoing the check", back, look, lambda shown: shown != seen)
    undo(session, back=False)


def tag_many_words(session: Session, times: Times) -> None:
    lines = session.call("search", limit=MANY_WORDS, conditions=[["VERB", "tag"]])["lines"]
    hits, look = [(line["id"], line["index"]) for line in lines], partial(session.call, "status")
    tag = partial(session.call, "retag", hits=hits, tag={"name": "VERB"})
    back = partial(undo, session)
    for name, edit in (f"{len(hits):,} words tagged", tag), ("undoing those", back):
        with times.of(f"all guesses, after {name}"):
            times.until_on_screen(session, name, edit, look)
            session.wait()


def large(folder: Path, words: int, rounds: int) -> None:
    """Editing, searching and moving on in a large project, while it learns and afterwards."""
    invented.write(words, text := folder / "text.tok")
    times = Times()
    with times.opening(text, lambda own: own.call("sentence", number=1)) as session:
        with times.of("all first guesses, after those"):
            while session.call("search", limit=1, status="guessed tag")["total"] < 0.99 * words:
                edit_some(session, times, "saving an edit, during the first round", 2)
                time.sleep(3)
        for _ in range(rounds):
            with times.of("the next sentence"):
                sentence = session.call("next", after=0, skipped=[])
            for query in SEARCHES:
                with times.of("saving an edit"):
                    sentence = session.change(sentence, "tag", 0, {"name": "NOUN"})
                with times.of("a search, just after an edit"):
                    session.call("search", limit=100, **query)
            with times.of("the words worth tagging"):
                session.call("words", tagged=False, limit=60)
            look = partial(session.call, "sentence", number=sentence["number"])
            sentence = look()
            on_screen(session)
            check = partial(session.change, sentence, "check")
            times.until_on_screen(session, "a checked sentence", check, look)
            times.until_on_screen(session, "undoing the check", partial(undo, session), look)
            undo(session, back=False)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"The largest process took {peak / 1e6:.1f} GB")


def attachment(gold: Corpus, guessed: Corpus, start: int) -> float:
    """LAS from a sentence on, with punctuation and without relation subtypes."""
    relations = [c.deprel.map(lambda name: name.partition(":")[0]) for c in (gold, guessed)]
    right = (gold.heads == guessed.heads) & relations[0].equals(relations[1])
    return 100 * right[gold.offsets[start] :].mean()


def accuracy(folder: Path, treebank: Path, sentences: int, learn_every: int) -> None:
    """LAS after sentences are corrected one by one, and that of `parse` given them at once."""
    gold = shuffled(treebank)
    start = max(min(HELD_OUT_FROM, len(gold) // 2), sentences)
    bluejay.write(unlabelled(gold), text := folder / "text.conllu")
    with Session("annotate", text) as session:
        session.wait()
        count = 0
        for sentence in range(sentences):
            count += session.correct(sentence + 1, rows(gold, sentence))
            if (sentence + 1) % learn_every == 0 or sentence + 1 == sentences:
                session.wait()
        ours = exported(session, folder)
    finished, rest = (gold.take(np.arange(*ends)) for ends in pairwise((0, sentences, len(gold))))
    given = provenance.with_checked(Corpus.join([finished, unlabelled(rest)]), range(sentences))
    at_once = bluejay.parse(given).corpus
    print(f"{treebank.name}: {sentences} sentences took {count:,} edits")
    print(f"LAS: workbench {attachment(gold, ours, start):.1f}", end=", ")
    print(f"parse {attachment(gold, at_once, start):.1f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    for part, defaults in [
        (edits, {"words": 50_000, "rounds": 10}),
        (glosses, {"words": 50_000, "rounds": 10}),
        (large, {"words": 1_000_000, "rounds": 5}),
        (accuracy, {"sentences": 100, "learn_every": 1}),
    ]:
        options = parts.add_parser(part.__name__, help=part.__doc__)
        options.set_defaults(part=part)
        if part is glosses:
            options.add_argument("corpus", type=Path, nargs="+")
        elif part is not large:
            options.add_argument("treebank", type=Path)
        for name, default in defaults.items():
            options.add_argument(f"--{name.replace('_', '-')}", type=int, default=default)
    arguments = vars(parser.parse_args())
    with TemporaryDirectory() as folder:
        arguments.pop("part")(Path(folder), **arguments)


if __name__ == "__main__":
    main()
