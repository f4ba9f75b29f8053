"""Formats with a sentence on each line: tokenized text and word/TAG."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.tagsets import UPOS
from bluejay.io import limits
from bluejay.io.text_file import BOM, Block, TextFile


def read_tokenized(file: TextFile) -> Iterator[Corpus]:
    for block in file.blocks():
        yield _tokens_of(block, file)


def read_tagged(file: TextFile, separator: str) -> Iterator[Corpus]:
    """UPOS gets the universal tags. XPOS gets the others, and all of a tagset that is not UPOS."""
    universal = {token.rpartition(separator)[2] for token in file.head().split()} <= {*UPOS, BLANK}
    for block in file.blocks():
        corpus = _tokens_of(block, file)
        pairs = [split_pair(token, separator) for token in corpus.form.values]
        for token, (word, tag) in zip(corpus.form.values, pairs, strict=True):
            if not word or not tag:
                lines = enumerate(_sentences(block), block.line)
                line = next(number for number, tokens in lines if token in tokens)
                raise file.error(line, f"{token[:40]!r} is not of the form word{separator}TAG")
        form = Column.coded(corpus.form.codes, [word for word, _ in pairs])
        tags = Column.coded(corpus.form.codes, [tag for _, tag in pairs])
        upos = tags.map(lambda tag: tag if tag in UPOS else BLANK)
        xpos = tags.map(lambda tag: BLANK if universal and tag in UPOS else tag)
        yield replace(corpus, form=form, upos=upos, xpos=xpos)


def split_pair(token: str, separator: str) -> tuple[str, str]:
    """Split at the last separator that has something after it."""
    cut = token.rfind(separator, 0, -1)
    return (token[:cut], token[cut + len(separator) :]) if cut >= 0 else (token, "")


def _sentences(block: Block) -> list[list[str]]:
    return [line.split() for line in block.text.replace(BOM, "").split("\n")]


def _tokens_of(block: Block, file: TextFile) -> Corpus:
    sentences = _sentences(block)
    lines = (line for line, words in enumerate(sentences, block.line) if words)
    return within_limits(Corpus.from_sentences(sentences), lines, file)


def within_limits(corpus: Corpus, lines: Iterable[int], file: TextFile) -> Corpus:
    """The corpus, whose sentences start on the given lines, unless one is over a limit."""
    if (
        np.diff(corpus.offsets).max(initial=0) > limits.SENTENCE_WORDS
        or max(map(len, corpus.form.values), default=0) > limits.WORD_CHARACTERS
    ):
        words = corpus.form.tolist()
        for line, (start, end) in zip(lines, pairwise(corpus.offsets), strict=True):
            if end - start > limits.SENTENCE_WORDS:
                raise file.error(line, f"{limits.SENTENCE_TOO_LONG}; break it into lines")
            if max(map(len, words[start:end])) > limits.WORD_CHARACTERS:
                raise file.error(line, limits.WORD_TOO_LONG)
    return corpus


def tokenized_text(corpus: Corpus) -> str:
    words = corpus.form.tolist()
    spans = pairwise(corpus.offsets.tolist())
    return "".join([" ".join(words[start:end]) + "\n" for start, end in spans])


def tagged_text(corpus: Corpus) -> str:
    """Each word with its XPOS if it has one, and otherwise its UPOS."""
    tags = corpus.xpos.where(corpus.xpos.annotated, corpus.upos)
    # A slash inside a tag would move the split.
    tags = tags.map(lambda tag: tag[:-1].replace("/", "|") + tag[-1:])
    return tokenized_text(replace(corpus, form=corpus.form.combine(tags, "{}/{}".format)))
