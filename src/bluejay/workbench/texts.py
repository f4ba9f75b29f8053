"""What the files on the command line are to a project."""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError
from bluejay.io.corpus_file import Opening
from bluejay.io.formats import FORMATS, files_in, format_of
from bluejay.io.options import ReadOptions
from bluejay.io.project.editing import Project
from bluejay.io.project.readings import Reading, readings
from bluejay.io.source import Source
from bluejay.io.text_file import TextFile
from bluejay.pipeline.projects.holdings import Holdings
from bluejay.pipeline.projects.offers import Arrival, Offer, collected_warnings
from bluejay.pipeline.projects.recognising import Shelf
from bluejay.pipeline.projects.updating import propose, recognised

log = logging.getLogger(__name__)


class Named(NamedTuple):
    new: list[tuple[Arrival, bytes | None]]
    """The texts to add, each with its packed file."""
    others: list[Offer]
    """The versions of texts that the project has, or is about to have, and colleagues' work."""


def first_texts(
    paths: Sequence[Path], project: Path, options: ReadOptions, lexicon: Lexicon | None
) -> Named:
    with collected_warnings() as warnings:
        parts = Source.of(paths, options, lexicon).split()
        offers = (_offer(part.files[0].file, project, options) for part in parts)
        return _sorted(
            (o, o.arrival(part, warnings)) for o, part in zip(offers, parts, strict=True)
        )


def more_texts(paths: Sequence[Path], project: Project, options: ReadOptions) -> Named:
    """A file that the project has seen is passed over, so the same command can always be run."""
    held, past = Holdings(project), readings(project, past=True)
    seen = {digest for (digest,) in project.rows("SELECT digest FROM current_colleagues")}
    files = [TextFile.at(path, options.encoding) for path in files_in(paths)]
    offers = []
    for offer in (_offer(file, project.path, options) for file in files):
        if offer.digest not in seen and _is_news(offer, held, past, project):
            offers.append(offer)
        seen.add(offer.digest)
    company = _raw_texts(files, options, held.lexicon) if offers else None
    fresh, others = [], []
    for offer in (replace(offer, company=company) for offer in offers):
        if offer.is_project or (found := recognised(held, offer))[1]:
            others.append(offer)
        elif any(r.name == offer.name and held.names.keys().isdisjoint(r.texts) for r in past):
            log.info("Leaving out %s, which you removed. The Files page can add it", offer.name)
        else:
            fresh.append((offer, found[0]))
    new, later = _sorted(fresh)
    return Named(new, others + later)


def _sorted(read: Iterable[tuple[Offer, Arrival]]) -> Named:
    """A folder may hold several versions of one text. The first is added, and the others wait."""
    named, shelf, digests = Named([], []), Shelf(), set()
    for offer, arrival in read:
        if offer.digest in digests or not len(arrival.text):
            continue
        digests.add(offer.digest)
        if shelf.related(arrival.text):
            named.others.append(offer)
        else:
            shelf.add(len(named.new), arrival.text)
            named.new.append((arrival, None if offer.is_project else offer.packed))
    return named


def _is_news(offer: Offer, held: Holdings, past: Sequence[Reading], project: Project) -> bool:
    if same := next((r for r in held.readings if r.digest == offer.digest), None):
        if not same.format and not offer.is_project and _completed(offer, same, held, project):
            return False
        return not offer.options.items() <= same.options.items()
    if any(reading.digest == offer.digest for reading in past):
        cause = "which you have replaced or removed. The Files page can take it again"
        log.info("Leaving out %s, %s", offer.name, cause)
        return False
    return True


def _completed(offer: Offer, reading: Reading, held: Holdings, project: Project) -> bool:
    """Format 1 kept no file and no options. These are the ones if they give the same text."""
    with suppress(InputError):
        if not propose(held, offer).changes:
            whole = recognised(held, offer)[0].reading
            project.complete(whole._replace(texts=reading.texts, id=reading.id), offer.packed)
            return True
    return False


def _raw_texts(files: Sequence[TextFile], options: ReadOptions, lexicon: Lexicon) -> Source | None:
    formats = (options.input_format or format_of(Opening.of(file)) for file in files)
    raw = [f for f, n in zip(files, formats, strict=True) if FORMATS[n].file_class.needs_tokenizer]
    with suppress(InputError):  # the file's own reading will say why, if it is read
        return Source.of_files(raw, options, lexicon) if raw[1:] else None
    return None


def _offer(file: TextFile, project: Path, options: ReadOptions) -> Offer:
    """Under a name that stays the same wherever the command is run, and when the folder moves."""
    name = file.name
    with suppress(ValueError):  # Windows has no relative path to another drive
        name = os.path.relpath(name, project.parent) if Path(name).exists() else name
    return Offer.of(file, Path(name).as_posix().encode(errors="replace").decode(), options)
