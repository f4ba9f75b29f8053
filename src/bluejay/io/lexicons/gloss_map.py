"""The table of the labels in glosses and the features they stand for, which the user can edit."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bluejay.data.lexicon import GlossMap
from bluejay.data.spelling import compose
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError
from bluejay.io.files import PathLike
from bluejay.io.lexicons.tag_map import read_map
from bluejay.io.sheet import unescaped, write_table

_HEADER = ("label", "features", "tags", "count", "example")
_PAIR = re.compile(r"([A-Za-z][A-Za-z\d]*(?:\[[a-z\d]+\])?)=([A-Za-z\d]+(?:,[A-Za-z\d]+)*)")


class LabelReading(NamedTuple):
    """How a label of the glosses is read on the words with some tags."""

    label: str
    features: str
    """Empty for none."""
    tags: tuple[str, ...]
    """Empty for all those that no other reading of the label names."""
    words: int
    applied: int
    """The words that get the features. On the others, another label outranks or blurs them."""
    example: str


def write_gloss_map(readings: Iterable[LabelReading], path: PathLike) -> None:
    rows = [(r.label, r.features, " ".join(r.tags), r.words, r.example) for r in readings]
    write_table([_HEADER, *rows], path)


def read_gloss_map(path: PathLike, encoding: str | None = None) -> GlossMap:
    """Without headings, the columns are a label, its features and perhaps its tags."""
    file, rows = read_map(path, encoding)
    columns: list[int | None] = [0, 1, 2]
    for at, row in enumerate(rows):
        names = [
            cell.lower().replace("feats", "features").replace("upos", "tags") for cell in row.cells
        ]
        if {"label", "features"} <= set(names):  # whatever lies above is a title
            columns = [names.index(name) if name in names else None for name in _HEADER[:3]]
            rows = [below for below in rows[at:] if below.cells != row.cells]
            break
    else:
        if not any("=" in row.cell(1) or row.cell(1) == "_" for row in rows):
            raise InputError(f"{file.name}: a gloss map needs the columns label and features")
    gloss_map: dict[str, dict[str, str]] = {}
    for row in rows:
        label, cell, named = ("" if at is None else unescaped(row.cell(at)) for at in columns)
        if (feats := _features(cell)) is None:
            cause = f"{cell[:40]!r} is not written as features are: Case=Dat|Number=Plur"
            raise file.error(row.line, cause)
        if feats and not label:
            raise file.error(row.line, f"{feats} is given to no label")
        for tag in re.findall(r"[^\s,;|/_]+", named.upper()) or [""]:
            if tag and tag not in UPOS:
                cause = f"{tag[:40]!r} is not one of the UPOS tags: {' '.join(UPOS)}"
                raise file.error(row.line, cause)
            if label and gloss_map.setdefault(compose(label), {}).setdefault(tag, feats) != feats:
                cause = f"{label[:40]!r} is given two readings on {tag or 'any word'}"
                raise file.error(row.line, cause)
    return gloss_map


def _features(cell: str) -> str | None:
    """As UD spells and orders them. None if the cell holds anything else."""
    items = re.findall(r"(?:[^\s;|,]|,(?![\s]|[^\s;|,]*=))+", re.sub(r"\s*=\s*", "=", cell))
    pairs = {}
    for item in items if cell != "_" else ():
        if not (pair := _PAIR.fullmatch(item)) or _capitalized(pair[1]) in pairs:
            return None
        pairs[_capitalized(pair[1])] = ",".join(sorted(map(_capitalized, pair[2].split(","))))
    return "|".join(f"{name}={pairs[name]}" for name in sorted(pairs, key=str.lower))


def _capitalized(name: str) -> str:
    return name.capitalize() if name.isupper() else name[0].upper() + name[1:]
