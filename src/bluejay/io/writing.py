"""Writing a corpus, whole or chunk by chunk, in any of the formats."""

import gzip
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

import numpy as np

from bluejay.data.corpus import Corpus, HasCorpus
from bluejay.errors import InputError, UsageError, check_choice
from bluejay.io.comments import raw_text
from bluejay.io.files import PathLike, atomic_write
from bluejay.io.options import CorpusFormat
from bluejay.io.plain import tagged_text, tokenized_text

log = logging.getLogger(__name__)

CHUNK_WORDS = 500_000
_TEXT_WRITERS = {"tagged": tagged_text, "tokenized": tokenized_text, "raw": raw_text}
_SUFFIXES: dict[str, CorpusFormat] = {".conllx": "conllx", ".tagged": "tagged", ".tok": "tokenized"}
_SPACE = re.compile(r"\s")
_BREAK = re.compile(r"[\t\n\r]")


def write(
    corpus: Corpus | Iterable[Corpus] | HasCorpus,
    path: PathLike | None = None,
    *,
    format: CorpusFormat | None = None,
) -> None:
    """Write a corpus, or its chunks one after another. A file is written whole or not at all.

    Parameters
    ----------
    corpus
        The sentences and their annotation.
    path
        The file, gzipped if its name ends in ``.gz``. None or ``"-"`` is standard output.
    format
        CoNLL-U by default, or what a name in ``.conllx``, ``.tagged`` or ``.tok`` says.
    """
    format = output_format(path, format)
    corpus = corpus.chunks() if isinstance(corpus, HasCorpus) else corpus
    with output_stream(path) as stream:
        for whole in [corpus] if isinstance(corpus, Corpus) else corpus:
            for chunk in chunks_of(whole):
                stream.write(serialize(chunk, format))


def output_format(path: PathLike | None, format: CorpusFormat | None = None) -> CorpusFormat:
    check_choice("corpus format", format, CorpusFormat)
    suffix = Path(os.fspath(path or "").lower().removesuffix(".gz")).suffix
    if format is None and suffix in (".xlsx", ".docx", ".html", ".pdf"):
        raise UsageError(f"{path}: a corpus is written as text, such as .conllu, not as {suffix}")
    return format or _SUFFIXES.get(suffix, "conllu")


@contextmanager
def output_stream(path: PathLike | None) -> Iterator[IO[bytes]]:
    """Standard output for None or `-`; otherwise an atomic file, gzipped if its name says so."""
    if path is None or os.fspath(path) == "-":
        sys.stdout.flush()
        if hasattr(sys.stdout, "buffer"):
            yield sys.stdout.buffer
        else:
            yield cast(IO[bytes], _NotebookOutput())
        sys.stdout.flush()
        return
    with atomic_write(path) as stream:
        if os.fspath(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield stream


class _NotebookOutput:
    """Bytes for a standard output that takes only text."""

    def write(self, data: bytes) -> int:
        return sys.stdout.write(data.decode())


def serialize(corpus: Corpus, format: CorpusFormat = "conllu") -> bytes:
    """The bytes of one chunk. The bytes of several chunks can be joined."""
    forms = corpus.form.values
    if "" in forms or _BREAK.search("".join(forms)):
        word = next(form for form in forms if not form or _BREAK.search(form))
        raise InputError(f"cannot write the word {word!r}: it is empty or has a tab or line break")
    if format not in ("conllu", "raw"):
        corpus = _without_spaces(corpus, format)
    if format in _TEXT_WRITERS:
        return _TEXT_WRITERS[format](corpus).encode()
    from bluejay.io.conll_writing import conllu_bytes, conllx_bytes  # these load numba

    return conllu_bytes(corpus) if format == "conllu" else conllx_bytes(corpus)


def _without_spaces(corpus: Corpus, format: CorpusFormat) -> Corpus:
    names = ("form", "lemma", "upos", "xpos")
    if not any(_SPACE.search("".join(getattr(corpus, name).values)) for name in names):
        return corpus
    spaced = corpus.form.test(lambda form: bool(_SPACE.search(form)))
    if spaced.any():
        word = corpus.form[int(spaced.argmax())]
        log.warning("The %s format allows no space in a word such as %r: writing _", format, word)
    columns = {
        name: getattr(corpus, name).map(lambda cell: _SPACE.sub("_", cell)) for name in names
    }
    return replace(corpus, **columns)


def chunks_of(corpus: Corpus) -> Iterator[Corpus]:
    """Runs of whole sentences, of about `CHUNK_WORDS` words each."""
    if len(corpus.form) <= CHUNK_WORDS:
        yield corpus
        return
    cuts = np.flatnonzero(np.diff(corpus.offsets[:-1] // CHUNK_WORDS)) + 1
    for sentences in np.split(np.arange(len(corpus)), cuts):
        yield corpus.take(sentences)
