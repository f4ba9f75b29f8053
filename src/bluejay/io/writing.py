"""Writing a corpus, whole or chunk by chunk, in any of the formats."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path

from bluejay.data.layered_text import HasCorpus, LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import compose
from bluejay.errors import InputError, Option, UsageError, check_choice
from bluejay.io.corpus_file import CorpusFile, Opening
from bluejay.io.files import (
    COMPRESSIONS,
    STANDARD_OUTPUT,
    PathLike,
    is_device,
    output_stream,
    suffix_of,
)
from bluejay.io.formats import FORMATS, files_in, format_of
from bluejay.io.interlinear.flex_import import needs
from bluejay.io.lexicons import LexiconLike, opened
from bluejay.io.lexicons.lift_writing import OPENING, lift_of
from bluejay.io.options import CorpusFormat
from bluejay.io.patterns import expanded
from bluejay.io.redrafts import is_redraft
from bluejay.io.source import Source, chunks_of
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

# Names that promise something else than CoNLL-U, and that no format has.
_FOREIGN_SUFFIXES = (
    ".cha .doc .docx .fwdata .htm .html .json .jsonl .lift .ods .odt .parquet .pdf .rtf .spacy "
    ".srt .tei .tex .textgrid .usx .xls .xlsx .zip"
)
_BREAKS = "\t\n\r"


def write(
    corpus: LayeredText | Iterable[LayeredText] | HasCorpus,
    path: PathLike | None = None,
    *,
    format: CorpusFormat | None = None,
    original: "PathLike | Source | None" = None,
    lexicon: "LexiconLike | None" = None,
) -> None:
    """Write a corpus, or its chunks one after another. A file is written whole or not at all.

    An old file is kept as ``NAME.old-1.EXT``, unless it differs from the new one only in guesses.

    Parameters
    ----------
    corpus
        The sentences and their annotation.
    path
        The file, gzipped if its name ends in ``.gz``. None or ``"-"`` is standard output.
    format
        CoNLL-U by default, or what the name's ending says.
    original
        The FLEx, ELAN, Toolbox or CLDF file that the output is a copy of, with the corpus's labels
        added. By default, the one that the corpus was read from. Without any, a new file is made.
    lexicon
        For a FLEx output, the project's LIFT lexicon. The morphemes that it and the original lack
        are written to a LIFT file beside the output.
    """
    format = output_format(path, format)
    origin = original or getattr(corpus, "origin", None)
    source = None if origin is None else Source.of(origin)
    corpus = corpus.chunks() if isinstance(corpus, HasCorpus) else corpus
    wholes = [corpus] if isinstance(corpus, LayeredText) else corpus
    pieces: Iterable[bytes]
    lift = b""
    if is_copy(format):
        files, whole = source.files if source else (), LayeredText.join(list(wholes))
        at = _original_among([entry.format for entry in files], format, original is not None)
        row, name = FORMATS[format], os.fspath(path or STANDARD_OUTPUT)
        if at is None:
            entry, known = None, None
            data = row.file_class.new_file(whole, format, row.description, name)
        else:
            kept = Source.of(whole).kept_lexicons
            entry, known = files[at], opened(lexicon) or next(iter(kept), None)
            data = _copy(entry, whole, known)
        pieces, lift = [data], _lift(data, name, entry, known) if format == "flex" else b""
    elif original is not None:
        raise UsageError("%s is for a FLEx, ELAN, Toolbox or CLDF output", Option("original"))
    else:
        chunks = (chunk for whole in wholes for chunk in chunks_of(whole))
        pieces = map(serializer(format, source), chunks)
    write_pieces(pieces, path, format, source)
    if format == "flex":
        _write_lift(lift, path)


def copies(
    original: Source, corpus: LayeredText, lexicon: Lexicon | None = None
) -> dict[str, bytes]:
    """By file ending: a copy of one interlinear file with these labels, and what goes with it."""
    (entry,) = original.files
    ending = next(iter(FORMATS[entry.format].suffixes), entry.file.suffix)
    found = {ending: _copy(entry, corpus, lexicon)}
    if entry.format == "flex" and (lift := _lift(found[ending], entry.file.name, entry, lexicon)):
        found[".lift"] = lift
    return found


def _copy(entry: CorpusFile, corpus: LayeredText, lexicon: Lexicon | None) -> bytes:
    return replace(entry, lexicon=lexicon).copy_with(corpus)


def _lift(copy: bytes, name: str, source: CorpusFile | None, lexicon: Lexicon | None) -> bytes:
    """The entries that FLEx must have before it imports the copy. Empty if it lacks none."""
    needed = needs(copy, name, source, lexicon)
    return lift_of(*needed) if needed.lexemes else b""


def lift_path(path: PathLike | None) -> Path | None:
    """Where the new morphemes of a FLEx output go: never to a LIFT file that is not from us."""
    if path is None or os.fspath(path) == "-" or is_device(path):
        return None
    plain = Path(path).with_suffix("") if Path(path).suffix.lower() in COMPRESSIONS else Path(path)
    endings = chain([".lift", "-new.lift"], (f"-new-{number}.lift" for number in count(2)))
    names = (plain.with_name(plain.stem + ending) for ending in endings)
    return next(name for name in names if name != plain and _is_free(name))


def _is_free(lift: Path) -> bool:
    if not lift.is_file():
        return not os.path.lexists(lift)
    with lift.open("rb") as stream:
        return stream.read(len(OPENING)) == OPENING


def _write_lift(lift: bytes, copy: PathLike | None) -> None:
    if (path := lift_path(copy)) is None:
        if lift:
            log.warning("FLEx needs a LIFT file of the new morphemes; write to a file to get it")
    elif lift or path.exists():  # an earlier run's may hold guesses that were accepted then
        with output_stream(path) as stream:
            stream.write(lift or lift_of([], "", ""))
        if lift:
            log.warning("Wrote the new morphemes to %s. In FLEx, import it before %s", path, copy)


def write_pieces(
    pieces: Iterable[bytes], path: PathLike | None, format: CorpusFormat, source: Source | None
) -> None:
    """Write the bytes of some chunks of a corpus that was read from the source."""
    is_conll, gap = format in ("conllu", "conllx"), b""
    with output_stream(path, is_redraft if is_conll else None) as stream:
        for piece in filter(None, pieces):
            stream.write(gap + piece)
            # A comment that ended one file must not open the next one's first sentence.
            gap = b"\n" * (is_conll and not piece.endswith(b"\n\n"))
    if source:
        source.note_output(path)


def output_format(path: PathLike | None, format: CorpusFormat | None = None) -> CorpusFormat:
    """The format that is asked for or that the name says, unless it cannot be written."""
    check_choice("corpus format", format, CorpusFormat)
    suffix = suffix_of(path or "")
    if format is None and suffix in _FOREIGN_SUFFIXES.split():
        raise UsageError(f"{path}: a corpus is written as text, such as .conllu, not as {suffix}")
    named = [name for name, row in FORMATS.items() if suffix in row.suffixes + row.shared_suffixes]
    candidates = [format] if format else named or ["conllu"]
    for name in candidates:
        if is_copy(name) or FORMATS[name].file_class.serialize is not CorpusFile.serialize:
            return name
    kind = FORMATS[candidates[0]].description
    raise UsageError(f"bluejay reads {kind} but cannot write such a file; use a name in .conllu")


def is_copy(format: CorpusFormat) -> bool:
    """Whether the format is written whole, and as a copy of an input if one has that format."""
    return FORMATS[format].file_class.takes_labels


def check_original(
    format: CorpusFormat, corpus: Sequence[PathLike], original: PathLike | None = None
) -> None:
    """Refuse before any work an output of which it is unclear what it is to be a copy of."""
    if is_copy(format):
        paths = list(files_in(expanded([original] if original else corpus, quiet=True)))
        if all(map(os.path.isfile, paths)):  # a pipe can be read only once
            formats = [format_of(Opening.of(TextFile.at(path))) for path in paths]
            _original_among(formats, format, bool(original))


def _original_among(
    formats: Sequence[CorpusFormat], format: CorpusFormat, is_named: bool
) -> int | None:
    kind, option = FORMATS[format].description, Option("original")
    if (found := formats.count(format)) > 1:
        cause = "%s can be a copy of only one input, and there are %d; name it with %s"
        raise UsageError(cause + ", or write .conllu", kind, found, option)
    if is_named and not found:
        raise UsageError("%s must name %s, as the output is", option, kind)
    return formats.index(format) if found else None


def serializer(format: CorpusFormat, source: Source | None) -> Callable[[LayeredText], bytes]:
    """CoNLL-U must be in NFC. Only that which was read as CoNLL-U is left as it came."""
    if format == "conllu" and source and not all(entry.has_ids for entry in source.files):
        return composed_conllu
    return partial(serialize, format=format)


def composed_conllu(corpus: LayeredText) -> bytes:
    from bluejay.io.conll_writing import conllu_bytes  # numba is slow to import

    return conllu_bytes(_with_sound_words(corpus), compose)


def serialize(corpus: LayeredText, format: CorpusFormat = "conllu") -> bytes:
    """The bytes of one chunk, for `write_pieces` to join."""
    return FORMATS[format].file_class.serialize(_with_sound_words(corpus))


def _with_sound_words(corpus: LayeredText) -> LayeredText:
    forms, joined = corpus.form.values, "".join(corpus.form.values)
    if not all(forms) or any(mark in joined for mark in _BREAKS):
        word = next(form for form in forms if not form or {*form} & {*_BREAKS})
        raise InputError(f"cannot write the word {word!r}: it is empty or has a tab or line break")
    return corpus
