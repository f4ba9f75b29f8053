"""What a project remembers of the files that its texts were read from."""

import json
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from bluejay.data import provenance
from bluejay.data.layered_text import LayeredText
from bluejay.io.conll import parse_conllu
from bluejay.io.project.database import damaged
from bluejay.io.project.reading import ProjectReader, persons_part, sentence_lines

MOST_BYTES = 1_000_000_000


class Reading(NamedTuple):
    """One file, read in one way. Its sentences, as they were then, are the next merge's base."""

    name: str
    digest: str
    format: str = ""
    """Empty, like all that follows, if the project was of format 1 then."""
    description: str = ""
    options: dict[str, Any] = {}  # noqa: RUF012
    """The `ReadOptions` that a person chose."""
    modified: float | None = None
    warnings: tuple[str, ...] = ()
    has_guesses: bool = False
    """Whether it is a draft of ours."""
    is_copy: bool = False
    """Whether it descends from a copy that bluejay wrote of an interlinear file."""
    texts: tuple[int, ...] = ()
    """Those that hold its sentences."""
    id: int = 0

    @property
    def about(self) -> str:
        return json.dumps({k: v for k, v in self._asdict().items() if k != "id"})


def readings(project: ProjectReader, *, past: bool = False) -> list[Reading]:
    """The latest first. The past ones include those that were replaced, and of removed texts."""
    table = "readings, history WHERE added_by <= position" if past else "current_readings"
    rows = project.rows(f"SELECT id, about FROM {table} ORDER BY id DESC")
    found = [Reading(**json.loads(about), id=id) for id, about in rows]
    found = [r._replace(texts=tuple(r.texts), warnings=tuple(r.warnings)) for r in found]
    if past:
        return found
    texts = project.texts()
    return [reading for reading in found if any(text in texts for text in reading.texts)]


def packed(data: bytes) -> bytes:
    return zlib.compress(data, 1)


def packed_base(text: LayeredText) -> bytes:
    return packed(sentence_lines(persons_part(text)))


def base_lines(project: ProjectReader, reading: Reading) -> str:
    ((base,),) = project.rows("SELECT base FROM readings WHERE id = ?", reading.id)
    return _unpacked(project, base).decode()


def base_of(project: ProjectReader, of: Iterable[Reading]) -> LayeredText:
    lines = "".join(base_lines(project, reading) for reading in of)
    return provenance.with_morpheme_tags(parse_conllu(lines, str(project.path)))


def has_file(project: ProjectReader, digest: str) -> bool:
    return bool(project.rows("SELECT 1 FROM files WHERE digest = ?", digest))


def stored_file(project: ProjectReader, digest: str) -> bytes | None:
    found = project.rows("SELECT bytes FROM files WHERE digest = ?", digest)
    return _unpacked(project, found[0][0]) if found else None


def _unpacked(project: ProjectReader, data: bytes) -> bytes:
    try:
        whole = (stream := zlib.decompressobj()).decompress(data, MOST_BYTES)
    except zlib.error as error:
        raise damaged(project.path, error) from None
    if not stream.eof:
        raise damaged(project.path, "a file in it is cut short, or too long")
    return whole
