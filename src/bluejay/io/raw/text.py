"""A file of running text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import regex

from bluejay.data.corpus import Corpus
from bluejay.io.comments import sentence_texts
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.guessing import Opening
from bluejay.io.raw.conventions import guess_line_breaks
from bluejay.io.raw.scripts import refuse_unsegmented
from bluejay.io.raw.sentences import read_raw
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.structured import refuse_structured

# Colons and apostrophes may be letters, and a semicolon may end an entity such as &amp;.
_PAUSE = r"[,،、\p{Sentence_Terminal}]"
_CLOSERS = r"""[\p{Pe}\p{Pf}\p{Pi}"']*"""
_LOOSE_MARK = regex.compile(rf"(?<!\S){_PAUSE}+(?!\S)")
_ATTACHED_MARK = regex.compile(rf"(?<=[\w\p{{Pe}}'’])({_PAUSE}){_CLOSERS}(?!\S)")


class RawFile(CorpusFile):
    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return opening.suffix != ".tok" and punctuation_is_attached(opening.head)

    def settled(self, opening: Opening) -> Self:
        if not self.options.input_format:
            refuse_structured(self.file, opening)
        refuse_unsegmented(self.file, opening.head)
        line_breaks = self.options.line_breaks or guess_line_breaks(opening.head)
        return replace(self, options=replace(self.options, line_breaks=line_breaks))

    @property
    def description(self) -> str:
        meaning = "is a space" if self.options.line_breaks == "space" else "ends a sentence"
        return f"raw text in which a line break {meaning}"

    @property
    def needs_tokenizer(self) -> bool:
        return True

    def running_text(self, size: int) -> str:
        return self.file.head(size)[:size]

    def read(self, tokenizer: Tokenizer | None) -> Iterator[Corpus]:
        assert tokenizer is not None
        return read_raw(self.file, tokenizer, self.options.line_breaks or "sentence")

    @staticmethod
    def serialize(corpus: Corpus) -> bytes:
        return "".join(text + "\n" for text in sentence_texts(corpus)).encode()


def punctuation_is_attached(text: str) -> bool:
    """Tokenized text keeps the periods of its abbreviations, so other marks say more."""
    attached, loose = _ATTACHED_MARK.findall(text), len(_LOOSE_MARK.findall(text))
    periods = attached.count(".")
    return periods + 4 * (len(attached) - periods) > loose
