"""The latest guesses: the last draft of the whole project, and the sentences redrafted since."""

from collections.abc import Hashable, Iterator

import numpy as np

from bluejay.data.arrays import Ints
from bluejay.data.column import BLANK
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import Alternative, given_part
from bluejay.pipeline.editing.sentence import EditedSentence, unpacked
from bluejay.workbench.draft import Draft
from bluejay.workbench.shown import take_guesses


class LatestGuesses:
    def __init__(self) -> None:
        self.whole: Draft | None = None
        self._recent: Draft | None = None
        self._asked: Ints = np.zeros(0, int)
        """The `Draft.asked` of each recent sentence."""
        self._alternatives: dict[Hashable, tuple[Alternative, ...]] = {}

    @property
    def drafts(self) -> list[Draft]:
        """Where two have a sentence, the first has the later guesses."""
        return [draft for draft in (self._recent, self.whole) if draft]

    def take(self, draft: Draft) -> None:
        if draft.alternatives or draft.is_partial:
            if draft.asked not in self._asked or not draft.is_partial:
                self._alternatives = {}
            for id, sentence in zip(draft.ids.tolist(), unpacked(draft.text), strict=True):
                offered = draft.alternatives.get(id, ())
                self._alternatives.update(zip(_questions(sentence), offered, strict=False))
        recent = [self._recent] if self._recent else []
        if draft.is_partial:
            outdated = [np.isin(old.ids, draft.ids) for old in recent]
            rows = np.flatnonzero(~np.concatenate([*outdated, np.zeros(len(draft.ids), bool)]))
            self._asked = np.append(self._asked, np.full(len(draft.ids), draft.asked))
            recent.append(draft)
        else:  # it took long, so some sentences may already reflect later edits than it does
            self.whole, rows = draft, np.flatnonzero(self._asked > draft.asked)
        self._recent = Draft.join(recent, rows).compact() if len(rows) else None
        self._asked = self._asked[rows]

    def fill(self, id: int, sentence: EditedSentence, lexicon: Lexicon) -> None:
        """Give a version of a sentence the latest guesses for it, and its words' alternatives."""
        if draft := next((draft for draft in self.drafts if id in draft.ids), None):
            take_guesses(sentence, draft.with_word_tags(lexicon).guesses(id))
        if self._alternatives:
            for word, question in zip(sentence.words, _questions(sentence), strict=True):
                word.alternatives = self._alternatives.get(question, ())


def _questions(sentence: EditedSentence) -> Iterator[Hashable]:
    """What each word's alternatives answer. An edit of another word leaves that as it was."""
    wording = " ".join(word.form for word in sentence.words)
    for word in sentence.words:
        gloss = BLANK if word.is_open("gloss") else word.gloss
        yield wording, word.id, gloss, *(morpheme[:3] for morpheme in given_part(word.morphemes))
