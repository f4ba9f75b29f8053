"""The file that holds a model or a prior: safetensors arrays and one JSON description.

A prior holds some named parts, and the shipped ones stand in for the others.
"""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from bluejay.data.record import Record
from bluejay.errors import InputError, UsageError
from bluejay.io.files import PathLike, atomic_write
from bluejay.io.patterns import only_file

log = logging.getLogger(__name__)

FORMAT_VERSION = 3
Loaded = TypeVar("Loaded")

Part = TypeVar("Part")
SHIPPED = Path(__file__).parents[1] / "shipped"


class Saveable:
    """Base of whatever can be written to a model file."""

    def record(self) -> Record:
        raise NotImplementedError

    def save(self, path: PathLike) -> None:
        """Write one safetensors file, whole or not at all."""
        write_record(self.record(), path)


def write_record(record: Record, path: PathLike) -> None:
    tensors: dict[str, NDArray[Any]] = {}

    def describe(part: Record, prefix: str) -> dict[str, Any]:
        for name, array in part.arrays.items():
            tensors[prefix + name] = np.ascontiguousarray(array)
        parts = {name: describe(inner, f"{prefix}{name}/") for name, inner in part.parts.items()}
        return {"kind": part.kind, "fields": part.fields, "arrays": [*part.arrays], "parts": parts}

    # A tensor holds the description, because safetensors limits its header to 100 MB.
    description = json.dumps(describe(record, "/"), ensure_ascii=False).encode()
    tensors["description"] = np.frombuffer(description, np.uint8)
    metadata = {"bluejay": json.dumps({"format": FORMAT_VERSION, "kind": record.kind})}
    with atomic_write(path) as stream:
        stream.write(safetensors.numpy.save(tensors, metadata))


def read_record(path: PathLike, build: Callable[[Record], Loaded]) -> Loaded:
    """Rebuild what a file holds. A KeyError, TypeError or ValueError in `build` means damage."""
    with Path(path := only_file(path)).open("rb") as stream:
        ours = b'"bluejay"' in stream.read(256)
    if not ours:
        raise InputError(f"{path}: not a bluejay model or prior")
    try:
        with safe_open(Path(path), framework="numpy") as file:
            version = json.loads(file.metadata()["bluejay"])["format"]
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{path}: saved in format {version} by a newer bluejay; "
                    f"this one reads up to format {FORMAT_VERSION}, so upgrade it"
                )

            def gather(node: dict[str, Any], prefix: str) -> Record:
                arrays = {name: file.get_tensor(prefix + name) for name in node["arrays"]}
                parts = {name: gather(n, f"{prefix}{name}/") for name, n in node["parts"].items()}
                return Record(node["kind"], node["fields"], arrays, parts)

            record = gather(json.loads(file.get_tensor("description").tobytes()), "/")
        return build(record)
    except (InputError, UsageError):
        raise
    except (SafetensorError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: the file is truncated or damaged ({error})") from error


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
