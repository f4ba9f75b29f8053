"""Shares of the UPOS tags, written short for the tables of this package."""

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.universal_tags import UPOS


def shares(parts: str) -> Floats:
    """From such as "PRON 3, DET 1". A tag with no number has one part."""
    row = np.zeros(len(UPOS))
    for tag, *number in map(str.split, parts.split(",")):
        row[UPOS.index(tag)] = float(number[0]) if number else 1
    return row / row.sum()
