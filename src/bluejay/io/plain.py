"""Formats with a sentence on each line: tokenized text and word/TAG."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Self
from urllib.parse import unquote

import numpy as np

from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.universal_tags import UPOS
from bluejay.io import limits
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.in_memory import with_tags
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.structured import refuse_structured
from bluejay.io.text_file import BOM, Block, TextFile
from bluejay.io.unsegmented import with_open_breaks, with_visible_gaps
from bluejay.io.words import (
    PARAGRAPH_SEPARATOR,
    with_spaces,
    within_limits,
    without_lone_invisibles,
    without_spaces,
)

TAG_SEPARATORS = "/|_"
GUESS_MARK = "(?)"
"""It follows a guessed tag, which would otherwise come back as a person's."""
_ESCAPED = "(?:25|2F|3F)"
# In a tag, a slash would move the split, and the ending (?) would pass for our mark.
_SYNTAX = re.compile(rf"/|(?<=\()\?(?=\)\Z)|%(?={_ESCAPED})")
_WORTH_A_KERNEL = 300_000
"""The characters in a block. Less is read sooner than a kernel is loaded."""
_IS_SPACE = np.array([byte < 128 and chr(byte).isspace() for byte in range(256)])
_OTHER_SPACES = "\x85\xa0\u1680\u2028\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


class TokenizedFile(CorpusFile):
    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return True

    def settled(self, opening: Opening) -> Self:
        if not self.options.input_format:
            refuse_structured(self.file, opening)
        if opening.has_long_line:
            next(self.read(None), None)
        return self

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        blocks = (Block(with_visible_gaps(text), line) for text, line in self.file.blocks())
        chunks = (with_spaces(_tokens_of(block, self.file)) for block in blocks)
        if self.options.input_format:
            return chunks
        return (with_open_breaks(chunk, self.file.name) for chunk in chunks)

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        return _tokenized_text(without_spaces(corpus)).encode()


class TaggedFile(CorpusFile):
    @staticmethod
    def recognizes(opening: Opening) -> bool:
        separator = opening.tag_separator or guess_tag_separator(opening.head)
        return tagged_share(opening.head, separator) >= 0.8

    def settled(self, opening: Opening) -> Self:
        if not self.options.input_format:
            refuse_structured(self.file, opening)
        separator = opening.tag_separator or guess_tag_separator(opening.head)
        if opening.has_long_line:
            next(_read_tagged(self.file, separator), None)
        return replace(self, options=replace(self.options, tag_separator=separator))

    @property
    def description(self) -> str:
        return f"word{self.options.tag_separator}TAG text"

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        return map(with_spaces, _read_tagged(self.file, self.options.tag_separator or "/"))

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        return _tagged_text(without_spaces(corpus)).encode()


def _read_tagged(file: TextFile, separator: str) -> Iterator[LayeredText]:
    first_tags = (token.rpartition(separator)[2] for token in file.head().split())
    universal = set(map(_unmarked, first_tags)) <= {*UPOS, BLANK}
    for block in file.blocks():
        corpus = _tokens_of(block, file)
        pairs = [_split_pair(token, separator) for token in corpus.form.values]
        for token, (word, tag) in zip(corpus.form.values, pairs, strict=True):
            if not word or not tag:
                line = next(number for number, tokens in _sentences(block) if token in tokens)
                raise file.error(line, f"{token[:40]!r} is not of the form word{separator}TAG")
        form = Column.coded(corpus.form.codes, [word for word, _ in pairs])
        tags = Column.coded(corpus.form.codes, [tag for _, tag in pairs])
        tagged = with_tags(
            replace(corpus, form=form), tags.map(_unmarked).map(_unescaped), universal
        )
        guessed = tags.test(lambda tag: tag != _unmarked(tag))
        yield replace(tagged, guesses={layer: tagged.layer(layer).only(guessed) for layer in TAGS})


def _unmarked(tag: str) -> str:
    return tag.removesuffix(GUESS_MARK) or tag


def _unescaped(tag: str) -> str:
    return re.sub(f"%{_ESCAPED}", lambda found: unquote(found[0]), tag)


def _split_pair(token: str, separator: str) -> tuple[str, str]:
    """Split at the last separator that has something after it."""
    cut = token.rfind(separator, 0, -1)
    return (token[:cut], token[cut + len(separator) :]) if cut >= 0 else (token, "")


def _sentences(block: Block) -> Iterator[tuple[int, list[str]]]:
    """The words of each sentence, with the number of its line."""
    text = without_lone_invisibles(block.text.replace(BOM, ""))
    return (
        (number, words)
        for number, line in enumerate(text.split("\n"), block.line)
        for part in line.split(PARAGRAPH_SEPARATOR)
        if (words := part.split(maxsplit=limits.SENTENCE_WORDS))  # enough to refuse it
    )


def _tokens_of(block: Block, file: TextFile) -> LayeredText:
    if len(block.text) > _WORTH_A_KERNEL and (corpus := _split_as_bytes(block.text)):
        return corpus
    corpus = LayeredText.from_sentences([words for _, words in _sentences(block)])
    return within_limits(corpus, (line for line, _ in _sentences(block)), file)


def _split_as_bytes(text: str) -> LayeredText | None:
    """The same as `_sentences` gives, and far sooner. None if it may be over a limit."""
    text = without_lone_invisibles(text.replace(BOM, "")).replace(PARAGRAPH_SEPARATOR, "\n")
    for space in _OTHER_SPACES:
        text = text.replace(space, " ")
    data = np.frombuffer(f"\n{text}".encode(), np.uint8)
    is_space = _IS_SPACE.take(data)
    starts, ends = (np.flatnonzero(is_space[:-1] != is_space[1:]) + 1).reshape(-1, 2).T.copy()
    offsets = starts.searchsorted(np.flatnonzero(data == ord("\n")))
    offsets = offsets[np.diff(offsets, prepend=-1) > 0]
    too_long = np.diff(offsets) > limits.SENTENCE_WORDS, ends - starts > limits.WORD_CHARACTERS
    if not len(starts) or any(map(np.any, too_long)):
        return None
    from bluejay.io.cells import column_of  # a refusal does not wait for numba

    return LayeredText.of(offsets, form=column_of(data, starts, ends))


def _tokenized_text(corpus: LayeredText) -> str:
    words = corpus.form.tolist()
    spans = pairwise(corpus.offsets.tolist())
    return "".join([" ".join(words[start:end]) + "\n" for start, end in spans])


def _tagged_text(corpus: LayeredText) -> str:
    """Each word with its XPOS if it has one, and otherwise its UPOS."""
    tags, guessed = provenance.shown_tags(corpus)
    tags = tags.map(partial(_SYNTAX.sub, lambda found: f"%{ord(found[0]):02X}"))
    tags = tags.map(lambda tag: tag + GUESS_MARK).where(guessed, tags)
    return _tokenized_text(replace(corpus, form=corpus.form.combine(tags, "{}/{}".format)))


def guess_tag_separator(head: str) -> str:
    return max(TAG_SEPARATORS, key=lambda separator: tagged_share(head, separator))


def tagged_share(head: str, separator: str) -> float:
    """The share of the first tokens that have the separator between a word and a tag."""
    if separator not in head:
        return 0.0
    tokens = head.split(maxsplit=2000)[:2000]
    return sum(token.rfind(separator, 0, -1) > 0 for token in tokens) / max(len(tokens), 1)
