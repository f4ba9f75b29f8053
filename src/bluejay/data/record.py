"""What a model or prior is saved as."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Record:
    """Plain data from which an object is rebuilt. Loading one runs no code."""

    kind: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold."""
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    parts: Mapping[str, "Record"] = field(default_factory=dict)


@dataclass(frozen=True)
class Training:
    """What a model remembers of how it was trained. Nothing that it does depends on this."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    curve: Sequence[float] = ()
    """The objective before and after each iteration."""
    held_out: Mapping[str, float] = field(default_factory=dict)
    """The model's scores on held-out text, by the name of each way to select. Higher is better."""
