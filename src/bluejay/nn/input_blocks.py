"""A network's inputs as named blocks of columns.

A file lists the name and width of each block that its weights expect. A name ends in a version. A
block whose meaning changes takes a new version, and the old one stays for the files that list it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.errors import InputError
from bluejay.threads import map_blocks, map_threads

Context = TypeVar("Context")


@dataclass(frozen=True)
class InputBlocks(Generic[Context]):
    """Every block that one kind of network can read, each as a function that computes it."""

    table: Mapping[str, Callable[[Context], Floats]]

    def compute(self, names: Iterable[str], context: Context) -> dict[str, Floats]:
        listed = list(names)
        tables = map_threads(lambda name: self.table[name](context), listed)
        return dict(zip(listed, tables, strict=True))

    def inputs(self, layout: Mapping[str, int], context: Context) -> Floats:
        """The blocks side by side, as a file's layout lists them."""
        blocks = self.compute(layout, context)
        if layout_of(blocks) != layout:
            raise InputError("the prior or model is damaged: its inputs have the wrong widths")
        return side_by_side(blocks)

    def restore(self, listed: Sequence[Sequence[str | int]]) -> dict[str, int]:
        """The layout from a file's pairs of name and width."""
        layout = {str(name): int(width) for name, width in listed}
        if unknown := [name for name in layout if name not in self.table]:
            raise InputError(f"this file reads {unknown[0]!r}, which needs a newer bluejay")
        return layout


def layout_of(blocks: Mapping[str, Floats]) -> dict[str, int]:
    return {name: block.shape[1] for name, block in blocks.items()}


def side_by_side(blocks: Mapping[str, Floats]) -> Floats:
    tables = list(blocks.values())
    joined = np.empty((len(tables[0]), sum(layout_of(blocks).values())), np.float32)

    def fill(start: int, end: int) -> None:  # a few rows at a time, which stay in the cache
        np.concatenate([table[start:end] for table in tables], axis=1, out=joined[start:end])

    map_blocks(fill, len(joined), 1000)
    return joined
