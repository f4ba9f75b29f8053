"""What a renaming would do to the project, and making it as one step of undo."""

import hashlib
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from bluejay.data.notes import unplaced_in
from bluejay.data.renaming.kinds import Renaming, TagRenaming
from bluejay.data.renaming.lexicon import changed_entries, renamed_lexicon
from bluejay.data.renaming.words import RenamedWords, renamed_word
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.data.word_labels import WordLabels
from bluejay.io.project.editing import Edit
from bluejay.pipeline.editing.renaming import rename_in
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.snapshot import Snapshot
from bluejay.workbench.views import shown_lines
from bluejay.workbench.workbench import Stale, Workbench

MOST_EXAMPLES = 30
SENTENCES_AT_ONCE = 2_000
"""As objects they take much memory."""


class RenamingPlan:
    def __init__(self, snapshot: Snapshot, renaming: Renaming, seal: str | None = None) -> None:
        """With the seal of a preview, it must still be what that showed."""
        self._renaming, lexicon, whole = renaming, snapshot.lexicon, snapshot.whole
        self._found = found = RenamedWords.of(whole.text, snapshot.unaligned, renaming)
        self._words = found.words[found.is_given]
        rows, self._indexes = whole.text.places_of(self._words)
        self._ids = snapshot.outline.ids[rows]
        self._changes = found.changes.take(found.is_given).map(
            lambda pair: (pair[0].given, pair[1].given)
        )
        # A name that is in use keeps its spelling, which may have spaces.
        names = {as_xpos(name): name for name in lexicon.tag_map}
        self._word_tags = {
            word: names.get(as_xpos(new), as_xpos(new))
            for word, (tag, *_) in lexicon.everywhere.items()
            if (new := renaming.tag(tag)) != tag
        }
        renamed = renamed_lexicon(lexicon, renaming)
        self._unplaced = sum(
            any(
                renaming.gloss(cells) != cells
                for role, cells in unplaced_in(header)
                if role == "gloss"
            )
            for header in whole.text.headers
        )
        self._entries = changed_entries(lexicon, renamed)
        if seal not in (None, self.seal):
            raise Stale("The project", "since this preview, so nothing was renamed")
        if not (
            len(self._words)
            or self._word_tags
            or self._entries
            or renamed.tag_map != lexicon.tag_map
        ):
            only = "Only guesses have that" if len(found.words) else "No word has that"
            raise Refusal(f"{only}, so there is nothing of yours to rename.")

    @cached_property
    def seal(self) -> str:
        """It stands for all that would change of a person's. New guesses leave it as it is."""
        names = self._changes.map(lambda pair: repr(shown_lines(pair[1]))).compact()
        order = sorted(names.values)
        digest = hashlib.sha256(repr((order, self._word_tags, self._entries)).encode())
        digest.update(np.stack([self._ids, self._indexes, names.index_in(order)]).tobytes())
        return digest.hexdigest()

    def preview(self) -> dict[str, Any]:
        kinds = sorted(self._changes.counts().items(), key=lambda each: -each[1])
        return {
            "description": self._renaming.description,
            "seal": self.seal,
            "words": len(self._words),
            "sentences": len(np.unique(self._ids)),
            "others": int((~self._found.is_given).sum()),
            "wordTags": len(self._word_tags),
            "entries": self._entries,
            "unplaced": self._unplaced,
            "examples": [_example(*pair, count) for pair, count in _varied(kinds)],
            "kinds": len(kinds),
        }

    def apply(self, workbench: Workbench) -> None:
        renamed = cache(partial(renamed_word, renaming=self._renaming))
        ids = np.unique(self._ids).tolist()
        with workbench.edit(self._renaming.description) as edit:
            for start in range(0, len(ids), SENTENCES_AT_ONCE):
                with workbench.revising(edit, ids[start : start + SENTENCES_AT_ONCE]) as sentences:
                    for sentence in sentences.values():
                        rename_in(sentence, renamed)
            for word, tag in self._word_tags.items():
                edit.tag_word(word, tag)
            if isinstance(self._renaming, TagRenaming):
                _rename_own_tag(workbench, edit, self._renaming)
            edit.add("renamings", about=self._renaming.to_json())


def _rename_own_tag(workbench: Workbench, edit: Edit, renaming: TagRenaming) -> None:
    names = {*UPOS, *map(as_xpos, workbench.lexicon.tag_map)}
    for old, kind in workbench.project.own_tags().items():
        if as_xpos(old) == renaming.old:
            edit.remove("own_tags", "tag", old)
            if (name := as_xpos(renaming.new)) not in names:
                edit.add_own_tag(name, renaming.kind_after(kind))
                names.add(name)


_Counted = tuple[tuple[WordLabels, WordLabels], int]


def _varied(kinds: list[_Counted]) -> list[_Counted]:
    """The commonest, but first one for each way in which a word changes, so that none is missed."""
    firsts = dict[object, _Counted]()
    for change in kinds:
        old, new = change[0]
        morphemes = (
            pair[0][:3]
            for pair in zip(old.morphemes, new.morphemes, strict=False)
            if pair[0] != pair[1]
        )
        firsts.setdefault((*morphemes, *(a != b for a, b in zip(old, new, strict=True))), change)
    return list(dict.fromkeys([*firsts.values(), *kinds[:MOST_EXAMPLES]]))[:MOST_EXAMPLES]


def _example(old: WordLabels, new: WordLabels, count: int) -> dict[str, Any]:
    before, after = shown_lines(old), shown_lines(new)
    lines = [[name, line, after[name]] for name, line in before.items() if line != after[name]]
    return {"word": old.form, "count": count, "lines": lines}
