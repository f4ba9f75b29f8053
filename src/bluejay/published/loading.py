"""The kinds of model that the published methods save."""

from typing import TypeAlias

from bluejay.engine.features import FeatureFunction
from bluejay.io.model_file import Record
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.tagging.tagger import ChainTagger
from bluejay.published.tagging.voting import VotingTagger
from bluejay.published.trained import Parser, Tagger

AnyTagger: TypeAlias = Tagger | VotingTagger
AnyModel: TypeAlias = AnyTagger | Parser


def restore(record: Record, features: FeatureFunction | None = None) -> AnyModel:
    match record.kind:
        case "tagger":
            return ChainTagger.restore(record, features)
        case "vote":
            return VotingTagger.restore(record, features)
        case "parser":
            return DmvParser.restore(record, features)
    raise ValueError(f"it holds a {record.kind}")
