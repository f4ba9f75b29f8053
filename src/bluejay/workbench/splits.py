"""Splitting the words of untouched sentences as a person split those of the finished ones."""

import numpy as np

from bluejay.io.project.reading import versions_of
from bluejay.pipeline.projects.proposal import counted
from bluejay.pipeline.splitting import usual_cuts, with_learned_splits
from bluejay.workbench.workbench import Workbench


class LearnedSplits:
    """Other words make another version, so they are an edit, which the person can undo.

    They stay guesses until the person works on their sentence, and are made anew from its original.
    """

    def __init__(self, workbench: Workbench) -> None:
        self._workbench = workbench
        self._cuts: dict[str, str] | None = None

    def after_check(self, position: int) -> str:
        """Learn again if the sentence shows something new. Returns a remark if words changed."""
        project, ids = self._workbench.project, self._workbench.outline.ids
        if self._cuts is None:
            query = "SELECT id FROM current_sentences JOIN guessed_splits ON id = sentence"
            self._cuts = usual_cuts(project.corpus([id for (id,) in project.rows(query)]))
        shown = usual_cuts(project.corpus([int(ids[position])]), whole=True)
        if all(self._cuts.get(token, token) == words for token, words in shown.items()):
            return ""
        remark = self.apply()
        self._cuts |= shown
        return remark

    def apply(self) -> str:
        workbench, ids = self._workbench, self._workbench.outline.ids.tolist()
        query = """SELECT id, coalesce(original, id) FROM current_sentences
            LEFT JOIN guessed_splits ON id = sentence WHERE guesses IS NULL OR original"""
        originals = dict(workbench.project.rows(query))
        given = workbench.project.corpus([originals.get(id, id) for id in ids])
        split = with_learned_splits(given)
        self._cuts = usual_cuts(split)
        differs = np.diff(split.offsets) != np.diff(given.offsets)
        rows = [
            at
            for at, id in enumerate(ids)
            if id in originals and (differs[at] or originals[id] != id)
        ]
        if not rows:
            return ""
        old = workbench.project.versions([ids[row] for row in rows])
        new = zip(rows, old, versions_of(split.take(rows)), strict=True)
        changed = [(ids[row], was, now) for row, was, now in new if was.conllu != now.conllu]
        if not changed:
            return ""
        what = f"the words of {counted(len(changed), 'other sentence')}"
        with workbench.edit(f"splitting {what}") as edit:
            for id, was, now in changed:
                edit.remove_sentence(id)
                edit.add_sentence(
                    now._replace(text=was.text, place=was.place), split_from=originals[id]
                )
        return f"bluejay split {what} as you split yours. Undo takes that back."
