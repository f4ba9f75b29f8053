"""Where results go, checked before the work that makes them starts."""

import errno
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from bluejay.errors import InputError, UsageError
from bluejay.io.files import is_device, refuse_project, suffix_of
from bluejay.io.options import LexiconOptions
from bluejay.io.patterns import expanded, is_pattern, would_match

_STANDARD_INPUT = Path("/dev/stdin")  # a shell may have connected it to a file

Input: TypeAlias = Path | LexiconOptions | None
"""A file, folder or pattern that a command reads. Lexicon options stand for their maps."""


def check_outputs(
    *outputs: Path | None,
    corpus: Iterable[Path | None] = (),
    inputs: Iterable[Input] = (),
    draft: Path | None = None,
) -> None:
    """Refuse outputs that cannot be written, or would replace an input or each other.

    `corpus` has the files, folders and patterns of text, and `inputs` all else that is read.
    `draft` is the output, if any, that may rewrite a corpus of one CoNLL-U file in place.
    """
    from bluejay.io.formats import folder_files, reads_back

    files = [path for path in outputs if path and str(path) != "-" and not is_device(path)]
    named = [_STANDARD_INPUT if str(path) == "-" else path for path in corpus if path]
    others = [path for item in inputs for path in _paths_in(item)]
    texts, other_files = _expanded(named), [file for other in others for file in _expanded([other])]
    # Only a file that exists can be an input, and a large folder is slow to list.
    if any(path.exists() for path in files):
        texts = [
            file for text in texts for file in (folder_files(text)[0] if text.is_dir() else [text])
        ]
    for position, path in enumerate(files):
        if any(_same(path, other) for other in files[:position]):
            raise UsageError(f"two results cannot both go to {path}")
        in_place = path == draft and _is_whole_treebank(path, texts)
        if not in_place and any(_same(path, text) for text in texts):
            raise _overwrites(path)
        if any(_is_part_of(path, other) for other in other_files):
            raise _overwrites(path)
        readers = [text for text in named if not in_place and reads_back(text, path)]
        readers += [other for other in others if is_pattern(other) and would_match(other, path)]
        if readers:
            place = "matches" if is_pattern(readers[0]) else "is inside the folder"
            raise UsageError(
                f"{path} {place} {readers[0]}, so the next run would read it as input; "
                "write it somewhere else"
            )
        _check_writable(path)
        refuse_project(path)


def _paths_in(item: Input) -> list[Path]:
    values = vars(item).values() if isinstance(item, LexiconOptions) else [item]
    return [value for value in values if isinstance(value, Path)]


def _expanded(paths: Iterable[Path]) -> list[Path]:
    return list(map(Path, expanded(paths, quiet=True)))


def _is_whole_treebank(path: Path, files: Sequence[Path]) -> bool:
    """Whether the corpus is this file alone and is CoNLL-U, so that a rewrite holds all of it."""
    if not (len(files) == 1 and _same(path, files[0]) and path.is_file()):
        return False
    from bluejay.io.conll_reading import read_conll  # this loads numba
    from bluejay.io.text_file import TextFile

    try:
        return suffix_of(path) == ".conllu" or any(read_conll(TextFile.at(path)))
    except InputError:
        return False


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
