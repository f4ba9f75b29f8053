"""A trained parser: what is saved."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import get_args

import numpy as np

from bluejay.data.arrays import Tables
from bluejay.engine.dmv import LARGEST_WEIGHT, DependencyModel, distance_bias
from bluejay.engine.features import FeatureFunction
from bluejay.io.model_file import Record, Saveable
from bluejay.published.settings import Decoding
from bluejay.published.tagging.tagger import Tagger
from bluejay.published.training import Training


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Parser(Saveable):
    """A dependency model with valence over UPOS tags, and all else that `parse` needs."""

    tags: tuple[str, ...]
    scores: Tables
    """The logs of the factors of a `DependencyModel`."""
    distance: float = 0.0
    """What an arc scores for each word of its length."""
    decoding: Decoding = "posterior"
    prior: Record | None = None
    """The prior on arcs, adapted to the language. The published parsers have none."""
    tagger: Tagger | None = None
    """For words that come without a tag."""
    training: Training = field(default_factory=Training)

    def __repr__(self) -> str:
        return f"<Parser over {len(self.tags)} tags{', with a tagger' if self.tagger else ''}>"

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
            "distance": self.distance,
            "decoding": self.decoding,
            "training": asdict(self.training),
        }
        parts = {"prior": self.prior, "tagger": self.tagger and self.tagger.record()}
        return Record("parser", fields, self.scores, {k: p for k, p in parts.items() if p})

    @classmethod
    def restore(cls, record: Record, features: FeatureFunction | None = None) -> "Parser":
        fields, tagger = record.fields, record.parts.get("tagger")
        shapes = DependencyModel(len(fields["tags"])).shapes
        parser = cls(
            tags=tuple(fields["tags"]),
            scores={name: record.arrays[name].astype(float) for name in shapes},
            distance=float(fields["distance"]),
            decoding=fields["decoding"],
            prior=record.parts.get("prior"),
            tagger=Tagger.restore(tagger, features) if tagger else None,
            training=Training(**fields["training"]),
        )
        for name, table in parser.scores.items():  # the kernels trust these shapes
            if table.shape != shapes[name] or not np.abs(table).max() <= LARGEST_WEIGHT:
                raise ValueError("its arrays do not fit together")
        if parser.decoding not in get_args(Decoding) or not np.isfinite(parser.distance):
            raise ValueError("its settings are not a parser's")
        return parser
