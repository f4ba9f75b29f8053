"""Reading raw text into sentences that keep their original spacing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, count
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from bluejay.data.arrays import offsets_of
from bluejay.data.column import Column
from bluejay.data.header import Header, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.spelling import compose
from bluejay.io import limits
from bluejay.io.options import LineBreaks
from bluejay.io.raw.tokenizer import RUN_AND_GAP, Chunk, Tokenizer
from bluejay.io.text_file import BOM, Block, TextFile
from bluejay.io.unsegmented import with_open_breaks
from bluejay.io.words import PARAGRAPH_SEPARATOR, within_limits, without_lone_invisibles

_BATCH_WORDS = 30_000
_PART_CHARACTERS = 100_000
_GAP = re.compile(r" (?<=\S )(?=\S)")
_VERSE_NUMBER = re.compile(r"\d+ ?([^\w\s.!?])")
_CLOSERS = re.compile(r"[»”’›)\]}]+\s+")
# A comment cannot hold these, and the zero-width space is a space to those who type it.
_LIKE_A_SPACE = re.compile("[\t\v\f\x1c-\x1f\x85\u200b\u2028]")
_tokens, _ends_sentence = attrgetter("tokens"), attrgetter("ends_sentence")
_ends_inside, _space_after = attrgetter("ends_inside"), attrgetter("space_after")


class Passage(NamedTuple):
    """Text that no sentence runs out of."""

    blocks: Iterable[Block]
    notes: tuple[Note, ...] = ()
    """For each of its sentences."""


_Sentence: TypeAlias = tuple[int, Sequence[Chunk], str]
"""Its first line, its runs of text between spaces, and its text."""


@dataclass
class _Batch:
    """Sentences in flat lists, since a list for each would keep the garbage collector busy."""

    chunks: list[tuple[str, ...]] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    headers: list[Header] = field(default_factory=list)
    unspaced: list[int] = field(default_factory=list)
    """The chunks that no space follows."""

    def add(self, line: int, chunks: Sequence[Chunk], text: str, notes: tuple[Note, ...]) -> None:
        if not all(map(_space_after, chunks)):
            numbered = enumerate(chunks, len(self.chunks))
            self.unspaced += (at for at, chunk in numbered if not chunk.space_after)
        self.chunks += map(_tokens, chunks)
        last = self.chunks[-1][-1]
        if last[-1] == "." and last[-2:-1].isalpha():  # an abbreviation's period ends it too
            self.chunks[-1] = (*self.chunks[-1][:-1], last[:-1], ".")
        self.ends.append(len(self.chunks))
        self.lines.append(line)
        self.headers.append(Header(text=text, notes=notes))

    def corpus(self, file: TextFile) -> LayeredText:
        starts = offsets_of(np.fromiter(map(len, self.chunks), np.int64))
        form = Column.of(list(chain.from_iterable(self.chunks)))
        attached = np.ones(len(form), np.int8)
        attached[starts[1:] - 1] = 0
        attached[starts[1:][self.unspaced] - 1] = 1
        spacing = Column(attached, (" ", ""))
        corpus = LayeredText.of(starts[[0, *self.ends]], self.headers, form=form, spacing=spacing)
        return with_open_breaks(within_limits(corpus, self.lines, file), file.name)


def read_passages(
    passages: Iterable[Passage], file: TextFile, tokenizer: Tokenizer, line_breaks: LineBreaks
) -> Iterator[LayeredText]:
    """The sentences in NFC, each with its `# text`, a batch at a time."""
    batch = _Batch()
    for lines, notes in passages:
        for sentence in _sentences(lines, file, tokenizer, line_breaks):
            batch.add(*sentence, notes)
            if len(batch.chunks) >= _BATCH_WORDS:
                yield batch.corpus(file)
                batch = _Batch()
    if batch.chunks:
        yield batch.corpus(file)


def clean(text: str) -> str:
    text = _LIKE_A_SPACE.sub(" ", text.replace(BOM, ""))
    return compose(without_lone_invisibles(text))


def _lines(blocks: Iterable[Block]) -> Iterator[tuple[int, str, bool]]:
    """Each with whether it ends here. A paragraph separator and the end count as blank lines."""
    for block in blocks:
        for line, text in enumerate(clean(block.text).removesuffix("\n").split("\n"), block.line):
            for part in text.replace(PARAGRAPH_SEPARATOR, "\n\n").split("\n"):
                part, start = part.strip(), 0
                # A long line comes in parts, so that an endless sentence is refused early.
                while gap := _GAP.search(part, start + _PART_CHARACTERS):
                    yield line, part[start : gap.start()], False
                    start = gap.end()
                yield line, part[start:], True
    yield 0, "", True


def _sentences(
    blocks: Iterable[Block], file: TextFile, tokenizer: Tokenizer, breaks: LineBreaks
) -> Iterator[_Sentence]:
    """The last sentence of a wrapped line waits for the next line."""
    first_line, chunks, written = 1, list[Chunk](), list[str]()
    for line, text, is_whole in _lines(blocks):
        is_closed = is_whole and breaks == "sentence"
        first_line, start, seen = first_line if chunks else line, 0, len(chunks)
        runs = list(map(tokenizer.cut, text.split()))
        if any(map(_ends_inside, runs)):
            pieces, runs = map(list, zip(*tokenizer.pieces(text), strict=True))
        elif runs and is_closed and not chunks and not any(map(_ends_sentence, runs[:-1])):
            yield line, runs, text  # the usual case, made quick
            continue
        else:
            pieces = RUN_AND_GAP.findall(text + " ")
        chunks += runs
        written += pieces
        ends = list(_sentence_starts(chunks, written, seen))
        if chunks and (is_closed or not runs):
            ends.append(len(chunks))
        for end in ends:
            yield first_line, chunks[start:end], "".join(written[start:end]).rstrip()
            first_line, start = line, end
        del chunks[:start], written[:start]
        if len(chunks) > limits.SENTENCE_WORDS:
            raise file.error(first_line, f"{limits.SENTENCE_TOO_LONG}; break it into lines")


def _sentence_starts(chunks: list[Chunk], written: list[str], seen: int) -> Iterator[int]:
    """Where new sentences start, among the chunks after the first `seen`."""
    first, quotes, counted, start = max(seen - 1, 0), 0, 0, 0
    for end in compress(count(first + 1), map(_ends_sentence, chunks[first:-1])):
        is_bare = end == start + 1 and not any(map(str.isalnum, written[start]))
        if end <= counted or is_bare or _numbers_a_verse(written[end - 1 : end + 2]):
            continue
        quotes += "".join(written[counted:end]).count('"')
        # A closing quote or bracket may stand apart from the period.
        while end < len(chunks) and (
            written[end].rstrip() == '"' if quotes % 2 else _CLOSERS.fullmatch(written[end])
        ):
            quotes, end = quotes + written[end].count('"'), end + 1
        counted = end
        if end < len(chunks) and not chunks[end].continues_sentence:
            quotes, start = 0, end
            yield end


def _numbers_a_verse(written: list[str]) -> bool:
    """Whether the first piece ends with a stop that comes again after a number, as in `॥ १ ॥`."""
    if not written[1][0].isdecimal():
        return False
    found = _VERSE_NUMBER.match("".join(written[1:]))
    return bool(found and written[0].rstrip().endswith(found[1]))
