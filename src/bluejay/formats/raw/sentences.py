"""Reading raw text into sentences that keep their original spacing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress, count
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from bluejay.column import BLANK, Column
from bluejay.corpus import Corpus
from bluejay.formats import limits
from bluejay.formats.decoding import BOM, TextFile
from bluejay.formats.plain import checked_corpus
from bluejay.formats.raw.tokenizer import Chunk, Tokenizer
from bluejay.options import LineBreaks
from bluejay.spelling import compose

_BATCH_WORDS = 30_000
_RUN_AND_GAP = re.compile(r"\S+\s+")
_CLOSERS = re.compile(r"[»”’›)\]}]+\s+")
# A comment cannot hold these, and the zero-width space is a space to those who type it.
_LIKE_A_SPACE = re.compile("[\t\v\f\x1c-\x1f\x85\u200b\u2028\u2029]")


class _Sentence(NamedTuple):
    line: int
    chunks: list[tuple[str, ...]]
    """The tokens of each run of text between spaces."""
    text: str


def read_raw(file: TextFile, tokenizer: Tokenizer, line_breaks: LineBreaks) -> Iterator[Corpus]:
    """The sentences in NFC, each with its `# text`, a batch at a time."""
    batch, size = [], 0
    for sentence in _sentences(file, tokenizer, line_breaks):
        batch.append(sentence)
        size += len(sentence.chunks)
        if size >= _BATCH_WORDS:
            yield _corpus(batch, file)
            batch, size = [], 0
    if batch:
        yield _corpus(batch, file)


def clean(text: str) -> str:
    return compose(_LIKE_A_SPACE.sub(" ", text.replace(BOM, "")))


def _sentences(file: TextFile, tokenizer: Tokenizer, breaks: LineBreaks) -> Iterator[_Sentence]:
    """Sentences end only at spaces. The last one of a wrapped line waits for the next line."""
    first_line, chunks, written = 1, list[Chunk](), list[str]()
    lines = (
        (line, text.strip())
        for block in file.blocks()
        for line, text in enumerate(clean(block.text)[:-1].split("\n"), block.line)
    )
    for line, text in chain(lines, [(0, "")]):
        first_line, start, seen = first_line if chunks else line, 0, len(chunks)
        runs = text.split()
        chunks += map(tokenizer.cut, runs)
        written += _RUN_AND_GAP.findall(text + " ")
        ends = list(_sentence_starts(chunks, written, seen))
        if chunks and (breaks == "sentence" or not runs):
            ends.append(len(chunks))
        for end in ends:
            tokens = list(map(attrgetter("tokens"), chunks[start:end]))
            yield _Sentence(first_line, tokens, "".join(written[start:end]).rstrip())
            first_line, start = line, end
        del chunks[:start], written[:start]
        if len(chunks) > limits.SENTENCE_WORDS:
            raise file.error(first_line, f"{limits.SENTENCE_TOO_LONG}; break it into lines")


def _sentence_starts(chunks: list[Chunk], written: list[str], seen: int) -> Iterator[int]:
    """Where new sentences start, among the chunks after the first `seen`."""
    first, quotes, counted = max(seen - 1, 0), 0, 0
    for end in compress(count(first + 1), map(attrgetter("ends_sentence"), chunks[first:-1])):
        if end <= counted:
            continue
        quotes += "".join(written[counted:end]).count('"')
        # A closing quote or bracket may stand apart from the period.
        while end < len(chunks) and (
            written[end].rstrip() == '"' if quotes % 2 else _CLOSERS.fullmatch(written[end])
        ):
            quotes, end = quotes + written[end].count('"'), end + 1
        counted = end
        if end < len(chunks) and not chunks[end].continues_sentence:
            quotes = 0
            yield end


def _corpus(sentences: list[_Sentence], file: TextFile) -> Corpus:
    chunks = [sentence.chunks for sentence in sentences]
    for tokens in chunks:
        *before, last = tokens[-1]
        if last.endswith(".") and last[-2:-1].isalpha():  # an abbreviation's period ends it too
            tokens[-1] = (*before, last[:-1], ".")
    words = [list(chain.from_iterable(tokens)) for tokens in chunks]
    corpus = checked_corpus(words, [sentence.line for sentence in sentences], file)
    attached = np.ones(len(corpus.form), np.int32)
    attached[np.fromiter(map(len, chain.from_iterable(chunks)), np.int64).cumsum() - 1] = 0
    texts = {at: ((0, f"# text = {sentence.text}"),) for at, sentence in enumerate(sentences)}
    return replace(corpus, misc=Column(attached, (BLANK, "SpaceAfter=No")), other_lines=texts)
