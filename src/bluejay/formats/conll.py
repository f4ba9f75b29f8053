"""CoNLL-U and CoNLL-X. Whole columns are split and joined at once, for speed."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from bluejay.arrays import Bools, Ints, row_of_each
from bluejay.column import BLANK, Column
from bluejay.corpus import FIELDS, Corpus
from bluejay.formats import limits
from bluejay.formats.decoding import Block, TextFile

log = logging.getLogger(__name__)

_OTHER_LINE = re.compile(r"\n(?![0-9]+\t)([^\n]*)")
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+(\t[^\t]*){9}")
_THROUGH_LAST_BLANK_LINE = re.compile(r".*\n[0-9][^\n]*\n[ \t]*\n", re.DOTALL)
_HEAD = re.compile(r"_|[0-9]{1,9}")
_WIDTH = 1 + len(FIELDS)

OtherLines = dict[int, tuple[tuple[int, str], ...]]


def read_conll(file: TextFile) -> Iterator[Corpus]:
    """The sentences of a file, a block at a time."""
    rest = Block("", 1)
    for block in file.blocks():
        text = rest.text + block.text
        whole = _THROUGH_LAST_BLANK_LINE.match(text)
        end = whole.end() if whole else 0
        if whole:
            yield _parse(Block(text[:end], rest.line), file)
        rest = Block(text[end:], block.line + block.text.count("\n") - text.count("\n", end))
        if rest.text.count("\n") > 2 * limits.SENTENCE_WORDS:
            _parse(Block(rest.text + "\n", rest.line), file)  # names the cause, if it can
            raise file.error(rest.line, f"no sentence ends in {2 * limits.SENTENCE_WORDS:,} lines")
    if rest.text.strip():
        yield _parse(Block(rest.text + "\n", rest.line), file)


def _parse(block: Block, file: TextFile) -> Corpus:
    pieces = _OTHER_LINE.split("\n" + block.text[:-1])
    offsets, other_lines = _layout(pieces, block.line, file)
    # Each ID keeps the line break before it, so a row with a field too few cannot pass.
    cells = "".join(pieces[::2]).replace("\n", "\t\n").split("\t")
    lengths = np.diff(offsets)
    ids = [f"\n{number}" for number in range(1, lengths.max(initial=0) + 1)]
    expected: list[str] = []
    for length in lengths.tolist():
        expected += ids[:length]
    if len(cells) != 1 + _WIDTH * len(expected) or cells[1::_WIDTH] != expected:
        _explain_rows(block, file)
    columns = {name: _column(cells[at::_WIDTH]) for at, name in enumerate(FIELDS, 2)}
    if "" in columns["form"].values:
        _refuse_first(columns["form"].test(lambda form: not form), "FORM is empty", block, file)
    filled = {
        name: column.map(lambda cell: cell or BLANK) if "" in column.values else column
        for name, column in columns.items()
    }
    corpus = Corpus(offsets, **filled, other_lines=other_lines)
    _check(corpus, block, file)
    return corpus


def _layout(pieces: list[str], first_line: int, file: TextFile) -> tuple[Ints, OtherLines]:
    """Where sentences end and what else they hold, from runs of words and the lines between."""
    offsets, other_lines, waiting = [0], {}, list[tuple[int, str]]()
    words = start = 0
    for line, run, other in zip(count(first_line), pieces[::2], pieces[1::2], strict=False):
        if run:
            words += run.count("\n")
        if not other or other.isspace():
            if words > start:
                if waiting:
                    other_lines[len(offsets) - 1], waiting = tuple(waiting), []
                offsets.append(start := words)
        elif other[0] == "#" or _RANGE_OR_EMPTY_NODE.fullmatch(other):
            waiting.append((words - start, other))
        else:
            raise file.error(line + words, _fault_of(other))
    if waiting:
        log.warning("%s: left out %d lines after the last sentence", file.name, len(waiting))
    return np.array(offsets, np.int64), other_lines


def _column(cells: list[str]) -> Column:
    if cells and cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return Column.filled(len(cells), cells[0])
    codes: dict[str, int] = defaultdict(count().__next__)
    return Column(np.fromiter(map(codes.__getitem__, cells), np.int32, len(cells)), tuple(codes))


def _fault_of(line: str) -> str:
    fields = line.split("\t")
    if len(fields) != _WIDTH:
        return f"CoNLL needs {_WIDTH} fields with tabs between them, and this has {len(fields)}"
    return f"the ID {fields[0][:20]!r} is not a number"


def _explain_rows(block: Block, file: TextFile) -> None:
    """Raise the error of the first row that has the wrong width or ID."""
    expected = 1
    for number, line in enumerate(block.text.split("\n"), block.line):
        if not line.strip():
            expected = 1
        elif not _OTHER_LINE.match("\n" + line):
            if line.count("\t") != _WIDTH - 1:
                raise file.error(number, _fault_of(line))
            if (found := line.partition("\t")[0]) != str(expected):
                hint = "; is a blank line missing?" if found == "1" else ""
                raise file.error(number, f"the ID is {found[:20]} where {expected} is due{hint}")
            expected += 1


def _check(corpus: Corpus, block: Block, file: TextFile) -> None:
    lengths = np.diff(corpus.offsets)[row_of_each(corpus.offsets)]
    _refuse_first(lengths > limits.SENTENCE_WORDS, limits.SENTENCE_TOO_LONG, block, file)
    if max(map(len, corpus.form.values), default=0) > limits.WORD_CHARACTERS:
        too_long = corpus.form.test(lambda form: len(form) > limits.WORD_CHARACTERS)
        _refuse_first(too_long, limits.WORD_TOO_LONG, block, file)
    malformed = corpus.head.test(lambda head: not _HEAD.fullmatch(head))
    _refuse_first(malformed, "HEAD must be a number or _", block, file)
    _refuse_first(corpus.heads > lengths, "HEAD points past the end of its sentence", block, file)


def _refuse_first(faulty: Bools, cause: str, block: Block, file: TextFile) -> None:
    """Raise an error for the line of the first faulty word, if there is one."""
    if faulty.any():
        lines = enumerate(block.text.split("\n"), block.line)
        word_lines = [number for number, line in lines if not _OTHER_LINE.match("\n" + line)]
        raise file.error(word_lines[int(faulty.argmax())], cause)


def conllu_text(corpus: Corpus) -> str:
    """The sentences as CoNLL-U."""
    lengths = np.diff(corpus.offsets)
    positions = np.arange(len(corpus.form)) - np.repeat(corpus.offsets[:-1], lengths)
    ids = Column(positions, tuple(map(str, range(1, lengths.max(initial=0) + 1))))
    fields = _fields([ids, *(getattr(corpus, name) for name in FIELDS)])
    rows = list(map("\t".join, zip(*fields, strict=True)))
    lines: list[str] = []
    for sentence, (start, end) in enumerate(pairwise(corpus.offsets.tolist())):
        done = start
        for position, line in corpus.other_lines.get(sentence, ()):
            if position:
                lines += rows[done : start + position]
                done = start + position
            lines.append(line)
        lines += rows[done:end]
        lines.append("")
    return "\n".join([*lines, ""])


def _fields(columns: Sequence[Column]) -> list[list[str]]:
    """The cells of each column. Neighbors that hold one value each are joined beforehand."""
    merged = [columns[0]]
    for column in columns[1:]:
        if len(column.values) == 1 and len(merged[-1].values) < 100:
            values = tuple(f"{value}\t{column.values[0]}" for value in merged[-1].values)
            merged[-1] = Column(merged[-1].codes, values)
        else:
            merged.append(column)
    return [column.tolist() for column in merged]


def conllx_text(corpus: Corpus) -> str:
    """The sentences as CoNLL-X, whose last two fields hold a projective head or nothing."""
    projective, blank = corpus.deps.test(str.isdecimal), Column.filled(len(corpus.form))
    deps, misc = corpus.deps.where(projective, blank), corpus.misc.where(projective, blank)
    return conllu_text(replace(corpus, deps=deps, misc=misc, other_lines={}))
