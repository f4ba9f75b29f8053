"""Reading a project, also while the workbench has it open."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.tagsets import UPOS
from bluejay.io.conll import parse_conllu
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.guessing import Opening
from bluejay.io.project.database import SUFFIX, connect, has_project_header, plain_errors
from bluejay.io.raw.tokenizer import Tokenizer

SENTENCES_AT_ONCE = 500
"""An edit waits for a running query, so each is kept short."""


class Version(NamedTuple):
    """A sentence as one edit left it."""

    text: int
    place: float
    words: int
    checked: bool
    conllu: str
    guesses: bytes | None = None
    score: str | None = None


class ProjectReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection = connect(path)

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with plain_errors(self.path):
            return self._connection.execute(query, values).fetchall()

    def setting(self, name: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    def versions(self, ids: Sequence[int]) -> Iterator[Version]:
        columns = ", ".join(f"sentences.{name}" for name in Version._fields)
        query = f"SELECT {columns} FROM json_each(?) JOIN sentences ON sentences.id = value"
        for start in range(0, len(ids), SENTENCES_AT_ONCE):
            wanted = json.dumps(ids[start : start + SENTENCES_AT_ONCE])
            yield from map(Version._make, self.rows(f"{query} ORDER BY key", wanted))

    def corpus(self, ids: Sequence[int]) -> Corpus:
        """These sentences, with only the cells that a person filled."""
        versions = list(self.versions(ids))
        corpus = parse_conllu("".join(version.conllu for version in versions), str(self.path))
        return provenance.with_checked(corpus, np.flatnonzero([v.checked for v in versions]))

    def word_tags(self) -> dict[str, str]:
        """The words that were tagged everywhere, by their `Lexicon.key`, the latest last."""
        return dict(self.rows("SELECT word, tag FROM current_word_tags ORDER BY id"))

    def own_tags(self) -> dict[str, str]:
        """The tag names that were made up in the workbench, and their UPOS tags."""
        return dict(self.rows("SELECT tag, upos FROM current_own_tags ORDER BY id"))

    def given_lexicon(self) -> Lexicon:
        saved = self.setting("lexicon")
        return Lexicon.from_json(saved) if saved else Lexicon({})


class ProjectFile(CorpusFile):
    """A project as a corpus: a person's labels, and none of the workbench's guesses."""

    is_plain_text = False

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return has_project_header(opening.data) or opening.suffix == SUFFIX

    def read(self, tokenizer: Tokenizer | None) -> Iterator[Corpus]:
        with closing(ProjectReader(self.file.path)) as project:
            ids = [id for (id,) in project.rows("SELECT id FROM current_sentences ORDER BY place")]
            lexicon = with_own_tags(project.given_lexicon(), project.own_tags())
            corpus = with_word_tags(project.corpus(ids), project.word_tags(), lexicon)
        yield corpus


def with_own_tags(lexicon: Lexicon, own_tags: Mapping[str, str]) -> Lexicon:
    return replace(lexicon, tag_map={**lexicon.tag_map, **own_tags})


def tag_cells(tag: str, lexicon: Lexicon) -> tuple[str, str]:
    """The UPOS and XPOS that a tag name stands for."""
    return (tag, BLANK) if tag in UPOS else (lexicon.upos(tag) or "X", "_".join(tag.split()))


def with_word_tags(corpus: Corpus, word_tags: Mapping[str, str], lexicon: Lexicon) -> Corpus:
    """Tag the untagged occurrences of each word.

    A word that a person has also tagged otherwise somewhere is ambiguous, and is left open.
    """
    if not word_tags:
        return corpus
    word = corpus.form.map(lexicon.key).index_in(list(word_tags))
    cells = [*(tag_cells(tag, lexicon) for tag in word_tags.values()), (BLANK, BLANK)]
    upos, xpos = (Column.coded(word, names) for names in zip(*cells, strict=True))
    has_upos, has_xpos = corpus.upos.annotated, corpus.xpos.annotated
    differs = np.where(has_upos, ~corpus.upos.equals(upos), has_xpos & ~corpus.xpos.equals(xpos))
    filled = ~has_upos & ~np.isin(word, word[differs])
    return replace(
        corpus,
        upos=upos.where(filled, corpus.upos),
        xpos=xpos.where(filled & ~has_xpos, corpus.xpos),
    )
