"""The workbench's speed, and its accuracy beside `parse`, measured through its server.

python -m benchmarks.workbench edits benchmark/sl.conllu --words 50000
python -m benchmarks.workbench large --words 1000000
python -m benchmarks.workbench accuracy field/yrl.conllu.gz --sentences 100
"""

import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import bluejay
from benchmarks import invented
from benchmarks.workbench_client import Json, Session
from bluejay import Corpus
from bluejay.data import provenance

LABELS = ("lemma", "upos", "feats", "head", "deprel")
HELD_OUT_FROM = 500
SEARCHES = [
    {"text": "ta", "match": "whole"},
    {"text": "li", "match": "part"},
    {"text": "n", "match": "end", "tag": "NOUN", "status": "guessed"},
    {"relation": "obj"},
    {"doubtful_first": True},
]


class Times(defaultdict[str, list[float]]):
    def __init__(self) -> None:
        super().__init__(list)

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self[name].append(1000 * (time.perf_counter() - start))

    def show(self) -> None:
        print("| wall time in ms | times | median | slowest |\n|---|---|---|---|")
        for name, times in self.items():
            print(f"| {name} | {len(times)} | {median(times):,.0f} | {max(times):,.0f} |")


def shuffled(treebank: Path) -> Corpus:
    """Its words and labels, with no comments and no MISC."""
    whole = bluejay.read(treebank)
    columns = {name: getattr(whole, name) for name in LABELS}
    gold = replace(unlabelled(whole), **columns)
    return gold.take(np.random.default_rng(0).permutation(len(gold)))


def unlabelled(corpus: Corpus) -> Corpus:
    return Corpus.from_words(corpus.form.tolist(), corpus.offsets)


def rows(gold: Corpus, sentence: int) -> list[Json]:
    words = range(*gold.offsets[sentence : sentence + 2])
    return [{name: getattr(gold, name)[word] for name in LABELS} for word in words]


def edit_some(session: Session, times: Times, name: str, count: int = 20) -> None:
    sentence = session.call("sentence", number=session.status["sentences"] // 2)
    for turn in range(count):
        with times.of(name):
            sentence = session.change(sentence, "gloss", 0, f"gloss {turn}")


def edits(folder: Path, treebank: Path, words: int, rounds: int) -> None:
    """How soon an edit is saved, and how soon new guesses follow."""
    gold, times = shuffled(treebank), Times()
    gold = gold.take(np.flatnonzero(gold.offsets[1:] <= words))
    print(gold)
    bluejay.write(unlabelled(gold), text := folder / "text.conllu")
    with times.of("the first guesses, from the command's start"):
        session = Session("annotate", text)
        session.wait()
    with session:
        for _ in range(rounds):
            word = session.call("words", tagged=False, limit=1)[0]["form"]
            tag = gold.upos[gold.form.tolist().index(word)]
            with times.of("new guesses after a tagged word"):
                session.call("tag_word", word=word, tag={"name": tag})
                session.wait()
        for _ in range(rounds):
            number = session.call("next", after=0, skipped=[])["number"]
            session.correct(number, rows(gold, number - 1))
            with times.of("new guesses after a checked sentence"):
                session.wait()
        edit_some(session, times, "an edit")
        session.call("learn")
        edit_some(session, times, "an edit, while learning")
    times.show()


def large(folder: Path, words: int, rounds: int) -> None:
    """Searching and moving on in a large project, each time just after an edit."""
    invented.write(words, text := folder / "text.tok")
    times = Times()
    with times.of("the page, from the command's start"):
        session = Session("annotate", text)
    with session:
        with times.of("the first guesses"):
            session.call("status")
            while session.status["draft"] == 0:
                edit_some(session, times, "an edit, while learning", 1)
                time.sleep(0.2)
        edit_some(session, times, "an edit, while guesses are written")
        for _ in range(rounds):
            with times.of("the next sentence"):
                sentence = session.call("next", after=0, skipped=[])
            for query in SEARCHES:
                sentence = session.change(sentence, "tag", 0, {"name": "NOUN"})
                with times.of("a search"):
                    session.call("search", limit=100, **query)
            with times.of("the words worth tagging"):
                session.call("words", tagged=False, limit=60)
            with times.of("checking a sentence"):
                session.change(sentence, "check")
    times.show()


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
        (exported := folder / "export.conllu").write_bytes(session.call("export", what="all"))
    finished, rest = (gold.take(np.arange(*ends)) for ends in pairwise((0, sentences, len(gold))))
    given = provenance.with_checked(Corpus.join([finished, unlabelled(rest)]), range(sentences))
    ours, at_once = bluejay.read(exported), bluejay.parse(given).corpus
    print(f"{treebank.name}: {sentences} sentences took {count:,} edits")
    print(f"LAS: workbench {attachment(gold, ours, start):.1f}", end=", ")
    print(f"parse {attachment(gold, at_once, start):.1f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(required=True)
    for part, defaults in [
        (edits, {"words": 50_000, "rounds": 10}),
        (large, {"words": 1_000_000, "rounds": 5}),
        (accuracy, {"sentences": 100, "learn_every": 1}),
    ]:
        options = parts.add_parser(part.__name__, help=part.__doc__)
        options.set_defaults(part=part)
        if part is not large:
            options.add_argument("treebank", type=Path)
        for name, default in defaults.items():
            options.add_argument(f"--{name.replace('_', '-')}", type=int, default=default)
    arguments = vars(parser.parse_args())
    with TemporaryDirectory() as folder:
        arguments.pop("part")(Path(folder), **arguments)


if __name__ == "__main__":
    main()
