"""`load`: a saved model of any kind. Only here do the annotator and the published methods meet."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from bluejay.components.breaks.component import WordBreaks
from bluejay.data.record import Record
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.features import FeatureFunction
from bluejay.errors import InputError, UsageError
from bluejay.io.files import PathLike
from bluejay.io.model_file import read_record
from bluejay.pipeline.component import COMPONENTS, Component
from bluejay.pipeline.model import Glosser, Model, Parser, Tagger
from bluejay.published.parsing.annotating import DmvTrees
from bluejay.published.segmenting import Morphs
from bluejay.published.tagging.voting import Vote


class VotingTagger(Tagger):
    """Several taggers that vote on each word."""

    def __repr__(self) -> str:
        members = cast(Vote, self.tagging).members
        return f"<Vote of {len(members)} taggers with {len(self.tags)} tags>"

    @property
    def curves(self) -> dict[str, Sequence[float]]:
        members = cast(Vote, self.tagging).members
        return {
            f"Member {n} of {len(members)}": m.training.curve for n, m in enumerate(members[:3], 1)
        }


def load(path: PathLike, *, features: FeatureFunction | None = None) -> Model:
    """Open a saved model. No code in the file is run.

    Parameters
    ----------
    features
        The feature function that the model was trained with, if it had one of your own.
    """
    kinds: dict[str, Callable[[Record], Component]] = {
        **{kind.kind: kind.restore for kind in COMPONENTS},
        WordBreaks.kind: WordBreaks.restore,
        DmvTrees.kind: DmvTrees.restore,
        Morphs.kind: Morphs.restore,
        **{kind.kind: partial(kind.restore, features=features) for kind in (ChainTagger, Vote)},
    }

    def build(record: Record) -> Model:
        if record.kind == "prior":
            raise InputError(f"{path}: holds a prior, not a model")
        record = upgraded(record)
        parts = record.parts.values()
        tagger = VotingTagger if any(part.kind == Vote.kind for part in parts) else Tagger
        task = {"tag": tagger, "parse": Parser, "gloss": Glosser}[record.fields["task"]]
        model = task(tuple(kinds[part.kind](part) for part in parts))
        if model.writer(model.main_layer) is None:
            raise ValueError("its parts do not fit together")
        return model

    return read_record(path, build)


def model_of(model: Model | PathLike) -> Model:
    if isinstance(model, str | os.PathLike):
        return load(model)
    if not isinstance(model, Model):
        raise UsageError(
            f"{model!r} is no model; of a result of `tag`, `parse` or `gloss`, pass .model"
        )
    return model


def upgraded(record: Record) -> Record:
    """Formats 1 and 2 held a model's parts inside each other. Today's has a list of them."""
    if record.kind == "model":
        return record
    task = "parse" if record.kind in ("parser", "network parser") else "tag"
    parts = {str(number): part for number, part in enumerate(_components(record))}
    return Record("model", {"task": task}, parts=parts)


def _components(record: Record) -> list[Record]:
    parts = dict(record.parts)
    tagger = _components(parts.pop("tagger")) if "tagger" in parts else []
    match record.kind:
        case "network parser":  # only its tagger split tokens
            own = _components(parts["network"])
            kept = [part for part in tagger if part.kind not in ("lemmatizer", "features")]
            return [*kept, *(part for part in own if not (tagger and part.kind == "splitter"))]
        case "network tagger":
            return _of_network(record)
    return [*tagger, replace(record, parts=parts)]


def _of_network(record: Record) -> list[Record]:
    parts = {"evidence": Record("evidence"), **record.parts}
    splitter, morphology = parts.pop("splitter", None), parts.pop("morphology", Record("")).parts
    features = {"classifier": morphology["feats"]} if "feats" in morphology else {}
    if not features and "glosses" in parts["evidence"].parts:
        features = {"glossary": parts["evidence"].parts["glosses"]}
    listed = [
        splitter,
        replace(record, kind="tags and trees", parts=parts),
        morphology.get("lemma"),
        Record("features", parts=features) if features else None,
    ]
    return [part for part in listed if part]
