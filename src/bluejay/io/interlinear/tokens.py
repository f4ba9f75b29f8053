"""Splitting the punctuation from the ends of a linguist's words. Nothing inside one is cut."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import regex

from bluejay.io.interlinear.phrase import AnalysedWord, Phrase
from bluejay.io.raw.letters import Letters, learn_letters
from bluejay.io.unsegmented import with_visible_gaps

# Not apostrophes, hyphens and symbols, which transcriptions use as letters and boundaries.
_OPENING = r"""[\p{Ps}"«»“”„‹¿¡…]"""
_CLOSING = r"""[\p{Pe}\p{Terminal_Punctuation}"«»“”›…]"""
_PARTS = regex.compile(rf"((?:{_OPENING}|\.\.\.)*+)(.*?)({_CLOSING}*+)", regex.DOTALL)
_MARK = regex.compile(r"[.!?]+|\X")
_STARTS = regex.compile(r"[\p{Ps}\p{Pi}¿¡]+")
_ENDS = regex.compile(r"""[\p{Pe}\p{Pf}\p{Terminal_Punctuation}…][\p{P}]*""")
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_SAMPLE_WORDS = 20_000


class Token(NamedTuple):
    form: str
    word: AnalysedWord | None
    """None for a mark that was split off."""
    space_after: bool = True


Cutter: TypeAlias = Callable[[Phrase], list[Token]]


def splitting_punctuation(sentences: Sequence[Phrase], letters: str | None) -> Cutter:
    """For words that were cut at white space. A mark that the text uses as a letter stays."""
    forms = [word.form for sentence in sentences for word in sentence.words][:_SAMPLE_WORDS]
    kept = learn_letters(" ".join(forms)) if letters is None else Letters.chosen(letters)
    split = cache(lambda form: _split(form, kept))

    def tokens(word: AnalysedWord) -> Iterator[Token]:
        forms, core = split(word.form)
        for at, form in enumerate(forms):
            yield Token(
                form, word if at == core else None, word.space_after and at == len(forms) - 1
            )

    return lambda sentence: [token for word in sentence.words for token in tokens(word)]


def words_and_marks(text: str) -> list[str]:
    """For a text that nobody has cut into words."""
    return [
        token
        for form in with_visible_gaps(text).split()
        for token in _split(form, Letters.chosen(""))[0]
    ]


def _split(form: str, letters: Letters) -> tuple[list[str], int]:
    """The tokens, and which of them is the word."""
    parts = _PARTS.fullmatch(form) if len(form) < 200 else None
    if not parts or not any(map(str.isalnum, form)):
        return [form], 0
    start, end = parts.span(2)
    while start and (form[start - 1] in letters.first or _is_closed(form[start - 1], parts[2])):
        start -= 1
    while end < len(form) and (form[end] in letters.last or _is_open(form[end], form[start:end])):
        end += 1
    before = _MARK.findall(form[:start])
    return [*before, form[start:end].strip(), *_MARK.findall(form[end:])], len(before)


def _is_closed(bracket: str, word: str) -> bool:
    """Brackets around a part of a word, as in `(o)do`, belong to it."""
    return bracket in _PAIRS and word.count(_PAIRS[bracket]) > word.count(bracket)


def _is_open(bracket: str, word: str) -> bool:
    return any(b == bracket and word.count(a) > word.count(b) for a, b in _PAIRS.items())


def already_split(sentence: Phrase) -> list[Token]:
    """For words whose punctuation stands apart, with no record of the spaces around it."""
    forms = [word.form for word in sentence.words]
    spaces, quotes = [True] * len(forms), 0
    for at, form in enumerate(forms):
        is_opening_quote = form == '"' and quotes % 2 == 0 and at < len(forms) - 1
        quotes += form.count('"')
        if is_opening_quote or _STARTS.fullmatch(form):
            spaces[at] = at == len(forms) - 1
        elif at and _ENDS.fullmatch(form.replace('"', "”")):
            spaces[at - 1] = False
    return list(map(Token, forms, sentence.words, spaces))
