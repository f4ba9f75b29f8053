"""Opening a model file of any kind."""

import os
from typing import TypeAlias

from bluejay.engine.features import FeatureFunction
from bluejay.errors import InputError, UsageError
from bluejay.io.files import PathLike
from bluejay.io.model_file import Record, read_record
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.tagging.tagger import ChainTagger
from bluejay.published.tagging.voting import VotingTagger
from bluejay.published.trained import Parser, Tagger

AnyTagger: TypeAlias = ChainTagger | VotingTagger
AnyModel: TypeAlias = Tagger | VotingTagger | Parser


def load(path: PathLike, *, features: FeatureFunction | None = None) -> AnyModel:
    """Open a saved model. No code in the file is run.

    Parameters
    ----------
    features
        The feature function that the model was trained with, if it had one of your own.
    """

    def build(record: Record) -> AnyModel:
        match record.kind:
            case "tagger":
                return ChainTagger.restore(record, features)
            case "vote":
                return VotingTagger.restore(record, features)
            case "parser":
                return DmvParser.restore(record, features)
        raise InputError(f"{path}: holds a {record.kind}, not a model")

    return read_record(path, build)


def model_of(model: "AnyModel | PathLike") -> AnyModel:
    if isinstance(model, str | os.PathLike):
        return load(model)
    if not isinstance(model, AnyModel):
        raise UsageError(f"{model!r} is no model; of a result of `tag` or `parse`, pass .model")
    return model
