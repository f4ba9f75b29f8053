"""The notation of the Leipzig Glossing Rules (Comrie, Haspelmath & Bickel 2015)."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from bluejay.data.spelling import compose

BOUNDARIES = "-=~"
"""Between morphemes: `-`, or `=` beside a clitic (rule 2), or `~` for reduplication (rule 10)."""
ZEROS = ("0", "Ø", "ø", "∅")
"""For what has a gloss but no sound (rule 6)."""

# A backslash keeps such a mark inside one morpheme's cell. One of the cell's own is doubled there.
_BOUNDARY = regex.compile(r"(?<=[^-=~\\]|\\[-=~]|(?<!\\)(?:\\\\)+)([-=~])(?=[^-=~])")
_INFIX = regex.compile(r"[<‹⟨](\w[\w\p{M}'’:]*)[>›⟩]")
_ZERO = regex.compile(r"(?<=[-=~])[0Øø∅](?![\w\p{M}])|^\W*\K[0Øø∅](?=[-=~])")
_UNSPELLED = regex.compile(r"[-=~\[\]{}\\]|(?<=\w)\+(?=\w)")
_PERSON = r"(?<!\d)(?P<person>[123])\.?(?P<number>(?i:sg|pl|du|nsg)|[spdSPD](?!\p{Ll}|\p{Lu}{2}))"
_ATOM = regex.compile(
    rf"{_PERSON}|\d+|\p{{Lu}}[\p{{Ll}}\p{{M}}]+|\p{{Lu}}+|[\p{{Ll}}\p{{Lo}}\p{{M}}]+"
)
_PARTS = regex.compile(r"([\p{L}\p{M}\p{N}]+)")
_SMALL_CAPITALS = {
    ord(unicodedata.lookup(f"LATIN LETTER SMALL CAPITAL {letter}")): letter
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWYZ"
}


def cut(line: str) -> list[tuple[str, str]]:
    """The cells of a word such as `ka-lota` or `PST-sleep`, each after the boundary before it."""
    if line.isalnum():
        return [("", line)]
    parts = ["", *_BOUNDARY.split(line)]
    if "\\" in line:
        parts[1::2] = [
            _unescaped(cell, at == len(parts) // 2) for at, cell in enumerate(parts[1::2], 1)
        ]
    return list(zip(parts[::2], parts[1::2], strict=True))


def joined(cells: Iterable[tuple[str, str]]) -> str:
    """The inverse of `cut`."""
    line = ""
    for boundary, cell in cells:
        line += line[len(line.rstrip("\\")) :] + boundary
        line += regex.sub(r"(\\*+)([-=~])", r"\1\1\\\2", cell)
    return line


def _unescaped(cell: str, is_last: bool) -> str:
    doubled = r"\\++(?=[-=~])" if is_last else r"\\++(?=[-=~]|$)"
    return regex.sub(doubled, lambda run: "\\" * (len(run[0]) // 2), cell)


def edges(line: str) -> tuple[str, str, str]:
    """The mark that starts a bound form such as `-ni` or `ka=`, the rest, and the closing mark."""
    if not line.strip(BOUNDARIES):
        return "", line, ""
    before = line[0] * (line[0] in BOUNDARIES)
    after = line[-1] * (line[-1] in BOUNDARIES and line[-2] != "\\")
    return before, line[len(before) : len(line) - len(after)], after


def pieces(line: str) -> int:
    """How many morphemes a word or its gloss shows, with the infixes in angle brackets (rule 9)."""
    return 1 if line.isalnum() else len(_BOUNDARY.findall(line)) + len(_INFIX.findall(line)) + 1


def unsegmented(form: str) -> str:
    """A word as it is spelled: without boundaries, brackets around its parts, and zero morphs."""
    if form.isalnum() or not any(map(str.isalnum, form)):
        return form
    overt = _ZERO.sub("", form)
    return _UNSPELLED.sub("", _INFIX.sub(r"\1", overt if any(map(str.isalpha, overt)) else form))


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


@lru_cache(maxsize=1 << 16)
def is_grammatical(gloss: str) -> bool:
    """Whether a gloss has labels, in capitals or of person, and no word (rule 3)."""
    found = atoms(gloss)
    return bool(found) and all(
        a.person_and_number or a.text.isupper() or a.text.isdigit() for a in found
    )


def typeset(gloss: str) -> list[tuple[str, bool]]:
    """The parts of a gloss, and whether each is a label, to be set in small capitals (rule 3)."""
    parts = filter(None, _PARTS.split(compose(gloss)))
    return [(part, is_grammatical(part) and not part.isdigit()) for part in parts]


def quoted(translation: str) -> str:
    """In single quotation marks, unless it has its own."""
    return translation if regex.match(r"""["'\p{Pi}\p{Pf}„]""", translation) else f"‘{translation}’"
