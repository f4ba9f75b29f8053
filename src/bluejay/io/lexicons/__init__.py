"""Lexicons from spreadsheets, dictionary tools, dumps and tagged corpora."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from bluejay.data.lexicon import Lexicon, merged
from bluejay.data.spelling import Casing
from bluejay.data.tag_names import guess_tag_map
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError, Message, Option, some_of
from bluejay.io.corpus_file import Opening
from bluejay.io.files import PathLike
from bluejay.io.formats import format_of
from bluejay.io.lexicons.collector import Collector
from bluejay.io.lexicons.gloss_map import read_gloss_map
from bluejay.io.lexicons.kaikki import read_kaikki
from bluejay.io.lexicons.lift import read_lift
from bluejay.io.lexicons.table import DataFrame, read_frame, read_table, read_xlsx
from bluejay.io.lexicons.tag_map import read_tag_map
from bluejay.io.lexicons.tagged import ANNOTATED_FORMATS, read_tagged_corpus
from bluejay.io.lexicons.toolbox import read_toolbox
from bluejay.io.lexicons.unimorph import read_unimorph, unimorph_delimiter
from bluejay.io.options import LexiconFormat, LexiconOptions
from bluejay.io.patterns import expanded
from bluejay.io.plain import guess_tag_separator
from bluejay.io.tables import is_workbook
from bluejay.io.text_file import TextFile

log = logging.getLogger(__name__)

LexiconLike: TypeAlias = (
    PathLike | Sequence[PathLike] | Mapping[str, str | Iterable[str]] | DataFrame | Lexicon
)

_READERS = {
    "table": ("a table", read_table),
    "xlsx": ("xlsx", read_xlsx),
    "lift": ("LIFT", read_lift),
    "toolbox": ("Toolbox", read_toolbox),
    "unimorph": ("UniMorph", read_unimorph),
    "kaikki": ("kaikki", read_kaikki),
    "corpus": ("a tagged corpus", read_tagged_corpus),
}
_SHOWN = 60

_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|lift\b)")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_TOOLBOX_RECORD = re.compile(r"^[ \t]*\\lx[ \t]", re.MULTILINE)


def read_lexicon(
    path: PathLike | Sequence[PathLike] | DataFrame = (),
    *,
    format: LexiconFormat | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    language: str | None = None,
    casing: Casing = "default",
    ignore_stress: bool = False,
    tag_map: PathLike | None = None,
    gloss_map: PathLike | None = None,
) -> Lexicon:
    """Read words with their tags and glosses. The `summary` says what was read and skipped.

    Parameters
    ----------
    path
        TSV, CSV, xlsx, LIFT, Toolbox, UniMorph, kaikki, a tagged corpus or a DataFrame. Several
        files make one lexicon; `format`, `columns` and `language` then describe the first, and
        `encoding` also any later one that is not UTF-8. With no file, it holds only the maps.
    format
        Guessed by default. ``"table"`` means TSV or CSV.
    encoding, columns, language, casing, ignore_stress, tag_map, gloss_map
        As the flags from ``--lexicon-encoding`` on, which ``bluejay tag --help`` describes.
    """
    options = LexiconOptions(
        lexicon_format=format,
        lexicon_encoding=encoding,
        lexicon_columns=columns,
        lexicon_language=language,
        casing=casing,
        ignore_stress=ignore_stress,
        tag_map=None if tag_map is None else Path(tag_map),
        gloss_map=None if gloss_map is None else Path(gloss_map),
    )
    return lexicon_of(path, options)


def lexicon_of(lexicon: LexiconLike, options: LexiconOptions | None = None) -> Lexicon:
    """The lexicon in some files, a mapping or a DataFrame. The summary of files is logged."""
    options = options or LexiconOptions()
    if isinstance(lexicon, Lexicon):
        return lexicon
    if isinstance(lexicon, Mapping):
        found = Collector("the lexicon")
        for word, tags in lexicon.items():
            found.add(word, [tags] if isinstance(tags, str) else tags, spaces=True)
        return _finished([_with_summary(found, "a mapping")], options)
    if isinstance(lexicon, DataFrame):
        read_frame(lexicon, options, found := Collector("the DataFrame"))
        return _finished([_not_empty(found, "a table")], options)
    paths = expanded([lexicon] if isinstance(lexicon, str | os.PathLike) else lexicon)
    files = [_read(path, options, "lexicon_encoding") for path in paths[:1]]
    files += [_in_names_of(files[0], _read_later(path, options)) for path in paths[1:]]
    read = _finished(files, options)
    if files:
        log.info("%s", read.report)
    return read


def opened(lexicon: LexiconLike | None) -> Lexicon | None:
    return None if lexicon is None else lexicon_of(lexicon)


def _read_later(path: PathLike, first: LexiconOptions) -> Lexicon:
    """A later file is most often a sheet from `suggest`, which the first's options do not fit."""
    try:
        return _read(path, LexiconOptions())
    except InputError:
        if first.lexicon_encoding is None:
            raise
        return _read(path, LexiconOptions(lexicon_encoding=first.lexicon_encoding))


def _in_names_of(first: Lexicon, later: Lexicon) -> Lexicon:
    """A UPOS tag becomes the first file's name for it, if it has just one, so no class is split."""
    meanings = {tag: tag for tag in first.tags if tag in UPOS} | guess_tag_map(first.tags)
    meanings |= first.tag_map
    names = Counter(meanings.values())
    own = {upos: name for name, upos in meanings.items() if names[upos] == 1}
    entries = {
        word: tuple(dict.fromkeys(own.get(tag, tag) for tag in tags))
        for word, tags in later.entries.items()
    }
    return replace(later, entries=entries)


def _read(path: PathLike, options: LexiconOptions, encoding_option: str | None = None) -> Lexicon:
    file = TextFile.at(path, options.lexicon_encoding, encoding_option)
    title, reader = _READERS[options.lexicon_format or guess_lexicon_format(file)]
    reader(file, options, found := Collector(file.name))
    return _not_empty(found, title)


def _not_empty(found: Collector, title: str) -> Lexicon:
    read = _with_summary(found, title)
    if not read.tags and not read.glosses:
        cause = f"read as {title}, it has no word with a tag or a gloss"
        raise found.error(None, Message.joined("; ", [cause, *found.notes, *found.skips()]))
    return read


def _with_summary(found: Collector, title: str) -> Lexicon:
    lines = [f"Read {found.name} as {title}: {found.sizes()}", *found.notes, *found.skips()]
    tables = found.tables
    return Lexicon(
        entries=tables["word"],
        stems=tables["stem"],
        prefixes=tables["prefix"],
        suffixes=tables["suffix"],
        tag_map={n: min(of) for n, of in found.kinds.items() if len(of) == 1 and n not in UPOS},
        glosses=found.glosses,
        lexemes=tuple(found.lexemes),
        report=Message.joined("\n  ", lines),
    )


def _finished(parts: Sequence[Lexicon], options: LexiconOptions) -> Lexicon:
    lexicon = replace(merged(parts), casing=options.casing, ignore_stress=options.ignore_stress)
    chosen = read_tag_map(options.tag_map, options.lexicon_encoding) if options.tag_map else {}
    unused = [name for name in chosen if name not in lexicon.tags]
    if unused and parts:
        path = os.fspath(options.tag_map or "")
        log.warning(
            "%s: the lexicon has no tag named %s", path, some_of(list(map(repr, unused)), _SHOWN)
        )
    if options.gloss_map:
        gloss_map = read_gloss_map(options.gloss_map, options.lexicon_encoding)
        lexicon = replace(lexicon, gloss_map=gloss_map)
    stated = {name: upos for part in parts for name, upos in part.tag_map.items()}
    names = {**guess_tag_map(lexicon.tags), **stated, **chosen}
    tags = (*lexicon.tags, *unused)  # the others may be tags of the text
    lexicon = replace(lexicon, tag_map={t: upos for t in tags if (upos := names.get(t))})
    return replace(
        lexicon, report=Message.joined("\n  ", [lexicon.report, *_tag_map_lines(lexicon)])
    )


def _tag_map_lines(lexicon: Lexicon) -> list[Message]:
    mapped = [f"{tag} = {upos}" for tag, upos in lexicon.tag_map.items() if tag != upos]
    unmapped = [tag for tag in lexicon.tags if lexicon.upos(tag) not in UPOS]
    lines = {"UPOS tags (%s changes them): %s": mapped, "no UPOS tag (%s gives one): %s": unmapped}
    return [
        Message(line, Option("tag_map"), some_of(tags, _SHOWN))
        for line, tags in lines.items()
        if tags
    ]


def guess_lexicon_format(file: TextFile) -> LexiconFormat:
    if is_workbook(file) or file.suffix == ".xlsx":
        return "xlsx"
    if file.suffix in (".flextext", ".eaf"):
        return "corpus"
    # XML names its own encoding, so it must be known before it is decoded.
    if (
        file.suffix == ".lift"
        or file.start().startswith(b"<?xml")
        or _XML.match(head := file.head())
    ):
        return "lift"
    if file.suffix == ".jsonl" or _JSON.match(head):
        return "kaikki"
    if _TOOLBOX_RECORD.search(head):
        return "toolbox"
    if _is_corpus(head, file.suffix):
        return "corpus"
    if head.lstrip().startswith("\\_sh"):
        return "toolbox"
    return "unimorph" if unimorph_delimiter(file) else "table"


def _is_corpus(head: str, suffix: str) -> bool:
    if suffix in (".tsv", ".csv"):
        return False
    if (format := format_of(Opening(head, suffix))) != "tagged":
        return format in ANNOTATED_FORMATS
    # One word|TAG on each line is a table, which may have a header.
    tokens = head.split()
    in_sentences = len(tokens) > head.count("\n") and all("|" in token for token in tokens)
    return "\t" not in head and (in_sentences or guess_tag_separator(head) != "|")
