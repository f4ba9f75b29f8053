"""`load`: a saved model of any kind."""

import os
from dataclasses import replace

from bluejay.annotator.network_tagger import NetworkParser, NetworkTagger
from bluejay.engine.features import FeatureFunction
from bluejay.errors import InputError, UsageError
from bluejay.io.files import PathLike
from bluejay.io.model_file import Record, read_record
from bluejay.published.loading import AnyModel, restore
from bluejay.published.trained import Parser, Tagger


def load(path: PathLike, *, features: FeatureFunction | None = None) -> AnyModel:
    """Open a saved model. No code in the file is run.

    Parameters
    ----------
    features
        The feature function that the model was trained with, if it had one of your own.
    """

    def build(record: Record) -> AnyModel:
        if "tagger" in record.parts:  # any kind of parser may hold any kind of tagger
            parts = dict(record.parts)
            tagger, parser = build(parts.pop("tagger")), build(replace(record, parts=parts))
            if not (isinstance(tagger, Tagger) and isinstance(parser, Parser)):
                raise ValueError("its parts do not fit together")
            return replace(parser, tagger=tagger)
        match record.kind:
            case "network tagger":
                return NetworkTagger.restore(record)
            case "network parser":
                return NetworkParser.restore(record)
            case "prior":
                raise InputError(f"{path}: holds a prior, not a model")
        return restore(record, features)

    return read_record(path, build)


def model_of(model: "AnyModel | PathLike") -> AnyModel:
    if isinstance(model, str | os.PathLike):
        return load(model)
    if not isinstance(model, AnyModel):
        raise UsageError(f"{model!r} is no model; of a result of `tag` or `parse`, pass .model")
    return model
