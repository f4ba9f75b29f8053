"""Bringing texts into a project."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from bluejay.data import provenance
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.word_tags import with_word_tags
from bluejay.io.comments import SENT_ID
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.options import ReadOptions
from bluejay.io.project.editing import Edit
from bluejay.io.project.reading import ProjectReader, versions_of
from bluejay.io.source import Source
from bluejay.io.text_file import TextFile
from bluejay.pipeline.lexicons import with_word_tags_of

log = logging.getLogger(__name__)


class NewText(NamedTuple):
    name: str
    digest: str
    text: LayeredText

    @classmethod
    def of(cls, source: Source, name: str, digest: str) -> "NewText":
        chunks = list(source.with_comments().chunks())
        return cls(name, digest, LayeredText.join(chunks or [LayeredText.from_sentences([])]))


def _digest(entry: CorpusFile) -> str:
    with entry.file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def uploaded(name: str, data: bytes, options: ReadOptions, lexicon: Lexicon) -> tuple[NewText, str]:
    """A file that the page sent, and how it was read."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "upload")).write_bytes(data)
        source = Source.of_files(
            [TextFile(path, name or "text", options.encoding)], options, lexicon
        )
        return NewText.of(source, name, _digest(source.files[0])), source.files[0].description


def known_texts(project: ProjectReader) -> dict[str, str]:
    """The name of each text, by the digest of its file."""
    return dict(project.rows("SELECT digest, name FROM current_texts"))


def new_texts(source: Source, project: Path, known: dict[str, str]) -> Iterator[NewText]:
    """The files that are not among a project's `known_texts`."""
    for part in source.split():
        (entry,) = part.files
        name, digest = _name_beside(project, entry.file.name), _digest(entry)
        if digest in known:
            continue
        if name in known.values():
            log.warning(
                "%s has changed since it was added, and the project keeps its own copy. "
                "To add it as another text, use the Files page",
                name,
            )
        elif len((text := NewText.of(part, name, digest)).text):
            known[digest] = name
            yield text


def _name_beside(project: Path, name: str) -> str:
    """A name that stays the same wherever the command is run, and when the folder is moved."""
    with suppress(ValueError):  # Windows has no relative path to another drive
        name = os.path.relpath(name, project.parent) if Path(name).exists() else name
    return Path(name).as_posix().encode(errors="replace").decode()


def sentence_ids(project: ProjectReader, holding: str = "") -> set[str]:
    """At least those that hold some text, which are much quicker to find than all."""
    comments = "substr(conllu, 1, instr(conllu, char(10) || '1'))"
    rows = project.rows(f"SELECT {comments} FROM current_sentences WHERE instr(conllu, ?)", holding)
    return {found.strip() for (lines,) in rows for found in SENT_ID.findall(lines)}


def add_texts(project: ProjectReader, edit: Edit, texts: list[NewText], lexicon: Lexicon) -> None:
    """Put texts after all others, without their guessed labels. A taken id gets a number."""
    ((place,),) = project.rows("SELECT coalesce(max(place + words), 0) FROM sentences")
    taken = sentence_ids(project)
    for name, digest, text in texts:
        number, headers = edit.add_text(name, digest), []
        for header in text.headers:
            ids = chain([header.id], (f"{header.id}.{k}" for k in count(2)))
            headers.append(header._replace(id=next(id for id in ids if id not in taken)))
            taken.add(headers[-1].id)
        text, lexicon = _adopt_word_tags(replace(text, headers=headers), edit, lexicon)
        for version in versions_of(text):
            edit.add_sentence(version._replace(text=number, place=place))
            place += version.words


def _adopt_word_tags(
    text: LayeredText, edit: Edit, lexicon: Lexicon
) -> tuple[LayeredText, Lexicon]:
    """A draft's words that are tagged everywhere become the project's, unless it says otherwise."""
    merged = with_word_tags_of(lexicon, text)
    for name in sorted(merged.tag_map.keys() - lexicon.tag_map.keys()):
        edit.add_own_tag(name, merged.tag_map[name])
    for word in sorted(merged.everywhere.keys() - lexicon.everywhere.keys()):
        edit.tag_word(word, *merged.everywhere[word])
    again = with_word_tags(provenance.without_word_tags(text), merged)
    same = again.upos.equals(text.upos) & again.xpos.equals(text.xpos)
    return replace(text, everywhere=text.everywhere.only(same, False)), merged
