"""The files that a person takes out of the workbench."""

import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LABELS
from bluejay.data.universal_tags import as_xpos
from bluejay.data.word_tags import with_word_tags
from bluejay.io.project.reading import ProjectReader
from bluejay.io.sheet import write_table
from bluejay.io.writing import composed_conllu
from bluejay.pipeline.editing.sentence import Refusal
from bluejay.workbench.snapshot import Snapshot


def checked_sentences(path: Path, snapshot: Snapshot) -> bytes:
    """A finished treebank."""
    ids = snapshot.outline.ids[snapshot.outline.checked].tolist()
    if not ids:
        raise Refusal("No sentence is checked yet.")
    with closing(ProjectReader(path)) as project:
        return composed_conllu(project.corpus(ids))


def all_sentences(path: Path, snapshot: Snapshot) -> bytes:
    """A draft as `parse` writes it, in which each guess is recorded as one."""
    with closing(ProjectReader(path)) as project:
        given = project.corpus(snapshot.outline.ids.tolist())
    draft = snapshot.whole.text
    cells = {name: draft.layer(name) for name in LABELS}
    given = with_word_tags(given, snapshot.lexicon, snapshot.whole.keys)
    guessed = provenance.with_guesses(given, cells)
    sure = {**given.confidences, **draft.confidences}
    return composed_conllu(replace(guessed, confidences=sure, sources=draft.sources))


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
