"""Prior files. One holds a part for tags, a part for arcs, or both."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

from bluejay.errors import InputError
from bluejay.io.files import PathLike
from bluejay.io.model_file import Record, Saveable, read_record

log = logging.getLogger(__name__)

Part = TypeVar("Part")
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True, repr=False)
class Prior(Saveable):
    """What some treebanks teach about other languages."""

    parts: Mapping[str, Record]
    treebanks: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Prior for {' and '.join(self.parts)}, from {len(self.treebanks)} treebanks>"

    def record(self) -> Record:
        return Record("prior", {"treebanks": self.treebanks}, parts=self.parts)


PriorLike: TypeAlias = "Prior | PathLike"


def prior_part(name: str, path: "PriorLike | None", restore: Callable[[Record], Part]) -> Part:
    """One part of a user's prior, or the shipped one if there is no file or it lacks the part."""

    def build(record: Record) -> list[Part]:
        if record.kind != "prior":
            raise InputError(f"{path}: holds a {record.kind}, not a prior")
        return [restore(record.parts[name])] if name in record.parts else []

    if path is not None:
        if found := build(path.record()) if isinstance(path, Prior) else read_record(path, build):
            return found[0]
        log.warning("%s has no prior for %s; using the one that ships", path, name)
    return read_record(SHIPPED / f"{name}.prior", build)[0]
