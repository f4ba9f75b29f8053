"""The note of the labels that a sentence had in its own file, which shows who has changed one.

It is a set of entries. A word that had labels of a person's has a checksum of its spelling and then
one of each kind of label. A translation has one checksum.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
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


def note_of(forms: Sequence[str], labels: Sequence[Sequence[str]], header: Header) -> Note:
    """Each word has its labels in a fixed order, and "" for one that it lacks."""
    keys = keys_of(forms) if any(map(any, labels)) else ()
    entries = [
        (key + "".join(map(_check, own))).rstrip("-")
        for key, own in zip(keys, labels, strict=False)
        if any(own)
    ]
    entries += (checksum(text) for _, text in header.translations)
    return Note(AS_READ, " ".join(entries) or BLANK)


def entries_in(header: Header) -> set[str] | None:
    """None if it has no such note."""
    notes = [note.value for note in header.notes if note.key == AS_READ]
    return {entry for note in notes for entry in note.split()} if notes else None


def checks_of(entries: Iterable[str], keys: Sequence[str]) -> frozenset[str]:
    """Those of the word that has one of these keys, as it has two once it is respelled."""
    found = frozenset(e[_KEY:] for e in entries if e[:_KEY] in keys and e[_KEY:])
    return found or frozenset([""])


def is_as_read(label: str, place: int, checks: Iterable[str]) -> bool:
    start = _LABEL * place
    return any((own[start : start + _LABEL] or _NO_LABEL) == _check(label) for own in checks)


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


def _check(label: str) -> str:
    return checksum(label, _LABEL) if label else _NO_LABEL
