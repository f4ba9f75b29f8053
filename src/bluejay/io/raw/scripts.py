"""Noticing text in a script that is written without spaces."""

import regex

from bluejay.errors import Message, Option
from bluejay.io.text_file import TextFile

_KANA_OR_HAN = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
# Runs longer than a word of each script, or with the punctuation still attached.
_UNSEGMENTED = regex.compile(
    rf"\p{{Han}}{{6}}|{_KANA_OR_HAN}{{12}}|{_KANA_OR_HAN}[，。、？！]"
    r"|[\p{Line_Break=Complex_Context}]{16}|[\p{Tibetan}]{24}"
)


def refuse_unsegmented(file: TextFile, head: str, format: str = "tokenized") -> None:
    """Raise an error if most of the text is in runs of several words with no space between."""
    if head.isascii() or not _UNSEGMENTED.search(head):
        return
    chunks = head.replace("\u200b", " ").split()
    if 2 * sum(len(c) for c in chunks if _UNSEGMENTED.search(c)) > sum(map(len, chunks)):
        raise file.error(
            next((line for line, text in file.lines() if _UNSEGMENTED.search(text)), 1),
            Message(
                "this script is written without spaces, so the text must be segmented into words "
                "first; if it already is, give %s",
                Option("input_format", format),
            ),
        )
