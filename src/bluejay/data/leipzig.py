"""The notation of the Leipzig Glossing Rules (Comrie, Haspelmath & Bickel 2015)."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

BOUNDARIES = "-=~"
"""Between morphemes: `-`, or `=` beside a clitic (rule 2), or `~` for reduplication (rule 10)."""

# A backslash, which no rule puts there, keeps such a mark inside one morpheme's cell.
_BOUNDARY = regex.compile(r"(?<=[^-=~\\]|\\[-=~])([-=~])(?=[^-=~])")
_PERSON = r"(?<!\d)(?P<person>[123])\.?(?P<number>(?i:sg|pl|du|nsg)|[spdSPD](?!\p{Ll}|\p{Lu}{2}))"
_ATOM = regex.compile(
    rf"{_PERSON}|\d+|\p{{Lu}}[\p{{Ll}}\p{{M}}]+|\p{{Lu}}+|[\p{{Ll}}\p{{Lo}}\p{{M}}]+"
)
_SMALL_CAPITALS = {
    ord(unicodedata.lookup(f"LATIN LETTER SMALL CAPITAL {letter}")): letter
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWYZ"
}


def cut(line: str) -> list[tuple[str, str]]:
    """The cells of a word such as `ka-lota` or `PST-sleep`, each after the boundary before it."""
    parts = ["", *_BOUNDARY.split(line)]
    cells = (regex.sub(r"\\([-=~])", r"\1", cell) if "\\" in cell else cell for cell in parts[1::2])
    return list(zip(parts[::2], cells, strict=True))


def joined(cells: Iterable[tuple[str, str]]) -> str:
    """The inverse of `cut`."""
    return "".join(boundary + regex.sub("([-=~])", r"\\\1", cell) for boundary, cell in cells)


def unsegmented(form: str) -> str:
    """A word without the boundaries between its morphemes."""
    return regex.sub("[-=~]", "", form) if any(map(str.isalnum, form)) else form


def in_capitals(gloss: str) -> str:
    """Labels are set in small capitals (rule 3), and some people type them so."""
    return gloss.translate(_SMALL_CAPITALS)


class Atom(NamedTuple):
    """One label or word of a gloss, which may have several for one morpheme (rule 4)."""

    text: str
    person_and_number: tuple[str, ...]
    """The two parts of such as `1SG`, which has no period (rule 5). Otherwise empty."""


@lru_cache(maxsize=1 << 16)
def atoms(gloss: str) -> tuple[Atom, ...]:
    found = _ATOM.finditer(in_capitals(gloss))
    return tuple(Atom(atom[0], atom.groups() if atom["person"] else ()) for atom in found)


def is_grammatical(gloss: str) -> bool:
    """Whether a gloss has labels, in capitals or of person, and no word (rule 3)."""
    found = atoms(gloss)
    return bool(found) and all(
        a.person_and_number or a.text.isupper() or a.text.isdigit() for a in found
    )
