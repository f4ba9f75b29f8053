"""A trained dependency model with valence: what is saved."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import get_args

import numpy as np

from bluejay.data.arrays import Tables
from bluejay.data.record import Record, Training
from bluejay.data.universal_tags import LabelColumn
from bluejay.engine.dmv import LARGEST_WEIGHT, DependencyModel, distance_bias
from bluejay.published.settings import Decoding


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
