"""One file of a corpus, with how it is to be read. Each format has a subclass."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError, Option
from bluejay.io import limits
from bluejay.io.options import CorpusFormat, ReadOptions
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import TextFile


class Opening(NamedTuple):
    """How a file starts, from which its format is told."""

    head: str
    """The first lines. Empty if they are not text."""
    suffix: str = ""
    tag_separator: str | None = None
    data: bytes = b""
    """The first bytes of a file that is not text."""
    file: TextFile | None = None

    @classmethod
    def of(cls, file: TextFile, tag_separator: str | None = None) -> "Opening":
        try:
            return cls(file.head(), file.suffix, tag_separator, file=file)
        except InputError:
            return cls("", file.suffix, tag_separator, file.start(1 << 16))

    @property
    def has_long_line(self) -> bool:
        """Then a reader tries the start at once, so that a refusal does not wait for numba."""
        return max(map(len, self.head.split("\n"))) > limits.WORD_CHARACTERS


@dataclass(frozen=True)
class CorpusFile:
    """A subclass defines `recognizes` and `read`, and `serialize` if it can be written."""

    file: TextFile
    format: CorpusFormat
    title: str
    """What messages call the format."""
    options: ReadOptions
    """The user's, with this file's guesses for those that were left open."""
    label: str = "s"
    """What the ids of its sentences start with."""
    lexicon: Lexicon | None = None
    """The one that the file holds."""
    lines: tuple[int, ...] = field(default=(), repr=False)
    """Where each sentence starts, in a file that is held in memory."""

    is_plain_text: ClassVar[bool] = True
    """False for a database, and for XML, which names its own encoding."""
    has_ids: ClassVar[bool] = False
    """Whether the file may hold `sent_id` comments."""
    needs_ids: ClassVar[bool] = False
    """Whether its sentences always get an id, as they come with their text."""
    needs_tokenizer: ClassVar[bool] = False
    """Whether it holds running text, which is not yet cut into words."""
    takes_labels: ClassVar[bool] = False
    """Whether it defines `copy_with` and `new_file`."""

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        """Whether a file that starts like this has the format."""
        raise NotImplementedError

    @classmethod
    def is_corpus(cls, opening: Opening) -> bool:
        """Whether a file in a folder has the format, and is not, say, a dictionary in it."""
        return cls.recognizes(opening)

    def settled(self, opening: Opening) -> Self:
        """The same file with the options that its format needs filled in."""
        return self

    @property
    def description(self) -> str:
        return self.title

    def guessed_options(self, given: ReadOptions) -> list[Option]:
        """Those that would override what the description says."""
        settled = vars(self.options) | {"input_format": self.format}
        return [Option(name) for name, value in settled.items() if value != getattr(given, name)]

    def running_text(self, size: int) -> str:
        """At most so many characters of its running text, for the tokenizer to learn from."""
        raise NotImplementedError

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        """The sentences, a block at a time."""
        raise NotImplementedError

    @staticmethod
    def serialize(corpus: LayeredText) -> bytes:
        """The bytes of one chunk. The bytes of several chunks can be joined."""
        raise NotImplementedError

    def copy_with(self, corpus: LayeredText) -> bytes:
        """The file's own bytes, and the corpus's labels wherever it has none of a person's."""
        raise NotImplementedError

    @classmethod
    def new_file(cls, corpus: LayeredText, format: CorpusFormat, title: str, name: str) -> bytes:
        """The bytes of a whole corpus that has no original to be a copy of."""
        raise NotImplementedError
