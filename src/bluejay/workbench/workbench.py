"""An open project with its latest guesses, and every edit that the page can make to it."""

import secrets
import threading
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Ints
from bluejay.data.likely_meanings import LikelyMeaning
from bluejay.data.universal_tags import UPOS
from bluejay.data.word_tags import with_word_tags
from bluejay.io.project.editing import Edit, Project
from bluejay.io.project.reading import Version
from bluejay.pipeline.editing import labelling
from bluejay.pipeline.editing.analysing import noting_taken_back
from bluejay.pipeline.editing.sentence import EditedSentence, Refusal, packed, unpacked
from bluejay.pipeline.projects.holdings import file_name
from bluejay.pipeline.projects.proposal import Proposal, counted
from bluejay.workbench import shown
from bluejay.workbench.draft import Draft
from bluejay.workbench.latest import LatestGuesses
from bluejay.workbench.outline import Outline
from bluejay.workbench.snapshot import Snapshot

PREFERENCES = {"trees": True, "inOrder": False}
"""Those that the server acts on. The page keeps others of its own beside them."""
CACHE_PIECE_BYTES = 1 << 18
MOST_EDITED = 3_000


class Stale(Refusal):
    """The page showed something that another tab has changed since."""

    def __init__(self, what: str, outcome: str = "in another tab, so this edit was not made"):
        super().__init__(f"{what} was changed {outcome}.")


class Tag(NamedTuple):
    name: str
    upos: str | None = None
    """Given with a name that is new."""


class Workbench:
    """A caller holds `lock` around each call, and while it uses `project`."""

    def __init__(self, project: Project) -> None:
        self.project, self.lock = project, threading.RLock()
        self.preferences: dict[str, bool] = PREFERENCES | project.setting("preferences", {})
        self.outline = Outline.of(project)
        self.drafts_taken, self.revision = 0, secrets.token_hex(6)
        """It is new after each change and each start. A position returns, after an undo."""
        self._given_lexicon = project.given_lexicon()
        self.latest = LatestGuesses()
        self._unlearned: list[Draft] = []
        self._snapshot: Snapshot | None = None
        self._tags: object = None
        self._read_tags()
        with suppress(zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError):
            self.take_draft(Draft.from_bytes(project.cached_draft()))  # may be half written

    def sentences(self, ids: Sequence[int]) -> dict[int, EditedSentence]:
        """Some versions, with the latest guesses for them."""
        versions = list(self.project.versions(ids))
        sentences = unpacked(with_word_tags(self.project.corpus_of(versions), self.lexicon))
        for id, version, sentence in zip(ids, versions, sentences, strict=True):
            shown.take_stored_guesses(sentence, version.guesses)
            self.latest.fill(id, sentence, self.lexicon)
        return dict(zip(ids, sentences, strict=True))

    def sentence_at(self, position: int) -> EditedSentence:
        (sentence,) = self.sentences([int(self.outline.ids[position])]).values()
        return sentence

    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            drafts, missing = [], np.ones(len(self.outline), bool)
            for draft in [*self.latest.drafts, *self._unlearned]:
                where = self.outline.positions(draft.ids)
                where = np.where(missing[where], where, -1)
                missing[where[where >= 0]] = False
                if where.max() >= 0:
                    drafts.append((draft, where))
            if missing.any():
                draft = self._unlearned_draft(self.outline.ids[missing])
                drafts.append((draft, np.flatnonzero(missing)))
            self._unlearned = [draft for draft, _ in drafts if draft not in self.latest.drafts]
            self._snapshot = Snapshot(self.outline, drafts, self.lexicon)
        return self._snapshot

    def file_names(self) -> dict[int, str]:
        """By the position of each one's first sentence."""
        names, firsts = self.project.texts(), np.unique(self.outline.texts, return_index=True)
        return {int(at): file_name(names[id]) for id, at in zip(*firsts, strict=True)}

    def own_tags(self) -> dict[str, str | None]:
        """The UPOS of each tag name from the texts, the lexicon or the page."""
        lexicon, names = self.lexicon, [*self.lexicon.tags, *self.lexicon.tag_map]
        listed = {n: lexicon.upos(n) or self.text_tags.get(n) for n in names if n not in UPOS}
        return {**self.text_tags, **listed}

    @cached_property
    def has_analyses(self) -> bool:
        """Whether the project came with morphemes or glosses, which decides the first view."""
        return any(draft.text.glosses.annotated.any() for draft, _ in self.snapshot().drafts)

    @property
    def text_tags(self) -> dict[str, str]:
        return self.latest.whole.text_tags if self.latest.whole else {}

    def meanings_of(self, form: str) -> tuple[LikelyMeaning, ...]:
        whole = self.latest.whole
        return whole.meanings.get(self.lexicon.key(form), ()) if whole else ()

    def take_draft(self, draft: Draft) -> None:
        self.latest.take(draft)
        self._snapshot = None
        self.drafts_taken += 1

    def cache_draft(self, data: bytes) -> None:
        """Keep a draft for the next start. This takes `lock` itself, for a piece at a time."""
        starts = range(0, len(data), CACHE_PIECE_BYTES)
        steps = self.project.cache_draft(data[at : at + CACHE_PIECE_BYTES] for at in starts)
        while True:
            with self.lock:
                if next(steps, "done") == "done":
                    return

    def prefer(self, choices: Mapping[str, bool]) -> None:
        preferences = self.preferences | {name: bool(choice) for name, choice in choices.items()}
        self.project.set("preferences", preferences)
        self.preferences, self.revision = preferences, secrets.token_hex(6)

    @contextmanager
    def revising(
        self, edit: Edit, ids: Iterable[int], at_hand: int | None = None
    ) -> Iterator[dict[int, EditedSentence]]:
        """Some current versions with their guesses. What is done to them is saved in the edit.

        The person is working on the one `at_hand`. The words of the others stay bluejay's guess.
        """
        sentences = self.sentences(sorted(set(ids), key=self.position))
        before = {id: shown.stored_guesses(sentence) for id, sentence in sentences.items()}
        originals = self._originals({id: own for id, own in sentences.items() if id != at_hand})
        with noting_taken_back(sentences[at_hand]) if at_hand else nullcontext():
            yield sentences
        for id, version in zip(sentences, shown.versions([*sentences.values()]), strict=True):
            self.replace(edit, {id: before[id]}, [version], split_from=originals.get(id, 0))

    def _originals(self, sentences: Mapping[int, EditedSentence]) -> dict[int, int]:
        """For the versions that may be split anew, the one that each is then split from."""
        if not (ids := [*sentences]):
            return {}
        text = packed([*sentences.values()])
        is_new = np.array([version.guesses is None for version in self.project.versions(ids)])
        is_open = provenance.open_breaks(text) | (
            is_new & ~text.any_word(provenance.labelled(text))
        )
        return {id: id for id in compress(ids, is_open)} | self.project.guessed_splits(ids)

    def retag(self, hits: Sequence[tuple[int, int]], tag: Tag) -> None:
        """Give one tag to some words, each named by its sentence's version and its index."""
        with self.edit(f"tagging {counted(len(hits), 'word')} as {tag.name}") as edit:
            name = self.tag_name(edit, tag)
            with self.revising(edit, (id for id, _ in hits)) as sentences:
                for id, index in hits:
                    labelling.set_tag(sentences[id].words[index], name, self.lexicon)

    def tag_word(self, word: str, tag: Tag | None, seen: str | None) -> None:
        """Tag a word everywhere, or withdraw its tag."""
        key = self.lexicon.key(word)
        if self.lexicon.everywhere.get(key, [None])[0] != seen:
            raise Stale(f"“{word}”")
        description = f"tagging “{word}” as {tag.name}" if tag else f"untagging “{word}”"
        with self.edit(description) as edit:
            edit.tag_word(key, tag and self.tag_name(edit, tag))

    def apply(self, proposal: Proposal) -> None:
        self._changed(proposal.apply(self.project))

    def step(self, back: bool, seen: str) -> tuple[str, int | None]:
        """Undo or redo. Returns what, and the position of the first sentence that it changed."""
        last = self.project.position
        if seen != self.revision:
            raise Stale("The project")
        number = last if back else last + 1
        if not (description := self.project.description(number)):
            raise Refusal(f"There is nothing to {'undo' if back else 'redo'}.")
        self.project.move_to(number - back)
        self._changed(number, back)
        query = "SELECT text, place FROM sentences WHERE added_by = ? ORDER BY 1, 2 LIMIT 1"
        first = self.project.rows(query, number)
        return description, self.outline.nearest(*first[0]) if first else None

    @contextmanager
    def edit(self, description: str) -> Iterator[Edit]:
        try:
            with self.project.edit(description) as edit:
                yield edit
        except BaseException:
            self._read_tags()
            raise
        self._changed(edit.number)

    def _changed(self, edit: int, undone: bool = False) -> None:
        self.outline, self._snapshot = self.outline.after(self.project, edit, undone), None
        self.revision = secrets.token_hex(6)
        self._read_tags()

    def _read_tags(self) -> None:
        tags = self.project.word_tags(), self.project.own_tags(), self.project.renamings()
        if tags != self._tags:  # a lexicon has costly indexes
            self._tags, self.lexicon = tags, self.project.lexicon(self._given_lexicon)

    def _unlearned_draft(self, ids: Ints) -> Draft:
        """Edited sentences keep their guesses. A long new text has none, and is read in bulk."""
        if len(ids) > MOST_EDITED:
            return Draft.of(ids, self.project.corpus(ids.tolist()), self.lexicon)
        return Draft.of(ids, packed(list(self.sentences(ids.tolist()).values())), self.lexicon)

    def tag_name(self, edit: Edit, tag: Tag) -> str:
        """The tag's name, which becomes one of the project's if it is new."""
        name = labelling.typed(tag.name)
        if name not in UPOS and name not in self.lexicon.tag_map:
            if tag.upos not in UPOS or name in ("", "_"):
                raise Refusal("A new tag needs a name, and a universal tag that it is a kind of.")
            edit.add_own_tag(name, tag.upos)
            self._read_tags()
        return name

    def position(self, id: int) -> int:
        if (position := int(self.outline.positions(id))) < 0:
            raise Stale("The sentence")
        return position

    def replace(
        self,
        edit: Edit,
        before: Mapping[int, bytes],
        parts: Sequence[Version],
        recheck: bool = False,
        split_from: int = 0,
    ) -> None:
        """The parts share the room by their lengths, so that repeated splits never exhaust it."""
        outline, first = self.outline, self.position(next(iter(before)))
        place, end = float(outline.places[first]), first + len(before)
        words = sum(part.words for part in parts)
        text, query = int(outline.texts[first]), "SELECT 1 FROM rechecks WHERE sentence = ?"
        is_last = end == len(outline) or outline.texts[end] != text
        room = words if is_last else float(outline.places[end]) - place
        recheck |= any(self.project.rows(query, id) for id in before)
        for id, guesses in before.items():
            edit.remove_sentence(id, guesses)
        for part in parts:
            edit.add_sentence(part._replace(text=text, place=place), recheck, split_from)
            place += room * part.words / words
