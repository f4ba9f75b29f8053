"""Merging what is said of a sentence as a whole."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from bluejay.data.header import Header, MultiwordToken, Note
from bluejay.data.merging.cells import chosen
from bluejay.data.notes import AS_READ, STABLE_IDS

Item = TypeVar("Item")
Clash = tuple[str, str, str, str]
"""The `form`, `layer`, `kept` and `other` of a disagreement."""

_FILING = (*STABLE_IDS, AS_READ, "text_orig", "newdoc", "newdoc id", "newpar", "newpar id")
"""Notes that tell where a sentence stands in its file. It has one of each, and they are no work."""


def merged_header(base: Header, ours: Header, theirs: Header) -> tuple[Header, list[Clash]]:
    """Ours itself, if nothing changes. The id, the text and the check stay ours."""
    if (said := _said(theirs)) == _said(base) or said == _said(ours):
        return ours, []
    speaker, differs = chosen(base.speaker, ours.speaker, theirs.speaker)
    clashes = [("", "speaker", speaker, theirs.speaker)] * differs
    languages, translations = [dict(own.translations) for own in (base, ours, theirs)], []
    for language in languages[1] | languages[2]:
        text, differs = chosen(*(own.get(language, "") for own in languages))
        translations += [(language, text)] * bool(text)
        clashes += [(language, "translation", text, languages[2][language])] if differs else []
    before, after = (
        kept + getattr(theirs, name) * differs
        for name in ("before", "after")
        for kept, differs in [chosen(*(getattr(own, name) for own in (base, ours, theirs)))]
    )
    header = ours._replace(
        speaker=speaker,
        translations=(*translations,),
        tokens=(*sorted(_apart(_merged_set(base.tokens, ours.tokens, theirs.tokens))),),
        empty_nodes=chosen(base.empty_nodes, ours.empty_nodes, theirs.empty_nodes)[0],
        notes=(*_notes(base.notes, ours.notes, theirs.notes),),
        before=before,
        after=after,
    )
    return (ours if _said(header) == _said(ours) else header), clashes


def has_work(header: Header, base: Header) -> bool:
    """Whether a person has checked the sentence since, or has said more of it."""
    return header.checked > base.checked or not {*remarks(header)} <= {*remarks(base)}


def remarks(header: Header) -> Iterator[tuple[str, str, str]]:
    """What people have said of it, each after its layer and its language or key."""
    yield from (("translation", *own) for own in header.translations)
    yield from [("speaker", "", header.speaker)] * bool(header.speaker)
    yield from (("notes", *_key(note)) for note in header.notes if note.key not in _FILING)


def _said(header: Header) -> tuple[Any, ...]:
    notes = [_key(note) for note in header.notes]
    lines = header.before, header.after
    return header.speaker, header.translations, notes, header.tokens, header.empty_nodes, lines


def _key(note: Note) -> tuple[str, str]:
    """However it was typed."""
    return note.key, note.value if note.key else note.line


def _notes(base: Sequence[Note], ours: Sequence[Note], theirs: Sequence[Note]) -> Iterator[Note]:
    """Two notes of a kind can stand side by side, so they never clash."""
    notes = {_key(note): note for note in (*theirs, *ours)}
    kept = _merged_set(*([_key(note) for note in own] for own in (base, ours, theirs)))
    places, filed = list(dict.fromkeys(note.key for note in (*ours, *theirs))), set()
    for key, value in sorted(kept, key=lambda own: places.index(own[0])):
        if key not in filed:
            yield notes[key, value]
        filed |= {key} & {*_FILING}


def _merged_set(base: Sequence[Item], ours: Sequence[Item], theirs: Sequence[Item]) -> list[Item]:
    kept = [item for item in ours if item in theirs or item not in base]
    return kept + [item for item in theirs if item not in ours and item not in base]


def _apart(tokens: Sequence[MultiwordToken]) -> Iterator[MultiwordToken]:
    taken = set[int]()
    for token in tokens:
        if taken.isdisjoint(words := range(token.start, token.end)):
            taken.update(words)
            yield token
