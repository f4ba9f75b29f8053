"""The note of the labels that a sentence had in its own file, which shows who has changed one.

It is a set of entries, so the notes of two sentences can be joined. A word has a checksum of its
spelling, and then one of each label that a person gave it. `_` stands for words that had none at
all. A translation has one checksum.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from string import ascii_letters, digits

from bluejay.data.column import BLANK
from bluejay.data.header import Header, Note
from bluejay.data.matching import letters
from bluejay.data.notes import AS_READ
from bluejay.data.provenance import Layered

_LETTERS = ascii_letters + digits
_KEY, _LABEL, _NO_LABEL = 3, 2, "--"


@lru_cache(maxsize=1 << 16)
def checksum(text: str, size: int = _KEY) -> str:
    number, base = zlib.crc32(text.encode()), len(_LETTERS)
    return "".join(_LETTERS[number // base**digit % base] for digit in range(size))


def keys_of(forms: Iterable[str]) -> list[str]:
    """Of a sentence's words. One that recurs in it is told apart by its count."""
    seen, keys = Counter[str](), []
    for form in forms:
        seen[spelled := letters(form)] += 1
        keys.append(checksum(f"{seen[spelled]} {spelled}"))
    return keys


def note_of(forms: Sequence[str], labels: Sequence[tuple[str, ...]], header: Header) -> Note:
    """Each word has its labels in a fixed order, and "" for one that it lacks."""
    entries = [BLANK]
    if any(map(any, labels)):
        words = zip(forms, keys_of(forms), labels, strict=True)
        entries = [key + _checks(own) for form, key, own in words if any(own) or letters(form)]
    entries += (checksum(text) for _, text in header.translations)
    return Note(AS_READ, " ".join(entries))


def entries_in(header: Header) -> dict[str, list[str]] | None:
    """By each key, the checks that follow it. None if it has no such note."""
    found = dict[str, list[str]]()
    for note in header.notes:
        for entry in note.value.split() if note.key == AS_READ else ():
            found.setdefault(entry[:_KEY], []).append(entry[_KEY:])
    return found or None


def checks_of(entries: Mapping[str, Sequence[str]], keys: Iterable[str]) -> frozenset[str]:
    """Those of the word that has one of these keys, as it has two once it is respelled."""
    return frozenset([own for key in (*keys, BLANK) for own in entries.get(key, ())] or [""])


def is_as_read(label: str, place: int, checks: Iterable[str]) -> bool:
    return any(_at(place, own) == check_of(label) for own in checks)


def checks_at(place: int, checks: Iterable[str]) -> set[str]:
    """Those of the labels that a word had in one place."""
    return {_at(place, own) for own in checks} - {_NO_LABEL}


def _at(place: int, checks: str) -> str:
    return checks[_LABEL * place :][:_LABEL] or _NO_LABEL


def as_unlabelled(text: Layered, noted: bool) -> Layered:
    """As if the sentences that have such a note, or those that lack one, had no labels when read.

    None of their labels then counts as a correction of a file's own.
    """
    headers = [
        header._replace(
            notes=(*(n for n in header.notes if n.key != AS_READ), Note(AS_READ, BLANK))
        )
        if (entries_in(header) is not None) == noted
        else header
        for header in text.headers
    ]
    return replace(text, headers=headers)


@lru_cache(maxsize=1 << 16)
def _checks(labels: tuple[str, ...]) -> str:
    return "".join(map(check_of, labels)).rstrip("-")


def check_of(label: str) -> str:
    return checksum(label, _LABEL) if label else _NO_LABEL
