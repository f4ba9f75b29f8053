"""The accuracy of `tag`: by lexicon, by corpus size, part by part, and its calibration.

python -m benchmarks.tagging TREEBANK... [--tables lexicon size ablation calibration suggest]

The labels make the lexicons and score the result. The tagger sees only the words.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from bluejay.annotator.tag_prior.views import Tagged, views_of

import bluejay
from bluejay.annotator import chain_tagger as learning
from bluejay.annotator.given_tags import Given
from bluejay.annotator.tag_prior.fitting import fit_rounds
from bluejay.annotator.tag_prior.prior import TagPrior
from bluejay.annotator.tag_prior.profile import Profile
from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS, to_twelve
from bluejay.threads import serial_blas, using_threads

Row = tuple[str, list[float]]


@dataclass(frozen=True, eq=False)
class Treebank:
    name: str
    gold: Corpus

    @property
    def words(self) -> Corpus:
        return Corpus.from_sentences(self.gold.text)

    def first(self, words: int) -> "Treebank":
        sentences = min(int(self.gold.offsets.searchsorted(words)), len(self.gold))
        return Treebank(self.name, self.gold.take(np.arange(sentences)))

    def lexicon(self, size: int) -> Lexicon | None:
        """The commonest words, each with its commonest tag."""
        return Tagged(self.gold.text, self.gold.upos.index_in(UPOS)).lexicon(size) if size else None

    def right(self, tags: Column, coarse: bool = True) -> Bools:
        name = to_twelve if coarse else str
        return tags.map(name).equals(self.gold.upos.map(name))

    def accuracy(self, tags: Column, coarse: bool = True) -> float:
        return 100 * float(self.right(tags, coarse).mean())


@cache
def tagged(treebank: Treebank, entries: int) -> Corpus:
    return bluejay.tag(treebank.words, lexicon=treebank.lexicon(entries)).corpus


def by_lexicon(treebanks: list[Treebank]) -> Iterator[Row]:
    for entries in 0, 50, 200, 1000:
        yield f"{entries:,} words", [t.accuracy(tagged(t, entries).upos) for t in treebanks]
    for entries in 0, 200:
        figures = [t.accuracy(tagged(t, entries).upos, coarse=False) for t in treebanks]
        yield f"{entries} words, on 17 tags", figures
    yield "200 words, looked up", [t.accuracy(looked_up(t)) for t in treebanks]


def looked_up(treebank: Treebank) -> Column:
    lexicon = treebank.lexicon(200)

    def tag_of(word: str) -> str:
        shape = "NUM" if any(map(str.isdigit, word)) else "NOUN"
        return (*lexicon.lookup(word), shape if any(map(str.isalnum, word)) else "PUNCT")[0]

    return treebank.gold.form.map(tag_of)


def by_size(treebanks: list[Treebank]) -> Iterator[Row]:
    for entries in 0, 200:
        for words in 2000, 5000, 10_000, 20_000:
            parts = [treebank.first(words) for treebank in treebanks]
            figures = [part.accuracy(tagged(part, entries).upos) for part in parts]
            yield f"{words:,} words, lexicon of {entries}", figures
        yield f"all, lexicon of {entries}", [t.accuracy(tagged(t, entries).upos) for t in treebanks]


def ablation(treebanks: list[Treebank]) -> Iterator[Row]:
    for entries in 0, 200:
        results = [dict(_stages(treebank, entries)) for treebank in treebanks]
        for name in results[0]:
            yield f"{name}, lexicon of {entries}", [result[name] for result in results]


def _stages(treebank: Treebank, entries: int) -> Iterator[tuple[str, float]]:
    prior, words, full = TagPrior.load(), treebank.words, learning.Recipe()
    text, profile = words.text, Profile.of(words.text)
    alone = replace(full, iterations=0)
    stages = {
        "the first round of the prior": (prior.rounds[:1], alone),
        "the prior alone": (prior.rounds, alone),
        "CE on the first round": (prior.rounds[:1], full),
        "CE with no output cost": (prior.rounds, replace(full, beta=0)),
        "CE with no input cost": (prior.rounds, replace(full, alpha=0)),
        "everything": (prior.rounds, full),
    }
    for name, (rounds, recipe) in stages.items():
        evidence = treebank.lexicon(entries), False, Given.of(words)
        beliefs = learning.believe(text, profile, TagPrior(rounds), *evidence)
        tags = learning.refine(text, beliefs, recipe).predict(text).tags
        yield name, treebank.accuracy(Column.coded(tags, UPOS))


def calibration(treebanks: list[Treebank]) -> Iterator[Row]:
    """On all 17 tags. The error is the mean gap between confidence and accuracy, over ten bins."""
    for entries in 0, 200:
        rows: dict[str, list[float]] = {}
        for treebank in treebanks:
            result = tagged(treebank, entries)
            sure = provenance.confidence(result, "tag")
            right = treebank.right(result.upos, coarse=False)
            gaps = np.bincount(np.minimum(10 * sure, 9).astype(int), sure - right)
            figures = {
                "mean confidence": sure.mean(),
                "calibration error": abs(gaps).sum() / len(sure),
                "right at 0.9 or more": right[sure >= 0.9].mean(),
                "right under 0.5": right[sure < 0.5].mean(),
            }
            for name, figure in figures.items():
                rows.setdefault(f"{name}, lexicon of {entries}", []).append(100 * figure)
        yield from rows.items()


def suggestions(treebanks: list[Treebank]) -> Iterator[Row]:
    yield "the 200 commonest", [t.accuracy(tagged(t, 200).upos) for t in treebanks]
    yield "four rounds of 50 from `suggest`", [_after_suggestions(t) for t in treebanks]


def _after_suggestions(treebank: Treebank) -> float:
    words, answers = treebank.words, treebank.lexicon(len(treebank.gold.form))
    entries: dict[str, tuple[str, ...]] = {}
    for _ in range(4):
        for row in bluejay.suggest(words, lexicon=entries or None, count=50):
            first = treebank.gold.form.equals(Column.filled(len(words.form), row.word)).argmax()
            entries[row.word] = answers.lookup(row.word) or (treebank.gold.upos[first],)
    return treebank.accuracy(bluejay.tag(words, lexicon=entries).corpus.upos)


def headwords(treebanks: list[Treebank]) -> Iterator[Row]:
    """For treebanks with lemmas: a lexicon of the 200 commonest content lemmas."""

    def with_lemmas(treebank: Treebank, inside: bool) -> float:
        gold = treebank.gold
        content = gold.upos.test(lambda tag: tag in ("NOUN", "VERB", "ADJ", "ADV"))
        lemmas = Corpus.from_sentences([gold.lemma.take(content).tolist()]).text
        lexicon = Tagged(lemmas, gold.upos.index_in(UPOS)[content]).lexicon(200)
        lexicon = lexicon if inside else _WholeWords(lexicon.entries)
        return treebank.accuracy(bluejay.tag(treebank.words, lexicon=lexicon).corpus.upos)

    yield "no lexicon", [t.accuracy(tagged(t, 0).upos) for t in treebanks]
    yield "200 headwords, as whole words only", [with_lemmas(t, False) for t in treebanks]
    yield "200 headwords, also inside words", [with_lemmas(t, True) for t in treebanks]


def left_out(treebanks: list[Treebank]) -> Iterator[Row]:
    """Fit a prior to the treebanks, and score each by the networks that did not see it."""
    views = [
        views_of(number, Tagged(t.gold.text, t.gold.upos.index_in(UPOS)), seed=0)
        for number, t in enumerate(treebanks)
    ]
    with using_threads(None), serial_blas():
        *_, (_, guesses) = fit_rounds([view for each in views for view in each], seed=0)
    for position, name in enumerate(("no lexicon", "200 words")):
        figures = []
        for number, (treebank, each) in enumerate(zip(treebanks, views, strict=True)):
            view, guess = each[position], guesses[number * len(each) + position]
            tags = view.evidence.revise(guess).argmax(axis=1)[view.profile.text.words]
            figures.append(treebank.accuracy(Column.coded(tags, UPOS)))
        yield name, figures


class _WholeWords(Lexicon):
    def parts(self, word: str) -> list:
        return []


TABLES: dict[str, Callable[[list[Treebank]], Iterator[Row]]] = {
    "lexicon": by_lexicon,
    "size": by_size,
    "ablation": ablation,
    "calibration": calibration,
    "suggest": suggestions,
    "headwords": headwords,
    "left-out": left_out,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--tables", nargs="+", choices=list(TABLES), default=list(TABLES)[:-2])
    options = parser.parse_args()
    treebanks = [Treebank(path.stem, bluejay.read(path)) for path in options.treebanks]
    for table in options.tables:
        print(f"\n| {table} | {' | '.join(t.name for t in treebanks)} | mean |")
        print("|---" * (len(treebanks) + 2) + "|")
        for name, figures in TABLES[table](treebanks):
            cells = " | ".join(f"{figure:.1f}" for figure in (*figures, np.mean(figures)))
            print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
