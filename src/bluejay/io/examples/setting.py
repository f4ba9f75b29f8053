"""From sentences to examples, by the Leipzig Glossing Rules: what stands in each line."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import regex

from bluejay.data import leipzig
from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import BLANK
from bluejay.data.glossed_words import GlossedWord, glossed_words
from bluejay.data.header import Header, Note
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import GAP, Analysis, Cell, given_part
from bluejay.data.notes import JUDGEMENT, REF, TITLE, text_name_of_each, unacceptable
from bluejay.data.spelling import compose, is_right_to_left
from bluejay.errors import UsageError, check_choice
from bluejay.io import limits
from bluejay.io.examples.example import Line, NumberedExample, Reference, Span, Spans, plain

_UNPRINTABLE = regex.compile(r"[\p{Cc}\p{Cs}\ufffe\uffff]")
_PUNCTUATION = regex.compile(r"\p{P}+")
_JUDGEMENT_MARKS = regex.compile(r"[*?#%!()]+")


def excerpt(
    text: LayeredText, positions: Ints | Sequence[int], files: Mapping[int, str]
) -> LayeredText:
    """Some sentences, each with the title that only the first of its text has.

    `files` has the position at which each one starts, and a name for its untitled sentences.
    """
    names, chosen = text_name_of_each(text, files), text.take(positions)
    headers = [
        header._replace(notes=(Note(TITLE, names[int(at)]), *header.notes))
        for at, header in zip(positions, chosen.headers, strict=True)
    ]
    return replace(chosen, headers=headers)


def examples_of(
    text: LayeredText, marked: Bools | None, lines: Collection[Line]
) -> list[NumberedExample]:
    for line in lines:
        check_choice("line of an example", line, Line)
    hits = np.zeros(len(text.form), bool) if marked is None else np.asarray(marked, bool)
    if hits.shape != (len(text.form),):
        raise UsageError(f"there are {len(text.form):,} words, but {hits.size:,} marks for them")
    text = text.without_empty()
    check_count(len(text))
    words, starred = glossed_words(text).tolist(), unacceptable(text)
    return [
        _example(header, words[a:b], list(text.spacing[a:b]), hits[a:b].tolist(), lines, is_starred)
        for header, (a, b), is_starred in zip(
            text.headers, pairwise(text.offsets.tolist()), starred, strict=True
        )
    ]


def check_count(sentences: int) -> None:
    if not sentences:
        raise UsageError("there is no sentence to make an example of")
    if sentences > limits.EXAMPLES:
        raise UsageError(
            f"{sentences:,} examples are too many: write at most {limits.EXAMPLES:,} at once"
        )


def _example(
    header: Header,
    words: list[GlossedWord],
    spacing: list[str],
    hits: list[bool],
    lines: Collection[Line],
    is_starred: bool,
) -> NumberedExample:
    written = _written(header, words, spacing, hits)
    aligned = _aligned(words, spacing, hits, lines)
    first = "".join(map(plain, aligned["morphemes"]))
    is_repeated = first.replace(" ", "") == plain(written).replace(" ", "")
    if is_repeated and len(aligned) == 1:
        aligned = {}
    elif is_repeated or "text" not in lines:
        written = ()
    translations = [text for _, line in header.translations if (text := _printable(line).strip())]
    translations = [
        *translations[:1] * ("translation" in lines),
        *translations[1:] * ("other translations" in lines),
    ]
    judgement = header.note(JUDGEMENT) if is_starred else ""
    example = NumberedExample(
        judgement if _JUDGEMENT_MARKS.fullmatch(judgement) else "*" * int(is_starred),
        written,
        aligned,
        tuple(translations),
        _reference(header) if "reference" in lines else Reference("", "", ""),
        is_right_to_left(word.form for word in words),
    )
    _check_length(example, header, len(words))
    return example


def _check_length(example: NumberedExample, header: Header, words: int) -> None:
    lines = [" ".join(map(plain, cells)) for cells in example.aligned.values()]
    lines += map(plain, [example.text, *example.free_lines])
    if words > limits.EXAMPLE_WORDS or max(map(len, lines)) > limits.EXAMPLE_CHARACTERS:
        raise UsageError(
            f"sentence {header.id or plain(example.spans)[:30]!r} is too long for an example, "
            f"which may have {limits.EXAMPLE_WORDS:,} words, "
            f"and {limits.EXAMPLE_CHARACTERS:,} characters in a line"
        )


def _reference(header: Header) -> Reference:
    """A file's own number for a sentence, such as FLEx's, counts within its titled text."""
    title = header.note(TITLE)
    sentence = (title and header.note(REF)) or header.id
    return Reference(*(_printable(part).strip() for part in (title, sentence, header.speaker)))


def _written(
    header: Header, words: list[GlossedWord], spacing: list[str], hits: list[bool]
) -> Spans:
    tokens = list(zip((word.form for word in words), spacing, hits, strict=True))
    for token in reversed(header.tokens):
        own = slice(token.start, token.end)
        tokens[own] = [(token.form, token.spacing, any(hits[own]))]
    spans = []
    for form, gap, is_hit in tokens:
        spans += [Span(_printable(form), is_hit=is_hit), *[Span(" ")] * bool(gap)]
    return tuple(spans[:-1] if tokens[-1][1] else spans)


def _aligned(
    words: list[GlossedWord], spacing: list[str], hits: list[bool], lines: Collection[Line]
) -> dict[Line, list[Spans]]:
    """The first line is always there. Punctuation stands in it beside its word."""
    is_mark = [_is_punctuation(word) for word in words]
    last = max((at for at, mark in enumerate(is_mark) if not mark), default=-1)
    forms: list[Spans] = []
    below: dict[Line, list[Spans]] = {"glosses": [], "tags": []}
    opening: Spans = ()
    for at, (word, is_hit) in enumerate(zip(words, hits, strict=True)):
        if is_mark[at] and last >= 0:
            mark = Span(_printable(word.form), is_hit=is_hit)
            if at < last and (opening or not forms or _opens(at, words, spacing)):
                opening += (mark,)
            else:
                is_dash = unicodedata.category(mark.text[0]) == "Pd" and spacing[at - 1]
                forms[-1] += (*[Span(" ")] * bool(is_dash), mark)
            continue
        form, *rest = (
            tuple(span._replace(is_hit=is_hit) for span in cell)
            for cell in _cells(word, "morphemes" in lines)
        )
        forms.append(opening + form)
        opening = ()
        for cells, cell in zip(below.values(), rest, strict=True):
            cells.append(cell)
    filled = {line: cells for line, cells in below.items() if line in lines and any(cells)}
    return {"morphemes": forms, **filled}


def _is_punctuation(word: GlossedWord) -> bool:
    """An apostrophe to which a person gave a gloss is a word."""
    glosses = {m.gloss for m in given_part(word.morphemes)}
    glosses.add(BLANK if word.gloss_is_guess else word.gloss)
    return bool(_PUNCTUATION.fullmatch(word.form)) and not any(map(str.isalnum, "".join(glosses)))


def _opens(at: int, words: list[GlossedWord], spacing: list[str]) -> bool:
    """Whether a mark belongs to the next word. Languages differ in quotes, so spaces come first."""
    if bool(spacing[at - 1]) != bool(spacing[at]):
        return not spacing[at]
    mark = words[at].form
    if mark in ('"', "'"):
        return sum(word.form == mark for word in words[:at]) % 2 == 0
    return unicodedata.category(mark[0]) in ("Ps", "Pi") or mark[0] in "¿¡"


def _cells(word: GlossedWord, is_cut: bool) -> tuple[Spans, Spans, Spans]:
    """A word's morphemes, glosses and tag. A person's gloss of the whole outranks guessed parts."""
    analysis, is_theirs = word.morphemes, word.gloss != BLANK and not word.gloss_is_guess
    if is_theirs and all(m.gloss == BLANK for m in given_part(analysis)):
        analysis = given_part(analysis)
    form = _line(analysis, "form") if is_cut else ()
    if not form or plain(form) == _printable(word.form):  # the spelling is no guess
        form = (Span(_printable(word.form)),)
    gloss = _line(analysis, "gloss") or _spans(word.gloss, word.gloss_is_guess, True)
    return form, gloss, _spans(word.tag, word.tag_is_guess) or _line(analysis, "tag")


def _line(analysis: Analysis, cell: Cell) -> Spans:
    """Each line has the same boundaries (rule 2). One between two guesses is part of them."""
    if all(getattr(morpheme, cell) == BLANK for morpheme in analysis):
        return ()
    spans: list[Span] = []
    for morpheme in analysis:
        own = _spans(getattr(morpheme, cell), cell in morpheme.guessed, cell == "gloss")
        own = own or (Span(GAP),)
        is_guess = own[0].is_guess and (not spans or spans[-1].is_guess)
        spans += [Span(morpheme.boundary, is_guess=is_guess), *own]
    spans.append(Span(analysis[-1].closing, is_guess=spans[-1].is_guess))
    return tuple(span for span in spans if span.text)


def _spans(text: str, is_guess: bool, is_gloss: bool = False) -> Spans:
    if text == BLANK or not (text := _printable(text).strip()):
        return ()
    parts = leipzig.typeset(leipzig.in_capitals(text)) if is_gloss else [(text, False)]
    return tuple(Span(part, is_label, is_guess) for part, is_label in parts)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", regex.sub(r"\s+", " ", compose(text)))
