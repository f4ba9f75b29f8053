"""The priors that 0.1.0 shipped. They complete an old prior, and name a DMV's relations."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from bluejay.annotator.prior_file import Prior, prior_part
from bluejay.io.model_file import Record

Part = TypeVar("Part")


def is_old(prior: Prior | None) -> bool:
    return (
        prior is not None
        and "network" not in prior.parts
        and bool({"tags", "arcs"} & {*prior.parts})
    )


def old_part(name: str, prior: Prior | None, restore: Callable[[Record], Part]) -> Part:
    return prior_part(name, prior, restore, Path(__file__).parent / "shipped")
