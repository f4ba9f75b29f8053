"""Writing a corpus, whole or chunk by chunk, in any of the formats."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from bluejay.data.corpus import Corpus, HasCorpus
from bluejay.errors import InputError, UsageError, check_choice
from bluejay.io.files import PathLike, suffix_of
from bluejay.io.files import output_stream as output_stream
from bluejay.io.formats import FORMATS, CorpusFormat

CHUNK_WORDS = 500_000
_SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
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
    suffix = suffix_of(path or "")
    if format is None and suffix in (".xlsx", ".docx", ".html", ".pdf"):
        raise UsageError(f"{path}: a corpus is written as text, such as .conllu, not as {suffix}")
    return format or _SUFFIXES.get(suffix, "conllu")


def serialize(corpus: Corpus, format: CorpusFormat = "conllu") -> bytes:
    """The bytes of one chunk. The bytes of several chunks can be joined."""
    forms = corpus.form.values
    if "" in forms or _BREAK.search("".join(forms)):
        word = next(form for form in forms if not form or _BREAK.search(form))
        raise InputError(f"cannot write the word {word!r}: it is empty or has a tab or line break")
    return FORMATS[format].file_class.serialize(corpus)


def chunks_of(corpus: Corpus) -> Iterator[Corpus]:
    """Runs of whole sentences, of about `CHUNK_WORDS` words each. Empty sentences are left out."""
    if not (lengths := np.diff(corpus.offsets)).all():
        corpus = corpus.take(np.flatnonzero(lengths))
    if len(corpus.form) <= CHUNK_WORDS:
        yield corpus
        return
    cuts = np.flatnonzero(np.diff(corpus.offsets[:-1] // CHUNK_WORDS)) + 1
    for sentences in np.split(np.arange(len(corpus)), cuts):
        yield corpus.take(sentences)
