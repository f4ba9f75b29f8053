"""Keys a word in the workbench's Gloss view, beside typing with lookup and plain typing.

python -m benchmarks.keystrokes CORPUS [--sentences 300] [--every 25]

A typist who knows the right analyses glosses a bare text, through the page's own routes. A CORPUS
is as for `benchmarks.glossing`.
"""

import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

import bluejay
from benchmarks.experiments import print_table
from benchmarks.glossing import hidden, shared_task
from bluejay.data.lexicon import NO_LEXICON
from bluejay.data.morphemes import Analysis, line
from bluejay.io.options import ReadOptions
from bluejay.pipeline.editing.analysing import WordAnalysis
from bluejay.pipeline.editing.glossary import Glossary
from bluejay.pipeline.editing.offers import Offering, Place
from bluejay.pipeline.editing.sentence import EditedWord
from bluejay.workbench.interlinear import analysis_data, offers_data
from bluejay.workbench.opening import open_workbench
from bluejay.workbench.rounds import State
from bluejay.workbench.routes import Routes
from bluejay.workbench.workbench import Workbench
from bluejay.workbench.worker import QuickWorker, Worker

Json = dict[str, Any]
Ask = Callable[[Json, str, int, str], Json]
"""As the route `gloss_offers`, for one word: from an analysis, a line, a morpheme and a text."""
ENTER, TAB, DOWN, SKIP = "Enter", "Tab", "ArrowDown", "Space"
EDIT, BACKSPACE = "F2", "Backspace"
WAYS = "plain typing", "lookup", "lookup and completion", "bluejay"
EARLY_ROUNDS = 1, 3, 6, 12
"""A whole round follows these sentences too, since it is quick then."""


class Typist:
    """Reads the offers after each key, and takes one if that saves keys. Makes no slips."""

    def __init__(self, gold: Analysis, ask: Ask, completes: bool = True) -> None:
        self._breaks, self._glosses = line(gold, "form"), [m.gloss for m in gold]
        self._ask, self._completes = ask, completes

    def gloss(self, shown: Json) -> tuple[list[str], Json]:
        """The keys that accept the right analysis, and that analysis as the page then shows it."""
        plans = [
            (keys + more, result)
            for keys, analysis, is_typed in self._cuts(shown)
            for more, result in [self._glossed(analysis, is_typed)]
        ]
        return min(plans, key=lambda plan: len(plan[0]))

    def _cuts(self, shown: Json) -> Iterator[tuple[list[str], Json, bool]]:
        """The ways to the right breaks, and whether each ends in typing."""
        if self._is_cut(shown):
            yield [], shown, False
            if not self._wrong(shown):
                return
        breaks, old = self._breaks, shown["breaks"]
        starts = [breaks[:size] for size in range(len(breaks) if self._completes else 1)]
        endings = [breaks[breaks.index("-") :]] if "-" in breaks and self._completes else []
        for texts in starts, endings:
            for text in texts:
                offers = [
                    offer["analysis"] for offer in self._ask(shown, "form", 0, text)["offers"]
                ]
                right = [(rank, each) for rank, each in enumerate(offers, 1) if self._is_cut(each)]
                yield from (([*text, *[DOWN] * rank], each, False) for rank, each in right)
                if right or self._is_cut(shown):
                    break
        typed = self._ask(shown, "form", 0, breaks)["analysis"]
        yield [*breaks], typed, True
        if (same := Prefix.similarity(old, breaks)) and old != breaks:
            yield [*([BACKSPACE] * (len(old) - same) or [EDIT]), *breaks[same:]], typed, True

    def _glossed(self, analysis: Json, is_typed: bool) -> tuple[list[str], Json]:
        """Enter goes to the next blank, or after typed breaks to the first gloss, or accepts."""
        keys, at = [], -1
        for wrong in self._wrong(analysis):
            blanks = (i for i, m in enumerate(analysis["morphemes"]) if i > at and not m["gloss"])
            keys += [ENTER] if next(blanks, None) == wrong else [TAB] * (wrong - at)
            typed, analysis = self._filled(analysis, at := wrong)
            keys += typed
        return keys + [ENTER] * (1 + (is_typed and at < 0)), analysis

    def _filled(self, analysis: Json, at: int) -> tuple[list[str], Json]:
        gloss = self._glosses[at]
        for size in range(len(gloss) - 1 if self._completes else 1):
            offers = self._ask(analysis, "gloss", at, gloss[:size])["offers"]
            for rank, offer in enumerate(offers[: len(gloss) - size - 1], 1):
                if offer["analysis"]["morphemes"][at]["gloss"] == gloss:
                    return [*gloss[:size], *[DOWN] * rank], offer["analysis"]
        return [*gloss], self._ask(analysis, "gloss", at, gloss)["analysis"]

    def _is_cut(self, analysis: Json) -> bool:
        return analysis["breaks"].casefold() == self._breaks.casefold()

    def _wrong(self, analysis: Json) -> list[int]:
        pairs = zip(analysis["morphemes"], self._glosses, strict=True)
        return [at for at, (morpheme, gloss) in enumerate(pairs) if morpheme["gloss"] != gloss]


def plain_keys(form: str, gold: Analysis) -> int:
    """The breaks, unless they are the word itself; Tab; the glosses; Enter."""
    breaks = line(gold, "form")
    return len(breaks) * (breaks.casefold() != form.casefold()) + len(line(gold, "gloss")) + 2


def lookup_keys(
    word: EditedWord, gold: Analysis, glossary: Glossary, translation: str
) -> list[int]:
    """On the same page with no learner: without completions as one types, and with them."""
    offering = Offering(word, glossary, translation)
    shown = analysis_data(offering.first())

    def ask(analysis: Json, cell: str, at: int, text: str) -> Json:
        return offers_data(offering, analysis, Place(cell, at), text)

    return [len(Typist(gold, ask, completes).gloss(shown)[0]) for completes in (False, True)]


class Replayed(NamedTuple):
    number: int
    index: int
    keys: list[str]
    gold: Analysis


def replay(
    routes: Routes, gold: Sequence[Sequence[Analysis]], before: Callable[[int], None]
) -> Iterator[Replayed]:
    """Gloss the words that wait, in the text's order. `before` gets each sentence's number."""
    for number, analyses in enumerate(gold, 1):
        before(number)
        page = routes.gloss_page(number)
        sentence = next(own for own in page["sentences"] if own["number"] == number)
        for index, analysis in enumerate(analyses):
            if not (word := sentence["words"][index])["isWaiting"]:
                continue
            if not analysis or any({"form", "gloss"} - m.filled for m in analysis):
                yield Replayed(number, index, [SKIP], ())
                continue
            ask = partial(routes.gloss_offers, sentence["id"], index)
            keys, result = Typist(analysis, ask).gloss(word["analysis"])
            saved = routes.gloss_save(sentence["id"], [(index, result)], ["form", "gloss"])
            (sentence,) = saved["sentences"]
            yield Replayed(number, index, keys, analysis)


class Rounds:
    """The workbench's learning, in step with the typist, so that no machine's speed matters."""

    def __init__(self, workbench: Workbench, every: int) -> None:
        self._workbench, self._every = workbench, every
        arguments = workbench.project.path, {"threads": 1}
        self._whole, self._quick = Worker(*arguments), QuickWorker(*arguments)

    def ask(self) -> None:
        pass

    def watch(self, positions: Iterable[int]) -> None:
        pass

    def before(self, number: int) -> None:
        """A quick round for each sentence, after a whole round for some."""
        workbench, done = self._workbench, number - 1
        if not done:
            return
        state = State(workbench.outline.ids, False, asked=number)
        if done in EARLY_ROUNDS or done % self._every == 0:
            learned = self._whole.learn(state)
            workbench.take_draft(replace(learned.draft, asked=number))
            self._quick.start_from(learned.model)
        text = workbench.snapshot().take(rows := np.array([done]))
        workbench.take_draft(self._quick.redraft(state, state.ids[rows], text))


def measure(gold: bluejay.Corpus, every: int, folder: Path) -> Iterator[tuple[Replayed, list[int]]]:
    """Each word, with its keys in each of `WAYS`."""
    bluejay.write(hidden(gold, 0), text := folder / "text.conllu")
    waiting = open_workbench(folder / "text.bluejay", [text], ReadOptions(), None)
    rounds, glossary = Rounds(waiting.workbench, every), Glossary(NO_LEXICON)
    analyses = [gold.morphemes[start:end] for start, end in pairwise(gold.offsets.tolist())]
    with closing(waiting.workbench.project):
        for word in replay(Routes(waiting, rounds, ReadOptions()), analyses, rounds.before):
            if word.gold:
                form = gold.form[int(gold.offsets[word.number - 1]) + word.index]
                translation = next((t for _, t in gold.headers[word.number - 1].translations), "")
                bare = EditedWord(str(word.index + 1), form)
                lookups = lookup_keys(bare, word.gold, glossary, translation)
                glossary.count(form, WordAnalysis(word.gold), 1)
                yield word, [plain_keys(form, word.gold), *lookups, len(word.keys)]


def manner(keys: Sequence[str]) -> str:
    if {*keys} <= {ENTER, TAB, DOWN}:
        return "accepted as shown" if len(keys) == 1 else "chosen among offers"
    return "breaks typed" if len(keys[0]) == 1 or keys[0] in (EDIT, BACKSPACE) else "a gloss typed"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sentences", type=int, default=300, help="how many to gloss")
    parser.add_argument("--every", type=int, default=25, help="sentences between whole rounds")
    options = parser.parse_args()
    gold, _ = shared_task(options.corpus, "test")
    gold = gold.take(np.arange(min(options.sentences, len(gold))))
    with tempfile.TemporaryDirectory() as folder:
        words = list(measure(gold, options.every, Path(folder)))

    spans = [(first + 1, min(first + 100, len(gold))) for first in range(0, len(gold), 100)]
    rows = []
    for first, last in [*spans, (1, len(gold))]:
        costs = np.array([keys for word, keys in words if first <= word.number <= last])
        rows.append([f"{first} to {last}", f"{len(costs):,}", *(f"{c:.2f}" for c in costs.mean(0))])
    print_table(["sentences", "words", *WAYS], rows)
    manners = defaultdict[str, list[int]](list)
    for word, _ in words:
        manners[manner(word.keys)].append(len(word.keys))
    print_table(
        ["with bluejay", "share of words", "keys a word"],
        (
            [name, f"{len(own) / len(words):.0%}", f"{np.mean(own):.1f}"]
            for name, own in sorted(manners.items(), key=lambda pair: np.mean(pair[1]))
        ),
    )


if __name__ == "__main__":
    main()
