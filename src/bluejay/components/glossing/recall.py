"""The analyses that examples suggest with no search: of the same word, or of one much like it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product

import numpy as np

from bluejay.components.glossing.analyses import Unit
from bluejay.components.glossing.examples import STEM, Example
from bluejay.components.glossing.inventory import Inventory
from bluejay.components.glossing.processes import COPY, is_copy
from bluejay.data.column import BLANK
from bluejay.engine.keys import ALL

MOST_NEAR = 6
MOST_COMPLETIONS = 40


class Recall:
    def __init__(self, inventory: Inventory, earlier: "Recall | None" = None) -> None:
        """That of an earlier inventory saves indexing its words again."""
        self.listed, self.counts = inventory.examples.listed, inventory.examples.tokens.T.tolist()
        self.numbers = defaultdict[str, list[int]](list)
        for number, word in enumerate(inventory.examples.words):
            self.numbers[word].append(number)
        longer, indexed = defaultdict[str, list[str]](list), earlier.numbers if earlier else ()
        for word in filter(None, self.numbers):
            for shorter in () if word in indexed else _shortened(word):
                longer[shorter].append(word)
        self.longer: list[dict[str, list[str]]] = [*(earlier.longer if earlier else ()), longer]
        self.senses = defaultdict[str, list[str]](list)
        for number in np.argsort(-inventory.counts[:, ALL], kind="stable").tolist():
            form, gloss = inventory.entries.values[number]
            self.senses[form].append(gloss)

    def earlier(self, word: str, view: int) -> list[tuple[Example, float]]:
        """Each with its count."""
        counts = self.counts[view]
        return [(self.listed[n], counts[n]) for n in self.numbers.get(word, ()) if counts[n]]

    def near(self, word: str, view: int) -> Iterator[tuple[Sequence[Unit], float]]:
        """Those of the words that differ from it in one letter, and with the stem as it has it."""
        alike = (index.get(s, ()) for s in _shortened(word) for index in self.longer)
        words = dict.fromkeys(chain.from_iterable(alike))
        found = (pair for other in words if other != word for pair in self.earlier(other, view))
        for example, count in sorted(found, key=lambda pair: -pair[1])[:MOST_NEAR]:
            units, at = example.units, example.sides.index(STEM)
            yield units, count
            before, after = (
                "".join(u.piece for u in side) for side in (units[:at], units[at + 1 :])
            )
            stem = word[len(before) : len(word) - len(after)]
            if stem and before + stem + after == word:
                yield (*units[:at], Unit(stem, stem, units[at].gloss), *units[at + 1 :]), count

    def completions(self, given: Sequence[Unit]) -> Iterator[Sequence[Unit]]:
        """With the commonest glosses of its unglossed forms."""
        most = round(MOST_COMPLETIONS ** (1 / max(sum(unit.gloss == BLANK for unit in given), 1)))
        options = [self._options(given, at)[:most] for at in range(len(given))]
        return islice(product(*options), 2 * MOST_COMPLETIONS)

    def _options(self, given: Sequence[Unit], at: int) -> list[Unit]:
        unit = given[at]
        forms = [COPY] * (COPY in self.senses and is_copy(given, at)) + [unit.form]
        known = (
            Unit(unit.piece, form, gloss) for form in forms for gloss in self.senses.get(form, ())
        )
        return [each for each in known if unit.gloss in (BLANK, each.gloss)] or [unit]


def _shortened(word: str) -> list[str]:
    """Two words that differ in one letter, or in where it is, share one of these."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word) * (3 < len(word) < 30)))]
