"""A corpus that can be read again and again, whole or in chunks."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from bluejay.data.corpus import Corpus, HasCorpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import compose
from bluejay.errors import InputError
from bluejay.io.comments import SENT_ID, with_comments, with_ids
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.files import PathLike
from bluejay.io.folders import files_in
from bluejay.io.formats import CorpusFormat
from bluejay.io.in_memory import TextInMemory, corpus_of, held_if_small, is_doc
from bluejay.io.options import LineBreaks, ReadOptions
from bluejay.io.raw.conventions import learn_conventions
from bluejay.io.raw.sentences import clean
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import TextFile

if TYPE_CHECKING:
    from bluejay.io.lexicons import LexiconLike

log = logging.getLogger(__name__)

CorpusLike: TypeAlias = (
    "PathLike | Iterable[PathLike] | Iterable[Iterable[Any]] | Corpus | HasCorpus"
)

_SAMPLE_CHARACTERS = 1 << 20
CHUNK_WORDS = 500_000
_MANY_FILES = 100
_LEAST_CHUNK_WORDS = 100_000
_LIKE_A_PATH = re.compile(r"[/\\]|\.\w{1,9}\Z")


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
        is_one = isinstance(corpus, str | os.PathLike) or is_doc(corpus)
        items: list[Any] = [corpus] if is_one else list(corpus)  # type: ignore[arg-type]
        if not all(isinstance(item, str | os.PathLike) for item in items):
            if any(isinstance(item, str | os.PathLike) for item in items):
                raise InputError("a corpus is either paths or lists of words, not both")
            return cls(corpus=corpus_of(items))
        options = options or ReadOptions()
        for item in items:
            _refuse_text(item)
        paths = list(files_in(items))
        flag = None if paths[1:] else "--encoding"
        files = [TextFile.at(path, options.encoding, flag) for path in paths]
        return cls.of_files(
            map(held_if_small, files) if paths[_MANY_FILES:] else files, options, lexicon
        )

    @classmethod
    def of_files(
        cls, texts: Iterable[TextFile], options: ReadOptions, lexicon: Lexicon | None = None
    ) -> "Source":
        files = _labelled(CorpusFile.of(file, options) for file in texts)
        if files and all(entry.is_plain_text and not entry.file.head() for entry in files):
            raise InputError(f"{_names(files)}: there are no words")
        _state_guesses(files, options)
        return cls(files, None, options, False, _Collection(files, options.letters, lexicon))

    @property
    def name(self) -> str:
        return _names(self.files) or "the corpus"

    @property
    def origin(self) -> "Source | None":
        """The files that the sentences came from, if any."""
        if self.corpus is not None:
            return cast("Source | None", self.corpus.origin)
        return Source(self.files)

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
        for chunk in _joined(filter(len, self._all_chunks())):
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
            ids = self._new_ids(entry.label)
            for chunk in entry.chunks(self.collection.tokenizer if entry.needs_tokenizer else None):
                if entry.needs_ids:
                    yield with_ids(chunk, ids)
                else:
                    yield with_comments(chunk, ids) if self.commented else chunk

    def _new_ids(self, label: str) -> Iterator[str]:
        taken = self.collection.taken_ids
        if self.corpus is not None:
            lines = (line for lines in self.corpus.other_lines.values() for _, line in lines)
            taken = frozenset(found[1].strip() for line in lines if (found := SENT_ID.match(line)))
        yield from (new for number in count(1) if (new := f"{label}-{number}") not in taken)


def chunks_of(corpus: Corpus) -> Iterator[Corpus]:
    """Runs of whole sentences, of about `CHUNK_WORDS` words each. Empty sentences are left out."""
    if not (lengths := np.diff(corpus.offsets)).all():
        corpus = corpus.take(np.flatnonzero(lengths))
    if len(corpus.form) <= CHUNK_WORDS:
        yield corpus
        return
    cuts = np.flatnonzero(np.diff(corpus.offsets[:-1] // CHUNK_WORDS)) + 1
    for sentences in np.split(np.arange(len(corpus)), cuts):
        yield corpus.take(sentences)


def _joined(chunks: Iterable[Corpus]) -> Iterator[Corpus]:
    """Join the chunks of small files, since whoever takes a chunk pays a fixed cost for it."""
    waiting, words = [], 0
    for chunk in chunks:
        waiting.append(chunk)
        words += len(chunk.form)
        if words >= _LEAST_CHUNK_WORDS:
            yield Corpus.join(waiting)
            waiting, words = [], 0
    if waiting:
        yield Corpus.join(waiting)


def _refuse_text(path: PathLike) -> None:
    """A name that no file has, and that has spaces but no folder or suffix, is probably text."""
    if not isinstance(path, str) or os.path.lexists(path):
        return
    if "\n" in path or ((" " in path or len(path) > 255) and not _LIKE_A_PATH.search(path)):
        raise InputError(
            f"there is no file {path[:40]!r}; if this is the text itself, use Corpus.from_text"
        )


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
        if flags := " or ".join(group[0].guessed_flags(options)):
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
    tiers: str | None = None,
    lexicon: "LexiconLike | None" = None,
) -> Corpus:
    """Read files and folders as one corpus.

    Parameters
    ----------
    corpus
        One or more files or folders, where ``"-"`` is standard input; or lists of words or of
        (word, tag) pairs; or spaCy Docs.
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
    tiers
        Which tiers of interlinear text to read, as in ``"words=tx,gloss=ge"``. Guessed by default.
    lexicon
        Its words stay whole in raw text, and show which marks are letters.
    """
    options = ReadOptions(
        input_format=format,
        encoding=encoding,
        tag_separator=tag_separator,
        letters=letters,
        line_breaks=line_breaks,
        tiers=tiers,
    )
    source = Source.of(corpus, options, _opened(lexicon))
    if source.corpus is not None and len(source.corpus.form):
        return source.corpus
    return replace(source.load(), origin=source.origin)


def read_text(
    text: str,
    *,
    letters: str | None = None,
    line_breaks: LineBreaks | None = None,
    lexicon: "LexiconLike | None" = None,
) -> Corpus:
    """Cut running text into sentences and words, as `read` cuts a file of raw text."""
    options = ReadOptions(input_format="raw", letters=letters, line_breaks=line_breaks)
    return Source.of_files([TextInMemory.of(text, "text")], options, _opened(lexicon)).load()


def _opened(lexicon: "LexiconLike | None") -> Lexicon | None:
    if lexicon is None:
        return None
    from bluejay.io.lexicons import lexicon_of

    return lexicon_of(lexicon)
