"""What a corpus says of each of its words, in the terms of an interlinear file."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from functools import cache
from itertools import pairwise

import numpy as np

from bluejay.data import as_read, morphemes, provenance
from bluejay.data.arrays import Bools, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.disagreements import disagreements_in
from bluejay.data.layered_text import LayeredText
from bluejay.data.tag_names import guess_upos
from bluejay.data.universal_tags import UPOS
from bluejay.io.interlinear.labels import PARTS, Label, Labels, Part
from bluejay.io.interlinear.layers import as_xpos
from bluejay.io.interlinear.phrase import one_line
from bluejay.io.interlinear.settling import Claim
from bluejay.io.interlinear.taking_back import noted, taken_back_in
from bluejay.io.misc import Notes


class Claims:
    def __init__(self, corpus: LayeredText, spellings: Mapping[str, str], is_noted: bool) -> None:
        """`spellings` has the file's tags by XPOS. `is_noted` is whether to heed `AS_READ`."""
        self._labels, self._keys = _labels_of(corpus, spellings), keys_of(corpus)
        self._entries = [as_read.entries_in(h) if is_noted else None for h in corpus.headers]
        self._taken_back = corpus.notes.map(taken_back_in).tolist()
        self._sentences = row_of_each(corpus.offsets).tolist()
        is_given = provenance.status(corpus, "upos") == provenance.GIVEN
        self._upos = corpus.upos.only(is_given).tolist()
        self._has_xpos = (
            provenance.status(corpus, "xpos") == provenance.GIVEN
        ) & corpus.xpos.annotated
        self._usual, self._everywhere = _usual_upos(corpus, ~is_given), corpus.everywhere.tolist()
        self.disputed: dict[int, set[Part]] = defaultdict(set)
        for one in disagreements_in(corpus):
            if one.word is not None and one.layer in PARTS:
                self.disputed[int(corpus.offsets[one.sentence]) + one.word].add(one.layer)

    def of(self, word: int, old: Labels = Labels(), key: str = "") -> Claim:  # noqa: B008
        """For a word that has these labels and this key in the file."""
        entries = self._entries[self._sentences[word]]
        checks = None if entries is None else as_read.checks_of(entries, (self._keys[word], key))
        claim = Claim(labels := self._labels[word], checks, taken_back=self._taken_back[word])
        tag, upos, own = labels.tag, self._upos[word], old.said("tag")
        if upos not in (BLANK, tag.text):
            is_stale = claim.is_as_read(labels, "tag") or (checks is None and tag.text == own)
            # Only UPOS was corrected, and XPOS has a guess, or the file's own universal tag.
            if (tag.is_guess and self._is_odd(upos, tag.text)) or (tag.text in UPOS and is_stale):
                claim = claim._replace(labels=labels._replace(tag=(tag := Label(upos))))
        is_universal = tag.text == upos and not self._has_xpos[word]
        withheld = self.disputed.get(word, set())
        # Neither the UPOS of the file's name nor the tag of all tokens corrects this token.
        if own and (self._everywhere[word] or (is_universal and upos in self._upos_of(own))):
            withheld = withheld | {"tag"}
        elif own and checks is None and is_universal and not self._upos_of(own):
            claim = claim._replace(checks=frozenset())  # it may well be the UPOS of that name
        return claim._replace(withheld=frozenset(withheld)) if withheld else claim

    def hidden_upos(self, word: int, tag: Label) -> bool:
        """Whether the word has a person's UPOS that does not follow from the tag that it gets."""
        upos = self._upos[word]
        if upos in (BLANK, tag.text) or self._labels[word].tag.text != tag.text:
            return False
        return tag.is_guess or self._is_odd(upos, tag.text)

    def _upos_of(self, name: str) -> Set[str]:
        name = as_xpos(name)
        if name in UPOS:
            return {name}
        return self._usual.get(name, set()) | ({guess} if (guess := guess_upos(name)) else set())

    def _is_odd(self, upos: str, name: str) -> bool:
        return bool(known := self._upos_of(name)) and upos not in known


def notes_after_edit(before: LayeredText, after: LayeredText) -> Column[Notes]:
    """Of one sentence, whose words are the same. They say what a person took back from its file."""
    if not (entries := as_read.entries_in(before.headers[0])):
        return after.notes
    checks = (as_read.checks_of(entries, [key]) for key in keys_of(before))
    return Column.of(
        [*map(noted, after.notes, _labels_of(before, {}), _labels_of(after, {}), checks)]
    )


def keys_of(text: LayeredText) -> list[str]:
    forms = text.form.tolist()
    spans = pairwise(text.offsets.tolist())
    return [key for start, end in spans for key in as_read.keys_of(forms[start:end])]


def _usual_upos(corpus: LayeredText, is_guess: Bools) -> dict[str, set[str]]:
    """By XPOS: the UPOS tags that we gave it, and that which most of its words have."""
    pairs = corpus.xpos.combine(corpus.upos, lambda *both: both)
    both = corpus.xpos.annotated & corpus.upos.annotated
    found = defaultdict[str, set[str]](set)
    for (name, upos), count in Counter(pairs.take(both)).most_common():
        if count > 1 and name not in found:
            found[name].add(upos)
    for name, upos in set(pairs.take(both & is_guess)):
        found[name].add(upos)
    return found


def _labels_of(corpus: LayeredText, spellings: Mapping[str, str]) -> list[Labels]:
    cells = [
        (corpus.layer(layer), provenance.status(corpus, layer) == provenance.GUESSED)
        for layer in ("gloss", "lemma")
    ]
    tags, is_guess = provenance.shown_tags(corpus)
    labels = (
        map(cache(Label.of), column.map(one_line), guessed.tolist())
        for column, guessed in (*cells, (tags.map(lambda tag: spellings.get(tag, tag)), is_guess))
    )
    percents = np.nan_to_num(np.rint(100 * provenance.analysis_confidence(corpus)), nan=-1)
    sure = (f"{percent:.0f}%?" * (percent >= 0) for percent in percents.tolist())
    return list(map(Labels, corpus.morphemes.map(_tidied), *labels, sure))


def _tidied(analysis: morphemes.Analysis) -> morphemes.Analysis:
    """As a reader gives it."""
    return tuple(
        m._replace(
            form=one_line(m.form),
            gloss=one_line(m.gloss),
            tag=one_line(m.tag),
            headword=one_line(m.headword),
            guessed=m.guessed & m.filled,
        )
        for m in analysis
    )
