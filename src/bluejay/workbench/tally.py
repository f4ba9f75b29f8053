"""Which words of a project are analysed and how, kept up edit by edit."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools, Ints, offsets_of
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Unaligned, given_part
from bluejay.data.notes import text_names, title_in
from bluejay.io.misc import unaligned_lines
from bluejay.pipeline.editing.analysing import WORD_GLOSS, WordAnalysis
from bluejay.pipeline.editing.glossary import Glossary
from bluejay.workbench.workbench import MOST_EDITED, Workbench

GOALS = ("gloss", "form", WORD_GLOSS)
"""The lines that a person may be working to fill: the first of them that they have in view."""


class Use(NamedTuple):
    form: str
    analysis: WordAnalysis
    """A person's part."""
    has_unaligned_lines: bool = False


def is_spelled(form: str) -> bool:
    """Punctuation and figures can be glossed, but are never waiting for it."""
    return any(map(str.isalpha, form))


def is_waiting(use: Use, goal: str) -> bool:
    morphemes, gloss, _ = use.analysis
    if goal == WORD_GLOSS:
        return is_spelled(use.form) and gloss == BLANK
    is_done = morphemes and all({"form", goal} <= m.filled for m in morphemes)
    return is_spelled(use.form) and not is_done


class Tally:
    """A caller holds the workbench's lock, and calls `refresh` first."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self._start()

    def _start(self) -> None:
        self.glossary = Glossary(self._workbench.lexicon)
        self._ids: Ints = np.empty(0, int)
        self._numbers: dict[Use, int] = {}
        self._uses: list[Use] = []
        self._flags: list[list[bool]] = []
        self._words: dict[int, Ints] = {}
        """By version: the number of each word's `Use`."""
        self._counts = np.zeros((0, 1 + len(GOALS)), int)
        """By version: its spelled words, and those that wait for each of `GOALS`."""
        self._titles: dict[int, str] = {}
        """By version, for those that begin a text."""

    def refresh(self) -> "Tally":
        workbench, ids = self._workbench, self._workbench.outline.ids
        listed, old = workbench.lexicon, self.glossary.lexicon
        if listed is not old and (listed.lexemes, listed.glosses) != (old.lexemes, old.glosses):
            self._start()
        if ids is self._ids:
            return self
        new = ids[~np.isin(ids, self._ids)]
        if len(new) > MOST_EDITED:
            self._start()
            self._add(ids, workbench.snapshot().whole.text)
        elif len(new):
            self._add(new, workbench.project.corpus(new.tolist()))
        for id in self._ids[workbench.outline.positions(self._ids) < 0].tolist():
            for number, uses in Counter(self._words.pop(id).tolist()).items():
                form, analysis, _ = self._uses[number]
                self.glossary.count(form, analysis, -uses)
        self._ids = ids
        return self

    def progress(self, goal: str, sentences: Bools | slice = slice(None)) -> dict[str, int]:
        spelled, waiting = (
            int(self._counts[self._ids, 0][sentences].sum()),
            self.waiting(goal)[sentences],
        )
        return {
            "words": spelled,
            "doneWords": spelled - int(waiting.sum()),
            "sentences": len(waiting),
            "doneSentences": int((waiting == 0).sum()),
        }

    def waiting(self, goal: str) -> Ints:
        """By sentence: how many words are not done."""
        return self._counts[self._ids, 1 + GOALS.index(goal)]

    def waiting_words(self, goal: str) -> Bools:
        return np.array(self._flags)[self._all_words(), 1 + GOALS.index(goal)]

    def titles(self) -> dict[int, str]:
        """By the position at which each text begins."""
        positions = self._workbench.outline.positions(np.array([*self._titles], int)).tolist()
        pairs = zip(positions, self._titles.values(), strict=True)
        return text_names({at: own for at, own in pairs if at >= 0}, self._workbench.file_names())

    def uses_of(self, form: str) -> Iterator[tuple[int, int, WordAnalysis]]:
        """The version and the index of each use of a word, and what a person gave it.

        One with `unaligned_lines` is left out, since only a person can say what becomes of those.
        """
        key, words = self.glossary.key, self._all_words()
        is_use = [key(use.form) == key(form) and not use.has_unaligned_lines for use in self._uses]
        offsets = offsets_of(self._workbench.outline.words)
        for at in np.flatnonzero(np.array(is_use)[words]):
            row = np.searchsorted(offsets, at, side="right") - 1
            yield int(self._ids[row]), int(at - offsets[row]), self._uses[words[at]].analysis

    def _all_words(self) -> Ints:
        return np.concatenate([self._words[id] for id in self._ids.tolist()])

    def _add(self, ids: Ints, text: LayeredText) -> None:
        glosses = text.gloss.only(provenance.status(text, "gloss") == provenance.GIVEN)
        uses = text.form.combine(text.morphemes.map(given_part).combine(glosses, WordAnalysis), Use)
        apart = unaligned_lines(text).map(Unaligned().__ne__)
        uses = uses.combine(apart, lambda use, has: use._replace(has_unaligned_lines=has))
        for use, count in zip(
            uses.values, np.bincount(uses.codes, minlength=len(uses.values)).tolist(), strict=True
        ):
            self.glossary.count(use.form, use.analysis, count)
            if self._numbers.setdefault(use, len(self._uses)) == len(self._uses):
                self._uses.append(use)
                self._flags.append([is_spelled(use.form), *(is_waiting(use, g) for g in GOALS)])
        numbers = [self._numbers[use] for use in uses.values]
        words = np.array(numbers, np.int32)[uses.codes]
        for id, (start, end) in zip(ids.tolist(), pairwise(text.offsets.tolist()), strict=True):
            self._words[id] = words[start:end]
        for id, header in zip(ids.tolist(), text.headers, strict=True):
            if (title := title_in(header)) is not None:
                self._titles[id] = title
        if (more := ids.max() + 1 - len(self._counts)) > 0:
            self._counts = np.pad(self._counts, ((0, more + 1000), (0, 0)))
        flags = np.array([self._flags[number] for number in numbers], int)[uses.codes]
        self._counts[ids] = np.add.reduceat(flags, text.offsets[:-1])
