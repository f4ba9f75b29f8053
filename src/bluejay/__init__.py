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
    "Lexicon": "data.lexicon",
    "Parser": "published.parsing.parser",
    "Prior": "annotator.prior_file",
    "Sheet": "api.suggest",
    "Tagger": "published.tagging.tagger",
    "UsageError": "errors",
    "VotingTagger": "published.tagging.voting",
    "check": "api.check",
    "cluster": "api.cluster",
    "demo": "api.demo",
    "load": "published.loading",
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
    from bluejay.annotator.prior_file import Prior as Prior
    from bluejay.api.annotated import Annotated as Annotated
    from bluejay.api.check import Findings as Findings
    from bluejay.api.check import check as check
    from bluejay.api.cluster import cluster as cluster
    from bluejay.api.demo import demo as demo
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
    from bluejay.engine.lattices.custom import Lattice as Lattice
    from bluejay.errors import InputError as InputError
    from bluejay.errors import UsageError as UsageError
    from bluejay.io.lexicons import read_lexicon as read_lexicon
    from bluejay.io.source import read as read
    from bluejay.io.writing import write as write
    from bluejay.published.loading import load as load
    from bluejay.published.parsing.parser import Parser as Parser
    from bluejay.published.tagging.tagger import Tagger as Tagger
    from bluejay.published.tagging.voting import VotingTagger as VotingTagger
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'bluejay' has no attribute {name!r}")
        return getattr(import_module(f"bluejay.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted(__all__)
