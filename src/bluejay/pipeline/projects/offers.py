"""A file that is offered to a project, and reading it."""

import hashlib
import logging
import re
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from bluejay.data import provenance
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.errors import Message, as_flag
from bluejay.io.interlinear.flex_items import STAMP
from bluejay.io.options import ReadOptions
from bluejay.io.project.readings import Reading, packed
from bluejay.io.project_signature import SUFFIX, has_project_header
from bluejay.io.source import Source
from bluejay.io.text_file import TextFile

Options = Mapping[str, Any]
"""The fields of `ReadOptions` that a person chose."""
_OWN_MARKS = re.compile(rb'["\\]bluejay-|' + STAMP.encode())


def chosen(options: ReadOptions) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value is not None}


def is_unicode(data: bytes) -> bool:
    """Whether these bytes can hardly be in another encoding than UTF-8."""
    return not data.isascii() and data.decode(errors="ignore").encode() == data


class Arrival(NamedTuple):
    reading: Reading
    text: LayeredText


@dataclass(frozen=True, eq=False)
class Offer:
    name: str
    data: bytes = field(repr=False)
    modified: float | None = None
    options: Options = field(default_factory=dict)
    is_exact: bool = False
    """Whether the options replace those that the project remembers, and do not only add to them."""
    is_colleagues: bool = False
    """Whether it is known to be someone else's work, and not the next version of our file."""
    version_of: int | None = None
    """The text that a person says it is a new version of."""
    company: Source | None = None
    """Raw texts that came with it. Together they show how words are cut."""
    _read: dict[str, Arrival] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, file: TextFile, name: str, options: ReadOptions) -> "Offer":
        return cls(name, file.path.read_bytes(), file.path.stat().st_mtime, chosen(options))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def packed(self) -> bytes:
        return packed(self.data)

    @property
    def is_project(self) -> bool:
        return has_project_header(self.data) or self.name.lower().endswith(SUFFIX)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "offered")).write_bytes(self.data)
            yield path

    @contextmanager
    def opened(self, options: Options, lexicon: Lexicon | None = None) -> Iterator[Source]:
        reading = ReadOptions(**options)
        with self.on_disk() as path:
            source = Source.of_files(
                [TextFile(path, self.name, reading.encoding)], reading, lexicon
            )
            if self.company and source.files[0].needs_tokenizer and options == self.options:
                source = replace(source, collection=self.company.collection)
            yield source

    def read(self, options: Options, lexicon: Lexicon) -> Arrival:
        """Each way of reading is kept, since a proposal may have to be worked out again."""
        if (key := repr(sorted(options.items()))) not in self._read:
            with collected_warnings() as warnings, self.opened(options, lexicon) as source:
                self._read[key] = self.arrival(source, warnings)
        return self._read[key]

    def arrival(self, source: Source, warnings: list[str]) -> Arrival:
        """From a source that has only this file. The list may grow while it is read."""
        chunks = list(source.with_comments().chunks()) or [LayeredText.from_sentences([])]
        text = LayeredText.join(chunks)
        has_guesses = bool(provenance.having(text, provenance.GUESSED, LABELS).any())
        (entry,), options = source.files, chosen(source.options)
        own = tuple(dict.fromkeys(line for line in warnings if entry.file.name in line))
        about = entry.format, entry.description, options, self.modified, own, has_guesses
        is_copy = bool(_OWN_MARKS.search(self.data))
        return Arrival(Reading(self.name, self.digest, *about, is_copy), text)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Those that this thread logs. They still reach the terminal."""
    lines, thread = list[str](), threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                lines.append(Message(record.msg, *record.args or ()).worded(as_flag))

    logger = logging.getLogger("bluejay")
    logger.addHandler(handler := Collector(logging.WARNING))
    try:
        yield lines
    finally:
        logger.removeHandler(handler)
