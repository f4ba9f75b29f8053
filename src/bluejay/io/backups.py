"""Keeping a file that an output replaces, if it holds a person's work that the new one lacks."""

import filecmp
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.errors import InputError
from bluejay.io.comments import lines_of
from bluejay.io.files import PathLike, atomic_write, suffix_of
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)


def keeping_corrections(path: PathLike | None) -> AbstractContextManager[None]:
    """Surrounds the writing of a corpus to this path."""
    return keeping_old(path, _loses_corrections)


@contextmanager
def keeping_old(path: PathLike | None, loses_work: Callable[[Path, Path], bool]) -> Iterator[None]:
    """Copy the file aside, and delete the copy after the block unless ``loses_work(old, new)``."""
    if path is None or os.fspath(path) == "-" or not _has_content(file := Path(path)):
        yield
        return
    backup = _free_name(file)
    with file.open("rb") as old, atomic_write(backup) as copy:
        shutil.copyfileobj(old, copy)
    shutil.copystat(file, backup)
    try:
        yield
    finally:
        if filecmp.cmp(backup, file, shallow=False) or not _loses(loses_work, backup, file):
            backup.unlink()
        else:
            log.warning("The old %s held work that the new one lacks: kept as %s", file, backup)


def is_conllu(path: Path) -> bool:
    """Whether the file starts as CoNLL-U does, or is named so."""
    if not path.is_file():
        return False
    try:
        return suffix_of(path) == ".conllu" or any(_chunks(path))
    except InputError:
        return False


def _chunks(path: Path) -> Iterator[LayeredText]:
    from bluejay.io.conll_reading import read_conll  # this loads numba

    return filter(len, read_conll(TextFile.at(path)))


def _loses(loses_work: Callable[[Path, Path], bool], old: Path, new: Path) -> bool:
    try:
        return loses_work(old, new)
    except InputError:  # another format, or a draft with a typing error, may hold anything
        return True


def _has_content(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


def _free_name(file: Path) -> Path:
    """`draft.old-1.conllu`, which still opens in the same program."""
    stem, dot, endings = file.name.partition(".")
    names = (file.with_name(f"{stem}.old-{number}{dot}{endings}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


class _Contents(NamedTuple):
    """Hashes of all that a CoNLL-U file holds apart from our guesses."""

    sentences: Ints
    annotation: Ints
    """Labels, comments and notes in MISC, each with its place."""


def _loses_corrections(old_file: Path, new_file: Path) -> bool:
    old, new = _contents(old_file), _contents(new_file)
    if not len(old.annotation) and not np.isin(old.sentences, new.sentences).any():
        return False  # an untouched draft of another text
    return not all(np.isin(before, after).all() for before, after in zip(old, new, strict=True))


def _contents(path: Path) -> _Contents:
    chunks = [_hashed(chunk) for chunk in _chunks(path)]
    if not chunks:
        raise InputError(f"{path}: there are no words")
    return _Contents(*map(np.concatenate, zip(*chunks, strict=True)))


def _hashed(corpus: LayeredText) -> _Contents:
    sentences = np.array([hash(words) for words in corpus.text])
    places = (
        np.arange(len(corpus.form)) + (sentences - corpus.offsets[:-1])[row_of_each(corpus.offsets)]
    )

    def cells(field: str, column: Column) -> Ints:
        values = np.array([hash((field, value)) for value in column.values], np.int64)
        return (places + values[column.codes])[column.annotated]

    given = provenance.without_guesses(corpus)
    notes = corpus.notes.map(
        lambda items: "|".join(i for i in items if i != "SpaceAfter=No") or BLANK
    )
    lines = [
        hash((int(sentence), line))
        for sentence, header in zip(sentences, corpus.headers, strict=True)
        for _, line in lines_of(header._replace(id="", text=""))
    ]
    labels = [cells(layer, given.layer(layer)) for layer in (*LABELS, "deps")]
    annotation = np.concatenate([*labels, cells("misc", notes), np.array(lines, np.int64)])
    return _Contents(sentences, annotation)
