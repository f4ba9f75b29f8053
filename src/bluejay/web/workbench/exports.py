"""The files that a person takes out of the workbench."""

import tempfile
from contextlib import closing
from pathlib import Path

from bluejay.data import provenance
from bluejay.data.column import BLANK
from bluejay.data.corpus import Corpus
from bluejay.data.spelling import compose
from bluejay.io.project.reading import ProjectReader, with_word_tags
from bluejay.io.sheet import write_table
from bluejay.io.writing import serialize
from bluejay.web.workbench.sentence import Refusal
from bluejay.web.workbench.snapshot import Snapshot


def checked_sentences(path: Path, snapshot: Snapshot) -> bytes:
    """A finished treebank, with none of our MISC keys."""
    ids = snapshot.outline.ids[snapshot.outline.checked].tolist()
    if not ids:
        raise Refusal("No sentence is checked yet.")
    with closing(ProjectReader(path)) as project:
        return _conllu(provenance.clean(project.corpus(ids)))


def all_sentences(path: Path, snapshot: Snapshot) -> bytes:
    """A draft as `parse` writes it, in which each guess is recorded as one."""
    with closing(ProjectReader(path)) as project:
        given = project.corpus(snapshot.outline.ids.tolist())
    draft = snapshot.whole
    columns = {name: draft.columns[name] for name in provenance.LABELS}
    guessed = provenance.write_guesses(
        with_word_tags(given, snapshot.word_tags, snapshot.lexicon),
        {name: column for name, column in columns.items() if column.annotated.any()},
        tag_confidence=draft.tag_confidence,
        head_confidence=draft.head_confidence,
    )
    return _conllu(guessed)


def _conllu(corpus: Corpus) -> bytes:
    """CoNLL-U must be in NFC, and FLEx and some keyboards give NFD."""
    return compose(serialize(corpus).decode()).encode()


def lexicon(snapshot: Snapshot) -> bytes:
    """Each word with every tag that a person gave it, as a table that `--lexicon` reads."""
    columns, given = snapshot.whole.columns, snapshot.whole.given_tag
    names = {"_".join(name.split()): name for name in snapshot.lexicon.tag_map}
    names = {name: name for name in snapshot.whole.text_tags} | names
    tags = columns["xpos"].combine(
        columns["upos"], lambda xpos, upos: names.get(xpos, xpos if upos == BLANK else upos)
    )
    pairs = set(zip(columns["key"].take(given), tags.take(given), strict=True))
    pairs = {(word, tag) for word, tag in pairs if any(map(str.isalpha, word))}
    if not (rows := sorted(pairs | snapshot.word_tags.items())):
        raise Refusal("No word is tagged yet.")
    with tempfile.TemporaryDirectory() as folder:
        write_table([("word", "tag"), *rows], path := Path(folder, "lexicon.csv"))
        return path.read_bytes()
