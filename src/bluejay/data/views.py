"""A corpus seen sentence by sentence and word by word, for notebooks and small scripts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import row_of_each
from bluejay.data.corpus import FIELDS, Corpus
from bluejay.data.tree_picture import tree_svg

_COMMENT = re.compile(r"#\s*([^=]*?)\s*=\s*(.*)")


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
    status: Mapping[str, str]
    """For each label, such as ``"upos"``: ``"unknown"``, ``"guessed"`` or ``"given"``."""

    def __repr__(self) -> str:
        arc = "" if self.head is None else f", {self.deprel} of {self.head}"
        return f"<Word {self.id} {self.form!r}: {self.upos}{arc}>"


class Sentence(Sequence[Word]):
    """The words of one sentence. In Jupyter it draws its tree."""

    def __init__(self, corpus: Corpus, position: int) -> None:
        self._lines = corpus.other_lines.get(position, ())
        self._words = corpus.word_table.words(*corpus.offsets[position : position + 2].tolist())
        self.checked = bool(corpus.word_table.checked[position])
        """Whether a person has accepted all its labels."""

    @property
    def comments(self) -> dict[str, str]:
        """Those of the form ``# key = value``, such as `sent_id` and `text`."""
        found = (_COMMENT.fullmatch(line) for _, line in self._lines)
        return {match[1]: match[2] for match in found if match}

    @property
    def text(self) -> str:
        """Its `text` comment, or else its words with spaces between them."""
        return self.comments.get("text") or " ".join(word.form for word in self)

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
        return tree_svg(self._words)


class WordTable:
    """All that `Word` shows, for a whole corpus, as columns."""

    def __init__(self, corpus: Corpus) -> None:
        self.sentence, self.checked = row_of_each(corpus.offsets), provenance.checked(corpus)
        self.numbers = {
            "id": np.arange(len(corpus.form)) - corpus.offsets[self.sentence] + 1,
            "head": np.where(corpus.heads < 0, np.nan, corpus.heads),
            "confidence": provenance.confidence(corpus, "tag"),
            "head_confidence": provenance.confidence(corpus, "head"),
        }
        self.strings = {field: getattr(corpus, field) for field in FIELDS if field != "head"}
        self.status = provenance.status(corpus)

    def words(self, start: int, end: int) -> list[Word]:
        cells: dict[str, list[Any]] = {name: c[start:end] for name, c in self.strings.items()}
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

        columns = self.numbers | {name: column.tolist() for name, column in self.strings.items()}
        order = "id", *FIELDS, "confidence", "head_confidence"
        frame = pandas.DataFrame({"sentence": self.sentence} | {n: columns[n] for n in order})
        return frame.astype({"head": "Int64"})
