"""The copies that were sent back to a linguist's own program, and what a new file descends from.

A file may come from a copy or from the original, whatever its name. Its changes count from there.
"""

import hashlib
import re
from collections import Counter

from bluejay.data.layered_text import LayeredText
from bluejay.io.merging import merge_texts
from bluejay.io.project.editing import ProjectEditor
from bluejay.io.project.reading import persons_part
from bluejay.io.project.readings import Reading, base_of, readings, stored_file
from bluejay.pipeline.projects.holdings import Holdings, file_name
from bluejay.pipeline.projects.offers import Arrival, Offer

NAME_MARK = "-bluejay"
_SETTING = "copies of {}"
_MOST_COPIES = 10


def remember(project: ProjectEditor, original: Reading, copy: bytes, unaccepted: bytes) -> None:
    """The last is the copy with its guesses still marked, since the project never accepted them."""
    name = _SETTING.format(original.digest)
    new = [hashlib.sha256(data).hexdigest() for data in (copy, unaccepted)]
    for digest, data in dict(zip(new, (copy, unaccepted), strict=True)).items():
        project.keep_file(digest, data)
    if new not in (known := project.setting(name, [])):
        project.set(name, [*known, new][-_MOST_COPIES:])


def copy_behind(
    held: Holdings, original: Reading, offer: Offer, arrival: Arrival
) -> LayeredText | None:
    """What the project's copy of a file had, if the offer descends from one."""
    copies = held.project.setting(_SETTING.format(original.digest), [])
    if not copies or arrival.reading.format != original.format or offer.digest == original.digest:
        return None
    new, rival, found = _lines(offer.data), _lines(_file(held, original.digest)), None
    is_named = NAME_MARK in file_name(offer.name) and NAME_MARK not in file_name(original.name)
    for digest, unaccepted in copies:
        own = _lines(_file(held, digest))
        if _distance(new, own) >= _distance(new, rival) + (is_named and found is None):
            continue
        sent = Offer(original.name, _file(held, unaccepted))
        text = persons_part(sent.read(arrival.reading.options, held.lexicon).text)
        # Someone may have typed a few of its labels into the original. Nobody types our records.
        if any(b"bluejay" in line for line in (own - rival) & new) or not (
            merge_texts(persons_part(arrival.text), text, base_of(held.project, [original])).changes
        ):
            rival, found = own, text
    return found


def original_behind(held: Holdings, copy: Reading, offer: Offer) -> LayeredText | None:
    """What the file had before a copy took its place, if the offer descends from that instead."""
    if not copy.is_copy:
        return None
    for old in readings(held.project, past=True):
        if not old.is_copy and old.format == copy.format and {*old.texts} & {*copy.texts}:
            new = _lines(offer.data)
            before, since = (_distance(new, _lines(_file(held, r.digest))) for r in (old, copy))
            return base_of(held.project, [old]) if before < since else None
    return None


def _file(held: Holdings, digest: str) -> bytes:
    return stored_file(held.project, digest) or b""


def _lines(data: bytes) -> Counter[bytes]:
    """Each XML tag begins one, however the file was indented when it was saved."""
    return Counter(filter(None, map(bytes.strip, re.split(rb"[\n<]", data))))


def _distance(one: Counter[bytes], other: Counter[bytes]) -> int:
    return (one - other).total() + (other - one).total()
