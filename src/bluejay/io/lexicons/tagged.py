"""A tagged corpus as a lexicon: each word with the tags that it has there, the commonest first."""

from collections import Counter

from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import acceptable
from bluejay.errors import UsageError
from bluejay.io.formats import corpus_file
from bluejay.io.lexicons.collector import NO_TAG, Collector
from bluejay.io.misc import misc_of
from bluejay.io.options import COLUMNS, LexiconOptions, ReadOptions
from bluejay.io.text_file import TextFile

ANNOTATED_FORMATS = ("conllu", "conllx", "conllup", "flex", "elan", "toolbox", "cldf")
_COLUMNS = {
    **{name: name for name in COLUMNS},
    **{str(number): name for number, name in enumerate(COLUMNS, 2)},
    "word": "form", "cpostag": "upos", "postag": "xpos",
}  # fmt: skip


def read_tagged_corpus(file: TextFile, options: LexiconOptions, found: Collector) -> None:
    entry = corpus_file(file, ReadOptions())
    if entry.format not in ANNOTATED_FORMATS:
        entry = corpus_file(file, ReadOptions(input_format="tagged"))
    word_column, tag_column = _columns(options.lexicon_columns)
    counts: dict[str, Counter[tuple[str, str]]] = {
        name: Counter() for name in ([tag_column] if tag_column else ["upos", "xpos"])
    }
    for chunk in filter(len, map(acceptable, entry.read(None))):
        for name, pairs in counts.items():
            words = _cells(chunk, word_column)
            pairs.update(zip(words, _tags(chunk, name, entry.format == "tagged"), strict=True))
    filled = (name for name, pairs in counts.items() if any(tag != BLANK for _, tag in pairs))
    tag_column = tag_column or next(filled, "upos")
    if entry.format != "tagged":
        found.notes.append(f"words from {word_column.upper()}, tags from {tag_column.upper()}")
    pairs = counts[tag_column]
    tagged = {word for word, tag in pairs if tag != BLANK}
    for (word, tag), _ in pairs.most_common():
        if tag != BLANK and (word != BLANK or word_column == "form"):
            found.add(word, [tag], spaces=True)
        elif word not in tagged:
            found.skip(NO_TAG, word)


def _tags(chunk: LayeredText, column: str, one_tag_a_word: bool) -> list[str]:
    if one_tag_a_word:
        return chunk.xpos.where(chunk.xpos.annotated, chunk.upos).tolist()
    return _cells(chunk, column).tolist()


def _cells(chunk: LayeredText, column: str) -> Column:
    return misc_of(chunk) if column == "misc" else chunk.layer(column)


def _columns(choice: str | None) -> tuple[str, str | None]:
    if not choice:
        return "form", None
    names = [name.strip().lower() for name in choice.split(",")]
    if len(names) > 2 or not set(names) <= set(_COLUMNS):
        raise UsageError(f"{choice!r} does not name columns of a corpus, as form,xpos does")
    return _COLUMNS[names[0]] if len(names) == 2 else "form", _COLUMNS[names[-1]]
