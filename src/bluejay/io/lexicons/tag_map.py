"""The table of a lexicon's own tag names and their UPOS tags, which the user can edit."""

from collections.abc import Mapping, Sequence

from bluejay.data.lexicon import Lexicon
from bluejay.data.tag_names import tag_name
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError
from bluejay.io.files import PathLike
from bluejay.io.patterns import only_file
from bluejay.io.sheet import unescaped, write_table
from bluejay.io.tables import Row, read_sheets
from bluejay.io.text_file import TextFile


def read_map(path: PathLike, encoding: str | None) -> tuple[TextFile, Sequence[Row]]:
    """We write maps in UTF-8, whatever the lexicon is in."""
    path = only_file(path)
    try:
        sheets = read_sheets(file := TextFile.at(path, None, None))
    except InputError:
        if encoding is None:
            raise
        sheets = read_sheets(file := TextFile.at(path, encoding, None))
    return file, sheets[0].rows if sheets else []


def read_tag_map(path: PathLike, encoding: str | None = None) -> Mapping[str, str | None]:
    """The UPOS tag of each listed name. An empty cell or `_` gives None, which undoes a guess."""
    file, rows = read_map(path, encoding)
    swapped = any(row.cell(0).upper() == "UPOS" for row in rows)
    own_at, upos_at = (1, 0) if swapped else (0, 1)
    universal = [row.cell(upos_at).upper() for row in rows]
    # Whatever lies above a heading UPOS is a title.
    start = universal.index("UPOS") + 1 if "UPOS" in universal else 0
    tag_map: dict[str, str | None] = {}
    for row, upos in zip(rows[start:], universal[start:], strict=True):
        name, tag = tag_name(unescaped(row.cell(own_at))), upos if upos in UPOS else None
        if upos not in (*UPOS, "", "_"):
            cause = f"{row.cell(upos_at)[:40]!r} is not one of the UPOS tags: {' '.join(UPOS)}"
            raise file.error(row.line, cause)
        if tag_map.setdefault(name, tag) != tag:
            raise file.error(row.line, f"{name[:40]!r} is given two different UPOS tags")
    if not tag_map:
        raise InputError(f"{file.name}: a tag map needs rows of a tag name and its UPOS tag")
    return tag_map


def write_tag_map(lexicon: Lexicon, path: PathLike) -> None:
    rows = [("tag", "upos"), *((tag, lexicon.upos(tag) or "") for tag in lexicon.tags)]
    write_table(rows, path)
