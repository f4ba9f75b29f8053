"""Corpora that a program holds: text, lists of words or of (word, tag) pairs, and spaCy Docs."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError
from bluejay.io.text_file import TextFile
from bluejay.io.unsegmented import with_open_breaks

_SMALL_BYTES = 4096


@dataclass(frozen=True)
class TextInMemory(TextFile):
    """Bytes that the readers can take for a file."""

    data: bytes = field(default=b"", repr=False)

    @classmethod
    def of(cls, text: str, name: str) -> "TextInMemory":
        return cls(Path(), name, None, None, text.encode(errors="surrogatepass"))

    def start(self, size: int = 1024) -> bytes:
        return self.data[:size]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        yield io.BytesIO(self.data)


def held_if_small(file: TextFile) -> TextFile:
    """Guessing and reading open a file many times, which takes longer than tagging a small one."""
    data = file.start(_SMALL_BYTES)
    return TextInMemory(**vars(file), data=data) if len(data) < _SMALL_BYTES else file


def is_doc(item: object) -> bool:
    """Whether this is a spaCy Doc or Span, which we know without importing spaCy."""
    return hasattr(item, "text_with_ws") and hasattr(item, "__len__")


def corpus_of(items: Sequence[Any]) -> LayeredText:
    """The corpus of some spaCy Docs, or of sentences whose words may be paired with tags."""
    if items and all(map(is_doc, items)):
        return _with_clauses(_from_docs(items))
    if not all(isinstance(item, Iterable) for item in items):
        raise InputError("each sentence must be a list of words, or of (word, tag) pairs")
    sentences = [list(sentence) for sentence in items]
    if all(isinstance(word, str) for sentence in sentences for word in sentence):
        _refuse_one_tagged_sentence(items)
        return _with_clauses(LayeredText.from_sentences(sentences))
    pairs = [[_pair(word) for word in sentence] for sentence in sentences]
    corpus = LayeredText.from_sentences([[word for word, _ in sentence] for sentence in pairs])
    tags = Column.of([tag for sentence in pairs for _, tag in sentence])
    return _with_clauses(with_tags(corpus, tags, set(tags.values) <= {*UPOS, BLANK}))


def _with_clauses(corpus: LayeredText) -> LayeredText:
    """`str.split` gives clauses in some scripts. What someone has tagged is a word, though."""
    if corpus.upos.annotated.any() or corpus.xpos.annotated.any():
        return corpus
    return with_open_breaks(corpus, "the corpus")


def with_tags(corpus: LayeredText, tags: Column, universal: bool) -> LayeredText:
    """UPOS gets the universal tags. XPOS gets the others, and all of a tagset that is not UPOS."""
    upos = tags.map(lambda tag: tag if tag in UPOS else BLANK)
    xpos = tags.map(lambda tag: BLANK if universal and tag in UPOS else tag)
    return replace(corpus, upos=upos, xpos=xpos)


def _pair(item: Any) -> tuple[str, str]:
    match item:
        case str(word) | [str(word), None]:
            return word, BLANK
        case [str(word), str(tag)]:
            return word, "_".join(tag.split()) or BLANK
    raise InputError(f"{item!r:.60} is neither a word nor a (word, tag) pair")


def _refuse_one_tagged_sentence(items: Sequence[Any]) -> None:
    if items and all(isinstance(i, tuple) and len(i) == 2 and i[1] in UPOS for i in items):
        raise InputError("these (word, tag) pairs are one sentence; give a list of sentences")


def _from_docs(docs: Iterable[Any]) -> LayeredText:
    sentences = [
        [token for token in sentence if not token.is_space]
        for doc in docs
        for sentence in _sentences_of(doc)
    ]
    corpus = LayeredText.from_sentences([[token.text for token in tokens] for tokens in sentences])
    rows = [row for tokens in sentences for row in _rows(tokens)]
    columns = {
        name: Column.of([row[at] or BLANK for row in rows]) for at, name in enumerate(LABELS)
    }
    return corpus.with_layers(columns | {"spacing": Column.of([row[-1] for row in rows])})


def _sentences_of(doc: Any) -> Iterable[Any]:
    is_cut = hasattr(doc, "has_annotation") and doc.has_annotation("SENT_START")
    return doc.sents if is_cut else [doc]


def _rows(tokens: Sequence[Any]) -> Iterator[tuple[str, ...]]:
    ids = {token.i: str(number) for number, token in enumerate(tokens, 1)}
    for token in tokens:
        is_root = token.head.i == token.i
        head = ("0" if is_root else ids.get(token.head.i, "")) if token.dep_ else ""
        relation = ("root" if is_root else token.dep_) if head else ""
        spacing = "" if not token.whitespace_ and token.i + 1 in ids else " "
        yield token.lemma_, token.pos_, token.tag_, str(token.morph), head, relation, spacing
