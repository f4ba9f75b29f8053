"""The proposals that wait for a person's word. They are worked out while editing goes on."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Literal, TypeAlias

from bluejay.errors import InputError
from bluejay.io.options import ReadOptions
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import stored_file
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.projects.adding import removal
from bluejay.pipeline.projects.holdings import Holdings, file_name
from bluejay.pipeline.projects.offers import Offer, Options, chosen
from bluejay.pipeline.projects.proposal import Proposal
from bluejay.pipeline.projects.updating import propose
from bluejay.workbench.workbench import Stale, Workbench

Choice: TypeAlias = Literal["accept", "separate", "decline"]
Work: TypeAlias = Callable[[Holdings], Proposal]


@dataclass
class _Entry:
    number: int
    work: Work
    proposal: Proposal
    offer: Offer | None


class Waiting:
    """No caller may hold the workbench's lock, except for `len`."""

    def __init__(self, workbench: Workbench) -> None:
        self.workbench, self._turn = workbench, threading.RLock()
        self._entries, self._numbers = list[_Entry](), count(1)

    def __len__(self) -> int:
        return len(self._entries)

    def line_up(self, offers: Iterable[Offer]) -> list[Proposal]:
        with self._holdings() as held:
            return [self._wait(offer, held).proposal for offer in offers]

    def offer(self, offer: Offer) -> Proposal | None:
        """A new text is added at once, and returned. Anything else waits."""
        with self._holdings() as held:
            for same in held.readings:
                is_read_so = same.format and offer.options.items() <= same.options.items()
                if same.digest == offer.digest and is_read_so:
                    raise Refusal(f"The project has this text already, as {file_name(same.name)}.")
            entry = self._wait(offer, held)
            if entry.proposal.kind != "addition" or offer.is_colleagues:
                return None
            self._entries.remove(entry)
            return self._made(entry.work, entry.proposal)

    def read_again(self, number: int, changes: Options) -> None:
        with self._holdings() as held:
            reading = next((own for own in held.readings if own.id == number), None)
            if not reading or not (data := stored_file(held.project, reading.digest)):
                raise Stale("That text")
            options = chosen(replace(ReadOptions(**reading.options), **changes))
            offer = Offer(reading.name, data, reading.modified, options, is_exact=True)
            self._wait(offer, held, first=True)

    def remove(self, text: int) -> None:
        with self._holdings() as held:
            work = partial(removal, number=text)
            self._entries = [e for e in self._entries if e.offer]
            self._entries.insert(0, _Entry(next(self._numbers), work, work(held), None))

    def first(self) -> tuple[int, Proposal] | None:
        """Only this one is kept up to date, since accepting it would outdate all the others."""
        with self._holdings() as held:
            if not self._entries:
                return None
            if (entry := self._entries[0]).proposal.basis != held.basis:
                try:
                    entry.proposal = entry.work(held)
                except (Refusal, InputError):
                    self._entries.remove(entry)
                    raise
            return entry.number, entry.proposal

    def decide(self, number: int, basis: str, choice: Choice) -> None:
        """The basis is that of the preview which the person saw."""
        with self._turn:
            if not (entry := next((e for e in self._entries if e.number == number), None)):
                raise Stale("That proposal")
            if choice == "separate" and entry.offer:
                self._made(partial(propose, offer=entry.offer, separately=True))
            elif choice == "accept" and not (
                basis == str(entry.proposal.basis) and self._applied(entry.proposal)
            ):
                raise Stale("The project", "meanwhile. Please look at what would change now")
            self._entries.remove(entry)

    @contextmanager
    def _holdings(self) -> Iterator[Holdings]:
        with self._turn, closing(ProjectReader(self.workbench.project.path)) as project:
            yield Holdings(project)

    def _wait(self, offer: Offer, held: Holdings, first: bool = False) -> _Entry:
        work = partial(propose, offer=offer)
        entry = _Entry(next(self._numbers), work, work(held), offer)
        others = [e for e in self._entries if not e.offer or e.offer.digest != offer.digest]
        self._entries = [entry, *others] if first else [*others, entry]
        return entry

    def _applied(self, proposal: Proposal) -> bool:
        with self.workbench.lock:
            if is_current := not proposal.is_stale(self.workbench.project):
                self.workbench.apply(proposal)
        return is_current

    def _made(self, work: Work, proposal: Proposal | None = None) -> Proposal:
        """For an addition, which needs no second look if an edit came between."""
        while not proposal or not self._applied(proposal):
            with self._holdings() as held:
                if (proposal := work(held)).kind != "addition":
                    raise Stale("The project")
        return proposal
