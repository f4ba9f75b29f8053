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
from typing import Any, TypeAlias, cast

from bluejay.data.arrays import runs_of
from bluejay.data.header import set_off
from bluejay.data.layered_text import HasCorpus, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import compose
from bluejay.errors import InputError, Message, Option, some_of
from bluejay.io.comments import SENT_ID, with_ids
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.files import PathLike
from bluejay.io.formats import corpus_file, files_in, reads_back
from bluejay.io.in_memory import corpus_of, held_if_small, is_doc
from bluejay.io.options import ReadOptions
from bluejay.io.patterns import matches
from bluejay.io.raw.conventions import learn_conventions
from bluejay.io.raw.sentences import clean
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import TextFile
from bluejay.io.unsegmented import refuse_uncut

log = logging.getLogger(__name__)

CorpusLike: TypeAlias = (
    "PathLike | Iterable[PathLike] | Iterable[Iterable[Any]] | LayeredText | HasCorpus"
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
            log.info(
                "Taking as letters (%s overrides this): %s", Option("letters"), conventions.letters
            )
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
    corpus: LayeredText | None = None
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    commented: bool = False
    collection: _Collection = _Collection()
    named: tuple[PathLike, ...] = ()
    """The files, folders and patterns as they were given."""
    needs_words: bool = False

    @classmethod
    def of(
        cls, corpus: CorpusLike, options: ReadOptions | None = None, lexicon: Lexicon | None = None
    ) -> "Source":
        """Open files, folders, patterns or sentences. The lexicon helps to tokenize raw text."""
        if isinstance(corpus, Source):
            if lexicon is None or corpus.collection.lexicon is not None:
                return corpus
            return replace(corpus, collection=replace(corpus.collection, lexicon=lexicon))
        if isinstance(corpus, LayeredText):
            return cls(corpus=corpus, collection=_Collection(lexicon=lexicon))
        if isinstance(corpus, HasCorpus):
            chunks = list(corpus.chunks())
            return cls(corpus=replace(LayeredText.join(chunks), origin=chunks[0].origin))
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
        option = None if paths[1:] else "encoding"
        files = [TextFile.at(path, options.encoding, option) for path in paths]
        texts = map(held_if_small, files) if paths[_MANY_FILES:] else files
        return replace(cls.of_files(texts, options, lexicon), named=tuple(items))

    @classmethod
    def of_files(
        cls, texts: Iterable[TextFile], options: ReadOptions, lexicon: Lexicon | None = None
    ) -> "Source":
        files = _labelled(corpus_file(file, options) for file in texts)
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
        return Source(self.files, named=self.named)

    @property
    def lexicon(self) -> Lexicon | None:
        """The one that it was opened with."""
        return self.collection.lexicon

    @property
    def kept_lexicons(self) -> list[Lexicon]:
        """Those that its projects hold."""
        return [entry.lexicon for entry in (self.origin or self).files if entry.lexicon]

    def note_output(self, path: PathLike | None) -> None:
        """Warn of an output that the same call would read as part of the corpus next time."""
        if path is None or os.fspath(path) == "-":
            return
        if len(self.files) == 1 and self.files[0].file.path.resolve() == Path(path).resolve():
            return  # a draft that is rewritten in place
        if named := next((name for name in self.named if reads_back(name, Path(path))), None):
            log.warning("%s will be read as part of %s from now on; move it away", path, named)

    def with_comments(self) -> "Source":
        """The same corpus with a `sent_id` and a `text` on every sentence, as raw text has."""
        return replace(self, commented=True)

    def in_words(self) -> "Source":
        """The same corpus, for what cannot cut clauses into words, and so must refuse them."""
        return replace(self, needs_words=True)

    def split(self) -> list["Source"]:
        """A source for each file. Together they read exactly as this one does."""
        return [replace(self, files=(file,), named=()) for file in self.files] or [self]

    def load(self) -> LayeredText:
        return LayeredText.join(list(self.chunks()))

    def whole(self) -> LayeredText:
        """As `load`, but a corpus in memory stays as it is, with its empty sentences."""
        return self.load() if self.corpus is None else self.corpus

    def chunks(self) -> Iterator[LayeredText]:
        """Runs of whole sentences, in order and in constant memory."""
        empty = True
        for chunk in _joined(_with_lone_comments(self._all_chunks())):
            empty = False
            yield chunk
        # One empty file among others is no fault, also after `split`.
        if empty and len(self.files) == len(self.collection.files):
            raise InputError(f"{self.name}: there are no words")

    def _all_chunks(self) -> Iterator[LayeredText | TextFile]:
        """Among them is each CoNLL file that has no sentence."""
        if self.corpus is not None:
            ids = self._new_ids("s")
            for chunk in chunks_of(self.corpus):
                if self.needs_words:
                    refuse_uncut(chunk, self.name)
                yield with_ids(chunk, ids) if self.commented else chunk
        for entry in self.files:
            ids, empty = self._new_ids(entry.label), True
            for chunk in entry.read(self.collection.tokenizer if entry.needs_tokenizer else None):
                empty = False
                if self.needs_words:
                    refuse_uncut(chunk, entry.file.name)
                yield with_ids(chunk, ids) if self.commented or entry.needs_ids else chunk
            if empty and entry.format == "conllu":
                yield entry.file

    def _new_ids(self, label: str) -> Iterator[str]:
        taken = self.collection.taken_ids
        if self.corpus is not None:
            taken = frozenset(header.id for header in self.corpus.headers)
        yield from (new for number in count(1) if (new := f"{label}-{number}") not in taken)


def chunks_of(corpus: LayeredText) -> Iterator[LayeredText]:
    """Runs of whole sentences, of about `CHUNK_WORDS` words each. Empty sentences are left out."""
    corpus = corpus.without_empty()
    if len(corpus.form) <= CHUNK_WORDS:
        yield corpus
        return
    yield from map(corpus.take, runs_of(corpus.offsets, CHUNK_WORDS))


def _with_lone_comments(parts: Iterable[LayeredText | TextFile]) -> Iterator[LayeredText]:
    """The comments of a file with no sentence go with a neighboring file's sentences."""
    last, comments = None, ""
    for part in parts:
        if isinstance(part, TextFile):
            comments += set_off("".join(block.text for block in part.blocks()).strip())
        elif len(part):
            if last:
                yield last
            first = part.headers[0]._replace(before=comments + part.headers[0].before)
            last = replace(part, headers=[first, *part.headers[1:]]) if comments else part
            comments = ""
    if last and comments:
        header = last.headers[-1]._replace(after=set_off(last.headers[-1].after) + comments)
        last = replace(last, headers=[*last.headers[:-1], header])
    if last:
        yield last
    elif comments:
        log.warning("No sentence goes with the comments that start %r", comments[:60])


def _joined(chunks: Iterable[LayeredText]) -> Iterator[LayeredText]:
    """Join the chunks of small files, since whoever takes a chunk pays a fixed cost for it."""
    waiting, words = [], 0
    for chunk in chunks:
        waiting.append(chunk)
        words += len(chunk.form)
        if words >= _LEAST_CHUNK_WORDS:
            yield LayeredText.join(waiting)
            waiting, words = [], 0
    if waiting:
        yield LayeredText.join(waiting)


def _refuse_text(path: PathLike) -> None:
    """A name that no file has, and that has spaces but no folder or suffix, is probably text."""
    if not isinstance(path, str) or os.path.lexists(path):
        return
    like_text = (" " in path or len(path) > 255) and not _LIKE_A_PATH.search(path)
    if "\n" in path or (like_text and (len(path) > 255 or not matches(path))):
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
        if guessed := group[0].guessed_options(options):
            either = Message.joined(" or ", guessed)
            log.info("Reading %s as %s (%s overrides this)", _names(group), description, either)


def _names(files: Sequence[CorpusFile]) -> str:
    return some_of([entry.file.name for entry in files], 3)
