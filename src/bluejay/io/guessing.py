"""How a file starts, from which its format is told."""

from typing import NamedTuple

from bluejay.errors import InputError
from bluejay.io.text_file import TextFile

TAG_SEPARATORS = "/|_"


class Opening(NamedTuple):
    """What formats are told apart by."""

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


def guess_tag_separator(head: str) -> str:
    return max(TAG_SEPARATORS, key=lambda separator: tagged_share(head, separator))


def tagged_share(head: str, separator: str) -> float:
    """The share of the first tokens that have the separator between a word and a tag."""
    if separator not in head:
        return 0.0
    tokens = head.split(maxsplit=2000)[:2000]
    return sum(token.rfind(separator, 0, -1) > 0 for token in tokens) / max(len(tokens), 1)
