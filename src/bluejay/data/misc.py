"""The MISC column as one column for each key."""

from collections.abc import Collection, Mapping

import numpy as np

from bluejay.data.column import BLANK, Column


def split_misc(misc: Column, keys: Collection[str]) -> tuple[Column, dict[str, Column]]:
    """MISC without these keys, and the values of each. A repeated key gives its first value."""
    misc = misc.compact()
    found: dict[str, list[str]] = {}
    others = []
    for row, cell in enumerate(misc.values):
        kept = []
        for item in reversed(cell.split("|")):
            key, _, value = item.partition("=")
            if key not in keys:
                kept.append(item)
                continue
            if key not in found:
                found[key] = [BLANK] * len(misc.values)
            found[key][row] = value or BLANK
        others.append("|".join(reversed(kept)) or BLANK)
    columns = dict.fromkeys(keys, Column.filled(len(misc)))
    columns |= {key: Column.coded(misc.codes, values) for key, values in found.items()}
    return Column.coded(misc.codes, others), columns


def join_misc(others: Column, columns: Mapping[str, Column]) -> Column:
    """MISC with these keys added in their order. A blank value adds nothing."""
    parts = [others.map(lambda cell: "" if cell == BLANK else f"|{cell}")]
    for key, column in columns.items():
        if column.values != (BLANK,):
            items = tuple("" if value == BLANK else f"|{key}={value}" for value in column.values)
            parts.append(Column(column.codes, items))
    # Number the distinct rows first, so that each one is joined only once.
    rows, size = np.zeros(len(others), np.int64), 1
    for part in parts:
        if size * len(part.values) >= 2**62:
            rows, size = np.unique(rows, return_inverse=True)[1], len(rows)
        rows, size = rows * len(part.values) + part.codes, size * len(part.values)
    _, firsts, codes = np.unique(rows, return_index=True, return_inverse=True)
    cells = zip(*(part.take(firsts).tolist() for part in parts), strict=True)
    return Column.coded(codes, ["".join(items)[1:] or BLANK for items in cells])
