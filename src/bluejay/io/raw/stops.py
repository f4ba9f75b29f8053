"""What ends a sentence: Unicode's terminals, and what people type in their place."""

import re
import unicodedata
from collections import Counter
from functools import cache

import regex

CLOSER = r"""[\p{Pe}\p{Pf}\p{Pi}"'\p{Cf}]"""
CASELESS = r"(?:(?!\p{Latin})\p{Lo}\p{M}*)"
# In NFC, the question mark of the Greek script is a semicolon.
_TERMINAL = r"[\p{Sentence_Terminal}…]|(?<=\p{Greek}\p{Greek}\p{M}*[\p{Pe}\p{Pf}]*);"
_TERMINALS = regex.compile(r"\p{Sentence_Terminal}")
_AFTER_CASELESS = regex.compile(rf"(?<={CASELESS}{CLOSER}? ?)")
_AFTER_LATIN = regex.compile(r"(?<=\p{Latin}\p{M}* ?)")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ENOUGH_CHARACTERS = 1 << 16


@cache
def pauses() -> str:
    """The marks that end a phrase, and are no stop, comma or colon: `፡`, `།` and the like."""
    characters = "".join(map(chr, range(0x20000)))
    marks = regex.findall(r"\p{Terminal_Punctuation}(?<!\p{Sentence_Terminal})", characters)
    # Only its name tells a comma. The two Greek marks are ; and · in NFC.
    return "".join(m for m in marks if not re.search("COMMA|COLON|GREEK", unicodedata.name(m, "")))


def stop_pattern(stand_ins: frozenset[str]) -> str:
    """A regular expression for the stops of a text. Two pauses make one in any text."""
    doubled = rf"[{pauses()}] ?[{pauses()}]|[{pauses()}]:|:[{pauses()}]|(?<={CASELESS})(?:::|\|\|)"
    typed = map(re.escape, sorted(stand_ins, key=lambda stop: (-len(stop), stop)))
    return f"(?:{'|'.join([doubled, *typed, _TERMINAL])})"


def learn_stand_ins(sample: str) -> frozenset[str]:
    """The other marks that this text uses as stops, such as `::`, or `|` for a danda.

    Elsewhere the same marks are clicks, long vowels or colons, so the text must show it.
    """
    sample, mark = sample[:_ENOUGH_CHARACTERS], f"[:|{pauses()}]"
    candidate = f"{mark}(?: ?{mark})?"
    counts, caseless, latin, glued = (Counter[str]() for _ in range(4))
    for match in re.finditer(candidate, sample):
        stop, (start, end) = match[0], match.span()
        counts[stop] += 1
        caseless[stop] += bool(_AFTER_CASELESS.match(sample, start))
        latin[stop] += bool(_AFTER_LATIN.match(sample, start))
        glued[stop] += sample[end : end + 1].isalpha()
    if not counts:
        return frozenset()
    terminals, words = len(_TERMINALS.findall(sample)), len(_WORD.findall(sample))
    last = regex.compile(rf"({candidate}){CLOSER}*\Z")
    ending = _usual_ends(sample.split("\n"), last, 1) | _usual_ends(sample.split("\n\n"), last, 3)
    stops = set()
    for stop, count in counts.items():
        if 2 * caseless[stop] > count:
            is_stop = stop in ending or stop == "|" or len(stop) > 1
        else:
            is_stop = stop in ending and 10 * glued[stop] < count
        if len(stop) == 1:  # one that follows most words only separates them
            is_colon = stop == ":" and 2 * latin[stop] > count
            is_stop &= terminals < count <= words / 2 and not is_colon
        if is_stop:
            stops |= {stop, stop.replace(" ", "")}
    return frozenset(stops)


def _usual_ends(passages: list[str], last: "regex.Pattern[str]", fewest: int) -> set[str]:
    """The marks that end at least a third of the passages."""
    tails = [tail for passage in passages if (tail := passage.rstrip()[-8:])]
    ends = Counter(found[1] for found in map(last.search, tails) if found)
    return {mark for mark, count in ends.items() if 3 * count >= len(tails) >= fewest}
