"""What an offered file is to a project: a new text, a new version, or a colleague's work."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np

from bluejay.data.column import BLANK
from bluejay.data.layered_text import ANALYSES, LABELS, LayeredText
from bluejay.data.word_tags import tagged_everywhere
from bluejay.errors import InputError, UsageError
from bluejay.io.formats import FORMATS
from bluejay.io.options import ReadOptions
from bluejay.io.project import readings
from bluejay.io.project.editing import Edit, ProjectEditor
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import Reading, base_of, packed_base
from bluejay.io.text_file import TextFile
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.projects import colleagues, sent
from bluejay.pipeline.projects.adding import addition
from bluejay.pipeline.projects.holdings import Holdings, file_name
from bluejay.pipeline.projects.merging import merge_into, part_of
from bluejay.pipeline.projects.offers import Arrival, Offer, Options, is_unicode
from bluejay.pipeline.projects.proposal import Proposal
from bluejay.pipeline.projects.recognising import Overlap, overlaps
from bluejay.pipeline.projects.word_tags import merge_word_tags

INTERLINEAR = tuple(name for name, row in FORMATS.items() if row.file_class.takes_labels)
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
    own = [r for r in reversed(held.readings) if not related.keys().isdisjoint(r.texts)]
    copied = {
        r.id: text for r in own if (text := sent.copy_behind(held, r, offer, arrival)) is not None
    }
    if copied:
        arrival = arrival._replace(reading=arrival.reading._replace(is_copy=True))
    if not (offer.is_colleagues or _is_draft(arrival, own)):
        return _new_version(held, offer, arrival, related, own, copied)
    base = LayeredText.join(list(copied.values())) if len(copied) == len(own) > 0 else None
    return colleagues.from_draft(held, arrival, related, base)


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
        if related := _related(held, arrival, offer.version_of):
            last = next((r for r in held.readings if not related.keys().isdisjoint(r.texts)), None)
            is_kin = last is not None and last.format in ("", arrival.reading.format)
            wanted = _inherited(offer, last) if last and is_kin else offer.options
            if not same and wanted != options:
                with suppress(InputError, UsageError):  # it may no longer have such a tier
                    arrival = offer.read(wanted, held.lexicon)
                    related = _related(held, arrival, offer.version_of) or related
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


def _related(held: Holdings, arrival: Arrival, chosen: int | None) -> Related:
    """The same bytes are the same text, however they are read."""
    reading, text = arrival
    same = {n for r in held.readings if r.digest == reading.digest for n in r.texts}
    others = {n for r in held.readings if r.digest != reading.digest for n in r.texts}
    if chosen is not None:
        if chosen not in held.names:
            raise Refusal("That text is no longer in the project.")
        found = held.shelf.related(text, {chosen}) if len(text) else {}
        return found if chosen in found else _wholly(held, {chosen})
    if same and same.isdisjoint(others):
        return _wholly(held, same & held.names.keys())
    return held.shelf.related(text, held.named(reading.name) | same) if len(text) else {}


def _wholly(held: Holdings, texts: set[int]) -> Related:
    every = {number: np.ones(len(held.rows_of(number)), bool) for number in texts}
    return {number: Overlap(own, own, True) for number, own in every.items()}


def _is_draft(arrival: Arrival, own: list[Reading]) -> bool:
    """Whether it was made from the text, and is not the next version of the text's own file."""
    reading, text = arrival
    if any(r.digest == reading.digest for r in own):
        return False
    if reading.format in INTERLINEAR:
        return _is_flex_copy(reading) and any(r.format == "flex" and not r.is_copy for r in own)
    if any(r.format in INTERLINEAR for r in own):
        return True
    if named := [r for r in own if file_name(r.name) == file_name(reading.name)]:
        return reading.has_guesses and not named[-1].has_guesses
    return (
        reading.has_guesses
        or bool(text.checked.any())
        or any(_kind(r) != _kind(reading) for r in own)
    )


def _is_flex_copy(reading: Reading) -> bool:
    """FLEx imports only a part of one, and perhaps never sees it.

    If it were the base, the next export would seem to delete the rest.
    """
    return reading.format == "flex" and reading.is_copy


def _kind(reading: Reading) -> str:
    return PurePosixPath(reading.name).suffix.lower()


def _new_version(
    held: Holdings,
    offer: Offer,
    arrival: Arrival,
    related: Related,
    own: list[Reading],
    copied: Mapping[int, LayeredText],
) -> Proposal:
    """`own` are the readings that it replaces, the latest last."""
    (reading, text), project = arrival, held.project
    is_again = any(r.digest == reading.digest for r in own)
    proposal = Proposal("rereading" if is_again else "update", offer.name, held.basis)
    proposal.description = reading.description
    proposal.remarks += reading.warnings
    if own and own[-1].digest != reading.digest and _is_older(project, reading, own[-1]):
        proposal.remarks.append(
            f"This file is older than {own[-1].name}, which was read last. "
            "It may take back what was changed since."
        )
    starts = dict(copied)
    for old in (r for r in own if r.id not in copied and r.format == reading.format != "flex"):
        if (original := sent.original_behind(held, old, offer)) is not None:
            starts[old.id] = original
        elif old.is_copy:
            reading = reading._replace(is_copy=True)
    base = _replaced_bases(proposal, held, own, text, related, starts)
    if any(_holds_other_layers(r, reading) for r in own):
        base = None  # what this format lacks, nobody has deleted
    tiers = reading.options.get("tiers")
    is_whole = any(r.format == reading.format and r.options.get("tiers") != tiers for r in own)
    if copied and base is not None:  # a layer that only we lack was taken back since it was sent
        is_whole |= _layers(base) <= _layers(text)
    merge_into(
        proposal,
        held,
        {number: overlap.covered for number, overlap in related.items()},
        [text],
        base,
        merge_word_tags(proposal, held.lexicon, tagged_everywhere(text), {}),
        is_whole=is_whole,
    )
    new = reading._replace(texts=tuple(sorted(related))), packed_base(text), offer.packed
    proposal.steps.append(lambda edit: edit.add_reading(*new))
    return proposal


def _layers(text: LayeredText) -> set[str]:
    found = {name for header in text.headers for name, _ in header.translations}
    names = (*LABELS, *ANALYSES)
    return found | {n for n in names if text.layer(n).test(lambda c: c and c != BLANK).any()}


def _holds_other_layers(old: Reading, new: Reading) -> bool:
    if not old.format:
        return _kind(old) not in (_kind(new), ".txt", ".tok")
    if _is_flex_copy(old) and not new.is_copy:
        return True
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
    starts: Mapping[int, LayeredText],
) -> LayeredText | None:
    """What a new version covers of the earlier readings. The rest stays the base of its part.

    `starts` has, by a reading's id, what the version descends from if that is not its file.
    """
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
        part = base if covered.all() else base.take(np.flatnonzero(covered))
        start = part_of([starts[reading.id]], part) if reading.id in starts else None
        parts.append(part if start is None else start)
        if not covered.all():
            rest = packed_base(base.take(np.flatnonzero(~covered)))
            proposal.steps.append(partial(Edit.add_reading, reading=reading, base=rest))
    return LayeredText.join(parts) if parts else None
