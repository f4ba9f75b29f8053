"""What one word's gloss means: which of its atoms are labels, and which are words."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex

from bluejay.data import leipzig
from bluejay.evidence.glosses.english import FUNCTION_WORDS, is_common, is_english
from bluejay.evidence.glosses.labels import KIND_OF

ENGLISH_SHARES = (0.35, 0.75)
"""Trust in English rises from 0 to 1 between these shares of the glosses' distinct words."""

_NUMBERS = {"S": "SG", "P": "PL", "D": "DU"}
_BRACKETS = regex.compile(r"(?<=.)\((.*?)\)")
_EMPTY = {"xx", "xxx", "unk", "0", "ø"}
"""What people write for an unknown or silent morpheme."""


@dataclass(frozen=True)
class Style:
    """How a corpus writes its glosses."""

    english: float = 1.0
    """From 0 to 1: how sure it is that a word which looks English is English."""
    small_labels: bool = False
    all_capitals: bool = False
    """Words too. Such glosses are read in small letters."""

    @classmethod
    def of(cls, glosses: Collection[str]) -> "Style":
        atoms = [atom.text for gloss in glosses for atom in leipzig.atoms(gloss)]
        shouted = [a for a in atoms if a.isupper() and a not in KIND_OF and is_common(a.lower())]
        if len(shouted) > sum(not atom.isupper() for atom in atoms if atom.isalpha()):
            style = cls.of([gloss.lower() for gloss in glosses])
            return cls(style.english, small_labels=True, all_capitals=True)
        labels = [
            a for a in atoms if len(a) > 1 and a.upper() in KIND_OF and not is_common(a.lower())
        ]
        small = 2 * sum(map(str.islower, labels)) > len(labels)
        words = {a for a in atoms if a.isalpha() and a == a.lower() and a.upper() not in KIND_OF}
        words = {word for word in words if len(word) > 3} or words
        share = sum(map(is_english, words)) / len(words) if words else 1
        return cls(round(float(np.interp(share, ENGLISH_SHARES, (0, 1))), 2), small)


@dataclass(frozen=True)
class Gloss:
    senses: tuple[tuple[str, ...], ...]
    """The lexical words of each alternative, in small letters."""
    labels: tuple[str, ...]
    """In capitals. "1sg" gives 1 and SG."""
    capitalized: bool
    clitic: bool
    numeral: bool

    @classmethod
    @lru_cache(maxsize=1 << 16)
    def read(cls, text: str, style: Style) -> "Gloss":
        text = leipzig.in_capitals(text).strip()
        text = text.lower() if style.all_capitals else text
        senses: list[tuple[str, ...]] = []
        labels, capitalized = [], False
        for sense in regex.split("[,;/]", _BRACKETS.sub(_labels_only, text)):
            words: list[str] = []
            atoms = [atom for atom in leipzig.atoms(sense) if atom.text.lower() not in _EMPTY]
            spelled = [atom.text for atom in atoms]
            for place, atom in enumerate(atoms):
                if atom.person_and_number:
                    person, number = map(str.upper, atom.person_and_number)
                    labels += [person, _NUMBERS.get(number, number)]
                elif _is_label(spelled, place, style):
                    labels.append(atom.text.upper())
                else:
                    capitalized |= (
                        not senses and not words and atom.text[1:].islower() and atom.text.istitle()
                    )
                    words.append(atom.text.lower())
            senses += [tuple(words)] * bool(words)
        numeral = bool(regex.fullmatch(r"\d+([,.]\d{3})*", text)) and text not in KIND_OF
        return cls(tuple(senses), tuple(labels), capitalized, "=" in text[:1] + text[-1:], numeral)

    def __bool__(self) -> bool:
        """False for such as "?" and "***"."""
        return bool(self.senses or self.labels)

    @property
    def atoms(self) -> list[str]:
        """The labels, and the words of the first sense."""
        return list(dict.fromkeys([*self.labels, *(self.senses[0] if self.senses else ())]))

    @property
    def has_content(self) -> bool:
        return any(word not in FUNCTION_WORDS for sense in self.senses for word in sense)


def _labels_only(brackets: regex.Match[str]) -> str:
    """Brackets hold a remark, or an inherent category (Leipzig rule 7)."""
    atoms = leipzig.atoms(brackets[1])
    known = (a.person_and_number or (a.text.isupper() and a.text in KIND_OF) for a in atoms)
    return f".{brackets[1]}." if all(known) else ""


def _is_label(atoms: list[str], place: int, style: Style) -> bool:
    atom = atoms[place]
    small = atom.lower()
    if atom.isdigit():
        return True
    if atom.isupper():
        return atom != "I"
    if atom.upper() not in KIND_OF:
        return False
    if not style.small_labels:
        after_person = place > 0 and atoms[place - 1][0] in "123"  # as in `1sg.gen`
        word = is_common(small) if after_person else is_english(small)
        return len(atom) > 1 and style.english == 1 and not word
    # "top" is a word, unless another atom is the word that it marks.
    others = [other for other in atoms if other.isalpha() and other.upper() not in KIND_OF]
    return not (style.english > 0 and is_common(small)) or bool(others)
