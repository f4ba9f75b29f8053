"""Questions about the whole project as it is at one moment. None of them holds up an edit."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.io.project.reading import tag_cells
from bluejay.web.workbench.draft import Draft, bare
from bluejay.web.workbench.outline import Outline

DOUBTFUL = 0.6
"""The confidence below which a guess is marked."""
LEAST_DOUBT = 0.05
"""Even a sure guess may be wrong, and a tagged word also tells about its neighbors."""


class Query(NamedTuple):
    text: str = ""
    match: Literal["whole", "part", "start", "end", "lemma"] = "part"
    tag: str = ""
    relation: str = ""
    status: Literal["", "checked", "unchecked", "given", "guessed", "doubtful"] = ""
    doubtful_first: bool = False


class Hit(NamedTuple):
    rank: float
    position: int
    word: int


@dataclass(frozen=True, eq=False)
class Snapshot:
    outline: Outline
    drafts: Sequence[tuple[Draft, Ints]]
    """Each has the position of its sentences in the outline: -1 if outdated or in another."""
    lexicon: Lexicon
    word_tags: Mapping[str, str]
    unlearned_tags: Mapping[str, tuple[str, str]]

    @cached_property
    def _tagged(self) -> list[tuple[Draft, Ints]]:
        return [(draft.with_tags(self.unlearned_tags), where) for draft, where in self.drafts]

    @cached_property
    def whole(self) -> Draft:
        """One draft of all the sentences, in their order."""
        positions = np.concatenate([where for _, where in self._tagged])
        rows = np.argsort(positions)[np.count_nonzero(positions < 0) :]
        return Draft.join([draft for draft, _ in self._tagged]).take(rows)

    def most_useful(self, skipped: Collection[int]) -> int | None:
        """The position of the unchecked sentence that should teach the most."""
        usefulness = np.zeros(len(self.outline))
        for draft, where in self.drafts:
            usefulness[where[where >= 0]] = draft.usefulness[where >= 0]
        choices = np.flatnonzero(~self.outline.checked & ~np.isin(self.outline.ids, list(skipped)))
        return int(choices[usefulness[choices].argmax()]) if len(choices) else None

    def search(self, query: Query, limit: int) -> tuple[int, list[Hit]]:
        """The number of hits, and the first of them."""
        total, hits = 0, list[Hit]()
        for draft, where in self._tagged:
            position = where[draft.row_of_word]
            words = np.flatnonzero((position >= 0) & self._matches(draft, position, query))
            total += len(words)
            ranks = position[words].astype(float)
            if query.doubtful_first:
                ranks += np.rint(100 * draft.tag_confidence[words]).astype(float) * len(
                    self.outline
                )
            if len(words) > limit:
                early = ranks <= np.partition(ranks, limit)[limit]
                words, ranks = words[early], ranks[early]
            within = words - draft.offsets[draft.row_of_word[words]]
            hits += map(Hit, ranks.tolist(), position[words].tolist(), within.tolist())
        return total, sorted(hits)[:limit]

    def _matches(self, draft: Draft, position: Ints, query: Query) -> Bools:
        columns, found = draft.columns, np.ones(len(position), bool)
        if text := query.text.strip():
            part = bare(text)
            column, test = {
                "whole": ("key", self.lexicon.key(text).__eq__),
                "lemma": ("lemma", lambda lemma: lemma.casefold() == text.casefold()),
                "part": ("bare", lambda word: part in word),
                "start": ("bare", lambda word: word.startswith(part)),
                "end": ("bare", lambda word: word.endswith(part)),
            }[query.match]
            found &= columns[column].test(test)
        if query.tag in UPOS:
            found &= columns["upos"].test(query.tag.__eq__)
        elif query.tag:
            found &= columns["xpos"].test(tag_cells(query.tag, self.lexicon)[1].__eq__)
        if query.relation:
            found &= columns["deprel"].test(lambda r: f"{r}:".startswith(f"{query.relation}:"))
        if query.status:
            checked = self.outline.checked[position]
            word = columns["key"].index_in(list(self.word_tags))
            tags = [*(tag_cells(tag, self.lexicon)[0] for tag in self.word_tags.values()), ""]
            guessed = ~(
                checked | draft.given_tag | Column.coded(word, tags).equals(columns["upos"])
            )
            found &= {
                "checked": checked,
                "unchecked": ~checked,
                "given": ~guessed,
                "guessed": guessed,
                "doubtful": guessed & (draft.tag_confidence < DOUBTFUL),
            }[query.status]
        return found

    def words(self, tagged: bool, limit: int) -> list[dict[str, Any]]:
        """The words that were tagged last, or the others with the most expected mistakes."""
        draft = self.whole
        key, sure = draft.columns["key"], draft.tag_confidence.astype(float)
        doubt = np.where(draft.columns["upos"].annotated, 1 - sure + LEAST_DOUBT, 1)
        worth = np.bincount(key.codes, doubt * ~draft.given_tag, len(key.values))
        if tagged:
            used = np.flatnonzero(np.bincount(key.codes))
            codes = {key.values[code]: code for code in used.tolist()}
            chosen = [codes[word] for word in list(self.word_tags)[::-1] if word in codes][:limit]
        else:
            chosen = []
            for code in np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)].tolist():
                word = key.values[code]
                settled = word in self.word_tags or self.lexicon.lookup(word)
                if not settled and any(map(str.isalpha, word)):
                    chosen.append(code)
                if len(chosen) == limit:
                    break
        tokens = np.flatnonzero(np.isin(key.codes, chosen))
        codes_of_tokens = key.codes[tokens]
        return [self._word(tokens[codes_of_tokens == code]) for code in chosen]

    def _word(self, tokens: Ints) -> dict[str, Any]:
        columns, sure = self.whole.columns, self.whole.tag_confidence[tokens]
        votes = np.bincount(columns["upos"].codes[tokens], sure.astype(float) + 1e-6)
        agreeing = tokens[columns["upos"].codes[tokens] == votes.argmax()]
        form, upos, xpos = (
            columns[name].values[np.bincount(columns[name].codes[among]).argmax()]
            for name, among in (("form", tokens), ("upos", agreeing), ("xpos", agreeing))
        )
        key = columns["key"][int(tokens[0])]
        return {
            "key": key,
            "form": form,
            "count": len(tokens),
            "guess": None if upos == BLANK else {"upos": upos, "xpos": xpos},
            "confidence": round(float(votes.max()) / len(tokens), 2),
            "tag": self.word_tags.get(key),
            "glosses": self.lexicon.glosses_of(form),
        }
