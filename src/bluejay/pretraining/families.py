"""Related languages are left out together, and share their weight."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

MOST_FOLDS = 4


@dataclass(frozen=True)
class Families:
    fold: Mapping[str, int]
    weight: Mapping[str, float]
    """Of each language. The mean is 1."""

    @classmethod
    def of(cls, languages: Iterable[str], family_of: Mapping[str, str]) -> "Families":
        """A language with no listed family is a family of its own."""
        family = {language: family_of.get(language, language) for language in languages}
        sizes, loads, fold = Counter(family.values()), [0.0] * MOST_FOLDS, {}
        for name, size in sizes.most_common():
            fold[name] = loads.index(min(loads))
            loads[fold[name]] += size**0.5
        scale = len(family) / sum(loads)
        return cls(
            {language: fold[name] for language, name in family.items()},
            {language: scale * sizes[name] ** -0.5 for language, name in family.items()},
        )

    @property
    def folds(self) -> int:
        return max(self.fold.values()) + 1
