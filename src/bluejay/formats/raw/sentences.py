"""Reading raw text into sentences that keep their original spacing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from bluejay.column import BLANK, Column
from bluejay.corpus import Corpus
from bluejay.formats import limits
from bluejay.formats.decoding import BOM, TextFile
from bluejay.formats.plain import checked_corpus
from bluejay.formats.raw.tokenizer import Chunk, Tokenizer
from bluejay.options import LineBreaks
from bluejay.spelling import compose

_BATCH_WORDS = 100_000
_CHUNK_AND_GAP = re.compile(r"(\S+)(\s*)")
# A comment cannot hold these, and the zero-width space is a space to those who type it.
_LIKE_A_SPACE = re.compile("[\t\v\f\x1c-\x1f\x85\u200b\u2028\u2029]")


@dataclass(slots=True)
class _Sentence:
    line: int
    chunks: list[Chunk] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    open_quote: bool = False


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
    sentence, ended = _Sentence(1), False
    for line, text in file.lines():
        pairs = _CHUNK_AND_GAP.findall(clean(text))
        for written, gap in pairs:
            chunk = tokenizer.cut(written)
            closes_quote = written == '"' and sentence.open_quote
            if ended and not chunk.continues_sentence and not closes_quote:
                yield sentence
                sentence, ended = _Sentence(line), False
            if not sentence.chunks:
                sentence.line = line
            sentence.chunks.append(chunk)
            sentence.text += written, gap or " "
            if '"' in written:
                sentence.open_quote ^= written.count('"') % 2 == 1
            ended = chunk.ends_sentence or (ended and (closes_quote or _is_closer(written)))
            if len(sentence.chunks) > limits.SENTENCE_WORDS:
                raise file.error(sentence.line, f"{limits.SENTENCE_TOO_LONG}; break it into lines")
        if sentence.chunks and (breaks == "sentence" or not pairs):
            yield sentence
            sentence, ended = _Sentence(line), False
    if sentence.chunks:
        yield sentence


def _is_closer(written: str) -> bool:
    return not written.strip("»”’›)]}")


def _corpus(sentences: list[_Sentence], file: TextFile) -> Corpus:
    chunks = [[chunk.tokens for chunk in sentence.chunks] for sentence in sentences]
    for tokens in chunks:
        *before, last = tokens[-1]
        if last.endswith(".") and last[-2:-1].isalpha():  # an abbreviation's period ends it too
            tokens[-1] = (*before, last[:-1], ".")
    words = [list(chain.from_iterable(tokens)) for tokens in chunks]
    corpus = checked_corpus(words, [sentence.line for sentence in sentences], file)
    attached = np.ones(len(corpus.form), np.int32)
    attached[np.cumsum(list(map(len, chain.from_iterable(chunks)))) - 1] = 0
    texts = {
        number: ((0, "# text = " + "".join(sentence.text[:-1])),)
        for number, sentence in enumerate(sentences)
    }
    return replace(corpus, misc=Column(attached, (BLANK, "SpaceAfter=No")), other_lines=texts)
