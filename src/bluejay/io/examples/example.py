"""An example as it will be printed, in whichever format."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

import regex

from bluejay.data import leipzig
from bluejay.data.spelling import is_right_to_left

Line: TypeAlias = Literal[
    "text", "morphemes", "glosses", "tags", "translation", "other translations", "reference"
]
USUAL_LINES: tuple[Line, ...] = ("text", "morphemes", "glosses", "translation", "reference")


class Span(NamedTuple):
    """A stretch of text in one style. It has no line break, and nothing that XML forbids."""

    text: str
    is_label: bool = False
    is_guess: bool = False
    is_hit: bool = False

    @property
    def for_small_capitals(self) -> str | None:
        """Fonts make them from small letters. None for a label that this would respell."""
        small = self.text.lower()
        return small if self.is_label and small.upper() == self.text.upper() else None


Spans: TypeAlias = tuple[Span, ...]


class Reference(NamedTuple):
    title: str
    sentence: str
    speaker: str


class NumberedExample(NamedTuple):
    judgement: str
    text: Spans
    """The sentence as it was written. Empty where the first aligned line says the same."""
    aligned: dict[Line, list[Spans]]
    """Up to three lines, each with a cell for every word. None if `text` says it all."""
    translations: tuple[str, ...]
    reference: Reference
    is_right_to_left: bool

    @property
    def free_lines(self) -> list[Spans]:
        """The translations in quotes, and the reference after the last."""
        lines: list[Spans] = [(Span(leipzig.quoted(line)),) for line in self.translations]
        if any(self.reference):
            reference = Span(f"({', '.join(filter(None, self.reference))})")
            lines[-1:] = [(*lines[-1], Span(" "), reference) if lines else (reference,)]
        return lines

    def with_judgement_in_line(self) -> "NumberedExample":
        """For where the judgement has no place of its own."""
        mark, bare = (Span(self.judgement),) * bool(self.judgement), self._replace(judgement="")
        if self.text:
            return bare._replace(text=mark + self.text)
        first, *rest = self.aligned["morphemes"]
        return bare._replace(aligned=self.aligned | {"morphemes": [mark + first, *rest]})

    @property
    def spans(self) -> Iterable[Span]:
        return chain(self.text, *chain(*self.aligned.values()))


def plain(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def runs_backwards(spans: Spans) -> bool:
    """Whether a line or a word is written from right to left."""
    return is_right_to_left(plain(spans).split())


def has_guesses(examples: Sequence[NumberedExample]) -> bool:
    return any(span.is_guess for example in examples for span in example.spans)


def abbreviations(examples: Sequence[NumberedExample]) -> list[Span]:
    """The labels that are used, in order, and without the person of such as `3SG`."""
    labels = {span.text for example in examples for span in example.spans if span.is_label}
    names = {regex.sub(r"^[123]+", "", label) for label in labels}
    return [Span(name, True) for name in sorted({name.upper() for name in names})]
