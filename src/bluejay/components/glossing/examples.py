"""What a person has analysed, counted with each fold of their sentences left out in turn."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from bluejay.components.glossing.analyses import Analyses, Unit, letters_of
from bluejay.components.glossing.processes import unfolded
from bluejay.data import morphemes
from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.data.morphemes import Analysis, Morpheme
from bluejay.data.record import Record
from bluejay.engine.keys import ALL, Tally, keys, mixed

FOLDS = 5
BEFORE, STEM, AFTER, EDGE = range(4)
"""Where a morpheme stands in its word."""
GIVEN, UNGLOSSED, UNCUT, LISTED = range(4)
"""Where an example is from. It may lack a gloss that its form has elsewhere, or have been cut by
us to fit the gloss of the word, or be a morpheme of the lexicon.
"""


class Example(NamedTuple):
    word: str
    """As it was written."""
    analysis: Analysis
    gloss: str
    """Of the whole word."""
    units: tuple[Unit, ...]
    sides: tuple[int, ...]
    source: int

    @property
    def morphemes(self) -> Analysis:
        """One for each unit."""
        as_given = self.source in (UNCUT, LISTED)
        return self.analysis if as_given else unfolded(self.analysis, self.word)


def sides_of(analysis: Analysis) -> tuple[int, ...]:
    main = morphemes.stem_of(analysis) or max(analysis, key=lambda m: len(m.form))
    stem = next(at for at, morpheme in enumerate(analysis) if morpheme is main)
    return tuple(
        STEM if at == stem or m.kind == "stem" else BEFORE if at < stem else AFTER
        for at, m in enumerate(analysis)
    )


@dataclass(frozen=True, eq=False)
class Examples:
    listed: Sequence[Example]
    tokens: Floats
    """[example, view]: how often it occurs outside that fold. The last view is `ALL`."""
    word_glosses: Mapping[Hashable, str]
    """Of the words that have one, and are no example."""

    @cached_property
    def analyses(self) -> Analyses:
        return Analyses.of([example.units for example in self.listed])

    @cached_property
    def words(self) -> list[str]:
        return [letters_of(example.word) for example in self.listed]

    @property
    def pieces(self) -> dict[str, list[str]]:
        """Of each analysed word, by its commonest analysis."""
        order = np.argsort(self.tokens[:, ALL], kind="stable").tolist()
        return {self.words[at]: [unit.piece for unit in self.listed[at].units] for at in order}

    @cached_property
    def word(self) -> Ints:
        return keys(self.words)

    @cached_property
    def sides(self) -> Ints:
        """By unit."""
        return np.array([side for example in self.listed for side in (*example.sides, EDGE)])

    @cached_property
    def source(self) -> Ints:
        return np.array([example.source for example in self.listed])

    @cached_property
    def glossed(self) -> Floats:
        """`tokens`, without those whose glosses we filled in."""
        return self.tokens * (self.source != UNGLOSSED)[:, None]

    @cached_property
    def types(self) -> Floats:
        """Like `tokens`, but each analysis of a word counts once. New words are more like those."""
        same = mixed(self.word, self.analyses.whole)
        return self.tokens / np.maximum(Tally(same, self.tokens).views(same), 1)

    @cached_property
    def in_lexicon(self) -> Bools:
        """[example, view]. A lexicon often grew with the analysed words, and so lacks many of the
        other words' morphemes. A view therefore lacks half of those that only its fold has.
        """
        entry = self.analyses.entry
        first = entry[self.analyses.offsets[:-1]]
        seen = Tally(entry, self.tokens[self.analyses.owner]).views(first) > 0
        hidden = seen[:, [ALL]] & ~seen & (first % 2 == 0)[:, None]
        return (self.source == LISTED)[:, None] & ~hidden

    def record(self) -> Record:
        listed = [
            (e.word, [m._replace(guessed=()) for m in e.analysis], *e[2:])  # type: ignore[arg-type]
            for e in self.listed
        ]
        return Record(
            "examples",
            {"listed": listed, "word glosses": self.word_glosses},
            {"tokens": self.tokens.astype(np.int32)},
        )

    @classmethod
    def restore(cls, record: Record) -> "Examples":
        listed = [_restored(*fields) for fields in record.fields["listed"]]
        tokens = record.arrays["tokens"].reshape(len(listed), FOLDS + 1)
        glosses = dict(record.fields["word glosses"])
        if not (listed and (tokens >= 0).all() and {*map(type, glosses.values())} <= {str}):
            raise ValueError("its examples are malformed")
        return cls(listed, tokens.astype(float), glosses)


def _restored(word: str, analysis: Any, gloss: str, units: Any, sides: Any, source: int) -> Example:
    found = tuple(Morpheme(*cells)._replace(guessed=frozenset()) for cells in analysis)
    example = Example(word, found, gloss, tuple(Unit(*u) for u in units), tuple(sides), source)
    cells = (cell for m in found for cell in (*m[:3], m.kind or "", m.boundary, *m[6:]))
    if not (
        all(isinstance(cell, str) for cell in chain([word, gloss], cells, *units))
        and all(unit.form and unit.gloss for unit in example.units)
        and source in (GIVEN, UNGLOSSED, UNCUT, LISTED)
        and len(example.morphemes) == len(units) == len(sides) > 0
        and {*sides} <= {BEFORE, STEM, AFTER}
        and (STEM in sides or source == LISTED)
    ):
        raise ValueError("its examples are malformed")
    return example
