"""Prior files. Each holds some named parts, and the shipped ones stand in for the others."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

from bluejay.data.record import Record
from bluejay.errors import InputError, UsageError
from bluejay.io.files import PathLike
from bluejay.io.model_file import Saveable, read_record

log = logging.getLogger(__name__)

Part = TypeVar("Part")
SHIPPED = Path(__file__).parents[1] / "shipped"


@dataclass(frozen=True, repr=False)
class Prior(Saveable):
    """What some treebanks teach about other languages."""

    parts: Mapping[str, Record]
    treebanks: tuple[str, ...]
    name: str = "the prior"
    """What messages call it."""

    def __repr__(self) -> str:
        return f"<Prior with {', '.join(self.parts)}, from {len(self.treebanks)} treebanks>"

    def record(self) -> Record:
        return Record("prior", {"treebanks": self.treebanks}, parts=self.parts)


PriorLike: TypeAlias = "Prior | PathLike"


def prior_of(prior: PriorLike) -> Prior:
    def build(record: Record) -> Prior:
        if record.kind != "prior":
            raise InputError(f"{prior}: holds a {record.kind}, not a prior")
        if "arcs" in record.parts:
            log.warning("%s: its weights for arcs are of 0.1.0's parser, and are not used", prior)
        return Prior(record.parts, tuple(record.fields["treebanks"]), str(prior))

    return prior if isinstance(prior, Prior) else read_record(prior, build)


def prior_part(name: str, prior: "PriorLike | None", restore: Callable[[Record], Part]) -> Part:
    """One part of a user's prior, or the shipped one if there is no prior or it lacks the part."""
    if prior is None or name not in (prior := prior_of(prior)).parts:
        prior = prior_of(SHIPPED / f"{name}.prior")
    try:
        return restore(prior.parts[name])
    except (InputError, UsageError):
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{prior.name}: the file is truncated or damaged ({error})") from error
