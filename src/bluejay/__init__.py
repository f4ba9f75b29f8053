"""Part-of-speech tags, word classes and dependency trees from text that nobody has labelled.

The names in ``__all__`` are the public API. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `bluejay --help` loads neither NumPy nor numba.
_HOMES = {
    "Annotated": "pipelines.annotated",
    "Clustering": "clustering.classes",
    "Corpus": "corpus",
    "Findings": "pipelines.check",
    "InputError": "errors",
    "Lattice": "lattices.custom",
    "Lexicon": "lexicon",
    "Parser": "models.parser",
    "Prior": "priors.files",
    "Sheet": "pipelines.suggest",
    "Tagger": "models.tagger",
    "UsageError": "errors",
    "VotingTagger": "models.vote",
    "check": "pipelines.check",
    "cluster": "pipelines.cluster",
    "demo": "pipelines.demo",
    "load": "models.loading",
    "parse": "pipelines.parse",
    "prior": "pipelines.prior",
    "read": "formats.source",
    "read_lexicon": "formats.lexicons",
    "score": "pipelines.score",
    "suggest": "pipelines.suggest",
    "tag": "pipelines.tag",
    "train": "pipelines.train",
    "vote": "pipelines.vote",
    "write": "formats.writing",
}

if TYPE_CHECKING:
    from bluejay.clustering.classes import Clustering as Clustering
    from bluejay.corpus import Corpus as Corpus
    from bluejay.errors import InputError as InputError
    from bluejay.errors import UsageError as UsageError
    from bluejay.formats.lexicons import read_lexicon as read_lexicon
    from bluejay.formats.source import read as read
    from bluejay.formats.writing import write as write
    from bluejay.lattices.custom import Lattice as Lattice
    from bluejay.lexicon import Lexicon as Lexicon
    from bluejay.models.loading import load as load
    from bluejay.models.parser import Parser as Parser
    from bluejay.models.tagger import Tagger as Tagger
    from bluejay.models.vote import VotingTagger as VotingTagger
    from bluejay.pipelines.annotated import Annotated as Annotated
    from bluejay.pipelines.check import Findings as Findings
    from bluejay.pipelines.check import check as check
    from bluejay.pipelines.cluster import cluster as cluster
    from bluejay.pipelines.demo import demo as demo
    from bluejay.pipelines.parse import parse as parse
    from bluejay.pipelines.prior import prior as prior
    from bluejay.pipelines.score import score as score
    from bluejay.pipelines.suggest import Sheet as Sheet
    from bluejay.pipelines.suggest import suggest as suggest
    from bluejay.pipelines.tag import tag as tag
    from bluejay.pipelines.train import train as train
    from bluejay.pipelines.vote import vote as vote
    from bluejay.priors.files import Prior as Prior
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'bluejay' has no attribute {name!r}")
        return getattr(import_module(f"bluejay.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted(__all__)
