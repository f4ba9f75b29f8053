"""The files that a person takes out of the workbench."""

from base64 import b64encode
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.enhanced import with_whole_graphs
from bluejay.data.layered_text import ANALYSES, LABELS, LayeredText
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.data.word_tags import with_word_tags
from bluejay.io.project.reading import ProjectReader
from bluejay.io.project.readings import readings, stored_file
from bluejay.io.sheet import table_bytes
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
        return composed_conllu(with_whole_graphs(project.corpus(ids)))


def all_sentences(path: Path, snapshot: Snapshot) -> bytes:
    return composed_conllu(with_whole_graphs(drafted(path, snapshot)))


def drafted(path: Path, snapshot: Snapshot) -> LayeredText:
    """A draft as `parse` writes it, in which each guess is recorded as one."""
    with closing(ProjectReader(path)) as project:
        given = project.corpus(snapshot.outline.ids.tolist())
    draft = snapshot.whole.text
    cells = {name: draft.layer(name) for name in (*LABELS, "gloss")}
    given = with_word_tags(given, snapshot.lexicon, snapshot.whole.keys)
    given = provenance.without_guesses(given, ANALYSES)
    given = replace(given, morphemes=draft.morphemes)  # each names its own guessed cells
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
        # The entries as their program has them, with no name that was changed here.
        listed = replace(snapshot.lexicon, lexemes=project.given_lexicon().lexemes)
    text = drafted(path, snapshot).take(np.isin(snapshot.outline.texts, reading.texts).nonzero()[0])
    with Offer(reading.name, data).opened(reading.options) as source:
        with collected_warnings() as said:
            made = copies(source, provenance.accepted(text) if clean else text, listed)
        ending, copy = next(iter(made.items()))
        unaccepted = copies(source, text, listed)[ending] if clean else copy
    with workbench.lock:
        remember(workbench.project, reading, made[ending], unaccepted)
    stem = file_name(reading.name).partition(".")[0].removesuffix(NAME_MARK) + NAME_MARK
    files = [{"name": stem + end, "bytes": b64encode(own).decode()} for end, own in made.items()]
    return {"files": files, "warnings": said}


def lexicon(snapshot: Snapshot) -> bytes:
    """Each word with every tag that a person gave it, as a table that `--lexicon` reads.

    Beside a name of their own stands its UPOS, unless that is only a guess.
    """
    whole, listed = snapshot.whole, snapshot.lexicon
    text, given = whole.text, whole.given_tag
    names = {as_xpos(name): name for name in (*whole.text_tags, *listed.tags, *listed.tag_map)}
    tags = text.xpos.combine(
        text.upos, lambda xpos, upos: names.get(xpos, xpos if upos == BLANK else upos)
    )
    pairs = set(zip(whole.keys.take(given), tags.take(given), strict=True))
    pairs = {(word, tag) for word, tag in pairs if any(map(str.isalpha, word))}
    pairs |= {(word, tag) for word, (tag,) in listed.everywhere.items()}
    if not pairs:
        raise Refusal("No word is tagged yet.")
    stated = provenance.status(text, "upos") == provenance.GIVEN
    beside = Counter(zip(tags.take(stated), text.upos.take(stated), strict=True))
    kinds = dict(pair for pair, _ in reversed(beside.most_common()) if pair[1] in UPOS)
    rows = [(word, tag, listed.upos(tag) or kinds.get(tag, "")) for word, tag in sorted(pairs)]
    return table_bytes([("word", "tag", "upos"), *rows], ".csv")
