"""Where results go, checked before the work that makes them starts."""

import errno
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from bluejay.errors import UsageError
from bluejay.io.files import is_device
from bluejay.io.options import LexiconOptions

_STANDARD_INPUT = Path("/dev/stdin")  # a shell may have connected it to a file

Input: TypeAlias = Path | LexiconOptions | None
"""A file or folder that a command reads. Lexicon options stand for their tag map."""


def check_outputs(
    *outputs: Path | None,
    corpus: Iterable[Path | None] = (),
    inputs: Iterable[Input] = (),
    draft: Path | None = None,
) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other.

    `corpus` has the files and folders of text, and `inputs` all else that is read. `draft` is the
    output, if any, that may rewrite a corpus of one CoNLL-U file in place.
    """
    from bluejay.io.formats import folder_files
    from bluejay.io.project.database import is_project

    files = [path for path in outputs if path and str(path) != "-" and not is_device(path)]
    texts = [_STANDARD_INPUT if str(path) == "-" else path for path in corpus if path]
    others = [item.tag_map if isinstance(item, LexiconOptions) else item for item in inputs]
    # Only a file that exists can be an input, and a large folder is slow to list.
    listed = texts if any(path.exists() for path in files) else []
    corpus_files = [
        file for text in listed for file in (folder_files(text)[0] if text.is_dir() else [text])
    ]
    for position, path in enumerate(files):
        if any(_same(path, other) for other in files[:position]):
            raise UsageError(f"two results cannot both go to {path}")
        in_place = path == draft and _is_whole_treebank(path, corpus_files)
        if not in_place:
            _check_against_corpus(path, texts, corpus_files)
        if any(_is_part_of(path, other) for other in others if other):
            raise _overwrites(path)
        _check_writable(path)
        if is_project(path):
            raise UsageError(f"{path} is a workbench project, and would be lost")


def _check_against_corpus(path: Path, texts: Sequence[Path], files: Sequence[Path]) -> None:
    from bluejay.io.formats import belongs_to_corpus

    if any(_same(path, file) for file in (files if path.exists() else texts)):
        raise _overwrites(path)
    place = path.parent.resolve() / path.name
    for text in texts:
        folder = text.resolve()
        if text.is_dir() and place.is_relative_to(folder) and belongs_to_corpus(place, folder):
            raise UsageError(
                f"{path} is inside the folder {text}, so the next run would read it as part of "
                "the corpus; write it somewhere else"
            )


def _is_whole_treebank(path: Path, files: Sequence[Path]) -> bool:
    """Whether the corpus is this file alone and is CoNLL-U, so that a rewrite holds all of it."""
    from bluejay.io.backups import is_conllu

    return len(files) == 1 and _same(path, files[0]) and is_conllu(path)


def _is_part_of(path: Path, read: Path) -> bool:
    return _same(path, read) or (path.exists() and path.resolve().is_relative_to(read.resolve()))


def _same(one: Path, other: Path) -> bool:
    """Links, and names that differ only in case on Windows, may be one file."""
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def _overwrites(path: Path) -> UsageError:
    return UsageError(f"{path} is an input, and would be overwritten; choose another name")


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    try:
        if path.exists():  # it may be read-only, or on Windows open in another program
            os.close(os.open(path, os.O_WRONLY))
        tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()
    except FileNotFoundError:
        raise FileNotFoundError(errno.ENOENT, "there is no such folder", str(path.parent)) from None
    except OSError as error:
        raise OSError(error.errno, f"cannot be written ({error.strerror})", str(path)) from None
