"""A corpus seen sentence by sentence and word by word, for notebooks and small scripts."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate
from typing import Any, overload

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import row_of_each
from bluejay.data.column import BLANK
from bluejay.data.glossed_words import GlossedWord, analysed, glossed_words
from bluejay.data.header import Header
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.morphemes import SURE_OF, Analysis
from bluejay.data.spelling import is_right_to_left
from bluejay.io.comments import comments_of
from bluejay.io.glossed_html import for_notebook, sentence_html
from bluejay.io.misc import misc_of
from bluejay.io.options import COLUMNS

_LAYERS = (*LABELS, "gloss", "morphemes")

LETTER, GAP, LEVEL = 8.5, 22, 24
"""In pixels: about a letter's width, the space between words, and between two levels of arcs."""
_NOT_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, repr=False)
class Word:
    """One line of CoNLL-U. An unknown label is ``"_"``, and an unknown number None."""

    id: int
    """Its place in the sentence, counted from 1."""
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None
    """The `id` of its head, or 0 for the root."""
    deprel: str
    deps: str
    misc: str
    confidence: float | None
    """The probability of its tag."""
    head_confidence: float | None
    gloss: str
    morphemes: Analysis
    status: Mapping[str, str]
    """For each label, such as ``"upos"``: ``"unknown"``, ``"guessed"`` or ``"given"``."""
    confidences: Mapping[str, float] = field(default_factory=dict)
    """The probability of each guessed line of its analysis: ``"morphemes"``,
    ``"morpheme_glosses"``, ``"morpheme_tags"``, ``"gloss"`` and ``"lemma"``.
    """

    def __repr__(self) -> str:
        arc = "" if self.head is None else f", {self.deprel} of {self.head}"
        return f"<Word {self.id} {self.form!r}: {self.upos}{arc}>"


class Sentence(Sequence[Word]):
    """The words of one sentence. In Jupyter it draws its tree and its interlinear lines."""

    def __init__(self, words: list[Word], header: Header, glossed: Sequence[GlossedWord]) -> None:
        self._words, self._header, self._glossed = words, header, glossed
        self.checked = header.checked
        """Whether a person has accepted all its labels."""
        self.text = header.text or " ".join(word.form for word in words)
        self.speaker = header.speaker or None
        self.translations = dict(header.translations)
        """By the code of their language, or under ``"translation"`` where it is not named."""

    @property
    def comments(self) -> dict[str, str]:
        """Those of the form ``# key = value``, such as `sent_id` and `text`."""
        return comments_of(self._header)

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[Word]:
        return iter(self._words)

    @overload
    def __getitem__(self, position: int) -> Word: ...
    @overload
    def __getitem__(self, position: slice) -> list[Word]: ...
    def __getitem__(self, position: int | slice) -> Word | list[Word]:
        return self._words[position]

    def __repr__(self) -> str:
        return f"<Sentence {self.text!r}>"

    def _repr_svg_(self) -> str:
        return _tree_svg(self)

    def _repr_html_(self) -> str | None:
        """A notebook that gets None shows the SVG."""
        if not any(word.is_analysed for word in self._glossed):
            return None
        tree = _tree_svg(self) if any(word.head is not None for word in self) else ""
        return for_notebook([tree, sentence_html(self._glossed, self._header)])


class WordTable:
    """All that `Word` shows, for a whole corpus, as columns."""

    def __init__(self, corpus: LayeredText) -> None:
        self.sentence = row_of_each(corpus.offsets)
        self.numbers = {
            "id": corpus.positions,
            "head": np.where(corpus.heads < 0, np.nan, corpus.heads),
            "confidence": provenance.confidence(corpus, "upos"),
            "head_confidence": provenance.confidence(corpus, "head"),
        }
        names = (name for name in (*COLUMNS, "gloss", "morphemes") if name not in ("head", "misc"))
        self.cells = {name: corpus.layer(name) for name in names} | {"misc": misc_of(corpus)}
        self.status = {layer: provenance.status(corpus, layer) for layer in _LAYERS}
        self.confidences = {name: provenance.confidence(corpus, name) for name in SURE_OF}
        self.analysis_confidence = provenance.analysis_confidence(corpus)
        self.glossed = glossed_words(corpus) if analysed(corpus).any() else None

    def words(self, start: int, end: int) -> list[Word]:
        cells: dict[str, list[Any]] = {name: c[start:end] for name, c in self.cells.items()}
        for name, numbers in self.numbers.items():
            kind = float if "confidence" in name else int
            cells[name] = [None if n != n else kind(n) for n in numbers[start:end].tolist()]
        cells["status"] = [
            {name: provenance.STATUS_NAMES[codes[word]] for name, codes in self.status.items()}
            for word in range(start, end)
        ]
        sure = zip(*(each[start:end].tolist() for each in self.confidences.values()), strict=True)
        cells["confidences"] = [
            {name: p for name, p in zip(SURE_OF, word, strict=True) if p == p} for word in sure
        ]
        rows = zip(*cells.values(), strict=True)
        return [Word(**dict(zip(cells, row, strict=True))) for row in rows]

    def to_pandas(self) -> Any:
        import pandas

        columns = self.numbers | {name: column.tolist() for name, column in self.cells.items()}
        order = "id", *COLUMNS, "confidence", "head_confidence", "gloss", "morphemes"
        frame = pandas.DataFrame({"sentence": self.sentence} | {n: columns[n] for n in order})
        frame["analysis_confidence"] = self.analysis_confidence
        return frame.astype({"head": "Int64"})


def _tree_svg(words: Sequence[Word]) -> str:
    """Arcs over the words, and tags under them. A person's labels are bold.

    It is a still picture, since notebooks that are shared run no scripts.
    """
    widths = [GAP + LETTER * max(map(_width, (w.form, w.upos, w.deprel))) for w in words]
    total = sum(widths) + GAP
    centers = [GAP / 2 + end - w / 2 for end, w in zip(accumulate(widths), widths, strict=True)]
    if is_right_to_left(word.form for word in words):
        centers = [total - center for center in centers]
    levels = _levels(words)
    top = max(levels.values(), default=0) + any(word.head == 0 for word in words)
    base = LEVEL * top + 18
    shapes = []
    for word, x in zip(words, centers, strict=True):
        shapes.append(_text(x, base + 18, word.form, 15))
        shapes.append(_text(x, base + 36, _shown(word.upos), 11, word.status["upos"]))
        if word.head is None:
            continue
        y, middle = base - LEVEL * levels.get(word.id, top), x
        if word.head:
            start = centers[word.head - 1] + (7 if centers[word.head - 1] < x else -7)
            path, middle = f"M{start:.0f} {base}V{y}H{x:.0f}V{base}", (start + x) / 2
        else:
            path = f"M{x:.0f} {y}V{base}"
        shapes.append(f'<path d="{path}m-3 -6l3 6l3 -6" fill="none" stroke="#3a6ea5"/>')
        shapes.append(_text(middle, y - 4, _shown(word.deprel), 11, word.status["deprel"]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{total:.0f}" height="{base + 46}" '
        'font-family="sans-serif" text-anchor="middle" fill="#1c2430">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(shapes)}</svg>'
    )


def _levels(words: Sequence[Word]) -> dict[int, int]:
    """By dependent: its arc lies one level above the shorter arcs that it overlaps."""
    spans = {word.id: sorted((word.id, word.head)) for word in words if word.head}
    heights, levels = [0] * (len(words) + 1), {}
    for dependent, (left, right) in sorted(spans.items(), key=lambda arc: arc[1][1] - arc[1][0]):
        levels[dependent] = 1 + max(heights[left:right], default=0)
        heights[left:right] = [levels[dependent]] * (right - left)
    return levels


def _text(x: float, y: int, text: str, size: int, status: str = "") -> str:
    weight = ' font-weight="bold"' if status == "given" else ""
    content = escape(_NOT_XML.sub("\ufffd", text))
    return f'<text x="{x:.0f}" y="{y}" font-size="{size}"{weight}>{content}</text>'


def _shown(label: str) -> str:
    return "" if label == BLANK else label


def _width(text: str) -> int:
    """In letters. A Chinese character takes two, and a combining mark none."""
    spacing = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
