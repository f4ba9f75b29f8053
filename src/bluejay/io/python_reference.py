"""The prose of the language reference that ships with Python: real English with no download."""

import re
from collections.abc import Iterator

from bluejay.errors import InputError

_TOKEN = re.compile(r'"[^"\s][^"]{0,40}"|(?:\w\.){2,}|\w+(?=n’t)|n’t|’s|\w+(?:[-./]\w+)*|\S')
_NOT_PROSE = re.compile(r"::=|>>>|^\s*[|+]|[=*~^-]{4}|^\s*#", re.MULTILINE)
SHORTEST_PARAGRAPH = 6


def reference_sentences() -> list[tuple[str, ...]]:
    """Each distinct sentence, as its words. Quoted code is one word."""
    try:
        from pydoc_data.topics import topics
    except ImportError:
        raise InputError("this Python was installed without its reference, pydoc_data") from None
    paragraphs = (part for _, topic in sorted(topics.items()) for part in topic.split("\n\n"))
    found = (words for part in paragraphs if _is_prose(part) for words in _sentences(part))
    return list(dict.fromkeys(found))


def _is_prose(paragraph: str) -> bool:
    words = re.sub(r'"[^"]*"', "code", paragraph).split()
    plain = sum(word.strip("*(),.:;").isalpha() for word in words)
    ends_well = paragraph.rstrip().endswith((".", ":", ".)"))
    enough = len(words) >= SHORTEST_PARAGRAPH and plain > 0.75 * len(words)
    return ends_well and enough and not _NOT_PROSE.search(paragraph)


def _sentences(paragraph: str) -> Iterator[tuple[str, ...]]:
    tokens = _TOKEN.findall(" ".join(paragraph.split()))
    words = [token.replace(" ", "_") for token in tokens if token != "*"]
    start = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or (word in ".?!" and words[end] != ")" and not words[end].islower()):
            yield tuple(words[start:end])
            start = end
