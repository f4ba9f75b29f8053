"""All that is counted from a text before any ranker is tuned, and asking questions with it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bluejay.components.glossing.analyses import letters_of
from bluejay.components.glossing.bilingual import Bilingual, pairs_of
from bluejay.components.glossing.candidates import Proposer, Query
from bluejay.components.glossing.counting import Counts
from bluejay.components.glossing.examples import Examples
from bluejay.components.glossing.gathering import Gathered
from bluejay.components.glossing.inventory import Inventory
from bluejay.components.glossing.offers import Offerer
from bluejay.components.glossing.paths import PathWeights
from bluejay.components.glossing.questions import Questions, ask
from bluejay.components.glossing.ranker import Ranker
from bluejay.components.glossing.recall import Recall
from bluejay.components.glossing.translations import GlossSources, language_of_glosses
from bluejay.components.glossing.units import Units, units_for
from bluejay.data.arrays import Ints
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.engine.segments import LARGEST_SCORE
from bluejay.threads import together


@dataclass(frozen=True, eq=False)
class Knowledge:
    inventory: Inventory
    paths: PathWeights
    bilingual: Bilingual
    earlier: "Knowledge | None" = None
    """The one that it was updated from. It will then be asked about few words, in the last view."""

    @classmethod
    def learn(cls, text: LayeredText, given: Gathered, random: np.random.Generator) -> "Knowledge":
        words = text.form.compact().map(letters_of)
        inventory, language = Inventory(given.examples, words.values), language_of_glosses(text)
        translations = GlossSources.of(text, language)
        pairs = pairs_of(words, text.offsets, translations, inventory.stems)
        paths, bilingual = together(
            lambda: PathWeights.learn(inventory, random),
            lambda: Bilingual.learn(language, translations, pairs, given),
        )
        return cls(inventory, paths, bilingual)

    def with_examples(self, examples: Examples) -> "Knowledge":
        """The counts change, and the weights stay."""
        inventory = self.inventory.with_examples(examples)
        old = inventory.classes_in(self.inventory)
        paths = replace(self.paths, transitions=self.paths.transitions[np.ix_(old, old)])
        return Knowledge(inventory, paths, self.bilingual, self)

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.inventory, last_view_only=bool(self.earlier))

    @cached_property
    def _recall(self) -> Recall:
        return Recall(self.inventory, self.earlier._recall if self.earlier else None)

    @cached_property
    def offerer(self) -> Offerer:
        return Offerer(self.inventory, self.bilingual)

    @cached_property
    def _units(self) -> Units:
        """For the text that was learned from, which is mostly the one that is asked about too."""
        return units_for(self.inventory.vocabulary, self.inventory)

    def ask(
        self, text: LayeredText, queries: Column[Query], view: Ints, ranker: Ranker | None
    ) -> Questions:
        words = queries.map(lambda query: query.word)
        translations = GlossSources.of(text, self.bilingual.language)
        pairs = pairs_of(words, text.offsets, translations, self.inventory.stems)
        is_known = not self.earlier and self.inventory.stems.words.issuperset(words.values)
        units = self._units if is_known else units_for(words.values, self.inventory)
        proposer = Proposer(self.inventory, self._recall, units, self.paths)
        return ask(text, translations, pairs, queries, view, proposer, self.counts, ranker)

    def record(self) -> Record:
        parts = {
            "examples": self.inventory.examples.record(),
            "paths": self.paths.record(),
            "bilingual": self.bilingual.record(),
        }
        return Record("knowledge", {"vocabulary": self.inventory.vocabulary}, parts=parts)

    @classmethod
    def restore(cls, record: Record) -> "Knowledge":
        parts, vocabulary = record.parts, tuple(map(str, record.fields["vocabulary"]))
        inventory = Inventory(Examples.restore(parts["examples"]), vocabulary)
        paths = PathWeights.restore(parts["paths"], len(inventory.side_of_class))
        if not all(
            abs(w) <= LARGEST_SCORE for w in (*paths.traits.values(), *paths.transitions.flat)
        ):
            raise ValueError("its weights for paths are malformed")
        return cls(inventory, paths, Bilingual.restore(parts["bilingual"]))
