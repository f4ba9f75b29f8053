"""What every trained model remembers of its training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Training:
    settings: Mapping[str, Any] = field(default_factory=dict)
    curve: Sequence[float] = ()
    """The objective before and after each iteration."""
    held_out: Mapping[str, float] = field(default_factory=dict)
    """The model's scores on held-out text, by the name of each way to select. Higher is better."""
