"""The headers of a merged text: what is said of each sentence, and its check, text and id."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bluejay.data import labels, provenance
from bluejay.data.arrays import Bools
from bluejay.data.disagreements import Disagreement
from bluejay.data.header import FreeIds, Header
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.merging.cells import chosen
from bluejay.data.merging.headers import merged_header, with_all_readings
from bluejay.data.merging.placing import Placed
from bluejay.data.merging.wording import BASE, OURS, THEIRS, Wording
from bluejay.data.tokens import written

_BLANK = Header()


def with_headers(
    text: LayeredText,
    placed: Sequence[Placed],
    given: Sequence[LayeredText],
    wording: Wording,
    is_newer: bool,
) -> tuple[LayeredText, list[Disagreement]]:
    """`given` has each side's own labels, on the merged words."""
    own, headers, found = labels.persons_labels(text), [], list[Disagreement]()
    intact = [~text.any_word(_lost(side, own)) for side in given]
    for row in range(len(text)):
        base, ours, theirs = (side.header(row) for side in placed)
        header = ours or theirs or _BLANK
        if ours and theirs:
            header, clashes = merged_header(base := base or _BLANK, ours, theirs)
            found += [Disagreement(row, None, *clash) for clash in clashes]
            header = header if is_newer else with_all_readings(header, (ours, theirs, base))
            marks = [base.checked, ours.checked, theirs.checked]
            checked = any(marks[OURS:]) and _is_checked(row, marks, placed[BASE], intact)
            spelled = ours.text and chosen(base.text, ours.text, theirs.text)[0]
            if (checked, spelled) != (header.checked, header.text):
                header = header._replace(checked=checked, text=spelled)
        headers.append(header)
    for row, header in _reworded(replace(text, headers=headers), placed, wording):
        headers[row] = header
    for row, passage in wording.passages.items():
        if passage.is_deleted:
            found.append(Disagreement(row, None, "", "sentence", "kept", "deleted"))
        elif passage.rival:
            words = " ".join(text.form[slice(*text.offsets[row : row + 2])])
            found.append(Disagreement(row, None, "", "words", words, passage.rival))
    return _with_checks(text, _with_own_ids(headers, wording)), found


def _lost(before: LayeredText, after: LayeredText) -> Bools:
    lost = (before.layer(name).annotated & ~after.layer(name).annotated for name in LABELS)
    return np.any(list(lost), axis=0)


def _is_checked(row: int, marks: list[bool], base: Placed, intact: Sequence[Bools]) -> bool:
    """A check holds for the words that its person saw, while none of their labels is gone."""
    if (old := base.source(row)) and old.checked and not base.has_words(row):
        marks[THEIRS] = False  # it may only be left over from before they changed the words
    return chosen(*marks)[0] and any(marks[side] and intact[side][row] for side in (OURS, THEIRS))


def _reworded(
    text: LayeredText, placed: Sequence[Placed], wording: Wording
) -> Iterator[tuple[int, Header]]:
    """A side's text is kept only if it is of these very words."""
    rows = list(wording.passages)
    for row, spelled in zip(rows, written(text.take(rows)), strict=True):
        header = text.headers[row]
        sources = [(side, old) for side in placed[OURS:] if (old := side.source(row))]
        texts = [old.text for side, old in sources if old.text and side.has_words(row)]
        texts.append(spelled * any(old.text for _, old in sources))
        yield row, header._replace(id=header.id or sources[0][1].id, text=texts[0])


def _with_own_ids(headers: list[Header], wording: Wording) -> list[Header]:
    """Ours keep their ids. Another sentence that has one of those gets a number."""
    sources, firsts = np.unique(wording.sentences[OURS], return_index=True)
    ours = set(firsts[sources >= 0].tolist())
    free = FreeIds({headers[row].id for row in ours})
    return [own if row in ours or not own.id else free(own) for row, own in enumerate(headers)]


def _with_checks(text: LayeredText, headers: list[Header]) -> LayeredText:
    """A check would make the guesses that came in from the other side a person's."""
    checked = text.by_word(np.array([header.checked for header in headers], bool))
    if checked.any():
        text = provenance.without_word_tags(text, checked)
        for layer in LABELS:
            guessed = provenance.status(text, layer) == provenance.GUESSED
            text = provenance.blanked(text, [layer], checked & guessed)
    return replace(text, headers=headers)
