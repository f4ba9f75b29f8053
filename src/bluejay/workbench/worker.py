"""Whole rounds, in which a `Learner` follows the project, and quick ones for a few sentences."""

import pickle
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bluejay.components.glossing.component import Glossing
from bluejay.components.glossing.meanings import LastMeanings
from bluejay.components.lesson import Settings
from bluejay.components.syntax.component import TagsAndTrees
from bluejay.data import provenance
from bluejay.data.arrays import Ints, first_rows
from bluejay.data.layered_text import ANALYSES, TAGS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import LINES
from bluejay.data.record import Record
from bluejay.data.word_tags import with_word_tags
from bluejay.evidence.block import Sources
from bluejay.io.project.reading import ProjectReader
from bluejay.pipeline.component import COMPONENTS, Component
from bluejay.pipeline.learner import Learner
from bluejay.pipeline.quick_learner import QuickLearner
from bluejay.pipeline.suggestions import sentence_priorities, word_weights
from bluejay.threads import available_cores, serial_blas, using_threads
from bluejay.workbench.draft import Draft
from bluejay.workbench.rounds import Learned, State

REHEARSED_WORDS = 400
MOST_CHANGED = 4_000
"""A quick round takes in no more sentences than the latest so many. The rest wait."""


class _Start(NamedTuple):
    """`Learned.model`"""

    records: list[Record]
    settings: Settings
    ids: Ints
    """The versions that they were learned from."""
    rehearsed: Ints
    weights: dict[str, float]
    """The `word_weights`."""


class _Follower:
    def __init__(
        self, path: Path, settings: Mapping[str, Any], tell: Callable[[Learned], None] | None = None
    ) -> None:
        self._project, self._settings, self._tell = ProjectReader(path), settings, tell
        self._given_lexicon = self._project.given_lexicon()
        self._read: tuple[int, Lexicon] | None = None

    def _lexicon(self, state: State) -> Lexicon:
        """It may be a little later than the state, and then another round follows."""
        if self._read is None or self._read[0] != state.lexicon:
            self._read = state.lexicon, self._project.lexicon(self._given_lexicon)
        return self._read[1]


class Worker(_Follower):
    _learner: Learner | None = None
    _kind: tuple[bool, bool] | None = None
    """Whether the learner learns trees, and glosses."""
    _given: tuple[Ints, LayeredText] | None = None
    _last: tuple[State, Lexicon, Learned] | None = None

    @cached_property
    def _meanings(self) -> LastMeanings:
        return LastMeanings()

    def learn(self, state: State) -> Learned:
        """A whole round. In the first, the glosser and the tagger are told as each is learned."""
        lexicon = self._lexicon(state)
        if self._last and _is_same(self._last[0], state) and self._last[1] == lexicon:
            return self._last[2]  # the edits were undone meanwhile
        learned = self._round(state, self._sentences(state.ids), lexicon, state.ids)
        self._last = state, lexicon, learned
        return learned

    def learn_opening(self, state: State, size: int) -> Learned:
        """Something to go on until the first round: only from so many of the first sentences."""
        given = self._project.corpus(state.ids[:size].tolist())
        learned = self._round(state, given, self._lexicon(state), state.ids[:size])
        self._learner = None
        return learned

    def model(self) -> bytes:
        assert self._learner is not None
        with tempfile.TemporaryDirectory() as folder:
            self._learner.model.save(path := Path(folder, "model"))
            return path.read_bytes()

    def draft_to_keep(self) -> bytes:
        """Packing it would hold up the server."""
        assert self._last is not None and self._last[2].draft is not None
        return self._last[2].draft.to_bytes()

    def _round(self, state: State, given: LayeredText, lexicon: Lexicon, ids: Ints) -> Learned:
        kind, is_first = (state.trees, _may_gloss(given, lexicon)), self._last is None
        if self._learner is None or self._kind != kind:
            threads = self._settings.get("threads") or max(available_cores() - 1, 1)
            settings = {**self._settings, "threads": threads}  # a core is left for quick rounds
            self._learner = Learner(given, trees=kind[0], glosses=kind[1], cut=False, **settings)
        else:
            self._learner.replace(0, given, count=len(self._learner.corpus))
        learner, self._kind = self._learner, kind
        learner.lexicon = lexicon
        labelled = given.any_word(provenance.having(given, provenance.GIVEN, (*TAGS, "head")))
        rows = np.random.default_rng(0).permutation(np.flatnonzero(labelled))
        rehearsed = ids[first_rows(rows, np.diff(given.offsets), REHEARSED_WORDS)]
        weights = word_weights(with_word_tags(given, lexicon)).tolist()
        by_word = dict(zip(given.text.vocabulary, weights, strict=False))

        def learned(components: Sequence[Component], draft: Draft | None = None) -> Learned:
            records = [c.record() for c in components if isinstance(c, COMPONENTS)]
            layers = learner.settings.layers - (set() if draft else {"lemma", "feats"})
            start = _Start(
                records, replace(learner.settings, layers=layers), state.ids, rehearsed, by_word
            )
            has_glosser = any(isinstance(component, Glossing) for component in components)
            return Learned(pickle.dumps(start), has_glosser, draft)

        def meanwhile(components: Sequence[Component]) -> None:
            if self._tell and is_first and isinstance(components[-1], Glossing | TagsAndTrees):
                self._tell(learned(components))

        text = replace(LayeredText.like(learner.learn(meanwhile=meanwhile).corpus), origin=None)
        draft = Draft.of(ids, text, lexicon, learner.priorities())
        with using_threads(1):
            draft = replace(draft, meanings=self._meanings.of(text, draft.keys))
        return learned(learner.model.components, draft)

    def _sentences(self, ids: Ints) -> LayeredText:
        """Only the versions that are new are read."""
        if self._given is None:
            self._given = ids, self._project.corpus(ids.tolist())
        known, corpus = self._given
        if not np.array_equal(ids, known):
            if len(new := np.setdiff1d(ids, known)):
                known = np.concatenate([known, new])
                corpus = LayeredText.join([corpus, self._project.corpus(new.tolist())])
            order = np.argsort(known)
            self._given = ids, corpus.take(order[np.searchsorted(known[order], ids)]).compact()
        return self._given[1]


class QuickWorker(_Follower):
    def start_from(self, model: bytes) -> None:
        self._start: _Start = pickle.loads(model)
        kinds = {kind.kind: kind for kind in COMPONENTS}
        components = [kinds[record.kind].restore(record) for record in self._start.records]
        sources = Sources(prior=self._settings.get("prior"))
        self._learner = QuickLearner(components, self._start.settings, sources)
        self._state: State | None = None

    def redraft(self, state: State, ids: Ints, text: LayeredText) -> Draft:
        """Some versions with their guesses, which are renewed in the light of every edit."""
        lexicon, start = self._lexicon(state), self._start
        with serial_blas():
            if self._state is None or self._state.asked != state.asked:
                added, removed = (
                    np.setdiff1d(state.ids, start.ids),
                    np.setdiff1d(start.ids, state.ids),
                )
                rehearsed, read = np.setdiff1d(start.rehearsed, removed), self._versions
                self._learner.update(read(added), read(removed), read(rehearsed), lexicon)
                self._state = state
            text, alternatives = self._learner.draft(text)
        weights = np.array([start.weights.get(word, 1) for word in text.text.vocabulary])
        usefulness = sentence_priorities(text, start.settings.seed, weights)
        spans = zip(ids.tolist(), pairwise(text.offsets.tolist()), strict=True)
        offered = {id: alternatives[first:end] for id, (first, end) in spans}
        draft = Draft.of(ids, text.compact(), lexicon, usefulness)
        return replace(draft, alternatives=offered, asked=state.asked, is_partial=True)

    def _versions(self, ids: Ints) -> LayeredText:
        latest = ids[-MOST_CHANGED:].tolist()
        return self._project.corpus(latest) if latest else LayeredText.from_sentences([])


def _is_same(one: State, other: State) -> bool:
    return one.trees == other.trees and np.array_equal(one.ids, other.ids)


def _may_gloss(given: LayeredText, lexicon: Lexicon) -> bool:
    """Not if a file's guesses would be dropped with nothing to learn better ones from."""
    guessed, analysed = (
        provenance.having(given, whose, (*LINES, *ANALYSES)).any()
        for whose in (provenance.GUESSED, provenance.GIVEN)
    )
    return bool(analysed or lexicon.glosses or not guessed)
