"""The verse text of a Bible in USFM, without its notes, headings and introductions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from bluejay.data.header import Note
from bluejay.data.layered_text import LayeredText
from bluejay.io import limits
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.raw.sentences import Passage, read_passages
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import Block, TextFile

_SIGNATURE = re.compile(r"\\v\s+\d|^\\(?:toc1|mt1?|usfm) ", re.MULTILINE)
_BOOK_OR_CHAPTER = re.compile(r"^\\(?:id [0-9A-Z]{3}\b|c +\d)", re.MULTILINE)
_MARKER = re.compile(r"\\\+?([a-zA-Z][a-zA-Z0-9-]*|(?=\*))(\*| ?)")
_ATTRIBUTES = re.compile(r"\|[^\\|]*\Z")
# These run to their own closing marker, and the others up to the next paragraph.
_NOTES = frozenset(["f", "fe", "ef", "x", "ex", "fig", "va", "vp", "ca", "rq", "cat", "fm"])
_NOT_VERSE = re.compile(
    r"(ide?|usfm|sts|rem|h|toca?|i?mte?|ms|mr|s|sr|sd|r|d|sp|c[dlp]|qa|qd|lit|periph|restore"
    r"|i(s|p|pi|m|mi|pq|mq|pr|pc|q|b|li|ot|o|ex|e))\d?"
)
_VERSE = re.compile(r"(p|m|po|pr|cls|pm[ocr]?|pi|mi|nb|pc|ph|b|q[rcm]?|l[hf]|lim?|tr)\d?")
_CELL = re.compile(r"t[ch][rc]?\d.*")


class UsfmFile(CorpusFile):
    needs_ids = True
    needs_tokenizer = True

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        head = opening.head
        return "\\" in head and bool(_BOOK_OR_CHAPTER.search(head) and _SIGNATURE.search(head))

    def settled(self, opening: Opening) -> Self:
        """An endless verse is refused at once, without waiting for numba."""
        next(_verses(self.file), None)
        return self

    def running_text(self, size: int) -> str:
        text = ""
        for verse in _verses(self.file):
            text += verse.text + "\n"
            if len(text) >= size:
                break
        return text[:size]

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        assert tokenizer is not None
        verses = _verses(self.file)
        passages = (Passage([Block(v.text, v.line)], (Note("ref", v.ref),)) for v in verses)
        return read_passages(passages, self.file, tokenizer, "sentence")


@dataclass
class _Verse:
    line: int
    ref: str
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """`~` is a space that does not break, and `//` a place where a line may."""
        return " ".join("".join(self.pieces).replace("~", " ").replace("//", " ").split())


def _verses(file: TextFile) -> Iterator[_Verse]:
    book = chapter = note = ""
    verse, size, words, in_verse_text, in_sidebar = None, 0, 0, False, False
    for line, marker, closes, text in _marked(file):
        if marker in ("id", "c", "v"):
            if verse:
                yield verse
            name, _, text = text.lstrip().replace("\t", " ").partition(" ")
            book, chapter = name if marker == "id" else book, name if marker == "c" else chapter
            verse = _Verse(line, f"{book} {chapter}:{name}".strip()) if marker == "v" else None
            note, size, words, in_verse_text, in_sidebar = "", 0, 0, True, False
        elif note:
            note = "" if closes and marker == note else note
        elif marker in _NOTES and not closes:
            note = marker
        elif marker in ("esb", "esbe"):
            in_sidebar = marker == "esb"
        elif _NOT_VERSE.fullmatch(marker):
            in_verse_text = False
        elif _VERSE.fullmatch(marker) or _CELL.fullmatch(marker):
            in_verse_text, text = True, f" {text}"
        if verse and in_verse_text and not note and not in_sidebar:
            verse.pieces.append(text)
            size, words = size + len(text), words + len(text.split(None, limits.SENTENCE_WORDS))
            if size > limits.LINE_CHARACTERS or words > limits.SENTENCE_WORDS:
                raise file.error(verse.line, limits.SENTENCE_TOO_LONG)
    if verse:
        yield verse


def _marked(file: TextFile) -> Iterator[tuple[int, str, bool, str]]:
    """Each marker's line and name, whether it closes a span, and the text up to the next."""
    for line, content in file.lines():
        parts = ["", "", *_MARKER.split(content + " ")]
        for at in range(0, len(parts), 3):
            marker, ending, text = parts[at : at + 3]
            # A span may end with attributes, as in `\w word|lemma\w*`.
            if parts[at + 4 : at + 5] == ["*"]:
                text = _ATTRIBUTES.sub("", text)
            if marker.endswith(("-s", "-e")):  # a milestone has nothing else
                text = ""
            yield line, marker, ending == "*", text
