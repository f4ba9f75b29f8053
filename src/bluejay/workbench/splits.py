"""Splitting the words of untouched sentences as a person split those of the finished ones.

What learns is imported late, since it loads numba, and the server should start without that.
"""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from bluejay.data.layered_text import LayeredText
from bluejay.data.provenance import labelled, open_breaks
from bluejay.io.project.reading import Version, versions_of
from bluejay.pipeline.editing.segmenting import cut_like
from bluejay.pipeline.editing.sentence import unpacked
from bluejay.pipeline.projects.proposal import counted
from bluejay.workbench import shown
from bluejay.workbench.workbench import Workbench

if TYPE_CHECKING:
    from bluejay.components.breaks.component import Memory, WordBreaks

WORDS_FOR_A_CHECK = 40_000
"""A larger project is cut anew only after as many corrected sentences as it has times this size."""


class LearnedSplits:
    """Other words make another version, so they are an edit, which the person can undo.

    They stay guesses until the person works on their sentence, and are made anew from its original.
    An edit of many words at once is no work on their sentences.
    """

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self._cuts: dict[str, str] | None = None
        self._breaks: WordBreaks | None = None
        self._uncut: Memory | None = None
        self._corrected = self._words = 0

    def after_check(self, position: int) -> str:
        """Learn again if the sentence shows something new. Returns a remark if words changed."""
        from bluejay.pipeline.splitting import usual_cuts

        project, ids = self._workbench.project, self._workbench.outline.ids
        if self._cuts is None:
            query = "SELECT id FROM current_sentences JOIN guessed_splits ON id = sentence"
            self._cuts = usual_cuts(project.corpus([id for (id,) in project.rows(query)]))
        cuts = usual_cuts(sentence := project.corpus([int(ids[position])]), whole=True)
        is_known = all(self._cuts.get(token, token) == words for token, words in cuts.items())
        if is_known and not self._has_new_breaks(sentence):
            return ""
        remark = self.apply()
        self._cuts = cuts | self._cuts  # an exception may become the rule at a later check
        return remark

    def after_update(self) -> str:
        """A new version of a text may have brought clauses."""
        return self.apply() if self._workbench.project.has_guessed_breaks() else ""

    def _has_new_breaks(self, sentence: LayeredText) -> bool:
        from bluejay.components.breaks.component import has_word_breaks

        if not (has_word_breaks(sentence) and self._workbench.project.has_guessed_breaks()):
            return False
        self._corrected += self._breaks is None or not self._breaks.agrees_with(sentence)
        return self._corrected > self._words // WORDS_FOR_A_CHECK

    def apply(self) -> str:
        from bluejay.components.breaks.component import Memory, WordBreaks
        from bluejay.evidence.block import Sources
        from bluejay.pipeline.splitting import usual_cuts, with_learned_splits

        workbench, ids = self._workbench, self._workbench.outline.ids.tolist()
        query = """SELECT id, coalesce(original, id) FROM current_sentences
            LEFT JOIN guessed_splits ON id = sentence WHERE guesses IS NULL OR original"""
        originals = dict(workbench.project.rows(query))
        given = workbench.project.corpus([originals.get(id, id) for id in ids])
        self._uncut = self._uncut or Memory()
        self._breaks = WordBreaks.learn(given, Sources(workbench.lexicon), self._uncut)
        split, is_open = with_learned_splits(given, self._breaks), open_breaks(given)
        self._corrected, self._words = 0, len(split.form)
        originals = {ids[at]: ids[at] for at in np.flatnonzero(is_open)} | originals
        self._cuts = usual_cuts(split)
        differs = (np.diff(split.offsets) != np.diff(given.offsets)) | is_open
        rows = [
            at
            for at, id in enumerate(ids)
            if id in originals and (differs[at] or originals[id] != id)
        ]
        if not rows:
            return ""
        old = list(workbench.project.versions([ids[row] for row in rows]))
        new = zip(rows, old, self._with_labels_of(old, split.take(rows)), strict=True)
        changed = [(ids[row], was, now) for row, was, now in new if was.conllu != now.conllu]
        if not changed:
            return ""
        what = f"the words of {counted(len(changed), 'other sentence')}"
        with workbench.edit(
            "guessing word breaks" if is_open.any() else f"splitting {what}"
        ) as edit:
            for id, was, now in changed:
                edit.remove_sentence(id)
                edit.add_sentence(
                    now._replace(text=was.text, place=was.place), split_from=originals[id]
                )
        if is_open.any():
            return (
                f"bluejay guessed the word breaks of {counted(len(changed), 'sentence')}. "
                "It learns from those that you correct and check."
            )
        return f"bluejay split {what} as you split yours. Undo takes that back."

    def _with_labels_of(self, old: Sequence[Version], split: LayeredText) -> list[Version]:
        """A bulk edit may have labelled some words since the original. Those stay as they are."""
        versions = versions_of(split)
        if rows := [row for row, version in enumerate(old) if version.guesses]:
            text = self._workbench.project.corpus_of([old[row] for row in rows])
            sentences = unpacked(text)
            words = (word for sentence in sentences for word in sentence.words)
            kept = set(compress(words, labelled(text)))
            for sentence, other in zip(sentences, unpacked(split.take(rows)), strict=True):
                cut_like(sentence, other, kept)
            for row, version in zip(rows, shown.versions(sentences), strict=True):
                versions[row] = version
        return versions
