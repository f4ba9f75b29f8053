"""Reading a project, also while the workbench has it open."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from bluejay.data import provenance
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.renaming.kinds import Renaming
from bluejay.data.renaming.lexicon import renamed_lexicon
from bluejay.data.word_tags import with_word_tags
from bluejay.io.comments import SENT_ID
from bluejay.io.conll import ConlluFile, parse_conllu
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.project.database import connect, damaged, plain_errors
from bluejay.io.project_signature import SUFFIX, has_project_header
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


def persons_part(text: LayeredText) -> LayeredText:
    """Without guessed labels, and without the tags that words have by being tagged everywhere."""
    return provenance.without_word_tags(provenance.without_guesses(text))


def sentence_lines(text: LayeredText) -> bytes:
    """CoNLL-U without the lines that belong to no sentence."""
    bare = [h._replace(before="", after="") if h.before or h.after else h for h in text.headers]
    return ConlluFile.serialize(replace(text, headers=bare))


def versions_of(text: LayeredText) -> list[Version]:
    """What a project stores of some sentences. Their text and place are yet to be set."""
    given = persons_part(text)
    unmarked = provenance.with_checked(given, np.flatnonzero(text.checked).tolist(), False)
    blocks = sentence_lines(unmarked).decode().split("\n\n")[:-1]
    rows = zip(np.diff(text.offsets).tolist(), text.headers, blocks, strict=True)
    return [Version(0, 0, n, h.checked, f"{h.before}{block}\n\n{h.after}") for n, h, block in rows]


def _parted(conllu: str) -> tuple[str, str, str]:
    """A version's sentence, between the lines that stand before and after it."""
    gap = conllu.rfind("\n\n", 0, f"\n{conllu}".find("\n1\t"))
    start = gap + 2 if gap >= 0 else 0
    end = conllu.find("\n\n", start) + 2
    return conllu[:start], conllu[start:end], conllu[end:]


class ProjectReader:
    def __init__(self, path: Path, connection: sqlite3.Connection | None = None) -> None:
        self.path = path
        self._connection = connection or connect(path)
        self._renamed: dict[tuple[str, ...], Lexicon] = {}

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with plain_errors(self.path):
            return self._connection.execute(query, values).fetchall()

    def setting(self, name: str, default: Any = None) -> Any:
        found = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    @property
    def position(self) -> int:
        """The number of the last edit that is not undone."""
        return self.rows("SELECT position FROM history")[0][0]

    def texts(self) -> dict[int, str]:
        """The name of each text, in their order."""
        return dict(self.rows("SELECT id, name FROM current_texts ORDER BY id"))

    def sentence_versions(self) -> list[int]:
        """The current ones, in their order."""
        return [id for (id,) in self.rows("SELECT id FROM current_sentences ORDER BY text, place")]

    def text_of_each_sentence(self) -> list[str]:
        """The name of its text, in the order of `sentence_versions`."""
        names, query = self.texts(), "SELECT text FROM current_sentences ORDER BY text, place"
        return [names[text] for (text,) in self.rows(query)]

    def sentence_ids(self, holding: str = "") -> set[str]:
        """At least those that hold some text, which are much quicker to find than all."""
        comments = "substr(conllu, 1, instr(conllu, char(10) || '1'))"
        rows = self.rows(
            f"SELECT {comments} FROM current_sentences WHERE instr(conllu, ?)", holding
        )
        return {found.strip() for (lines,) in rows for found in SENT_ID.findall(lines)}

    def has_guessed_breaks(self) -> bool:
        query = "SELECT 1 FROM current_sentences WHERE instr(conllu, 'FormGuess=') LIMIT 1"
        return bool(self.rows(query))

    def guessed_splits(self, ids: Sequence[int]) -> dict[int, int]:
        """For those of these versions whose words are bluejay's guess, the one that it split."""
        query = "SELECT sentence, original FROM json_each(?) JOIN guessed_splits ON sentence=value"
        return dict(self.rows(query, json.dumps(ids)))

    def versions(self, ids: Sequence[int]) -> Iterator[Version]:
        columns = ", ".join(f"sentences.{name}" for name in Version._fields)
        query = f"SELECT {columns} FROM json_each(?) JOIN sentences ON sentences.id = value"
        for start in range(0, len(ids), SENTENCES_AT_ONCE):
            wanted = json.dumps(ids[start : start + SENTENCES_AT_ONCE])
            yield from map(Version._make, self.rows(f"{query} ORDER BY key", wanted))

    def corpus(self, ids: Sequence[int]) -> LayeredText:
        return self.corpus_of(list(self.versions(ids)))

    def corpus_of(self, versions: Sequence[Version]) -> LayeredText:
        """These sentences, with only the labels that a person gave to their tokens."""
        parts = [_parted(version.conllu) for version in versions]
        corpus = parse_conllu("".join(sentence for _, sentence, _ in parts), str(self.path))
        if len(corpus) != len(parts):
            raise damaged(self.path, "a sentence has no words")
        headers = [
            header._replace(before=before, after=after) if before or after else header
            for header, (before, _, after) in zip(corpus.headers, parts, strict=True)
        ]
        corpus = replace(corpus, headers=headers)
        checked = (at for at, version in enumerate(versions) if version.checked)
        return provenance.with_morpheme_tags(provenance.with_checked(corpus, checked))

    def word_tags(self) -> dict[str, str]:
        """The words that were tagged everywhere, by their `Lexicon.key`, the latest last."""
        return dict(self.rows("SELECT word, tag FROM current_word_tags ORDER BY id"))

    def own_tags(self) -> dict[str, str]:
        """The tag names that were made up in the workbench, and their UPOS tags."""
        return dict(self.rows("SELECT tag, upos FROM current_own_tags ORDER BY id"))

    def renamings(self) -> tuple[str, ...]:
        """What was renamed everywhere, in that order, as JSON."""
        return self._since_format_3("SELECT about FROM current_renamings ORDER BY id")

    def dismissals(self) -> frozenset[str]:
        """The keys of the inconsistencies that a person said are intended."""
        return frozenset(self._since_format_3("SELECT finding FROM current_dismissals"))

    def _since_format_3(self, query: str) -> tuple[str, ...]:
        """Commands read a project of an older format as it is."""
        if self.rows("PRAGMA user_version")[0][0] < 3:
            return ()
        return tuple(cell for (cell,) in self.rows(query))

    def renamed(self, given: Lexicon) -> Lexicon:
        """A lexicon after the renamings. It is kept, since each tagged word asks for it again."""
        if self._renamed.get(()) is not given:
            self._renamed = {(): given}
        steps = self.renamings()
        if steps not in self._renamed:
            done = steps[:-1] if steps[:-1] in self._renamed else ()
            renamings = map(Renaming.from_json, steps[len(done) :])
            lexicon = reduce(renamed_lexicon, renamings, before := self._renamed[done])
            self._renamed = {(): given, done: before, steps: lexicon}
        return self._renamed[steps]

    def given_lexicon(self) -> Lexicon:
        saved = self.setting("lexicon")
        return Lexicon.from_json(saved) if saved else NO_LEXICON

    def lexicon(self, given: Lexicon) -> Lexicon:
        """The given one, with the renamings, tag names and words' tags from the workbench."""
        tagged = {word: (tag,) for word, tag in self.word_tags().items()}
        return self.renamed(given).with_tag_map(self.own_tags()).with_everywhere(tagged)


class ProjectFile(CorpusFile):
    """A project as a corpus: a person's labels and lexicon, and none of the workbench's guesses."""

    is_plain_text = False

    @staticmethod
    def recognizes(opening: Opening) -> bool:
        return has_project_header(opening.data) or opening.suffix == SUFFIX

    def settled(self, opening: Opening) -> Self:
        with closing(ProjectReader(self.file.path)) as project:
            return replace(self, lexicon=project.lexicon(project.given_lexicon()))

    def read(self, tokenizer: Tokenizer | None) -> Iterator[LayeredText]:
        with closing(ProjectReader(self.file.path)) as project:
            corpus = project.corpus(project.sentence_versions())
        yield with_word_tags(corpus, self.lexicon or NO_LEXICON)
