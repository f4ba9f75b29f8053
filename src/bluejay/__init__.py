"""Part-of-speech tags, word classes and dependency trees from text that nobody has labelled.

The names in ``__all__`` are the public API. Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `bluejay --help` loads neither NumPy nor numba.
_HOMES = {
    "Annotated": "pipelines.annotated",
    "Corpus": "corpus",
    "InputError": "errors",
    "Lattice": "lattices.custom",
    "UsageError": "errors",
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
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'bluejay' has no attribute {name!r}")
        return getattr(import_module(f"bluejay.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted(__all__)
