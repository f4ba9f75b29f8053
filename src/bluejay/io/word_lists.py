"""Morfessor's files: lists of words with counts, and their segmentations."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from bluejay.data.notes import acceptable
from bluejay.errors import InputError
from bluejay.io import limits
from bluejay.io.files import PathLike, output_stream
from bluejay.io.formats import files_in
from bluejay.io.options import ReadOptions
from bluejay.io.source import CorpusLike, Source
from bluejay.io.text_file import TextFile

WordsLike: TypeAlias = "CorpusLike | Mapping[str, int]"

_ENTRY = re.compile(r"(?:([0-9]{1,18})\s+)?(\S+)")
_BACKWARDS = re.compile(r"\S+\s+[0-9]+")


def word_counts(words: WordsLike, options: ReadOptions | None = None) -> dict[str, int]:
    """From word lists and from corpora of any format, in order of first occurrence."""
    if isinstance(words, Mapping):
        return _checked(words)
    items = [words] if isinstance(words, str | os.PathLike) else words
    counts, options = Counter[str](), options or ReadOptions()
    if not (isinstance(items, list) and all(isinstance(p, str | os.PathLike) for p in items)):
        return _checked(_counted(Source.of(words)))
    texts = []
    for file in (TextFile.at(path, options.encoding) for path in files_in(items)):
        if not options.input_format and _is_word_list(file):
            counts.update(_listed(file))
        else:
            texts.append(file)
    counts.update(_counted(Source.of_files(texts, options)) if texts else ())
    return _checked(counts)


def _checked(counts: Mapping[str, int]) -> dict[str, int]:
    if not counts:
        raise InputError("there are no words")
    for word, count in counts.items():
        if not (isinstance(word, str) and word.strip() and isinstance(count, int) and count >= 0):
            raise InputError(f"{word!r} with {count!r} is not a word with its count")
    return dict(counts)


def _counted(source: Source) -> Counter[str]:
    counts = Counter[str]()
    for chunk in source.chunks():
        text = acceptable(chunk).text.compact()
        counts.update(dict(zip(text.vocabulary, text.counts.tolist(), strict=True)))
    return counts


def _entries(lines: Iterable[tuple[int, str]]) -> Iterable[tuple[int, str]]:
    return ((at, line.strip()) for at, line in lines if line.strip() and not line.startswith("#"))


def _is_word_list(file: TextFile) -> bool:
    """Whether it is meant as one, so that a faulty line is refused and not read as a sentence."""
    try:
        lines = [line for _, line in _entries(enumerate(file.head().split("\n")))]
    except InputError:  # it is no text, and another reader may know it
        return False
    entries = [found for found in map(_ENTRY.fullmatch, lines) if found]
    counted = sum(bool(found[1]) for found in entries) + sum(
        bool(_BACKWARDS.fullmatch(line)) for line in lines
    )
    return 2 * counted > len(lines) or len(entries) == len(lines) > 0


def _listed(file: TextFile) -> Counter[str]:
    counts = Counter[str]()
    for number, line in _entries(file.lines()):
        if not (found := _ENTRY.fullmatch(line)):
            raise file.error(number, "a line of a word list is one word, after its count if any")
        if len(found[2]) > limits.WORD_CHARACTERS:
            raise file.error(number, limits.WORD_TOO_LONG)
        counts[found[2]] += int(found[1] or 1)
    return counts


def write_segmentation(rows: Iterable[tuple[int, Sequence[str]]], path: PathLike | None) -> None:
    """A line such as `5 kahvi + kilo + n` for each count and its word's morphs."""
    with output_stream(path) as stream:
        for count, morphs in rows:
            stream.write(f"{count} {' + '.join(morphs)}\n".encode())
