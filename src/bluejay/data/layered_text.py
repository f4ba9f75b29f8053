"""The text that every stage reads and writes. Each layer is a column with a cell for each word."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any, Protocol, Self, runtime_checkable

import numpy as np

from bluejay.data.arrays import Bools, Ints, offsets_of, row_of_each, take_rows
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header
from bluejay.data.morphemes import Analysis, plain_line
from bluejay.data.spelling import compose, visible
from bluejay.data.text import Text

TAGS, ARCS = ("upos", "xpos"), ("head", "deprel")
LABELS = ("lemma", *TAGS, "feats", *ARCS)
"""The layers of a treebank, which checking a sentence accepts."""
ANALYSES = ("morphemes", "gloss")
"""The layers of interlinear text. Checking a sentence does not accept them."""
BLANKS: dict[str, Any] = dict.fromkeys(("form", *LABELS, "deps", "gloss", "rejected"), BLANK) | {
    "morphemes": (),
    "spacing": " ",
    "notes": (),
    "featureless": False,
    "everywhere": False,
}
"""Every layer, and its cell where nothing is known."""
_RECORDS = {"guesses": BLANK, "confidences": None, "sources": BLANK}


@dataclass(frozen=True, eq=False, repr=False)
class LayeredText:
    """Sentence i has the words ``offsets[i]`` to ``offsets[i + 1]`` of every column.

    `provenance` tells and changes whose each cell is.
    """

    offsets: Ints
    headers: Sequence[Header]
    form: Column
    lemma: Column
    upos: Column
    xpos: Column
    feats: Column
    head: Column
    deprel: Column
    deps: Column
    gloss: Column
    morphemes: Column[Analysis]
    spacing: Column
    """What follows the word. Empty if the next one is attached."""
    notes: Column[tuple[str, ...]]
    """What else its file said of it, which is carried along for the writer."""
    rejected: Column
    """A person's `HEAD:DEPREL` that no tree could hold."""
    featureless: Column[bool]
    """Where a person said that a word has no features."""
    everywhere: Column[bool]
    """Where the tag is one that a person gave to the word, and not to this token of it."""
    guesses: Mapping[str, Column] = field(default_factory=dict)
    """By layer. A cell is a guess only while it equals this, so any change is a person's."""
    confidences: Mapping[str, Column[float | None]] = field(default_factory=dict)
    sources: Mapping[str, Column] = field(default_factory=dict)
    """By layer: how sure the last run was of each cell, and what decided it."""
    origin: object = None
    """The files that `read` got it from, which `write` makes copies of."""

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        """A corpus with no annotation, from the words of each sentence. Empty ones stay."""
        listed = list(sentences)
        offsets = offsets_of([len(sentence) for sentence in listed])
        return cls.of(offsets, form=Column.of(list(chain.from_iterable(listed))))

    @classmethod
    def of(cls, offsets: Ints, headers: Sequence[Header] = (), **layers: Any) -> Self:
        """The layers that are not named are blank."""
        size = int(offsets[-1])
        blanks: dict[str, Any] = {name: Column.filled(size, cell) for name, cell in BLANKS.items()}
        return cls(offsets, headers or [Header()] * (len(offsets) - 1), **(blanks | layers))

    @classmethod
    def join(cls, texts: Sequence["LayeredText"]) -> Self:
        if len(texts) == 1:
            return cls.like(texts[0])
        layers: dict[str, Any] = {
            name: Column.join([t.layer(name) for t in texts]) for name in BLANKS
        }
        for kind in _RECORDS:
            names = dict.fromkeys(chain.from_iterable(getattr(text, kind) for text in texts))
            layers[kind] = {n: Column.join([t.record(kind, n) for t in texts]) for n in names}
        offsets = offsets_of(np.concatenate([np.diff(text.offsets) for text in texts]))
        return cls(offsets, list(chain.from_iterable(text.headers for text in texts)), **layers)

    @classmethod
    def like(cls, text: "LayeredText") -> Self:
        """The same layers in this class."""
        return cls(**{name: getattr(text, name) for name in cls.__dataclass_fields__})

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences and {len(self.form):,} words>"

    def layer(self, name: str) -> Column[Any]:
        return getattr(self, name)

    def record(self, kind: str, layer: str) -> Column[Any]:
        """One layer's "guesses", "confidences" or "sources"."""
        return getattr(self, kind).get(layer) or Column.filled(len(self.form), _RECORDS[kind])

    @cached_property
    def text(self) -> Text:
        """The words alone, in Unicode NFC and without invisible marks."""
        text = Text(self.form.codes, self.offsets, self.form.values).compact()
        if (joined := " ".join(text.vocabulary)) == compose(visible(joined)):
            return text
        return text.respell([compose(visible(form)) or form for form in text.vocabulary])

    @cached_property
    def heads(self) -> Ints:
        """Each word's head, counted from 1 in its sentence: 0 is the root and -1 unknown."""
        numbers = [-1 if head == BLANK else int(head) for head in self.head.values]
        return np.array(numbers, np.int32)[self.head.codes]

    @cached_property
    def checked(self) -> Bools:
        """By sentence."""
        return np.fromiter(map(attrgetter("checked"), self.headers), bool, len(self.headers))

    @property
    def glosses(self) -> Column:
        """Each word's gloss, or else that of its morphemes. A person's outranks a guess."""
        guessed = self.gloss.equals(self.record("guesses", "gloss"))
        given = self.morphemes.test(
            lambda ms: ms and all("gloss" in m.filled - m.guessed for m in ms)
        )
        return self.gloss.where(
            self.gloss.annotated & ~(guessed & given), self.morphemes.map(plain_line)
        )

    def by_word(self, sentences: Bools) -> Bools:
        if not sentences.any():
            return np.zeros(len(self.form), sentences.dtype)
        return sentences.repeat(np.diff(self.offsets))

    def any_word(self, words: Bools) -> Bools:
        """By sentence: whether it has one of these words."""
        return np.diff(offsets_of(words)[self.offsets]) > 0

    @property
    def positions(self) -> Ints:
        """Each word's place in its sentence, counted from 1."""
        return np.arange(len(self.form)) - self.offsets[row_of_each(self.offsets)] + 1

    def places_of(self, words: Ints | Sequence[int]) -> tuple[Ints, Ints]:
        """The sentence of each of these words, and its index there."""
        sentences = np.searchsorted(self.offsets, words, side="right") - 1
        return sentences, np.asarray(words, int) - self.offsets[sentences]

    def take(self, positions: Ints | Sequence[int]) -> Self:
        """The chosen sentences, in that order."""
        sentences = np.arange(len(self))[np.asarray(positions, np.int64)]
        words, offsets = take_rows(self.offsets, sentences)
        return self.with_words(words, offsets, [self.headers[at] for at in sentences.tolist()])

    def with_words(self, words: Ints, offsets: Ints, headers: Sequence[Header]) -> Self:
        """These words, in sentences of their own. Heads keep their numbers."""
        return replace(self._map(lambda cells: cells.take(words)), offsets=offsets, headers=headers)

    def with_layers(self, layers: Mapping[str, Any]) -> Self:
        return replace(self, **layers)

    def without_empty(self) -> Self:
        """Only a list of sentences can have empty ones. No model or file does."""
        lengths = np.diff(self.offsets)
        return self if lengths.all() else self.take(np.flatnonzero(lengths))

    def with_empty_of(self, original: "LayeredText") -> Self:
        """Undo ``original.without_empty()``."""
        if len(self) == len(original):
            return self
        before, headers = offsets_of(np.diff(original.offsets) > 0), list(original.headers)
        for place, header in zip(np.flatnonzero(np.diff(before)), self.headers, strict=True):
            headers[place] = header
        return replace(self, offsets=self.offsets[before], headers=headers)

    def compact(self) -> Self:
        """The same text, holding only the values that it uses."""
        return self._map(Column.compact)

    def _map(self, change: Callable[[Column[Any]], Column[Any]]) -> Self:
        records = {k: {n: change(c) for n, c in getattr(self, k).items()} for k in _RECORDS}
        return self.with_layers({name: change(self.layer(name)) for name in BLANKS} | records)


@runtime_checkable
class HasCorpus(Protocol):
    """A result of `tag` or `parse`, which can stand wherever a corpus can."""

    def chunks(self) -> Iterator[LayeredText]: ...
