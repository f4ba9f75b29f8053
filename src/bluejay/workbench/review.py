"""What merges have left for a person to do: disagreements, and sentences to check again."""

from typing import Any

import numpy as np

from bluejay.data.disagreements import Disagreement, disagreements_in, settled
from bluejay.data.header import DISAGREEMENT
from bluejay.io.project.reading import versions_of
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench import shown, views
from bluejay.workbench.workbench import Stale, Workbench

MOST_LISTED = 200


class Review:
    """A caller holds the workbench's lock. Versions never change, so each is looked at once."""

    def __init__(self, workbench: Workbench) -> None:
        self._workbench, self._last_seen = workbench, 0
        self._found: list[tuple[int, Disagreement]] = []

    def counts(self) -> dict[str, int]:
        return {"disagreements": len(self._open()), "rechecks": len(self._rechecks())}

    def view(self, at: int) -> dict[str, Any]:
        """One of the disagreements, and the first of the sentences to check again."""
        workbench, found = self._workbench, self._open()
        positions = self._rechecks()[:MOST_LISTED]
        headers = workbench.project.corpus(workbench.outline.ids[positions].tolist()).headers
        listed = [
            {"number": p + 1, "text": h.text} for p, h in zip(positions, headers, strict=True)
        ]
        if not found:
            return {"at": 0, "disagreement": None, "rechecks": listed}
        position, one = found[at := min(max(at, 0), len(found) - 1)]
        more = {"which": str(one), "canTake": one.can_take}
        whole = one._asdict() | more | {"sentence": views.sentence(workbench, position)}
        return {"at": at, "disagreement": whole, "rechecks": listed}

    def settle(self, id: int, which: str, take: bool) -> None:
        workbench = self._workbench
        position = workbench.position(id)
        one = next((d for at, d in self._open() if (at, str(d)) == (position, which)), None)
        if one is None:
            raise Stale("The label")
        if take and not one.can_take:
            raise Refusal("The other value has no place to go. Change the sentence by hand.")
        (old,) = workbench.project.versions([id])
        left = settled(workbench.project.corpus_of([old]), one, take)
        if not len(left) and len(workbench.outline) == 1:
            raise Refusal("A project needs a sentence, and this is its last.")
        guesses = shown.stored_guesses(workbench.sentence_at(position))
        fitting = None if take and one.layer == "head" else guesses
        parts = [
            new._replace(guesses=fitting, score=old.score if new.checked else None)
            for new in (versions_of(left) if len(left) else ())
        ]
        with workbench.edit(f"settling a disagreement in sentence {position + 1}") as edit:
            workbench.replace(edit, {id: guesses}, parts, recheck=bool(old.checked))
            if take and one.layer == "everywhere":
                edit.tag_word(workbench.lexicon.key(one.form), one.other)
            if not parts and np.count_nonzero(workbench.outline.texts == old.text) == 1:
                edit.remove_text(old.text)

    def _open(self) -> list[tuple[int, Disagreement]]:
        """Each after the position of its sentence."""
        self._read_new_versions()
        lexicon, ids = self._workbench.lexicon, np.array([id for id, _ in self._found], int)
        positions = self._workbench.outline.positions(ids).tolist()
        found = [
            (position, one)
            for position, (_, one) in zip(positions, self._found, strict=True)
            if position >= 0
            and (
                one.layer != "everywhere"
                or lexicon.everywhere.get(lexicon.key(one.form)) == (one.kept,)
            )
        ]
        return sorted(found, key=lambda pair: (pair[0], pair[1].word or 0))

    def _read_new_versions(self) -> None:
        project = self._workbench.project
        ((last,),) = project.rows("SELECT max(id) FROM sentences")
        query = "SELECT id FROM sentences WHERE id > ? AND instr(conllu, ?)"
        if ids := [id for (id,) in project.rows(query, self._last_seen, DISAGREEMENT)]:
            found = disagreements_in(project.corpus(ids))
            self._found += [(ids[one.sentence], one._replace(sentence=0)) for one in found]
        self._last_seen = last

    def _rechecks(self) -> list[int]:
        ids = [id for (id,) in self._workbench.project.rows("SELECT sentence FROM rechecks")]
        positions = self._workbench.outline.positions(np.array(ids, int))
        return np.sort(positions[positions >= 0]).tolist()
