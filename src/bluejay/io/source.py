"""A corpus that can be read again and again, whole or in chunks."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TypeAlias, cast

from bluejay.data.corpus import Corpus, HasCorpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import compose
from bluejay.errors import InputError
from bluejay.io.comments import SENT_ID, with_comments, with_ids
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.files import PathLike
from bluejay.io.folders import files_in
from bluejay.io.options import CorpusFormat, LineBreaks, ReadOptions
from bluejay.io.raw.conventions import learn_conventions
from bluejay.io.raw.sentences import clean
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import TextFile
from bluejay.io.writing import chunks_of

log = logging.getLogger(__name__)

CorpusLike: TypeAlias = (
    "PathLike | Iterable[PathLike] | Iterable[Sequence[str]] | Corpus | HasCorpus"
)

_SAMPLE_CHARACTERS = 1 << 20


@dataclass(frozen=True, eq=False)
class _Collection:
    """What the files of one corpus share. It is worked out once, when it is first needed."""

    files: tuple[CorpusFile, ...] = ()
    letters: str | None = None
    lexicon: Lexicon | None = None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        raw = [entry for entry in self.files if entry.needs_tokenizer]
        size = max(_SAMPLE_CHARACTERS // len(raw), 1 << 10)
        heads = (entry.running_text(size) for entry in raw[:: len(raw) // 1000 + 1])
        conventions = learn_conventions(clean("\n".join(heads)), self.lexicon, self.letters)
        if self.letters is None and any(conventions.letters):
            log.info("Taking as letters (--letters overrides this): %s", conventions.letters)
        return Tokenizer(conventions)

    @cached_property
    def taken_ids(self) -> frozenset[str]:
        """The ids in the files that a new id might repeat."""
        labels = {entry.label for entry in self.files}
        return frozenset(
            sent_id
            for entry in self.files
            if entry.has_ids
            for block in entry.file.blocks()
            for sent_id in map(str.strip, SENT_ID.findall(block.text))
            if sent_id.rpartition("-")[0] in labels
        )


@dataclass(frozen=True, eq=False)
class Source:
    """Files whose formats are known, or a corpus in memory."""

    files: tuple[CorpusFile, ...] = ()
    corpus: Corpus | None = None
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    commented: bool = False
    collection: _Collection = _Collection()

    @classmethod
    def of(
        cls, corpus: CorpusLike, options: ReadOptions | None = None, lexicon: Lexicon | None = None
    ) -> "Source":
        """Open files, folders or sentences. The lexicon helps to tokenize raw text."""
        if isinstance(corpus, Source):
            if lexicon is None or corpus.collection.lexicon is not None:
                return corpus
            return replace(corpus, collection=replace(corpus.collection, lexicon=lexicon))
        if isinstance(corpus, Corpus):
            return cls(corpus=corpus)
        if isinstance(corpus, HasCorpus):
            return cls(corpus=Corpus.join(list(corpus.chunks())))
        items = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
        if not all(isinstance(item, str | os.PathLike) for item in items):
            if any(isinstance(item, str | os.PathLike) for item in items):
                raise InputError("a corpus is either paths or lists of words, not both")
            return cls(corpus=Corpus.from_sentences(cast(list[Sequence[str]], items)))
        options = options or ReadOptions()
        paths = files_in(cast(list[PathLike], items))
        files = _labelled(CorpusFile.of(TextFile.at(p, options.encoding), options) for p in paths)
        if files and all(entry.is_plain_text and not entry.file.head() for entry in files):
            raise InputError(f"{_names(files)}: there are no words")
        _state_guesses(files, options)
        return cls(files, None, options, False, _Collection(files, options.letters, lexicon))

    @property
    def name(self) -> str:
        return _names(self.files) or "the corpus"

    def with_comments(self) -> "Source":
        """The same corpus with a `sent_id` and a `text` on every sentence, as raw text has."""
        return replace(self, commented=True)

    def split(self) -> list["Source"]:
        """A source for each file. Together they read exactly as this one does."""
        return [replace(self, files=(file,)) for file in self.files] or [self]

    def load(self) -> Corpus:
        return Corpus.join(list(self.chunks()))

    def chunks(self) -> Iterator[Corpus]:
        """Runs of whole sentences, in order and in constant memory."""
        empty = True
        for chunk in filter(len, self._all_chunks()):
            empty = False
            yield chunk
        # One empty file among others is no fault, also after `split`.
        if empty and len(self.files) == len(self.collection.files):
            raise InputError(f"{self.name}: there are no words")

    def _all_chunks(self) -> Iterator[Corpus]:
        if self.corpus is not None:
            ids = self._new_ids("s")
            for chunk in chunks_of(self.corpus):
                yield with_comments(chunk, ids) if self.commented else chunk
        for entry in self.files:
            is_raw, ids = entry.needs_tokenizer, self._new_ids(entry.label)
            for chunk in entry.chunks(self.collection.tokenizer if is_raw else None):
                if is_raw:
                    yield with_ids(chunk, ids)
                else:
                    yield with_comments(chunk, ids) if self.commented else chunk

    def _new_ids(self, label: str) -> Iterator[str]:
        taken = self.collection.taken_ids
        if self.corpus is not None:
            lines = (line for lines in self.corpus.other_lines.values() for _, line in lines)
            taken = frozenset(found[1].strip() for line in lines if (found := SENT_ID.match(line)))
        yield from (new for number in count(1) if (new := f"{label}-{number}") not in taken)


def _labelled(files: Iterable[CorpusFile]) -> tuple[CorpusFile, ...]:
    """Give each file a label of its own, made from its name."""
    labelled: dict[str, CorpusFile] = {}
    repeats: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for entry in files:
        stem = Path(entry.file.name).name.partition(".")[0]
        label = stem = re.sub(r"[\s/\ud800-\udfff]+", "_", compose(stem)) or "s"
        while label in labelled:
            label = f"{stem}.{next(repeats[stem])}"
        labelled[label] = replace(entry, label=label)
    return tuple(labelled.values())


def _state_guesses(files: Sequence[CorpusFile], options: ReadOptions) -> None:
    groups = defaultdict(list)
    for entry in files:
        groups[entry.description].append(entry)
    for description, group in groups.items():
        settled = asdict(replace(group[0].options, input_format=group[0].format))
        guessed = (name for name, value in settled.items() if value != getattr(options, name))
        if flags := " or ".join(f"--{name.replace('_', '-')}" for name in guessed):
            log.info("Reading %s as %s (%s overrides this)", _names(group), description, flags)


def _names(files: Sequence[CorpusFile]) -> str:
    names = ", ".join(entry.file.name for entry in files[:3])
    return f"{names} and {len(files) - 3:,} more" if files[3:] else names


def read(
    corpus: CorpusLike,
    *,
    format: CorpusFormat | None = None,
    encoding: str | None = None,
    tag_separator: str | None = None,
    letters: str | None = None,
    line_breaks: LineBreaks | None = None,
    lexicon: Lexicon | None = None,
) -> Corpus:
    """Read files and folders as one corpus.

    Parameters
    ----------
    corpus
        One or more files or folders, where ``"-"`` is standard input; or lists of words.
    format
        Guessed for each file by default. ``"tagged"`` means word/TAG.
    encoding
        By default UTF-8, or what a byte order mark says.
    tag_separator
        What stands between word and tag in word/TAG text. Guessed by default.
    letters
        The punctuation marks that are letters in raw text. Learned by default.
    line_breaks
        Whether a line break in raw text ends a sentence or is a space. Guessed by default.
    lexicon
        Its words stay whole in raw text, and show which marks are letters.
    """
    options = ReadOptions(
        input_format=format,
        encoding=encoding,
        tag_separator=tag_separator,
        letters=letters,
        line_breaks=line_breaks,
    )
    return Source.of(corpus, options, lexicon).load()
