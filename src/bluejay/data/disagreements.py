"""The places where two people differ. A sentence keeps each as a note, until someone settles it.

# disagreement = tag of 3 "wulo": "NOUN n" or "PROPN nprop"
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bluejay.data import labels, provenance, trees
from bluejay.data.column import BLANK
from bluejay.data.header import DISAGREEMENT, Header, Note
from bluejay.data.labels import UNITS
from bluejay.data.layered_text import ARCS, LayeredText
from bluejay.data.provenance import Layered

_STRING = r'("(?:[^"\\]|\\.)*")'
_NOTE = re.compile(rf"(\w+)(?: of (?:(\d{{1,9}}) )?{_STRING})?: {_STRING} or {_STRING}")
_quoted = partial(json.dumps, ensure_ascii=False)


class Disagreement(NamedTuple):
    """Sentences and words are counted from 0."""

    sentence: int
    word: int | None
    """None if it is about the whole sentence, or if the other value fits no word of it."""
    form: str
    """The word, or the language of a translation."""
    layer: str
    kept: str
    """What the text has. Empty for nothing."""
    other: str

    @property
    def can_take(self) -> bool:
        """Whether the other value has a place to go."""
        if self.layer in UNITS:
            return self.word is not None
        return self.layer in ("sentence", "translation", "speaker", "everywhere")

    def __str__(self) -> str:
        number = "" if self.word is None else f"{self.word + 1} "
        place = f" of {number}{_quoted(self.form)}" * bool(self.form)
        return f"{self.layer}{place}: {_quoted(self.kept)} or {_quoted(self.other)}"


def with_disagreements(text: Layered, found: Iterable[Disagreement]) -> Layered:
    headers, notes = list(text.headers), defaultdict(list)
    for own in found:
        notes[own.sentence].append(str(own))
    for at, values in notes.items():
        known = {note.value for note in headers[at].notes}
        new = (Note(DISAGREEMENT, value) for value in dict.fromkeys(values) if value not in known)
        headers[at] = headers[at]._replace(notes=(*headers[at].notes, *new))
    return replace(text, headers=headers)


def disagreements_in(text: LayeredText) -> list[Disagreement]:
    """Those that are open. Whoever changes the label has settled the matter."""
    rows = [at for at, h in enumerate(text.headers) if any(n.key == DISAGREEMENT for n in h.notes)]
    own = labels.persons_labels(text.take(rows).compact())
    present, found = {unit: labels.shown(own, unit) for unit in UNITS}, []
    for row, (at, header) in enumerate(zip(rows, own.headers, strict=True)):
        start, end = own.offsets[row : row + 2].tolist()
        for note in header.notes:
            if not (one := read_note(note, at, own.form[start:end])):
                continue
            if one.layer in UNITS and one.word is not None:
                now = present[one.layer][start + one.word]
                is_open = now != one.other and labels.still_has(now, one.kept, one.layer)
            else:
                is_open = one.kept in (now := _said(header, one)) and now != one.other
            found += [one] * is_open
    return found


def settled(text: Layered, one: Disagreement, take_other: bool) -> Layered:
    """The text without this disagreement. The other value of a "sentence" is to have none."""
    sentence = text.take([one.sentence])
    (header,), forms = sentence.headers, sentence.form[:]
    notes = tuple(note for note in header.notes if read_note(note, one.sentence, forms) != one)
    parts = [replace(sentence, headers=[header := header._replace(notes=notes)])]
    if take_other and one.layer == "sentence":
        parts = []
    elif take_other and one.layer in UNITS and one.word is not None:
        parts = [_with_other_label(parts[0], one.word, one)]
    elif take_other and one.layer == "speaker":
        parts = [replace(sentence, headers=[header._replace(speaker=one.other)])]
    elif take_other and one.layer == "translation":
        said = dict(header.translations)  # that of a joined sentence has more
        said[one.form] = said.get(one.form, "").replace(one.kept, one.other, 1)
        parts = [replace(sentence, headers=[header._replace(translations=(*said.items(),))])]
    before, after = np.arange(one.sentence), np.arange(one.sentence + 1, len(text))
    return replace(text.join([text.take(before), *parts, text.take(after)]), origin=text.origin)


def _with_other_label(sentence: Layered, word: int, one: Disagreement) -> Layered:
    old = sentence.morphemes[word]
    sentence = labels.with_label(sentence, word, one.layer, one.other)
    if one.layer == "morphemes":  # what only repeated them must follow
        for unit, said in labels.REPEATS.items():
            if sentence.layer(unit)[word] == said(old) != BLANK:
                sentence = labels.with_label(sentence, word, unit, said(sentence.morphemes[word]))
    return _with_room_for_arc(sentence, word) if one.layer == "head" else sentence


def _with_room_for_arc(sentence: Layered, word: int) -> Layered:
    """An arc that cannot stand beside this word's takes its other value too, or is blanked."""
    heads = sentence.heads
    if heads[word] == 0:
        rivals = [at for at in np.flatnonzero(heads == 0).tolist() if at != word]
    else:
        cyclic = trees.depths(trees.parents_of(heads, sentence.offsets))[word] < 0
        rivals = [int(heads[word]) - 1] if cyclic else []
    for rival in rivals:
        listed = (d for d in disagreements_in(sentence) if (d.layer, d.word) == ("head", rival))
        if one := next(listed, None):
            sentence = settled(sentence, one, take_other=True)
        else:
            sentence = provenance.with_checked(provenance.with_final_checks(sentence), [0], False)
            sentence = provenance.blanked(sentence, ARCS, np.arange(len(heads)) == rival)
    return sentence


def _said(header: Header, one: Disagreement) -> str:
    if one.layer == "translation":
        return dict(header.translations).get(one.form, "")
    return header.speaker if one.layer == "speaker" else one.kept


def read_note(note: Note, sentence: int, forms: list[str]) -> Disagreement | None:
    """None for another note. One that was reworded by hand is listed as it stands."""
    if note.key != DISAGREEMENT:
        return None
    try:
        layer, number, *strings = _NOTE.fullmatch(note.value).groups("")  # type: ignore[union-attr]
        form, kept, other = (json.loads(string or '""') for string in strings)
    except (AttributeError, ValueError):
        return Disagreement(sentence, None, "", "notes", "", note.value)
    word = labels.nearest(forms, form, int(number) - 1) if number else None
    if layer == "head" and other and not labels.arc_in(forms, other):
        word = None
    return Disagreement(sentence, word, form, layer, kept, other)
