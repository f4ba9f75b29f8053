"""Part-of-speech tags, word classes and dependency trees from text that nobody has labelled.

The names in ``__all__`` are the public API. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `bluejay --help` loads neither NumPy nor numba.
_HOMES = {
    "Annotated": "api.annotated",
    "Clustering": "clustering.classes",
    "Corpus": "data.corpus",
    "Findings": "api.check",
    "InputError": "errors",
    "Lattice": "engine.lattices.custom",
    "Learner": "annotator.learner",
    "Lexicon": "data.lexicon",
    "Parser": "published.trained",
    "Prior": "annotator.prior_file",
    "Sentence": "data.views",
    "Sheet": "api.suggest",
    "Tagger": "published.trained",
    "UsageError": "errors",
    "VotingTagger": "published.tagging.voting",
    "Word": "data.views",
    "check": "api.check",
    "cluster": "api.cluster",
    "demo": "api.demo",
    "load": "api.load",
    "parse": "api.parse",
    "prior": "api.prior",
    "read": "io.source",
    "read_lexicon": "io.lexicons",
    "score": "api.score",
    "suggest": "api.suggest",
    "tag": "api.tag",
    "train": "api.train",
    "vote": "api.vote",
    "write": "io.writing",
}

if TYPE_CHECKING:
    from bluejay.annotator.learner import Learner as Learner
    from bluejay.annotator.prior_file import Prior as Prior
    from bluejay.api.annotated import Annotated as Annotated
    from bluejay.api.check import Findings as Findings
    from bluejay.api.check import check as check
    from bluejay.api.cluster import cluster as cluster
    from bluejay.api.demo import demo as demo
    from bluejay.api.load import load as load
    from bluejay.api.parse import parse as parse
    from bluejay.api.prior import prior as prior
    from bluejay.api.score import score as score
    from bluejay.api.suggest import Sheet as Sheet
    from bluejay.api.suggest import suggest as suggest
    from bluejay.api.tag import tag as tag
    from bluejay.api.train import train as train
    from bluejay.api.vote import vote as vote
    from bluejay.clustering.classes import Clustering as Clustering
    from bluejay.data.corpus import Corpus as Corpus
    from bluejay.data.lexicon import Lexicon as Lexicon
    from bluejay.data.views import Sentence as Sentence
    from bluejay.data.views import Word as Word
    from bluejay.engine.lattices.custom import Lattice as Lattice
    from bluejay.errors import InputError as InputError
    from bluejay.errors import UsageError as UsageError
    from bluejay.io.lexicons import read_lexicon as read_lexicon
    from bluejay.io.source import read as read
    from bluejay.io.writing import write as write
    from bluejay.published.tagging.voting import VotingTagger as VotingTagger
    from bluejay.published.trained import Parser as Parser
    from bluejay.published.trained import Tagger as Tagger
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'bluejay' has no attribute {name!r}")
        return getattr(import_module(f"bluejay.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted(__all__)
