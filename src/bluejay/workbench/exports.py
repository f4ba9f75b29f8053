"""The files that a person takes out of the workbench."""

import tempfile
from base64 import b64encode
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.universal_tags import as_xpos
from bluejay.data.word_tags import with_word_tags
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import readings, stored_file
from bluejay.io.sheet import write_table
from bluejay.io.writing import composed_conllu, copies
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.pipeline.projects.holdings import file_name
from bluejay.pipeline.projects.offers import Offer, collected_warnings
from bluejay.pipeline.projects.sent import NAME_MARK, remember
from bluejay.workbench.snapshot import Snapshot
from bluejay.workbench.workbench import Stale, Workbench


def checked_sentences(path: Path, snapshot: Snapshot) -> bytes:
    """A finished treebank."""
    ids = snapshot.outline.ids[snapshot.outline.checked].tolist()
    if not ids:
        raise Refusal("No sentence is checked yet.")
    with closing(ProjectReader(path)) as project:
        return composed_conllu(project.corpus(ids))


def all_sentences(path: Path, snapshot: Snapshot) -> bytes:
    return composed_conllu(drafted(path, snapshot))


def drafted(path: Path, snapshot: Snapshot) -> LayeredText:
    """A draft as `parse` writes it, in which each guess is recorded as one."""
    with closing(ProjectReader(path)) as project:
        given = project.corpus(snapshot.outline.ids.tolist())
    draft = snapshot.whole.text
    cells = {name: draft.layer(name) for name in LABELS}
    given = with_word_tags(given, snapshot.lexicon, snapshot.whole.keys)
    guessed = provenance.with_guesses(given, cells)
    sure = {**given.confidences, **draft.confidences}
    return replace(guessed, confidences=sure, sources=draft.sources)


def written_back(workbench: Workbench, number: int, clean: bool) -> dict[str, Any]:
    """A copy of the file of one reading, with the labels of its texts, and what goes with it."""
    with workbench.lock:
        path, snapshot = workbench.project.path, workbench.snapshot()
    with closing(ProjectReader(path)) as project:
        reading = next((own for own in readings(project) if own.id == number), None)
        if not reading or not (data := stored_file(project, reading.digest)):
            raise Stale("That text")
    text = drafted(path, snapshot).take(np.isin(snapshot.outline.texts, reading.texts).nonzero()[0])
    with Offer(reading.name, data).opened(reading.options) as source:
        with collected_warnings() as said:
            made = copies(source, provenance.accepted(text) if clean else text, snapshot.lexicon)
        ending, copy = next(iter(made.items()))
        unaccepted = copies(source, text, snapshot.lexicon)[ending] if clean else copy
    with workbench.lock:
        remember(workbench.project, reading, made[ending], unaccepted)
    stem = file_name(reading.name).partition(".")[0].removesuffix(NAME_MARK) + NAME_MARK
    files = [{"name": stem + end, "bytes": b64encode(own).decode()} for end, own in made.items()]
    return {"files": files, "warnings": said}


def lexicon(snapshot: Snapshot) -> bytes:
    """Each word with every tag that a person gave it, as a table that `--lexicon` reads."""
    text, given = snapshot.whole.text, snapshot.whole.given_tag
    names = {as_xpos(name): name for name in snapshot.lexicon.tag_map}
    names = {name: name for name in snapshot.whole.text_tags} | names
    tags = text.xpos.combine(
        text.upos, lambda xpos, upos: names.get(xpos, xpos if upos == BLANK else upos)
    )
    pairs = set(zip(snapshot.whole.keys.take(given), tags.take(given), strict=True))
    pairs = {(word, tag) for word, tag in pairs if any(map(str.isalpha, word))}
    pairs |= {(word, tag) for word, (tag,) in snapshot.lexicon.everywhere.items()}
    if not (rows := sorted(pairs)):
        raise Refusal("No word is tagged yet.")
    with tempfile.TemporaryDirectory() as folder:
        write_table([("word", "tag"), *rows], path := Path(folder, "lexicon.csv"))
        return path.read_bytes()
