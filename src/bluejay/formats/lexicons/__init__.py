"""Lexicons from spreadsheets, dictionary tools, dumps and tagged corpora."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from bluejay.files import PathLike
from bluejay.formats.decoding import TextFile
from bluejay.formats.source import read
from bluejay.lexicon import Lexicon, add_tags
from bluejay.options import Casing, LexiconOptions
from bluejay.spelling import compose

LexiconLike: TypeAlias = PathLike | Mapping[str, str | Iterable[str]] | Lexicon


def read_lexicon(
    path: PathLike, *, columns: str | None = None, casing: Casing = "default"
) -> Lexicon:
    return lexicon_of(path, LexiconOptions(lexicon_columns=columns, casing=casing))


def lexicon_of(lexicon: LexiconLike, options: LexiconOptions | None = None) -> Lexicon:
    options = options or LexiconOptions()
    if isinstance(lexicon, Lexicon):
        return lexicon
    entries: dict[str, tuple[str, ...]] = {}
    if isinstance(lexicon, Mapping):
        for word, tags in lexicon.items():
            add_tags(entries, compose(word), [tags] if isinstance(tags, str) else tags)
    elif ".conll" in str(lexicon):
        corpus = read(lexicon)
        column = corpus.xpos if "xpos" in (options.lexicon_columns or "") else corpus.upos
        for word, tag in dict.fromkeys(zip(corpus.form, column, strict=True)):
            add_tags(entries, compose(word), [tag])
    else:
        for _, line in TextFile.at(lexicon).lines():
            word, *tags = compose(line).split("\t")
            if tags:
                add_tags(entries, word, tags)
    return Lexicon(entries, casing=options.casing, ignore_stress=options.ignore_stress)
