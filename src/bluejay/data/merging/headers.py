"""Merging what is said of a sentence as a whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from bluejay.data.header import EmptyNode, Header, MultiwordToken, Note
from bluejay.data.merging.cells import chosen
from bluejay.data.notes import AS_READ, STABLE_IDS

Item = TypeVar("Item")
Row = TypeVar("Row", MultiwordToken, EmptyNode)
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
    tokens, rival_tokens = _merged_rows([own.tokens for own in (base, ours, theirs)], _words_of)
    nodes, rival_nodes = _merged_rows([own.empty_nodes for own in (base, ours, theirs)], _id_of)
    clashes += (("", "token", *both) for both in rival_tokens)
    clashes += (("", "empty_node", *both) for both in rival_nodes)
    header = ours._replace(
        speaker=speaker,
        translations=(*translations,),
        tokens=(*sorted(tokens),),
        empty_nodes=(*sorted(nodes, key=lambda node: (node.place, len(node.id), node.id)),),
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


def _merged_rows(
    rows: Sequence[Sequence[Row]], room: Callable[[Row], Iterable[object]]
) -> tuple[list[Row], list[tuple[str, str]]]:
    """Those that are kept; and each that another left no room for, spelled out after that one."""
    taken, kept, rivals = dict[object, Row](), list[Row](), list[tuple[str, str]]()
    for row in _merged_set(*rows):
        if first := next((taken[place] for place in room(row) if place in taken), None):
            rivals.append((_spelled(first), _spelled(row)))
        else:
            taken |= dict.fromkeys(room(row), row)
            kept.append(row)
    return kept, rivals


def _words_of(token: MultiwordToken) -> range:
    return range(token.start, token.end)


def _id_of(node: EmptyNode) -> list[str]:
    return [node.id]


def _spelled(row: MultiwordToken | EmptyNode) -> str:
    if isinstance(row, EmptyNode):
        return " ".join([row.id, *row.cells[:7], row.deps, row.cells[7]])
    return " ".join([f"{row.start + 1}-{row.end}", row.form, *row.notes])


def with_all_readings(header: Header, sides: Iterable[Header | None]) -> Header:
    """The merged labels take account of every side's file, so they correct any of those."""
    notes = (note for side in sides if side for note in side.notes if note.key == AS_READ)
    if len(values := dict.fromkeys(note.value for note in notes)) < 2:
        return header
    entries = dict.fromkeys(" ".join(values).split())
    old = next((note for note in header.notes if note.key == AS_READ), Note(AS_READ, ""))
    if entries.keys() == set(old.value.split()):
        return header
    others = (note for note in header.notes if note is not old)
    return header._replace(notes=(*others, Note(AS_READ, " ".join(entries))))
