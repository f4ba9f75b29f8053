"""A file of running text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Self

import regex

from bluejay.data.layered_text import LayeredText
from bluejay.data.tokens import written
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.raw.conventions import guess_line_breaks, learn_conventions
from bluejay.io.raw.sentences import Passage, read_passages
from bluejay.io.raw.stops import CASELESS, learn_stand_ins, stop_pattern
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.structured import refuse_structured
from bluejay.io.unsegmented import SYLLABLE_MARKS, is_mostly_clauses, with_visible_gaps

# Colons and apostrophes may be letters, and a semicolon may end an entity such as &amp;.
_PAUSE = r"(?:(?![:;])\p{Terminal_Punctuation}|(?<=\p{Greek} ?);)"
_ANY_MARK = regex.compile(r"\p{Terminal_Punctuation}")
_CLOSERS = r"""[\p{Pe}\p{Pf}\p{Pi}"']*"""
_LOOSE_MARK = regex.compile(rf"(?<!\S){_PAUSE}+(?!\S)")
_ATTACHED_MARK = regex.compile(
    rf"(?<=[\w\p{{Pe}}'’{SYLLABLE_MARKS}])({_PAUSE}){_PAUSE}{{0,3}}"
    rf"(?:{_CLOSERS}(?:\[\w+\])*(?!\S)|(?<![ -~])(?=\p{{L}}))"
)
_ENOUGH_MARKS = 20


class RawFile(CorpusFile):
    needs_ids = True
    needs_tokenizer = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        if opening.suffix == ".tok":
            return False
        return _punctuation_is_attached(opening) or is_mostly_clauses(
            with_visible_gaps(opening.head)
        )

    def settled(self, opening: Opening) -> Self:
        if not self.options.input_format:
            refuse_structured(self.file, opening)
        line_breaks = self.options.line_breaks or guess_line_breaks(opening.head)
        if opening.has_long_line:
            conventions = learn_conventions(opening.head[: 1 << 14], None, self.options.letters)
            whole, tokenizer = Passage(self.file.blocks()), Tokenizer(conventions)
            next(read_passages([whole], self.file, tokenizer, line_breaks), None)
        return replace(self, options=replace(self.options, line_breaks=line_breaks))

    @property
    def description(self) -> str:
        meaning = "is a space" if self.options.line_breaks == "space" else "ends a sentence"
        return f"raw text in which a line break {meaning}"

    def running_text(self, size: int) -> str:
        return self.file.head(size)[:size]

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        assert tokenizer is not None
        whole, line_breaks = Passage(self.file.blocks()), self.options.line_breaks or "sentence"
        return read_passages([whole], self.file, tokenizer, line_breaks)

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        return "".join(text + "\n" for text in written(corpus)).encode()


def _punctuation_is_attached(opening: Opening) -> bool:
    """Tokenized text keeps the periods of its abbreviations, so other marks say more."""
    attached, loose = list[str](), 0
    stand_ins = learn_stand_ins(opening.head)
    if _lines_hold_sentences(opening.head, stop_pattern(stand_ins)):
        return True
    for text in _samples(opening):
        for stop in sorted(stand_ins, key=len, reverse=True):
            text = text.replace(stop, "\N{DEVANAGARI DANDA}")  # any stop that needs no space
        if _ANY_MARK.search(text):
            attached += _ATTACHED_MARK.findall(text)
            loose += len(_LOOSE_MARK.findall(text))
        if len(attached) + loose >= _ENOUGH_MARKS:
            break
    periods = attached.count(".")
    return periods + 4 * (len(attached) - periods) > loose


def _lines_hold_sentences(head: str, stop: str) -> bool:
    """Some scripts have a space before each stop, so that only this tells raw text."""
    if head.isascii():
        return False
    inner = regex.findall(rf" (?<={CASELESS} )(?![.!?…]){stop}+ *\p{{L}}", head)
    return len(inner) >= sum(map(bool, head.split("\n")))


def _samples(opening: Opening) -> Iterator[str]:
    """A text may start with a long list of words or titles, which have no punctuation."""
    yield opening.head
    if opening.file and len(opening.head) > 1 << 13:
        yield from (
            block.text[: 1 << 18] for block in islice(opening.file.blocks(1 << 16), 1, 1000)
        )
