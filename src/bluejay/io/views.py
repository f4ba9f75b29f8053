"""A corpus seen sentence by sentence and word by word, for notebooks and small scripts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import row_of_each
from bluejay.data.header import Header
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.morphemes import Analysis
from bluejay.io.comments import comments_of
from bluejay.io.misc import misc_of
from bluejay.io.options import COLUMNS
from bluejay.io.tree_picture import Node, tree_svg

_LAYERS = (*LABELS, "gloss", "morphemes")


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

    def __repr__(self) -> str:
        arc = "" if self.head is None else f", {self.deprel} of {self.head}"
        return f"<Word {self.id} {self.form!r}: {self.upos}{arc}>"


class Sentence(Sequence[Word]):
    """The words of one sentence. In Jupyter it draws its tree."""

    def __init__(self, words: list[Word], header: Header) -> None:
        self._words, self._header = words, header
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
        return tree_svg([Node(w.id, w.form, w.upos, w.head, w.deprel, w.status) for w in self])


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

    def words(self, start: int, end: int) -> list[Word]:
        cells: dict[str, list[Any]] = {name: c[start:end] for name, c in self.cells.items()}
        for name, numbers in self.numbers.items():
            kind = float if "confidence" in name else int
            cells[name] = [None if n != n else kind(n) for n in numbers[start:end].tolist()]
        cells["status"] = [
            {field: provenance.STATUS_NAMES[codes[word]] for field, codes in self.status.items()}
            for word in range(start, end)
        ]
        rows = zip(*cells.values(), strict=True)
        return [Word(**dict(zip(cells, row, strict=True))) for row in rows]

    def to_pandas(self) -> Any:
        import pandas

        columns = self.numbers | {name: column.tolist() for name, column in self.cells.items()}
        order = "id", *COLUMNS, "confidence", "head_confidence", "gloss", "morphemes"
        frame = pandas.DataFrame({"sentence": self.sentence} | {n: columns[n] for n in order})
        return frame.astype({"head": "Int64"})
