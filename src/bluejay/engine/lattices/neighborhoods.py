"""Every neighborhood, by name or as a user's function."""

from collections.abc import Callable, Hashable
from typing import TypeAlias

from bluejay.data.text import Text
from bluejay.engine.lattices import edits
from bluejay.engine.lattices.custom import Neighborhood, custom_lattices
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.lattices.unions import length_lattice, partition_lattices, shuffle_lattices
from bluejay.errors import UsageError

Partition: TypeAlias = Callable[[tuple[str, ...]], Hashable]

_TEMPLATES = {
    "del1": edits.del1,
    "trans1": edits.trans1,
    "del-or-trans1": edits.del_or_trans1,
    "del1-subsequence": edits.del1_subsequence,
    "dynasearch": edits.dynasearch,
}


def neighborhood_lattices(
    neighborhood: str | Neighborhood, text: Text, seed: int = 0, partition: Partition = len
) -> Lattices:
    """A lattice for each sentence, or fewer for `length`, `corpus` and `partition`."""
    if not isinstance(neighborhood, str):
        return custom_lattices(neighborhood, text)
    if neighborhood in _TEMPLATES:
        return edits.edit_lattices(_TEMPLATES[neighborhood], text)
    match neighborhood:
        case "shuffle":
            return shuffle_lattices(text, seed)
        case "length":
            return length_lattice(text)
        case "corpus":
            return partition_lattices(text, [0] * len(text))
        case "partition":
            return partition_lattices(text, map(partition, text))
    raise UsageError(f"there is no neighborhood named {neighborhood!r}")
