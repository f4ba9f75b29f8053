"""The table of corpus formats, and the files that a list of files, folders and patterns stands for.

A new format is a `CorpusFile`, a line here, and a `CorpusFormat`.
"""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bluejay.errors import InputError, some_of
from bluejay.io.backups import is_leftover
from bluejay.io.conll import ConlluFile, ConlluPlusFile, ConllxFile
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.files import PathLike, suffix_of
from bluejay.io.interlinear.cldf import CldfFile
from bluejay.io.interlinear.elan import ElanFile
from bluejay.io.interlinear.flex import FlexFile
from bluejay.io.interlinear.toolbox import ToolboxFile
from bluejay.io.options import CorpusFormat, ReadOptions
from bluejay.io.patterns import expanded, is_pattern, matches, note_left_out, would_match
from bluejay.io.plain import TaggedFile, TokenizedFile
from bluejay.io.project.reading import ProjectFile
from bluejay.io.running_text import RawFile
from bluejay.io.text_file import TextFile
from bluejay.io.usfm import UsfmFile

log = logging.getLogger(__name__)


class Format(NamedTuple):
    description: str
    file_class: type[CorpusFile]
    """It recognizes, reads and writes the format."""
    suffixes: tuple[str, ...] = ()
    """The endings that choose it for an input or an output, and that a folder is searched for."""
    shared_suffixes: tuple[str, ...] = ()
    """Endings that other kinds of file have too, so that an input must also be recognized."""


_TOOLBOX_SUFFIXES = (".sfm", ".db", ".tbt", ".tbx", ".itx", ".sht")

# A file has the first format that claims its suffix or recognizes its start.
FORMATS: dict[CorpusFormat, Format] = {
    "project": Format("a workbench project", ProjectFile),
    "flex": Format("FLEx text", FlexFile, (".flextext",), (".xml",)),
    "elan": Format("ELAN annotations", ElanFile, (".eaf",)),
    "usfm": Format("USFM verses", UsfmFile, (".usfm",), (".sfm", ".ptx")),
    "toolbox": Format("Toolbox text", ToolboxFile, (), _TOOLBOX_SUFFIXES),
    "cldf": Format("CLDF examples", CldfFile, (), (".csv",)),
    "conllup": Format("CoNLL-U Plus", ConlluPlusFile, (".conllup", ".cupt")),
    "conllx": Format("CoNLL-X", ConllxFile, (".conllx",)),
    "conllu": Format("CoNLL-U", ConlluFile, (".conllu", ".conll")),
    "tagged": Format("word/TAG text", TaggedFile, (".tagged",)),
    "raw": Format("raw text", RawFile),
    "tokenized": Format("tokenized text", TokenizedFile, (".tok",)),
}
CORPUS_SUFFIXES = ("", ".txt", ".text", *(end for row in FORMATS.values() for end in row.suffixes))


def format_of(opening: Opening) -> CorpusFormat:
    return next(
        name
        for name, format in FORMATS.items()
        if opening.suffix in format.suffixes or format.file_class.recognizes(opening)
    )


def corpus_file(file: TextFile, options: ReadOptions) -> CorpusFile:
    """Guess whatever the options leave open."""
    opening = Opening.of(file, options.tag_separator)
    format = options.input_format or format_of(opening)
    entry = FORMATS[format].file_class(file, format, FORMATS[format].description, options)
    if opening.data and entry.is_plain_text:
        file.head()  # raises the reason why it is not text
    return entry.settled(opening)


def files_in(paths: Iterable[PathLike]) -> Iterator[PathLike]:
    for path in expanded(paths):
        if os.fspath(path) == "-" or not (folder := Path(path)).is_dir():
            yield path
            continue
        taken, others = folder_files(folder)
        if not taken:
            ends = " ".join(CORPUS_SUFFIXES).strip()
            raise InputError(f"{path}: no file here ends in one of {ends}; name the files instead")
        note_left_out([file for file in others if is_leftover(file)])
        if names := [file.name for file in others if not is_leftover(file)]:
            log.warning("%s: left out what is not named like a corpus: %s", path, some_of(names, 5))
        yield from taken


def reads_back(named: PathLike, output: Path) -> bool:
    """Whether a folder or a pattern that names a corpus would take in this output."""
    if is_pattern(named):
        return would_match(named, output) or any(reads_back(m, output) for m in matches(named))
    if not Path(named).is_dir():
        return False
    place, folder = output.parent.resolve() / output.name, Path(named).resolve()
    return place.is_relative_to(folder) and _belongs_to_corpus(place, folder)


def _belongs_to_corpus(path: Path, folder: Path) -> bool:
    """Whether reading the folder reads this file inside it, or would once we had written it."""
    if not _is_visible(path, folder) or is_leftover(path):
        return False
    suffix = suffix_of(path)
    sharing = [row.file_class for row in FORMATS.values() if suffix in row.shared_suffixes]
    if not sharing:
        return suffix in CORPUS_SUFFIXES
    if not path.is_file():
        # Most tables that we write are sheets and maps, which are no corpus.
        return any(kind.takes_labels and kind is not CldfFile for kind in sharing)
    opening = Opening.of(TextFile.at(path))
    return any(file_class.is_corpus(opening) for file_class in sharing)


def _is_visible(path: Path, folder: Path) -> bool:
    return not any(part.startswith((".", "~$")) for part in path.parts[len(folder.parts) :])


def folder_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The corpus files at any depth, and the others, in an order that no system changes."""
    paths = sorted(folder.rglob("*"), key=lambda path: path.parts)
    visible = [path for path in paths if _is_visible(path, folder) and path.is_file()]
    taken = dict.fromkeys(path for path in visible if _belongs_to_corpus(path, folder))
    return list(taken), [path for path in visible if path not in taken]
