"""Which words of an interlinear file get which labels of a corpus, in a copy of the file."""

import logging
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from bluejay.data import as_read, provenance
from bluejay.data.layered_text import LayeredText
from bluejay.data.matching import Match, letters
from bluejay.data.notes import documents
from bluejay.data.versions import match_versions
from bluejay.errors import InputError, some_of
from bluejay.io.interlinear.claims import Claims, keys_of
from bluejay.io.interlinear.labels import PARTS, Change, Labels, Part
from bluejay.io.interlinear.layers import as_xpos
from bluejay.io.interlinear.own_cells import Reading
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase
from bluejay.io.interlinear.settling import settled
from bluejay.io.interlinear.tokens import Token

log = logging.getLogger(__name__)

_MOST_NAMED, _MOST_CLASHES = 5, 100
_REMARKS = {
    "replaced": "your corrections replace labels of the file's own",
    "removed": "labels that you took back are removed",
    "unremoved": "labels that you took back cannot be removed safely, so delete them in the file",
    "clash": "both the file and the corpus have changed a label, and the file's stays",
    "disputed": "a label that two people disagree on is not written until that is settled",
    "closed": "your labels are not written over cells that `bluejay check` lists as unplaced",
    "lacking": "your labels are not written for words that the file lacks or cuts otherwise",
    "upos": "your UPOS is not written where the word has another tag, since a word gets only one",
    "translation": "changed translations are not written",
}


class Copying:
    """The changes for one file, and what the user must be told of them."""

    def __init__(self, name: str, own: LayeredText, corpus: LayeredText) -> None:
        """`own` is the file's text."""
        self.name, self.own, self.corpus = name, own, corpus
        self.sentences, words, recut, _ = match_versions(corpus, own)
        if len(own) and not self.sentences:
            raise InputError(f"{name}: none of its sentences is in the corpus")
        for _, parts in recut:  # the labels of a whole fit none of its parts
            words[parts.start : parts.stop] = -1
        self.words: list[int] = words.tolist()
        self._remarks = defaultdict[str, list[str]](list)
        self._removals: dict[AnalysedWord, str] = {}

    def changes(
        self,
        sentences: Sequence[Phrase],
        rows: Sequence[Sequence[Token]],
        readings: Mapping[AnalysedWord, Reading],
    ) -> dict[AnalysedWord, Change]:
        """The words that get new labels, and those that have cells of ours to bring up to date."""
        distinct = {id(reading): reading for reading in readings.values()}.values()
        tags = [m.tag for own in distinct for m in own.shown.morphemes]
        tags += (own.shown.tag.text for own in distinct)
        # A file with no label at all is another than was read, and has not had them removed.
        is_noted = any(own.labels.given != Labels() for own in distinct)
        claims = Claims(self.corpus, {as_xpos(tag): tag for tag in tags if tag}, is_noted)
        placed = ((p.line, token) for p, row in zip(sentences, rows, strict=True) for token in row)
        found, settle = {}, cache(settled)
        for (line, (form, word, _)), at, key in zip(
            placed, self.words, keys_of(self.own), strict=True
        ):
            if at < 0 or not word:
                continue
            shown, old, stranded = readings[word]
            is_mark = not any(map(str.isalnum, form))
            if is_mark and not any(old.sayings):
                continue
            claim, place = claims.of(at, old, key), f"{form!r} (line {line})"
            if is_mark:  # it only gets corrections of the labels that it has
                lacking = [part for part in PARTS if not old.said(part)]
                claim = claim._replace(labels=claim.labels.given.without(lacking))
            new, replaced, clashes, removed = settle(old, claim)
            if word.is_closed or stranded:
                self._remarks["closed"] += [place] * (new.given != old.given)
                continue
            for kind, parts, other in ("replaced", replaced, new), ("clash", clashes, claim.labels):
                if parts:
                    self._remarks[kind].append(
                        f"{place}: {_difference(old, other, parts[0], kind)}"
                    )
            self._remarks["disputed"] += [place] * (at in claims.disputed)
            self._remarks["upos"] += [place] * (not is_mark and claims.hidden_upos(at, new.tag))
            if removed:
                unremoved = settle(old, claim._replace(taken_back=frozenset())).labels
                found[word] = Change(shown, old, new, unremoved)
                self._removals[word] = f"{place}: {removed[0]} {old.said(removed[0])!r}"
            elif _needs_writing(word, old, new):
                found[word] = Change(shown, old, new)
        self._remarks["lacking"] += self._lacking(claims)
        self._remarks["translation"] += self._retranslated(sentences)
        return found

    def remove_only(
        self, removed: Container[AnalysedWord], changes: dict[AnalysedWord, Change]
    ) -> None:
        """Take out of the changes each removal but those of these words."""
        for word, place in self._removals.items():
            self._remarks["removed" if word in removed else "unremoved"].append(place)
            if word not in removed:
                shown, old, _, new = changes.pop(word)
                if new and _needs_writing(word, old, new):
                    changes[word] = Change(shown, old, new)

    def report(self, sentences: Sequence[Phrase], title: str) -> None:
        matched = {at for match in self.sentences for at in match.lower}
        if missing := [own.line for at, own in enumerate(sentences) if at not in matched]:
            log.warning(
                "%s, line %d: nothing is added to a sentence that the corpus lacks (%d in all)",
                *(self.name, missing[0], len(missing)),
            )
        words = [at for at in self.words if at >= 0]
        named = {"trees": self.corpus.head, "features": self.corpus.feats}
        if lost := [name for name, layer in named.items() if layer.annotated[words].any()]:
            log.warning("%s cannot hold %s; CoNLL-U does", title, " or ".join(lost))
        lacking = provenance.status(self.corpus, "form") == provenance.GUESSED
        lacking[words] = False
        if self.corpus.any_word(lacking)[[at for m in self.sentences for at in m.upper]].any():
            log.warning(
                "%s: a copy keeps the file's words, so it lacks those that bluejay cut from its "
                "clauses, and their labels. CoNLL-U has them, and a new file can be made from that",
                self.name,
            )
        for kind, remark in _REMARKS.items():
            if places := self._remarks[kind]:
                # Only a person can settle a clash, so more of those are listed.
                some = some_of(places, _MOST_CLASHES if kind == "clash" else _MOST_NAMED, "; ")
                log.warning("%s: %s (%s in all): %s", self.name, remark, f"{len(places):,}", some)

    def _lacking(self, claims: Claims) -> Iterator[str]:
        """The words that have new labels of a person's, and no place in this file."""
        corpus, matched = self.corpus, set(self.words)
        for at in _of_the_same_texts(corpus, self.sentences):
            for word in range(*corpus.offsets[at : at + 2].tolist()):
                if word not in matched and letters(corpus.form[word]) and claims.of(word).news:
                    yield f"{corpus.form[word]!r} (sentence {corpus.headers[at].id or at + 1})"

    def _retranslated(self, sentences: Sequence[Phrase]) -> Iterator[str]:
        for upper, lower in self.sentences:
            own = " ".join(text for at in lower for _, text in self.own.headers[at].translations)
            for header in (self.corpus.headers[at] for at in upper):
                texts = (" ".join(text.split()) for _, text in header.translations)
                if new := {as_read.checksum(text) for text in texts if text not in own}:
                    is_changed = not new.issubset(as_read.entries_in(header) or ())
                    yield from [f"line {sentences[lower.start].line}"] * is_changed


def _needs_writing(word: AnalysedWord, old: Labels, new: Labels) -> bool:
    return bool(word.own or word.own_morphemes) or not new.says_the_same(old)


def _of_the_same_texts(corpus: LayeredText, matches: Sequence[Match]) -> list[int]:
    """The sentences of the texts that the file has a part of. The others are of other files."""
    names = (header.id.rpartition("-")[0] for header in corpus.headers)
    texts = list(zip(documents(corpus).tolist(), names, strict=True))
    ours = {texts[at] for match in matches for at in match.upper}
    return np.flatnonzero([text in ours for text in texts]).tolist()


def _difference(old: Labels, new: Labels, part: Part, kind: str) -> str:
    link = "is now" if kind == "replaced" else "stays, not"
    return f"{part} {old.said(part)!r} {link} {new.said(part)!r}"
