"""The routes of the Gloss view. A `goal` is the line that makes a word done; see `GOALS`."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bluejay.pipeline.analysis_suggestions import doubtful_words
from bluejay.pipeline.editing.analysing import (
    WordAnalysis,
    agree,
    applied,
    apply_analysis,
    set_analysis,
)
from bluejay.pipeline.editing.glossary import LINES
from bluejay.pipeline.editing.offers import Offering, Place
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord
from bluejay.pipeline.projects.proposal import counted
from bluejay.workbench.interlinear import (
    analysis_from,
    offers_data,
    page_around,
    sentence_data,
    whereabouts,
    written,
)
from bluejay.workbench.routes.desk import Desk, route
from bluejay.workbench.tally import Tally
from bluejay.workbench.workbench import Stale

WATCHED_AHEAD = 3
USEFUL_WORDS = 12


class GlossRoutes(Desk):
    @cached_property
    def _tally(self) -> Tally:
        return Tally(self._workbench)

    @cached_property
    def _typed_in(self) -> Callable[[int, int], EditedSentence]:
        """A version as of a draft. Each key that is typed asks for the same one."""
        return lru_cache(1)(lambda id, _: self._workbench.sentences([id])[id])

    @route
    def gloss_page(
        self,
        number: int,
        goal: str = "gloss",
        unfinished: bool = False,
        ahead: list[int] | None = None,
    ) -> dict[str, Any]:
        """The page with a sentence, or with the first `unfinished` one from there on, all round.

        `ahead` has the numbers of the sentences to come, if those do not follow in the text.
        """
        workbench = self._workbench
        with workbench.lock:
            outline, tally = workbench.outline, self._tally.refresh()
            left = np.flatnonzero(tally.waiting(goal))
            if unfinished and len(left):
                number = int(left[np.searchsorted(left, number - 1) % len(left)]) + 1
            position = min(max(number, 1), len(outline)) - 1
            rows = page_around(outline, position)
            coming = [n - 1 for n in ahead] if ahead else left[left > rows[-1]].tolist()
            watched = [*rows[rows >= position], *rows[rows < position], *coming[:WATCHED_AHEAD]]
            self._learning.watch(map(int, watched))
            return {"number": position + 1, **self._glossed(outline.ids[rows].tolist(), goal)}

    @route
    def gloss_texts(self) -> list[dict[str, Any]]:
        """One file from FLEx often has many."""
        with self._workbench.lock:
            titles = self._tally.refresh().titles()
        return [{"name": title, "first": at + 1} for at, title in titles.items()]

    @route
    def gloss_progress(self, goal: str = "gloss") -> dict[int, dict[str, int]]:
        """By the id of each of the project's texts."""
        workbench = self._workbench
        with workbench.lock:
            tally, texts = self._tally.refresh(), workbench.outline.texts
            return {id: tally.progress(goal, texts == id) for id in workbench.project.texts()}

    @route
    def gloss_useful(
        self, goal: str = "gloss", passed: Collection[str] = ()
    ) -> list[dict[str, Any]]:
        """Uses of the words with the most expected mistakes, but none whose key was `passed`."""
        with self._workbench.lock:
            snapshot, waiting = (
                self._workbench.snapshot(),
                self._tally.refresh().waiting_words(goal),
            )
        text, keys = snapshot.whole.text, snapshot.whole.keys
        waiting &= ~keys.test({*passed}.__contains__)
        tokens = [word.token for word in doubtful_words(text, keys, USEFUL_WORDS, waiting)]
        rows, indexes = (each.tolist() for each in text.places_of(tokens))
        return [
            {"number": row + 1, "word": index, "key": keys[token]}
            for token, row, index in zip(tokens, rows, indexes, strict=True)
        ]

    @route
    def gloss_offers(
        self, id: int, word: int, analysis: dict[str, Any], line: str, at: int = 0, text: str = ""
    ) -> dict[str, Any]:
        """The analysis with a text typed into one of its cells, and what else that may hold."""
        with self._workbench.lock:
            sentence = self._typed_in(id, self._workbench.drafts_taken)
            translation = sentence.header.first_translation
            own, glossary = sentence.words[word], self._tally.refresh().glossary
            offering = Offering(own, glossary, translation, self._workbench.meanings_of(own.form))
            return offers_data(offering, analysis, Place(line, at), text)

    @route
    def gloss_save(
        self, id: int, words: list[tuple[int, Any]], accepted: list[str], goal: str = "gloss"
    ) -> dict[str, Any]:
        """Give words of a sentence the analyses that the page showed, or with None no analysis.

        The guesses on the `accepted` lines become the person's.
        """
        workbench = self._workbench
        with workbench.lock:
            position = workbench.position(id)
            (index, first), *others = words
            subject = f"“{workbench.sentence_at(position).words[index].form}”"
            if others:
                subject = f"{counted(len(words), 'word')} of sentence {position + 1}"
            description = f"{'glossing' if first else 'taking back the analysis of'} {subject}"
            with (
                workbench.edit(description) as edit,
                workbench.revising(edit, [id], id) as sentences,
            ):
                for index, data in words:
                    analysis = analysis_from(data) if data else WordAnalysis()
                    set_analysis(sentences[id].words[index], analysis.accepted({*accepted}))
            self._learning.ask()
            return self._glossed([int(workbench.outline.ids[position])], goal)

    @route
    def gloss_uses(
        self, id: int, word: int, analysis: dict[str, Any], accepted: list[str]
    ) -> dict[str, Any]:
        """How the word's other uses stand to an analysis: what `gloss_all` would change."""
        new = analysis_from(analysis).accepted({*accepted}).given
        with self._workbench.lock:
            others = [own for _, _, own in self._other_uses(id, word)]
            revision = self._workbench.revision
        differing = Counter(written(own) for own in others if not agree(own, new))
        return {
            "open": sum(applied(own, new) != own for own in others),
            "differing": differing.most_common(),
            "revision": revision,
        }

    @route
    def gloss_all(
        self, id: int, word: int, analysis: dict[str, Any], accepted: list[str], overwrite: str = ""
    ) -> int:
        """Give a word an analysis, and its other uses too. Returns how many uses that was.

        To `overwrite` a person's other analyses, name the revision in which they were shown.
        """
        workbench, new = self._workbench, analysis_from(analysis).accepted({*accepted})
        with workbench.lock:
            if overwrite not in ("", workbench.revision):
                raise Stale("The project")
            uses = [
                (version, index)
                for version, index, own in self._other_uses(id, word)
                if applied(own, new.given, overwrite=bool(overwrite)) != own
            ]
            description = (
                f"glossing {counted(len(uses) + 1, 'use')} of “{self._word(id, word).form}”"
            )
            ids = [id, *(version for version, _ in uses)]
            with (
                workbench.edit(description) as edit,
                workbench.revising(edit, ids, id) as sentences,
            ):
                set_analysis(sentences[id].words[word], new)
                words = (sentences[version].words[index] for version, index in uses)
                apply_analysis(words, new, overwrite=bool(overwrite))
            self._learning.ask()
        return len(uses) + 1

    def _word(self, id: int, index: int) -> EditedWord:
        return self._workbench.sentence_at(self._workbench.position(id)).words[index]

    def _other_uses(self, id: int, index: int) -> list[tuple[int, int, WordAnalysis]]:
        uses = self._tally.refresh().uses_of(self._word(id, index).form)
        return [use for use in uses if use[:2] != (id, index)]

    def _glossed(self, ids: list[int], goal: str) -> dict[str, Any]:
        workbench, tally = self._workbench, self._tally.refresh()
        glossary, titles = tally.glossary, tally.titles()
        return {
            "sentences": [
                sentence_data(workbench, glossary, id, sentence, goal)
                | whereabouts(titles, workbench.position(id), sentence.header)
                for id, sentence in workbench.sentences(ids).items()
            ],
            "progress": tally.progress(goal),
            "linesInUse": [line for line in LINES if glossary.has(line)],
            "glossesWords": glossary.glosses_words,
        }
