"""The sentences of a corpus as a new interlinear file has them, before it gets their labels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import JUDGEMENT, UNPLACED, title_in, unacceptable
from bluejay.io.interlinear.phrase import AnalysedWord, Phrase, milliseconds, one_line
from bluejay.io.interlinear.tokens import words_and_marks

VERNACULAR = "qaa"
"""ISO 639's first code for local use, which FLEx gives to a language with no code."""


def phrases_of(corpus: LayeredText, joins_marks: bool) -> list[Phrase]:
    """Where words are typed between spaces, punctuation is joined to them."""
    forms, spaces = corpus.form.map(one_line).tolist(), corpus.spacing.tolist()
    phrases = list[Phrase]()
    spans = pairwise(corpus.offsets.tolist())
    for header, (start, end), is_starred in zip(
        corpus.headers, spans, unacceptable(corpus), strict=True
    ):
        said = {note.key: one_line(note.value) for note in header.notes}
        words, title = forms[start:end], title_in(header)
        typed = list(_typed(words, spaces[start:end]))
        edges = "AlignBegin", corpus.notes[start], "AlignEnd", corpus.notes[end - 1]
        notes = (n for n in header.notes if n.key == "note" or n.key.startswith(UNPLACED))
        phrases.append(
            Phrase(
                0,
                list(map(AnalysedWord, typed if joins_marks else words)),
                said.get("ref") or header.id or str(len(phrases) + 1),
                " ".join(typed),
                [(name, one_line(text)) for name, text in header.translations],
                one_line(header.speaker),
                _time(*edges[:2]),
                _time(*edges[2:]),
                title and one_line(title),
                said[JUDGEMENT] if is_starred else "",
                [("note", one_line(f"{n.key}: " * (n.key != "note") + n.value)) for n in notes],
            )
        )
    return phrases


def language_of(name: str, unknown: str = "en") -> str:
    """The code of a translation's language, without the number of a second one."""
    code, _, number = name.rpartition("-")
    return unknown if name.startswith("translation") else code if number.isdigit() else name


def _typed(forms: Sequence[str], spaces: Sequence[str]) -> Iterator[str]:
    """Tokens stay together only if the reader will part them again."""
    start = 0
    for end in range(1, len(forms) + 1):
        if (
            end == len(forms)
            or spaces[end - 1]
            or words_and_marks("".join(forms[start : end + 1])) != list(forms[start : end + 1])
        ):
            yield "".join(forms[start:end])
            start = end


def _time(key: str, notes: Sequence[str]) -> int | None:
    values = (note.partition("=")[2] for note in notes if note.startswith(f"{key}="))
    return milliseconds(next(values, ""))
