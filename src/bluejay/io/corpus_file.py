"""One file of a corpus, with how it is to be read. Each format has a subclass."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

from bluejay.data.corpus import Corpus
from bluejay.io.formats import FORMATS, CorpusFormat
from bluejay.io.guessing import Opening, format_of
from bluejay.io.options import ReadOptions
from bluejay.io.raw.tokenizer import Tokenizer
from bluejay.io.text_file import TextFile


@dataclass(frozen=True)
class CorpusFile:
    """A subclass defines `recognizes` and `read`, and `serialize` if it can be written."""

    file: TextFile
    format: CorpusFormat
    options: ReadOptions
    """The user's, with this file's guesses for those that were left open."""
    label: str = "s"
    """What the ids of its sentences start with."""

    is_plain_text: ClassVar[bool] = True
    """False for a database, and for XML, which names its own encoding."""
    has_ids: ClassVar[bool] = False
    """Whether the file may hold `sent_id` comments."""
    needs_ids: ClassVar[bool] = False
    """Whether its sentences come with comments of our making, which lack only a `sent_id`."""
    takes_tags: ClassVar[bool] = False
    """Whether it defines `copy_with_tags`."""

    @staticmethod
    def of(file: TextFile, options: ReadOptions) -> "CorpusFile":
        """Guess whatever the options leave open."""
        opening = Opening.of(file, options.tag_separator)
        format = options.input_format or format_of(opening)
        entry = FORMATS[format].file_class(file, format, options)
        if opening.data and entry.is_plain_text:
            file.head()  # raises the reason why it is not text
        return entry.settled(opening)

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
        return FORMATS[self.format].description

    def guessed_flags(self, given: ReadOptions) -> list[str]:
        """The flags that would override what the description says."""
        settled = vars(self.options) | {"input_format": self.format}
        guessed = (name for name, value in settled.items() if value != getattr(given, name))
        return [f"--{name.replace('_', '-')}" for name in guessed]

    @property
    def needs_tokenizer(self) -> bool:
        """Whether it holds running text, which is not yet cut into words."""
        return False

    def running_text(self, size: int) -> str:
        """At most so many characters of that text, for the tokenizer to learn from."""
        raise NotImplementedError

    def read(self, tokenizer: Tokenizer | None) -> Iterator[Corpus]:
        raise NotImplementedError

    def chunks(self, tokenizer: Tokenizer | None = None) -> Iterator[Corpus]:
        """The sentences, a block at a time."""
        assert tokenizer is not None or not self.needs_tokenizer
        return self.read(tokenizer)

    @staticmethod
    def serialize(corpus: Corpus) -> bytes:
        """The bytes of one chunk. The bytes of several chunks can be joined."""
        raise NotImplementedError

    def copy_with_tags(self, tagged: Corpus) -> bytes:
        """The file's own bytes, and a tag from the corpus for each word that has none."""
        raise NotImplementedError
