"""The interlinear text of the page. Each distinct word is in it once, for a script to lay out."""

from collections.abc import Iterable
from typing import NamedTuple

from bluejay.io.glossed_html import rows_of, sentence_html, word_html
from bluejay.report.sample import Passage


class InterlinearText(NamedTuple):
    words: list[str]
    """Markup, as are the sentences."""
    sentences: list[str]
    places: list[list[int]]
    """By sentence: the positions of its words in `words`."""
    complete: bool

    @classmethod
    def of(cls, passages: Iterable[Passage], most_bytes: float) -> "InterlinearText":
        """As many of the passages with an analysis as fit, drawn by their lots."""
        drawn = sorted((p for p in passages if p.glossed), key=lambda passage: passage.lot)
        words, kept, size = dict[str, int](), list[tuple[int, int, str, list[int]]](), 0
        for passage in drawn:
            if kept and size > most_bytes:
                break
            rows, places = rows_of(passage.glossed), []
            for markup in (word_html(word, rows) for word in passage.glossed):
                size += 6 + len(markup.encode(errors="replace")) * (markup not in words)
                places.append(words.setdefault(markup, len(words)))
            frame = sentence_html(passage.glossed, passage.header, passage.sentence, empty=True)
            size += len(frame.encode(errors="replace"))
            kept.append((passage.sentence, passage.start, frame, places))
        kept.sort()
        frames, all_places = [each[2] for each in kept], [each[3] for each in kept]
        return cls(list(words), frames, all_places, len(kept) == len(drawn))
