"""Bringing texts into a project."""

import hashlib
import logging
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bluejay.data import provenance
from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError
from bluejay.io.comments import SENT_ID
from bluejay.io.corpus_file import CorpusFile
from bluejay.io.options import ReadOptions
from bluejay.io.project.editing import Edit
from bluejay.io.project.reading import ProjectReader, Version
from bluejay.io.source import Source
from bluejay.io.writing import serialize

log = logging.getLogger(__name__)


class Text(NamedTuple):
    name: str
    digest: str
    sentences: list[Version]
    """Their text and place are set when they are added."""

    @classmethod
    def of(cls, source: Source, name: str, digest: str) -> "Text":
        """Only a person's labels are taken. A draft's guesses will be made again."""
        sentences = []
        for chunk in source.with_comments().chunks():
            checked = provenance.checked(chunk)
            given = provenance.with_checked(provenance.given(chunk), checked.nonzero()[0], False)
            blocks = serialize(given).decode().split("\n\n")[:-1]
            lengths = (chunk.offsets[1:] - chunk.offsets[:-1]).tolist()
            rows = zip(lengths, checked.tolist(), blocks, strict=True)
            sentences += [Version(0, 0, words, done, f"{block}\n\n") for words, done, block in rows]
        return cls(name, digest, sentences)


def _digest(entry: CorpusFile) -> str:
    with entry.file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def uploaded(name: str, data: bytes, options: ReadOptions, lexicon: Lexicon) -> tuple[Text, str]:
    """A file that the page sent, and how it was read."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).strip(". ")[-60:] or "text")
        path.write_bytes(data)
        try:
            source = Source.of(path, options, lexicon)
            return Text.of(source, name, _digest(source.files[0])), source.files[0].description
        except InputError as error:
            message = str(error).replace(str(path), name).replace("--encoding", "the encoding")
            raise InputError(message) from None


def known_texts(project: ProjectReader) -> dict[str, str]:
    """The name of each text, by the digest of its file."""
    return dict(project.rows("SELECT digest, name FROM current_texts"))


def new_texts(source: Source, project: Path, known: dict[str, str]) -> Iterator[Text]:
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
        elif (text := Text.of(part, name, digest)).sentences:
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
    found = (SENT_ID.search(lines) for (lines,) in rows)
    return {match[1].strip() for match in found if match}


def add_texts(project: ProjectReader, edit: Edit, texts: list[Text]) -> None:
    """Put texts after all others. A `sent_id` that is taken gets a number."""
    ((place,),) = project.rows("SELECT coalesce(max(place + words), 0) FROM sentences")
    taken = sentence_ids(project)
    for text in texts:
        number = edit.add_text(text.name, text.digest)
        for version in text.sentences:
            conllu = version.conllu
            if found := SENT_ID.search(conllu):
                name = found[1].strip()
                if name in taken:
                    name = next(new for k in count(2) if (new := f"{name}.{k}") not in taken)
                    conllu = conllu[: found.start(1)] + name + conllu[found.end(1) :]
                taken.add(name)
            edit.add_sentence(version._replace(text=number, place=place, conllu=conllu))
            place += version.words
