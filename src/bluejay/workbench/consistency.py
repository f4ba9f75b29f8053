"""The project's inconsistencies as the page shows them, and mending or dismissing one."""

import hashlib
from functools import cached_property
from typing import Any

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.column import BLANK
from bluejay.data.labels import persons_labels
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import plain_line
from bluejay.data.spelling import is_right_to_left
from bluejay.data.word_labels import WordLabels
from bluejay.pipeline.consistency import mending
from bluejay.pipeline.consistency.doubts import doubted
from bluejay.pipeline.consistency.inconsistency import Inconsistency, Variant, ranked
from bluejay.pipeline.consistency.survey import disagreeing_labels
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.projects.proposal import counted
from bluejay.workbench.second_opinion import SecondOpinion
from bluejay.workbench.views import shown_lines
from bluejay.workbench.workbench import Stale, Workbench

CONTEXT_WORDS = 7


class Survey:
    """Of one revision of the project. New guesses do not bear on it."""

    def __init__(self, workbench: Workbench, last: "Survey | None") -> None:
        self.revision, self.dismissed = workbench.revision, workbench.project.dismissals()
        self._snapshot = workbench.snapshot()
        self._outline, renamings = self._snapshot.outline, workbench.project.renamings()
        self.opinion: SecondOpinion = last.opinion if last else SecondOpinion(renamings)
        if self.opinion.renamings != renamings:
            self.opinion.abandon()
            self.opinion = SecondOpinion(renamings)

    @cached_property
    def _own(self) -> LayeredText:
        return persons_labels(self._snapshot.whole.text)

    @cached_property
    def _disagreeing(self) -> list[Inconsistency]:
        return disagreeing_labels(self._own)

    def ask_the_model(self) -> None:
        self.opinion.ask(self._own, self._outline, self._snapshot.lexicon, self.revision)

    def lists(self) -> dict[str, list[Inconsistency]]:
        doubts = ranked(doubted(self._own, self.opinion.doubts(self._own, self._outline)))
        found = {
            name: list[Inconsistency]() for name in ("labels", "analyses", "doubts", "dismissed")
        }
        for one in *self._disagreeing, *doubts:
            name = "doubts" if one.is_doubt else one.kind
            found["dismissed" if one.key in self.dismissed else name].append(one)
        return found

    def find(self, key: str, seal: str) -> Inconsistency:
        for found in self.lists().values():
            for one in found:
                if one.key == key and self._seal(one) == seal:
                    return one
        raise Stale("One of these words", "since this list was made, so nothing was done")

    def shown(self, one: Inconsistency, uses: int) -> dict[str, Any]:
        variants = [self._variant(variant, uses) for variant in one.variants]
        about = {"kind": one.kind, "subject": one.subject, "isLikely": one.is_likely}
        return about | {"key": one.key, "seal": self._seal(one), "variants": variants}

    def mend(self, workbench: Workbench, one: Inconsistency, chosen: int) -> None:
        """Give the chosen variant to the words of the other."""
        variant, other = one.variants[chosen], one.variants[1 - chosen]
        words = other.words
        if one.kind == "labels" or not len(words):
            raise Refusal("There is no word to give that to.")
        ids, indexes = (each.tolist() for each in self._places(words)[1:])
        description = f"giving {counted(len(words), 'use')} of “{one.subject}” {variant.label}"
        with workbench.edit(description) as edit, workbench.revising(edit, ids) as sentences:
            for word in (sentences[id].words[at] for id, at in zip(ids, indexes, strict=True)):
                if one.kind == "doubted tag":
                    mending.give_tag(word, variant, workbench.lexicon)
                else:
                    mending.give_analysis(word, variant, other.gloss if one.is_doubt else BLANK)

    def _places(self, words: Ints) -> tuple[Ints, Ints, Ints]:
        """Each word's sentence by its position and by its version, and its index there."""
        rows, indexes = self._own.places_of(words)
        return rows, self._outline.ids[rows], indexes

    def _seal(self, one: Inconsistency) -> str:
        """It stands for the words as they were shown."""
        places = self._places(np.concatenate([variant.words for variant in one.variants]))[1:]
        labels = repr([self._lines(variant) for variant in one.variants]).encode()
        return hashlib.sha256(labels + np.stack(places).tobytes()).hexdigest()

    def _lines(self, variant: Variant) -> dict[str, str]:
        cells = variant.morphemes, variant.gloss, BLANK, *variant.tags
        lines = shown_lines(WordLabels("", *cells))
        return {name: line for name, line in lines.items() if line != BLANK}

    def _variant(self, variant: Variant, uses: int) -> dict[str, Any]:
        rows, _, indexes = (each.tolist() for each in self._places(variant.words[:uses]))
        return {
            "label": variant.label,
            "count": len(variant.words),
            "forms": variant.forms,
            "lines": list(self._lines(variant).items()),
            "uses": list(map(self._use, rows, indexes)),
        }

    def _use(self, row: int, index: int) -> dict[str, Any]:
        words = self._own.form[slice(*self._own.offsets[row : row + 2])]
        at = int(self._own.offsets[row]) + index
        glosses = dict.fromkeys([plain_line(self._own.morphemes[at]), self._own.gloss[at]])
        return {
            "glosses": [gloss for gloss in glosses if gloss != BLANK],
            "number": row + 1,
            "index": index,
            "before": " ".join(words[:index][-CONTEXT_WORDS:]),
            "word": words[index],
            "after": " ".join(words[index + 1 :][:CONTEXT_WORDS]),
            "direction": "rtl" if is_right_to_left(words) else "ltr",
            "translation": self._own.headers[row].first_translation,
        }
