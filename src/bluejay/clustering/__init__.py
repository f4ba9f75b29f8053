"""Hard word classes under the class-bigram likelihood."""

from typing import Literal, TypeAlias

Algorithm: TypeAlias = Literal["brown", "exchange"]
