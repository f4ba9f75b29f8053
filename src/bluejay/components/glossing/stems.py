"""What the whole text says of a string as a stem: in how many words known affixes surround it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bluejay.components.glossing.analyses import LONGEST_WORD
from bluejay.components.glossing.examples import AFTER, BEFORE, LISTED, STEM, Examples
from bluejay.engine.keys import ALL


@dataclass(frozen=True, eq=False)
class Stems:
    before: frozenset[str]
    after: frozenset[str]
    """What stands on that side of the stem in several analysed words, or is a listed affix."""
    words: frozenset[str]
    last_letters: Counter[str]
    """Of the known stems."""
    _likeliest: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, examples: Examples, vocabulary: Sequence[str]) -> "Stems":
        edges = {BEFORE: Counter({"": 2.0}), AFTER: Counter({"": 2.0})}
        forms = set[str]()
        for example, count in zip(examples.listed, examples.types[:, ALL].tolist(), strict=True):
            pieces = [unit.piece for unit in example.units]
            if STEM in example.sides:
                at = example.sides.index(STEM)
                edges[BEFORE]["".join(pieces[:at])] += count
                edges[AFTER]["".join(pieces[at + 1 :])] += count
                forms.add(example.units[at].form)
            elif example.source == LISTED:
                edges[example.sides[0]][pieces[0]] += 2
        before, after = (
            frozenset(s for s, n in edge.items() if n > 1.5) for edge in edges.values()
        )
        return cls(before, after, frozenset(vocabulary), Counter(form[-1] for form in forms))

    def within(self, word: str) -> set[str]:
        if len(word) > LONGEST_WORD:
            return {word}
        starts = [at for at in range(len(word)) if word[:at] in self.before]
        ends = [at for at in range(1, len(word) + 1) if word[at:] in self.after]
        return {word[start:end] for start in starts for end in ends if start < end}

    @cached_property
    def support(self) -> Counter[str]:
        return Counter(stem for word in self.words for stem in self.within(word))

    def likeliest(self, word: str) -> str:
        """The one that recurs most, unless it is very short. It takes no gloss to tell."""

        def worth(stem: str) -> tuple[float, str]:
            return min(len(stem), 5) ** 2 * self.support[stem] ** 0.5 + 0.1 * len(stem), stem

        if word not in self._likeliest:
            self._likeliest[word] = max(self.within(word), key=worth, default=word)
        return self._likeliest[word]

    def odds(self, form: str, piece: str) -> float:
        """Roughly, how much more like a stem one string is than another."""
        ends = (self.last_letters[form[-1]] + 1) / (self.last_letters[piece[-1]] + 1)
        return min(ends, 5) * (0.3 + self.support[form]) ** 0.7
