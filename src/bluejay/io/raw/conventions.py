"""How a text is written, as far as the tokenizer needs to know. No rule names a language."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from bluejay.data.lexicon import Lexicon
from bluejay.io.options import LineBreaks
from bluejay.io.raw.letters import Letters, learn_letters
from bluejay.io.raw.stops import CLOSER, learn_stand_ins, stop_pattern
from bluejay.io.unsegmented import SYLLABLE_MARKS

_SHORT_WORD = regex.compile(r"\p{P}*([\p{L}\p{M}]{1,6})(\.?)(\p{P}*)")


@dataclass(frozen=True)
class Conventions:
    letters: Letters
    stand_ins: frozenset[str]
    """What is typed for a stop."""
    abbreviations: frozenset[str]
    """Each without its period."""
    capitalizes: bool
    """Whether a small letter after a period shows that the sentence goes on."""
    lexicon: Lexicon | None


def learn_conventions(sample: str, lexicon: Lexicon | None, letters: str | None) -> Conventions:
    stand_ins = learn_stand_ins(sample)
    if letters is None:
        marks = learn_letters(sample, lexicon).without("".join(stand_ins) + SYLLABLE_MARKS)
    else:
        marks = Letters.chosen(letters)
        stand_ins = frozenset(stop for stop in stand_ins if stop[0] not in marks.inner)
    ends = rf"(?<=\w\w\w){stop_pattern(stand_ins)}{CLOSER}*\s+\p{{P}}*(\p{{Cased}})"
    firsts = regex.findall(ends, sample)
    capitalizes = 2 * sum(map(str.isupper, firsts)) > len(firsts)
    lines = [line.split() for line in sample.split("\n")]
    abbreviations = frozenset(_abbreviations(lines, capitalizes))
    return Conventions(marks, stand_ins, abbreviations, capitalizes, lexicon)


def _abbreviations(lines: Iterable[Sequence[str]], capitalizes: bool) -> Iterable[str]:
    """Short words that nearly always have a period, and not just because they end sentences.

    Verbs of a verb-final language always have one too, so the sentence must be seen to go on,
    unless the word is capitalized like a title.
    """
    bare, dotted, last, continued = (Counter[str]() for _ in range(4))
    for chunks in lines:
        for chunk, following in pairwise([*chunks, ""]):
            if chunk.isalpha():
                bare[chunk] += 1
            elif match := _SHORT_WORD.fullmatch(chunk):
                word, period, rest = match.groups()
                if not period:
                    bare[word] += 1
                elif not rest.startswith("."):
                    dotted[word] += 1
                    last[word] += not following
                    small = capitalizes and following[:1].islower()
                    continued[word] += rest.startswith(",") or (not rest and small)
    for word, count in dotted.items():
        titled = word.istitle() and len(word) <= 4 and 2 * last[word] < count
        common = bare[word] + bare[word.lower()] * word.istitle()
        if count >= 2 and 4 * common <= count and (titled or 2 * continued[word] >= count):
            yield word


def guess_line_breaks(head: str) -> LineBreaks:
    """Lines are wrapped if they are filled to a margin and sentences end inside them."""
    lines = [line.rstrip() for line in head.split("\n")]
    broken = [(line, following) for line, following in pairwise(lines) if line and following]
    if not broken:
        return "sentence"
    margin = sorted(len(line) for line, _ in broken)[len(broken) * 9 // 10]
    filled = sum(len(line) + len(after.split()[0]) >= 0.8 * margin for line, after in broken)
    stop = stop_pattern(learn_stand_ins(head)) + f"{CLOSER}*"
    ends_sentence = regex.compile(f"{stop}$", regex.REVERSE)
    closed = sum(bool(ends_sentence.match(line)) for line, _ in broken)
    running = 10 * len(regex.findall(rf"{stop} +\S", head)) >= len(broken)
    is_wrapped = 30 <= margin <= 160 and filled >= 0.7 * len(broken) and 2 * closed < len(broken)
    return "space" if is_wrapped and running else "sentence"
