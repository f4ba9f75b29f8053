"""A trained dependency model with valence: what is saved, and how it chooses trees."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import TypeAlias, get_args

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.record import Record, Training
from bluejay.data.trees import heads_of, join_trees, parents_of
from bluejay.data.universal_tags import LabelColumn
from bluejay.engine.dmv import LARGEST_WEIGHT, DependencyModel, distance_bias
from bluejay.published.parsing.words import UNKNOWN, Words
from bluejay.published.settings import Decoding
from bluejay.threads import map_threads

HeadScores: TypeAlias = Callable[[Words], Floats]
"""A score for each cell of the words' `Arcs`."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DmvParser:
    """A dependency model with valence over tags."""

    tags: tuple[str, ...]
    labels: LabelColumn = "upos"
    """The column that its tags are from."""
    scores: Tables
    """The logs of the factors of a `DependencyModel`."""
    distance: float = 0.0
    """What an arc scores for each word of its length. Only parsers saved by 0.1.0 have one."""
    decoding: Decoding = "posterior"
    training: Training = field(default_factory=Training)

    def factors(self, tags: Sequence[str]) -> Tables:
        """The tables for any tags. One that was not seen in training scores as the average tag."""
        rows = np.array([self.tags.index(tag) if tag in self.tags else -1 for tag in tags])

        def along(table: np.ndarray, axis: int) -> np.ndarray:
            return np.append(table, table.mean(axis, keepdims=True), axis).take(rows, axis)

        scores = {name: along(table, 0) for name, table in self.scores.items()}
        scores["attach"] = along(scores["attach"], 2)
        return {name: np.exp(t) for name, t in (scores | distance_bias(self.distance)).items()}

    def record(self) -> Record:
        fields = {
            "tags": self.tags,
            "labels": self.labels,
            "distance": self.distance,
            "decoding": self.decoding,
            "training": asdict(self.training),
        }
        return Record("parser", fields, self.scores)

    @classmethod
    def restore(cls, record: Record) -> "DmvParser":
        fields = record.fields
        shapes = DependencyModel(len(fields["tags"])).shapes
        parser = cls(
            tags=tuple(fields["tags"]),
            labels=fields.get("labels", "upos"),
            scores={name: record.arrays[name].astype(float) for name in shapes},
            distance=float(fields["distance"]),
            decoding=fields["decoding"],
            training=Training(**fields["training"]),
        )
        for name, table in parser.scores.items():  # the kernels trust these shapes
            if table.shape != shapes[name] or not np.abs(table).max() <= LARGEST_WEIGHT:
                raise ValueError("its arrays do not fit together")
        named = parser.decoding in get_args(Decoding) and parser.labels in get_args(LabelColumn)
        if not named or not np.isfinite(parser.distance):
            raise ValueError("its settings are not a parser's")
        return parser


def decode(parser: DmvParser, words: Words, scores: HeadScores | None = None) -> Ints:
    """One tree for each sentence, with all the heads that the words have. They form no cycle."""
    tags = words.tags_in(parser.labels).vocabulary
    pieces, factors = words.in_pieces(), parser.factors(tags)

    def best_heads(batch: Words) -> Ints:
        arcs, tables = batch.arcs, factors | {"pair": arc_factors(batch, scores)}
        model = arcs.model(batch.tags_in(parser.labels).words, len(tags))
        while True:
            try:
                if parser.decoding == "viterbi":
                    return arcs.viterbi(model, tables)
                # The largest sum of these is the largest expected number of right heads.
                return arcs.best_trees(model.expect(tables, arcs.lattices)[1]["pair"])
            except FloatingPointError:  # extreme weights on a long sentence: halve them
                if all(np.allclose(table, 1) for table in tables.values()):
                    raise
                tables = {name: np.sqrt(table) for name, table in tables.items()}

    heads = np.concatenate(map_threads(best_heads, pieces.batches()))
    parents = join_trees(parents_of(heads, pieces.text.offsets), words.heads, words.text.offsets)
    return heads_of(parents, words.text.offsets)


def arc_factors(words: Words, scores: HeadScores | None) -> Floats:
    """Where a word's head is known, every other is as unlikely as an arc can be."""
    arcs, known = words.arcs, words.heads != UNKNOWN
    table = scores(words).astype(float) if scores else np.zeros(arcs.rows[-1])
    if known.any():
        table[np.repeat(known, np.diff(arcs.rows))] = -np.inf
        table[arcs.cells(words.heads)[known]] = 0
    return arcs.factors(table)
