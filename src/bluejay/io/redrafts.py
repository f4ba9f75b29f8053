"""Proving that a new draft has all of an old one but its guesses."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bluejay.data.column import Column
from bluejay.data.header import Header
from bluejay.data.layered_text import ANALYSES, BLANKS, LABELS, LayeredText
from bluejay.data.provenance import GIVEN, GUESSED, UNKNOWN, status, without_guesses
from bluejay.io.comments import lines_of
from bluejay.io.misc import current_notes
from bluejay.io.text_file import TextFile

_NEVER_GUESSED = BLANKS.keys() - {*LABELS, *ANALYSES, "notes", "featureless", "everywhere"}


def is_redraft(old_file: Path, new_file: Path) -> bool:
    """Whether two CoNLL files differ only in guesses.

    What the new one adds counts too, since a person may have deleted it from the old.
    """
    olds, news = _chunks(old_file), _chunks(new_file)
    old, new, compared = next(olds, None), next(news, None), False
    while old and new:
        size = min(len(old), len(new))
        if not _same_but_for_guesses(old.take(range(size)), new.take(range(size))):
            return False
        old = old.take(range(size, len(old))) or next(olds, None)
        new = new.take(range(size, len(new))) or next(news, None)
        compared = True
    return compared and not old and not new


def _chunks(path: Path) -> Iterator[LayeredText]:
    from bluejay.io.conll_reading import read_conll  # this loads numba

    return read_conll(TextFile.at(path))


def _same_but_for_guesses(old: LayeredText, new: LayeredText) -> bool:
    return bool(
        np.array_equal(old.offsets, new.offsets)
        and all(old.layer(name).equals(new.layer(name)).all() for name in _NEVER_GUESSED)
        and _own_notes(old).equals(_own_notes(new)).all()
        and (GUESSED in status(new, "morphemes") or GUESSED not in status(old, "morphemes"))
        and all(map(_same_header, old.headers, new.headers))
        and all(_same_labels(old, new, layer) for layer in LABELS)
        and (old.everywhere.equals(new.everywhere) | (status(old, "upos") == GUESSED)).all()
    )


def _own_notes(text: LayeredText) -> Column[tuple[str, ...]]:
    """They hold a person's glosses and morphemes too."""
    return current_notes(without_guesses(text, ANALYSES))


def _same_header(old: Header, new: Header) -> bool:
    """`parse` adds a missing id and text."""
    if old == new:
        return True
    new = new._replace(id=old.id and new.id, text=old.text and new.text)
    return (old.before, lines_of(old), old.after) == (new.before, lines_of(new), new.after)


def _same_labels(old: LayeredText, new: LayeredText, layer: str) -> bool:
    before, after = status(old, layer), status(new, layer)
    kept = (before == GIVEN) & (after == GIVEN) & old.layer(layer).equals(new.layer(layer))
    open_still = (before != GIVEN) & (after != GIVEN)
    if layer in ("upos", "head"):  # a run that guesses none is another kind of run
        open_still &= (before == UNKNOWN) | (after == GUESSED)
    # Only beside a marked guess is a new label surely a person's, and not made so by `--clean`.
    corrected = (before == GUESSED) & (after == GIVEN) & new.by_word(new.any_word(after == GUESSED))
    return bool((kept | open_still | corrected).all())
