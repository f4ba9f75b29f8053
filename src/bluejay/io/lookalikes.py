"""Characters that look alike but make different words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping

import regex

from bluejay.data.spelling import APOSTROPHES, compose

_GROUPS = (
    APOSTROPHES, "şș", "ţț", "əǝә", "ɡg", "ː꞉:", "ǃ!", "ʔˀɂ", "ɛεԑ", "ɣγ", "ŋη", "ɑα", "ɩι",
    "đðɖ", "يی", "كک", "-‐‑",
)  # fmt: skip
_ALPHABETS = [regex.compile(rf"\p{{{name}}}") for name in ("Latin", "Cyrillic", "Greek")]
# IPA and the orthographies based on it borrow these Greek letters on purpose.
_BORROWED = regex.compile("[βθχλεγηιαδ]")
_INVISIBLE = regex.compile(r"(?![\u200c\u200d])[\p{Cf}\p{Cc}]")
_MISDECODED = regex.compile("\ufffd|[ÃÂ][\x80-\xbf]|â€")


def lookalikes(counts: Mapping[str, int]) -> Iterator[str]:
    """A warning for each way in which the same word may have been typed differently."""
    words = {word: count for word, count in counts.items() if any(map(str.isalpha, word))}
    for group in _GROUPS:
        finder, used = regex.compile(f"[{regex.escape(group)}]"), Counter[str]()
        for word in filter(finder.search, words):
            used.update(dict.fromkeys(finder.findall(word), words[word]))
        if len(used) > 1:
            shown = (f"{c} (U+{ord(c):04X}, {n:,} words)" for c, n in used.most_common())
            yield f"look-alike characters are mixed: {', '.join(shown)}"
    unusual = [word for word in words if not word.isascii() or not word.isprintable()]
    spellings = Counter(map(compose, unusual))
    faults = {
        "mix Latin, Cyrillic or Greek letters": list(filter(_mixes_alphabets, unusual)),
        "hold invisible characters": list(filter(_INVISIBLE.search, unusual)),
        "look as if they were once decoded wrongly": list(filter(_MISDECODED.search, unusual)),
        "are typed with both composed and separate accents, and count as one": [
            word
            for word in unusual
            if not unicodedata.is_normalized("NFC", word) and spellings[compose(word)] > 1
        ],
    }
    for fault, faulty in faults.items():
        if faulty:
            commonest = sorted(faulty, key=words.__getitem__, reverse=True)[:3]
            examples = ", ".join(repr(word[:40]) for word in commonest)
            yield f"some words {fault} ({len(faulty):,}): {examples}"


def _mixes_alphabets(word: str) -> bool:
    parts = regex.split(r"\P{L}", _BORROWED.sub("", word))
    return any(sum(bool(a.search(part)) for a in _ALPHABETS) > 1 for part in parts)
