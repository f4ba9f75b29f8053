"""Files of word classes, as mkcls, wcluster and clustercat write them."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from bluejay.errors import InputError

ClassFormat: TypeAlias = Literal["mkcls", "paths", "clustercat"]

MKCLS_FIRST_CLASS = 2  # 0 is the sentence boundary, and 1 holds the rare words


class ClassedWord(NamedTuple):
    """A row of a class file. A word under the minimum count has class -1 and no path."""

    word: bytes
    count_in_text: int
    word_class: int
    path: str


def escaped(words: Sequence[str]) -> list[bytes]:
    """The words without white space, at which readers of class files split."""
    from bluejay.io.words import unspaced  # this loads NumPy, which `--help` does without

    if "" in words:
        raise InputError("a class file cannot hold an empty word")
    return [unspaced(word).encode() for word in words]


def class_file(rows: Iterable[ClassedWord], format: ClassFormat) -> bytes:
    writers = {"mkcls": _mkcls, "paths": _paths, "clustercat": _clustercat}
    return b"".join(writers[format](rows))


def mkcls_categories(rows: Sequence[ClassedWord]) -> bytes:
    """The `.cats` file that mkcls writes beside its output: a class on each line."""
    classes = max(row.word_class for row in rows) + 1
    members: list[list[bytes]] = [[b"$,"], *([] for _ in range(classes + 1))]
    for row in sorted(rows):
        members[row.word_class + MKCLS_FIRST_CLASS].append(row.word + b",")
    lines = [b"%d:%b\n" % (number, b"".join(words)) for number, words in enumerate(members)]
    return b";KategProblem:cats: %d   words: %d\n" % (classes, len(rows) + 1) + b"".join(lines)


def _mkcls(rows: Iterable[ClassedWord]) -> list[bytes]:
    return [b"%b\t%d\n" % (row.word, row.word_class + MKCLS_FIRST_CLASS) for row in sorted(rows)]


def _paths(rows: Iterable[ClassedWord]) -> list[bytes]:
    return [
        b"%b\t%b\t%d\n" % (row.path.encode(), row.word, row.count_in_text) for row in _grouped(rows)
    ]


def _clustercat(rows: Iterable[ClassedWord]) -> list[bytes]:
    return [b"%b\t%d\n" % (row.word, row.word_class) for row in _grouped(rows)]


def _grouped(rows: Iterable[ClassedWord]) -> list[ClassedWord]:
    """The words that have a class, class by class, the commonest first."""
    classed = [row for row in rows if row.word_class >= 0]
    return sorted(classed, key=lambda row: (row.word_class, -row.count_in_text, row.word))
