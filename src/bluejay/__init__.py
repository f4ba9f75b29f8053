"""Glosses, tags, word classes and dependency trees from text that has few labels or none.

The names in ``__all__`` are the public API. Everything else is internal.
"""

from typing import TYPE_CHECKING, Any

from bluejay.version import __version__ as __version__

__all__ = [
    "Alternative", "Annotated", "Clustering", "Corpus", "Count", "Counts", "Findings",
    "FirstGlossary", "Glossed", "Glosser", "Hit", "Hits", "InputError", "Lattice", "Learner",
    "Lexicon", "Merge", "Morpheme", "Parser", "Prior", "Segmentation", "Sentence", "Sheet",
    "Tagger", "UsageError", "VotingTagger", "Word", "check", "cluster", "demo", "gloss", "glossary",
    "load", "merge", "parse", "prior", "read", "read_lexicon", "score", "search", "segment",
    "suggest", "tag", "train", "vote", "write",
]  # fmt: skip

if TYPE_CHECKING:
    from bluejay.api.public import *
else:

    def __getattr__(name: str) -> Any:
        """The API is imported on first use, so that `bluejay --help` loads no NumPy."""
        if name not in __all__:
            raise AttributeError(f"module 'bluejay' has no attribute {name!r}")
        from bluejay.api import public

        return getattr(public, name)

    def __dir__() -> list[str]:
        return __all__
