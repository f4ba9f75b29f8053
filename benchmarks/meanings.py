"""How often a word's likely meanings match its real glosses, and what translations gain `gloss`.

python -m benchmarks.meanings accuracy CORPUS...
python -m benchmarks.meanings fit CORPUS...
python -m benchmarks.meanings gloss CORPUS... [--sentences 0 5 100]

A CORPUS is a glossed and translated CoNLL-U file, or one of the shared task, named as for
benchmarks.glossing. `gloss` takes only those.
"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Prefix
from scipy.optimize import minimize

import bluejay
from benchmarks.experiments import Figures, Results, add_common_options, print_table
from benchmarks.glossing import hidden, percent, shared_task
from bluejay import Corpus
from bluejay.components.glossing.analyses import letters_of
from bluejay.components.glossing.meanings import WEIGHTS, Candidates, likely_meanings
from bluejay.components.glossing.translations import words_of_gloss
from bluejay.data import leipzig
from bluejay.data.arrays import Floats, first_rows
from bluejay.evidence.translations.words import plain
from bluejay.io.misc import lines_of

WORDS = 20_000
STRONG = 0.5


def read(path: Path) -> Corpus:
    return bluejay.read(path) if path.exists() else shared_task(path, "dev")[0]


def opening(corpus: Corpus, words: int) -> Corpus:
    return corpus.take(first_rows(np.arange(len(corpus)), np.diff(corpus.offsets), words))


def with_translations(corpus: Corpus, translations: Iterable[tuple]) -> Corpus:
    both = zip(corpus.headers, translations, strict=True)
    return replace(corpus, headers=[header._replace(translations=own) for header, own in both])


def gloss_words(line: str) -> set[str]:
    return {
        word for _, cell in leipzig.cut(line) for word in words_of_gloss(cell) if word.isalpha()
    }


def real_glosses(corpus: Corpus) -> dict[str, set[str]]:
    """The words of each word's glosses, if they are not all grammatical labels."""
    found = defaultdict[str, set[str]](set)
    for word, gloss in set(zip(corpus.form.map(letters_of), corpus.glosses, strict=True)):
        found[word] |= gloss_words(gloss)
    return {word: glosses for word, glosses in found.items() if glosses}


def matches(meaning: str, glosses: Iterable[str]) -> bool:
    """`walked` matches `walk`, but `went` does not match `go`, and no synonym does."""
    word = plain(meaning)
    return any(
        word == gloss or Prefix.similarity(word, gloss) >= max(3, len(gloss) - 2, len(word) - 3)
        for gloss in glosses
    )


def accuracy(options: Namespace) -> None:
    rows = {}
    for path in options.files:
        corpus = opening(read(path), WORDS)
        words, real = corpus.form.map(letters_of), real_glosses(corpus)
        found, counts = likely_meanings(corpus, words), words.counts()
        order = np.random.default_rng(0).permutation(len(corpus))
        shuffled = with_translations(corpus, (corpus.headers[at].translations for at in order))
        by_chance = likely_meanings(shuffled, words)
        right = {w: [matches(m.text, real[w]) for m in found.get(w, ())] for w in real}
        common = [right[word] for word in real if counts[word] >= 3]
        strong = [right[w][0] for w in real if w in found and found[w][0].strength >= STRONG]
        rows[path.name.partition(".")[0]] = {
            "with a meaning": percent([word in found for word in real]),
            "first": percent([any(own[:1]) for own in right.values()]),
            "of three": percent([*map(any, right.values())]),
            "first, used 3 times": percent([any(own[:1]) for own in common]),
            "of three, used 3 times": percent([*map(any, common)]),
            "strong": 100 * len(strong) / len(real),
            "strong and right": percent(strong),
            "with a meaning, shuffled": percent([word in by_chance for word in real]),
        }
    show(rows)


def show(rows: dict[str, Figures]) -> None:
    columns = list(next(iter(rows.values())))
    means = {name: np.nanmean([row[name] for row in rows.values()]) for name in columns}
    cells = (
        [n, *(f"{row[c]:.1f}" for c in columns)] for n, row in (rows | {"mean": means}).items()
    )
    print_table(["", *columns], cells)


def fit(options: Namespace) -> None:
    """Each text counts the same, at each of three sizes."""
    lessons = []
    for corpus in map(read, options.files):
        for text in (opening(corpus, words) for words in (500, 3000, WORDS)):
            found, real = Candidates.of(text, text.form.map(letters_of)), real_glosses(text)
            glosses = [real.get(found.text.vocabulary[word], ()) for word in found.word.tolist()]
            right, kept = np.array([*map(matches, found.forms(), glosses)]), [*map(bool, glosses)]
            word = np.unique(found.word[kept], return_inverse=True)[1]
            lessons.append((found.features()[kept], word, right[kept]))

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, slope = 0.0, np.zeros(len(weights))
        for features, word, right in lessons:
            odds = np.exp(features @ weights)
            every = 1 + np.bincount(word, odds)
            true = np.bincount(word, odds * right) + (np.bincount(word, right) == 0)
            total += np.log(every / true).mean()
            slope += odds * (1 / every[word] - right / true[word]) @ features / len(every)
        return total, slope

    weights = minimize(loss, np.zeros(len(WEIGHTS)), jac=True, method="L-BFGS-B").x
    print(dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True)))


def glossed(path: Path, given: int, translated: bool, threads: int | None) -> Figures:
    """From the last `WORDS` words or so, which end in the scored ones."""
    gold, training = shared_task(path, "dev")
    rest = max(np.searchsorted(gold.offsets, len(gold.form) - WORDS), given)
    gold = gold.take(np.r_[:given, rest : len(gold)])
    text = hidden(gold, given)
    text = text if translated else with_translations(text, [()] * len(text))
    lines = bluejay.gloss(text, threads=threads).corpus, gold
    start = gold.offsets[training - rest + given]
    pairs = list(zip(*(lines_of(own)["gloss"][start:] for own in lines), strict=True))
    stems = [(gloss_words(found), words) for found, real in pairs if (words := gloss_words(real))]
    return {
        "lines": percent([found == real for found, real in pairs]),
        "stems": percent([found == real for found, real in stems]),
    }


def gloss(options: Namespace) -> None:
    results, rows = Results(options.runs, options.report), defaultdict[str, Figures](dict)
    for given in options.sentences:
        for path in options.files:
            for name, translated in ("without", False), ("with", True):
                run = partial(glossed, path, given, translated, options.threads)
                found = results.get({"corpus": path.name, "given": given, name: True}, run) or {}
                rows[path.name] |= {f"{given}: {key} {name}": found[key] for key in found}
    show(rows)


def main() -> None:
    jobs = {job.__name__: job for job in (accuracy, fit, gloss)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sentences", type=int, nargs="+", default=[0, 5, 100])
    add_common_options(parser, "meanings")
    options = parser.parse_args()
    jobs[options.job](options)


if __name__ == "__main__":
    main()
