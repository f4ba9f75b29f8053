"""How a corpus uses its tags and its words: what the prior is told about the language."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.tagsets import UPOS
from bluejay.io.model_file import Record
from bluejay.published.parsing.words import Words

TAGS = len(UPOS)
EDGE = TAGS
"""Stands for the tag beyond either end of a sentence."""
WINDOW = 3
SMOOTHING = 5.0
FEWEST_USES = 3
AFFIX_LETTERS = 2
_TELLING = [UPOS.index(tag) for tag in ("ADJ", "ADP", "AUX", "DET", "PRON", "SCONJ", "VERB")]
_NOUN, _VERB = UPOS.index("NOUN"), UPOS.index("VERB")

TAG_FEATURES = 3 * (TAGS + 1) + 1 + 3 * len(_TELLING)
HABIT_FEATURES = 2 * (TAGS + 1) + 2 + 1


@dataclass(frozen=True, eq=False)
class Usage:
    by_tag: Floats
    """For each tag: which tags it keeps to the left or the right of, and which it is drawn to."""
    keys: tuple[str, ...]
    """Words and endings, each with a tag."""
    habits: Floats
    """For each key: how its neighbors differ from its tag's. A last row of 0 is for all others."""

    @classmethod
    def of(cls, words: Words) -> "Usage":
        beside = np.column_stack(
            [
                *(np.eye(TAGS + 1, dtype=np.float32)[neighbors(words, step)] for step in (-1, 1)),
                words.marks.max(axis=2).astype(np.float32),
            ]
        )
        usual = _sums(words.tags, beside, TAGS)
        usual /= np.bincount(words.tags, minlength=TAGS)[:, None] + 1e-9
        keys, habits = [], []
        for names, codes in _keys(words):
            uses = np.bincount(codes, minlength=len(names))[:, None]
            surprise = _sums(codes, beside - usual[words.tags], len(names)) / (uses + SMOOTHING)
            frequency = np.log1p(uses * 3000 / (len(words) + 1000)) / 3
            common = np.flatnonzero(uses >= FEWEST_USES)
            keys += [names[key] for key in common]
            habits.append(np.hstack([3 * surprise, frequency])[common])
        habits.append(np.zeros((1, HABIT_FEATURES)))
        return cls(_word_order(words), tuple(keys), np.vstack(habits).astype(np.float32))

    def habit_rows(self, words: Words) -> Ints:
        """By word: the rows of `habits` for its form and for its ending."""
        rows = [
            np.array([self._rows.get(name, -1) for name in names])[codes]
            for names, codes in _keys(words)
        ]
        return np.column_stack(rows)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def record(self) -> Record:
        return Record("usage", {"keys": self.keys}, {"by_tag": self.by_tag, "habits": self.habits})

    @classmethod
    def restore(cls, record: Record) -> "Usage":
        usage = cls(record.arrays["by_tag"], tuple(record.fields["keys"]), record.arrays["habits"])
        shapes = (TAGS, TAG_FEATURES), (len(usage.keys) + 1, HABIT_FEATURES)
        for array, shape in zip((usage.by_tag, usage.habits), shapes, strict=True):
            if array.shape != shape or not np.abs(array).max() < 1e3:
                raise ValueError("its statistics do not fit together")
        return usage


def neighbors(words: Words, step: int) -> Ints:
    """The tag of the word so many places on."""
    arcs = words.arcs
    place = arcs.positions + step
    inside = (place > 0) & (place <= np.repeat(arcs.lengths, arcs.lengths))
    return np.where(inside, np.roll(words.tags, -step), EDGE)


def _word_order(words: Words) -> Floats:
    def pairs(step: int) -> Floats:
        cells = words.tags * (TAGS + 1) + neighbors(words, step)
        return np.bincount(cells, minlength=TAGS * (TAGS + 1)).reshape(TAGS, -1).astype(float)

    before, after = pairs(-1), pairs(1)
    near_before, near_after = (
        np.sum([pairs(s * k) for k in range(1, WINDOW + 1)], axis=0) for s in (-1, 1)
    )
    chance = np.outer(after.sum(axis=1), after.sum(axis=0)) / len(words)
    side, near_side = _log_ratio(after, before), _log_ratio(near_after, near_before)
    share = np.sqrt(after.sum(axis=1, keepdims=True) / len(words))
    language = side[_TELLING][:, [_NOUN, _VERB, EDGE]].reshape(1, -1).repeat(TAGS, axis=0)
    columns = [side, near_side, _log_ratio(after + before, 2 * chance), 3 * share, language]
    return np.hstack(columns).astype(np.float32)


def _log_ratio(above: Floats, below: Floats) -> Floats:
    """Bounded, so that it does not grow with the corpus."""
    floor = SMOOTHING + 0.03 * (above + below)
    return np.log((above + floor) / (below + floor)) / 2


def _keys(words: Words) -> list[tuple[list[str], Ints]]:
    """The names of the words' forms and of their endings, each with a tag, and each word's own."""
    endings = words.text.respell([form[-AFFIX_LETTERS:] for form in words.text.vocabulary])
    found: list[tuple[list[str], Ints]] = []
    for joiner, text in (" ", words.text), ("-", endings):
        pairs, codes = np.unique(text.words.astype(int) * TAGS + words.tags, return_inverse=True)
        names = [
            UPOS[pair % TAGS] + joiner + text.vocabulary[pair // TAGS] for pair in pairs.tolist()
        ]
        found.append((names, codes))
    return found


def _sums(groups: Ints, rows: Floats, count: int) -> Floats:
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])
