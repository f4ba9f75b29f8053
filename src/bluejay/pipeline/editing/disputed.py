"""Keeping disagreements on their words, while words and sentences are cut anew."""

from collections.abc import Sequence

from bluejay.data import labels
from bluejay.data.disagreements import Disagreement, disagreements_in, read_note
from bluejay.data.header import DISAGREEMENT, Note
from bluejay.pipeline.editing.sentence import EditedSentence, EditedWord, packed

Disputed = tuple[Disagreement, EditedWord, EditedWord | None]
"""With its word, and the head that the other side gave it."""


def take_off(sentence: EditedSentence) -> list[Disputed]:
    """Remove the notes that name a word by its number, and return those that are open."""
    forms, notes = [word.form for word in sentence.words], sentence.header.notes
    kept = [note for note in notes if not (d := read_note(note, 0, forms)) or d.word is None]
    found = list[Disputed]()
    for one in disagreements_in(packed([sentence])) if len(kept) < len(notes) else ():
        if one.word is not None:
            arc = labels.arc_in(forms, one.other) if one.layer == "head" else None
            head = next((word for word in sentence.words if arc and word.id == arc[0]), None)
            found.append((one, sentence.words[one.word], head))
    sentence.update(notes=tuple(kept))
    return found


def put_back(disputed: Sequence[Disputed], parts: Sequence[EditedSentence]) -> None:
    """One whose word or head is gone stays listed, with no number."""
    for one, word, head in disputed:
        part = next((own for own in parts if word in own.words), parts[0])
        if word not in part.words or (head and head not in part.words):
            one = one._replace(word=None)
        else:
            one = one._replace(word=part.words.index(word), form=word.form)
            if head:
                one = one._replace(other=labels.shown_arc(one.other.split()[0], head.id, head.form))
            if (
                one.layer in labels.UNITS
            ):  # the edit may have changed the label, and settles nothing
                now = labels.shown(labels.persons_labels(packed([part])), one.layer)
                one = one._replace(kept=now[part.words.index(word)])
        part.update(notes=(*part.header.notes, Note(DISAGREEMENT, str(one))))
