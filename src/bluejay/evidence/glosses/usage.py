"""What a label means in one text, given the other labels that the text uses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from bluejay.data.lexicon import Readings
from bluejay.evidence.glosses.gloss import Style
from bluejay.evidence.glosses.meanings import (
    CASES,
    MEANINGS,
    NEED_CORE_CASES,
    NOUNS,
    RIVALS,
    ROLES,
)
from bluejay.evidence.glosses.notation import PERSON, Part, parts_of, unnumbered

_NUMBERS = {
    "S": "Sing", "SG": "Sing", "P": "Plur", "PL": "Plur", "D": "Dual", "DU": "Dual", "DL": "Dual",
    "PC": "Pauc", "PAUC": "Pauc",
}  # fmt: skip
_GENDERS, _CLUSIVITIES = {"M": "Masc", "F": "Fem"}, {"I": "In", "E": "Ex"}
_OF_A_CLASS = regex.compile(r"(?:I{1,3}|IV|V)(SG|PL)")


@dataclass(frozen=True)
class Usage:
    labels: Sequence[str]
    """All those of the text."""
    inner_cases: Sequence[str]
    """Those that another case is built on, as the ergative is in `boy-ERG-DAT`."""
    subject_side: int
    """Where persons stand on both sides of a stem: -1 if more stand before, 1 if after. Else 0."""

    @classmethod
    def of(cls, glosses: Iterable[str], style: Style) -> "Usage":
        labels, inner, sides, both = set[str](), set[str](), Counter[int](), False
        for parts in (parts_of(gloss, style) for gloss in glosses):
            own = [label for part in parts for label in part.labels]
            stemmed = any(part.lexical for part in parts)  # if not, a number is the word itself
            labels.update(label for label in own if stemmed or not label.isdigit())
            inner.update(a for a, _ in pairwise(x for x in own if unnumbered(x) in CASES))
            found = {
                side(parts, at)
                for at, part in enumerate(parts)
                if any(map(PERSON.fullmatch, part.labels)) and ROLES.keys().isdisjoint(part.labels)
            }
            sides.update(found)
            both |= found >= {-1, 1}
        return cls(sorted(labels), sorted(inner), both * (1 if sides[1] > sides[-1] else -1))

    def readings(self, label: str) -> Readings:
        """Empty for a label that is unknown, or ambiguous in this text."""
        if person := PERSON.fullmatch(label):
            return self._of_person(person)
        if of_class := _OF_A_CLASS.fullmatch(label):
            return MEANINGS[of_class[1]]
        label = unnumbered(label)
        if (label == "NSG" and self._has_dual) or not self._plain.isdisjoint(RIVALS.get(label, ())):
            return {}
        if label in NEED_CORE_CASES and self._plain.isdisjoint(("ACC", "ERG", "GEN", "DAT")):
            return {"PRON": MEANINGS[label]["PRON"]}
        return MEANINGS.get(label, {})

    def role(self, label: str) -> str | None:
        if not (person := PERSON.fullmatch(label)):
            return ROLES.get(label)
        if self._is_role(person):
            return ROLES[person["number"]]
        name = (person["set"] or "").upper()
        # Mayanists write E and A for ergative and absolutive, or else A and B.
        sets = {"E": "ERG", "B": "ABS", "A": "ERG" if "B" in self._sets else "ABS"}
        if name == "A" and self._sets.isdisjoint("EB"):
            return "subject" if self._sets & {"S", "O"} else "absolutive"
        return ROLES.get(sets.get(name, name) or (person["role"] or "").upper())

    def _of_person(self, person: regex.Match[str]) -> Readings:
        number = "" if self._is_role(person) else (person["number"] or "").upper()
        if self._has_classes and not person["set"] and person["number"] in (None, "S", "P"):
            return {}
        if number and _is_capital(person) and self._numbers - {"S", "P", "D"}:
            return {}  # beside `3PL`, `3P` may be a patient
        plural = "Plur" if number in ("NS", "NSG") and not self._has_dual else None
        values = {
            "Clusivity": _CLUSIVITIES.get((person["clusivity"] or "")[:1].upper()),
            "Gender": _GENDERS.get((person["gender"] or "").upper()),
            "Number": _NUMBERS.get(number, plural),
            "Person": person["person"],
        }
        own, possessor = (
            "|".join(f"{name}{layer}={value}" for name, value in values.items() if value)
            for layer in ("", "[psor]")
        )
        return {"": own} | dict.fromkeys(NOUNS.split(), possessor)

    def _is_role(self, person: regex.Match[str]) -> bool:
        """Beside `3A` or `1sgS`, the letters of `3S` and `3P` are roles too."""
        return _is_capital(person) and self._has_role_letters

    @cached_property
    def _plain(self) -> frozenset[str]:
        return frozenset(map(unnumbered, self.labels))

    @cached_property
    def _persons(self) -> list[regex.Match[str]]:
        return [person for label in self.labels if (person := PERSON.fullmatch(label))]

    @cached_property
    def _sets(self) -> set[str]:
        return {person["set"].upper() for person in self._persons if person["set"]}

    @cached_property
    def _numbers(self) -> set[str]:
        return {person["number"] for person in self._persons if person["number"]}

    @cached_property
    def _has_role_letters(self) -> bool:
        return any(len(person["role"] or "") == 1 for person in self._persons)

    @cached_property
    def _has_dual(self) -> bool:
        return "DU" in self._plain or any(_NUMBERS.get(n.upper()) == "Dual" for n in self._numbers)

    @cached_property
    def _has_classes(self) -> bool:
        """Where nouns have classes from 1 to 9 and beyond, the digit of `3` or `3S` may be one."""
        return len({label[0] for label in self.labels if regex.fullmatch(r"[5-9]\D*", label)}) > 1


def side(parts: Sequence[Part], at: int) -> int:
    """-1 before the stem and 1 after it. 0 for the stem, and in a word that has none."""
    before, after = (any(part.lexical for part in some) for some in (parts[: at + 1], parts[at:]))
    return before - after


def _is_capital(person: regex.Match[str]) -> bool:
    return person[0] in (person["person"] + "S", person["person"] + "P")
