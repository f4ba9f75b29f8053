"""What all trained taggers have in common, and all trained parsers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bluejay.data.lexicon import Lexicon
from bluejay.io.model_file import Saveable


@dataclass(frozen=True)
class Training:
    """What a model remembers of how it was trained."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    curve: Sequence[float] = ()
    """The objective before and after each iteration."""
    held_out: Mapping[str, float] = field(default_factory=dict)
    """The model's scores on held-out text, by the name of each way to select. Higher is better."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tagger(Saveable):
    """A trained tagger of any kind. Pass it to `tag` as the model, or `save` it."""

    tags: tuple[str, ...]
    upos: tuple[str, ...]
    """The universal name of each tag, or X."""
    lexicon: Lexicon | None = None
    training: Training = field(default_factory=Training)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Parser(Saveable):
    """A trained parser of any kind. Pass it to `parse` as the model, or `save` it."""

    tagger: Tagger | None = None
    """For words that come without a tag."""
    training: Training = field(default_factory=Training)
