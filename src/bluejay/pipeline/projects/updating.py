"""What an offered file is to a project: a new text, a new version, or a colleague's work."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from bluejay.data.layered_text import LayeredText
from bluejay.data.word_tags import tagged_everywhere
from bluejay.errors import InputError, UsageError
from bluejay.io.formats import FORMATS
from bluejay.io.options import ReadOptions
from bluejay.io.project import readings
from bluejay.io.project.editing import Edit, ProjectEditor
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import Reading, base_of, packed_base
from bluejay.io.text_file import TextFile
from bluejay.pipeline.projects import colleagues
from bluejay.pipeline.projects.adding import addition
from bluejay.pipeline.projects.holdings import Holdings, file_name
from bluejay.pipeline.projects.merging import merge_into
from bluejay.pipeline.projects.offers import Arrival, Offer, Options, is_unicode
from bluejay.pipeline.projects.proposal import Proposal
from bluejay.pipeline.projects.recognising import Overlap, overlaps
from bluejay.pipeline.projects.word_tags import merge_word_tags

INTERLINEAR = tuple(name for name, row in FORMATS.items() if row.file_class.takes_labels)
COPIES = "copies"
"""The setting with the digests of the copies that were written back from the project."""
_MOST_TRIES = 3

Related = dict[int, Overlap]


def update(project: ProjectEditor, path: Path, options: ReadOptions | None = None) -> Proposal:
    """Read a file, work out what it changes, and make that one edit."""
    offer = Offer.of(TextFile.at(path), path.name, options or ReadOptions())
    (proposal := propose(Holdings(project), offer)).apply(project)
    return proposal


def propose(held: Holdings, offer: Offer, *, separately: bool = False) -> Proposal:
    if offer.is_project:
        with offer.on_disk() as path, colleagues.foreign_project(path, offer.name) as theirs:
            return colleagues.from_project(held, theirs, offer.digest)
    arrival, related = recognised(held, offer)
    if not len(arrival.text):
        raise InputError(f"{offer.name}: there are no words")
    if separately or not related:
        return addition(held, [(arrival, offer.packed)])
    if not (offer.is_colleagues or _is_draft(held, arrival, related)):
        proposal = _new_version(held, offer, arrival, related)
        if arrival.reading.format != "flex" or not _is_our_copy(held, offer, proposal):
            return proposal
    return colleagues.from_draft(held, arrival, related)


def recognised(held: Holdings, offer: Offer) -> tuple[Arrival, Related]:
    """The file, read as its earlier version was. Which one that is shows only once it is read."""
    same = [r for r in held.readings if r.digest == offer.digest]
    suffix = PurePosixPath(offer.name).suffix
    alike = [r for r in held.readings if PurePosixPath(r.name).suffix == suffix]
    alike.sort(key=lambda reading: file_name(reading.name) != file_name(offer.name))
    ways = _distinct(_inherited(offer, reading) for reading in same[:1] or alike)[:_MOST_TRIES]
    for options in ways if same else _distinct([*ways, offer.options]):
        try:
            arrival = offer.read(options, held.lexicon)
        except (InputError, UsageError):
            if same:
                raise
            continue
        if related := _related(held, arrival):
            last = next((r for r in held.readings if not related.keys().isdisjoint(r.texts)), None)
            is_kin = last is not None and last.format in ("", arrival.reading.format)
            wanted = _inherited(offer, last) if last and is_kin else offer.options
            if not same and wanted != options:
                with suppress(InputError, UsageError):  # it may no longer have such a tier
                    arrival = offer.read(wanted, held.lexicon)
                    related = _related(held, arrival) or related
            return arrival, related
    return offer.read(offer.options, held.lexicon), {}


def _distinct(ways: Iterable[Options]) -> list[Options]:
    return list({repr(sorted(way.items())): way for way in ways}.values())


def _inherited(offer: Offer, reading: Reading) -> Options:
    """An old encoding would garble a file that has been saved as Unicode since."""
    if offer.is_exact:
        return offer.options
    kept = dict(reading.options)
    if "encoding" in kept and offer.digest != reading.digest and is_unicode(offer.data):
        del kept["encoding"]
    return {**kept, **offer.options}


def _related(held: Holdings, arrival: Arrival) -> Related:
    """The same bytes are the same text, however they are read."""
    reading, text = arrival
    same = {n for r in held.readings if r.digest == reading.digest for n in r.texts}
    others = {n for r in held.readings if r.digest != reading.digest for n in r.texts}
    if same and same.isdisjoint(others):
        every = {n: np.ones(len(held.rows_of(n)), bool) for n in same & held.names.keys()}
        return {number: Overlap(own, own, True) for number, own in every.items()}
    return held.shelf.related(text, held.named(reading.name) | same) if len(text) else {}


def _is_draft(held: Holdings, arrival: Arrival, related: Related) -> bool:
    """Whether it was made from the text, and is not the next version of the text's own file."""
    reading, text = arrival
    own = [r for r in held.readings if not related.keys().isdisjoint(r.texts)]
    if reading.format in INTERLINEAR or any(r.digest == reading.digest for r in own):
        return False
    if any(r.format in INTERLINEAR for r in own):
        return True
    if named := [r for r in own if file_name(r.name) == file_name(reading.name)]:
        return reading.has_guesses and not named[0].has_guesses
    return (
        reading.has_guesses
        or bool(text.checked.any())
        or any(_kind(r) != _kind(reading) for r in own)
    )


def _is_our_copy(held: Holdings, offer: Offer, update: Proposal) -> bool:
    """One that nobody has worked on. FLEx imports only a part of it, and perhaps never sees it.

    If it were the base, the next export would seem to delete the rest.
    """
    return update.kind == "update" and (
        offer.digest in held.project.setting(COPIES, [])
        or (b'type="bluejay-' in offer.data and not update.changes)
    )


def _kind(reading: Reading) -> str:
    return PurePosixPath(reading.name).suffix.lower()


def _new_version(held: Holdings, offer: Offer, arrival: Arrival, related: Related) -> Proposal:
    (reading, text), project = arrival, held.project
    own = [r for r in reversed(held.readings) if not related.keys().isdisjoint(r.texts)]
    is_again = any(r.digest == reading.digest for r in own)
    proposal = Proposal("rereading" if is_again else "update", offer.name, held.basis)
    proposal.description = reading.description
    proposal.remarks += reading.warnings
    if own and own[-1].digest != reading.digest and _is_older(project, reading, own[-1]):
        proposal.remarks.append(
            f"This file is older than {own[-1].name}, which was read last. "
            "It may take back what was changed since."
        )
    base = _replaced_bases(proposal, held, own, text, related)
    if any(_holds_other_layers(r, reading) for r in own):
        base = None  # what this format lacks, nobody has deleted
    tiers = reading.options.get("tiers")
    merge_into(
        proposal,
        held,
        {number: overlap.covered for number, overlap in related.items()},
        [text],
        base,
        merge_word_tags(proposal, held.lexicon, tagged_everywhere(text), {}),
        is_whole=any(r.format == reading.format and r.options.get("tiers") != tiers for r in own),
    )
    new = reading._replace(texts=tuple(sorted(related))), packed_base(text), offer.packed
    proposal.steps.append(lambda edit: edit.add_reading(*new))
    return proposal


def _holds_other_layers(old: Reading, new: Reading) -> bool:
    if not old.format:
        return _kind(old) not in (_kind(new), ".txt", ".tok")
    return old.format not in (new.format, "raw", "tokenized")


def _is_older(project: ProjectReader, reading: Reading, last: Reading) -> bool:
    if any(earlier.digest == reading.digest for earlier in readings.readings(project, past=True)):
        return True
    return bool(reading.modified and last.modified and reading.modified < last.modified - 60)


def _replaced_bases(
    proposal: Proposal,
    held: Holdings,
    own: list[Reading],
    text: LayeredText,
    related: Mapping[int, Overlap],
) -> LayeredText | None:
    """What a new version covers of the earlier readings. The rest stays the base of its part."""
    bases = [base_of(held.project, [reading]) for reading in own]
    is_all = all(overlap.covered.all() for overlap in related.values())
    if is_all and all(n in related or n not in held.names for r in own for n in r.texts):
        masks = [np.ones(len(base), bool) for base in bases]
    else:
        masks = [o.covered for o in overlaps(bases, text, [True] * len(own))] if own else []
    parts = []
    for reading, base, covered in zip(own, bases, masks, strict=True):
        if not covered.any():
            continue
        proposal.steps.append(partial(Edit.remove_reading, id=reading.id))
        if covered.all():
            parts.append(base)
        else:
            parts.append(base.take(np.flatnonzero(covered)))
            rest = packed_base(base.take(np.flatnonzero(~covered)))
            proposal.steps.append(partial(Edit.add_reading, reading=reading, base=rest))
    return LayeredText.join(parts) if parts else None
