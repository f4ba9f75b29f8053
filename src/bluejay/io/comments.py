"""The lines of a CoNLL-U sentence that are no words, to and from its header.

Its comments stay among its notes as they came. Only those whose value has changed are written anew.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from bluejay.data.column import BLANK
from bluejay.data.header import EmptyNode, Header, MultiwordToken, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.tokens import written
from bluejay.io.misc import notes_of, spacing_in, with_spacing

log = logging.getLogger(__name__)

SENT_ID = re.compile(r"^#[ \t]*sent_id[ \t]*=[ \t]*(.*)", re.MULTILINE)
_CHECKED = re.compile(r"#\s*checked\s*(?:[=:]\s*(\w*).*)?", re.IGNORECASE)
_YES, _NO = ("yes", "y", "true", "1", "ok", "done"), ("no", "n", "false", "0", "not", "")
_TRANSLATION = re.compile(r"text[_\[]([a-z]{2,3}\b[^\]]*)\]?|(translation.*)")
_RANGE = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_OPENING = ("newdoc", "newpar", "global")
_BARE = Header()[2:]


def header_of(lines: Iterable[tuple[int, str]], words: int) -> Header:
    """Each line comes after so many of the sentence's words."""
    notes, tokens, nodes = list[Note](), list[MultiwordToken](), list[EmptyNode]()
    for place, line in lines:
        if line[0] == "#":
            notes.append(_note(line, place))
            continue
        id, *cells = line.split("\t")
        span, free = _RANGE.fullmatch(id), tokens[-1].end if tokens else 0
        if len(cells) == 9 and span and free < int(span[1]) <= int(span[2]) <= words and cells[0]:
            misc, start, end = notes_of(cells[8]), int(span[1]) - 1, int(span[2])
            tokens.append(
                MultiwordToken(start, end, cells[0], spacing_in(misc), misc, (*cells[1:8],))
            )
        elif len(cells) == 9 and id.startswith(f"{place}."):
            nodes.append(EmptyNode(id, cells[7], (*cells[:7], cells[8])))
        else:
            notes.append(Note("", "", line, place))
    said = _said(notes)
    id, text, speaker = said.pop("sent_id", ""), said.pop("text", ""), said.pop("speaker_id", "")
    checked = bool(said.pop("checked", ""))
    translations = tuple((key.removeprefix("text_"), value) for key, value in said.items())
    return Header(id, text, speaker, translations, checked, (*tokens,), (*nodes,), (*notes,))


def lines_of(header: Header) -> list[tuple[int, str]]:
    """The inverse of `header_of`."""
    if header.id and header.text and header[2:] == _BARE:  # as all of a large plain text are
        return [(0, f"# sent_id = {header.id}"), (0, f"# text = {header.text}")]
    notes, old = list(header.notes), _said(header.notes)
    new = {"sent_id": header.id, "text": header.text}
    for name, text in header.translations:
        new[name if name.startswith("translation") else f"text_{name}"] = text
    new |= {"speaker_id": header.speaker, "checked": "yes" * header.checked}
    for key in new | old:
        if (value := new.get(key, "")) != old.get(key, ""):
            at = _place_of(key, notes)
            notes[at:] = [Note(key, value)] * bool(value) + [n for n in notes[at:] if n.key != key]
    lines = [(note.place, note.line or _comment(note)) for note in notes]
    for node in header.empty_nodes:
        lines.append((node.place, "\t".join([node.id, *node.cells[:7], node.deps, node.cells[7]])))
    for start, end, form, spacing, misc, cells in header.tokens:
        row = f"{start + 1}-{end}", form, *(cells or [BLANK] * 7)
        lines.append((start, "\t".join([*row, "|".join(with_spacing(misc, spacing)) or BLANK])))
    return sorted(lines, key=_order)


def comments_of(header: Header) -> dict[str, str]:
    """Those of the form ``# key = value``."""
    pairs = (line[1:].partition("=") for _, line in lines_of(header) if line[0] == "#")
    return {key.strip(): value.strip() for key, equals, value in pairs if equals}


def with_ids(corpus: LayeredText, ids: Iterator[str]) -> LayeredText:
    """Add the id and text that Universal Dependencies wants, where a sentence lacks them."""
    headers = corpus.headers
    texts = [h.text for h in headers] if all(h.text for h in headers) else written(corpus)
    filled = [
        h if h.id and h.text else Header(h.id or next(ids), h.text or text, *h[2:])
        for h, text in zip(headers, texts, strict=True)
    ]
    return replace(corpus, headers=filled)


@lru_cache(maxsize=1 << 10)
def is_field(key: str) -> bool:
    """Whether a header has a field for the comments with this key."""
    return key in ("sent_id", "text", "speaker_id", "checked") or bool(_TRANSLATION.fullmatch(key))


def _order(placed: tuple[int, str]) -> tuple[int, bool]:
    """A range, even a faulty one among the notes, comes right before its first word."""
    return placed[0], bool(_RANGE.match(placed[1]))


def _note(line: str, place: int) -> Note:
    """Under its usual key, however it was typed."""
    key, _, value = line[1:].partition("=")
    if (key := key.strip()) in ("sent_id", "text"):
        pass
    elif checked := _CHECKED.fullmatch(line):
        answer = "yes" if checked[1] is None else checked[1].lower()
        if answer not in (*_YES, *_NO):
            log.warning("%r does not check its sentence; `# checked = yes` does", line[:60])
        key, value = "checked", "yes" * (answer in _YES)
    elif translation := _TRANSLATION.fullmatch(key):
        key = translation[2] or f"text_{translation[1]}"
    return Note("speaker_id" if key == "speaker" else key, value.strip(), line, place)


def _said(notes: Iterable[Note]) -> dict[str, str]:
    """The first value of each comment that a header has a field for."""
    said: dict[str, str] = {}
    for key, value, _, _ in notes:
        if value and is_field(key):
            said.setdefault(key, value)
    return said


def _place_of(key: str, notes: list[Note]) -> int:
    keys = [note.key for note in notes]
    for name in key, *["text"] * (key == "sent_id"):
        if name in keys:
            return keys.index(name)
    if key not in ("sent_id", "text"):
        return len(keys)
    if "sent_id" in keys:
        return keys.index("sent_id") + 1
    return next((at for at, name in enumerate(keys) if not name.startswith(_OPENING)), len(keys))


def _comment(note: Note) -> str:
    return f"# {note.key} = {note.value}" if note.value else f"# {note.key}"
