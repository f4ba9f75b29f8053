"""One file of a corpus, with how it is to be read."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass

from bluejay.data.corpus import Corpus
from bluejay.io.guessing import guess_format, guess_tag_separator
from bluejay.io.options import CorpusFormat, LineBreaks, ReadOptions
from bluejay.io.plain import read_tagged, read_tokenized
from bluejay.io.raw.conventions import guess_line_breaks
from bluejay.io.raw.scripts import refuse_unsegmented
from bluejay.io.raw.sentences import read_raw
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

_MARKUP = re.compile(r"\s*<(\?xml|!DOCTYPE|html)\b", re.IGNORECASE)
_LINE_BREAKS = {"sentence": "ends a sentence", "space": "is a space"}


@dataclass(frozen=True)
class CorpusFile:
    file: TextFile
    format: CorpusFormat
    tag_separator: str = "/"
    line_breaks: LineBreaks = "sentence"
    label: str = "s"
    """What the ids of its sentences start with."""

    @classmethod
    def of(cls, file: TextFile, options: ReadOptions) -> "CorpusFile":
        """Guess whatever the options leave open."""
        head = file.head()
        format = options.input_format or guess_format(head, file.suffix, options.tag_separator)
        if not options.input_format and _MARKUP.match(head):
            raise file.error(1, "this is XML or HTML; export its text, or give --input-format raw")
        if format == "tagged":
            return cls(file, format, options.tag_separator or guess_tag_separator(head))
        guessed_tokenized = format == "tokenized" and not options.input_format
        if guessed_tokenized and head.count("\t") > max(head.count(" "), head.count("\n") / 2):
            log.warning("%s looks like a table, and each row is read as a sentence", file.name)
        if format == "raw" or guessed_tokenized:
            refuse_unsegmented(file, head)
        if format == "raw":
            return cls(file, format, line_breaks=options.line_breaks or guess_line_breaks(head))
        return cls(file, format)

    @property
    def description(self) -> str:
        return {
            "conllu": "CoNLL-U",
            "conllx": "CoNLL-X",
            "tagged": f"word{self.tag_separator}TAG text",
            "tokenized": "tokenized text",
            "raw": f"raw text in which a line break {_LINE_BREAKS[self.line_breaks]}",
        }[self.format]

    def chunks(self, tokenizer: Tokenizer | None = None) -> Iterator[Corpus]:
        """The sentences, a block at a time. Raw text needs a tokenizer."""
        if self.format == "raw":
            assert tokenizer is not None
            return read_raw(self.file, tokenizer, self.line_breaks)
        if self.format == "tagged":
            return read_tagged(self.file, self.tag_separator)
        if self.format == "tokenized":
            return read_tokenized(self.file)
        from bluejay.io.conll import read_conll  # this loads numba

        return read_conll(self.file)
