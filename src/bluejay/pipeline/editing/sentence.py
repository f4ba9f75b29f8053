"""One sentence as objects, which an edit can move about more easily than columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import offsets_of
from bluejay.data.column import BLANK, Column
from bluejay.data.header import EmptyNode, Header, MultiwordToken
from bluejay.data.layered_text import BLANKS, LABELS, TAGS, LayeredText
from bluejay.data.morphemes import LINES, Alternative, Analysis, Unaligned, given_part
from bluejay.io.misc import unaligned_in

ROOT = "0"
_GUESSABLE = ("form", *LABELS, "gloss")
_DECIDED = ("upos", "head")


class Refusal(Exception):
    """An edit that cannot be made. The message is for the person who asked for it."""


@dataclass(eq=False)
class EditedWord:
    """It has a cell of each layer. A multiword token is one too, with only its written form."""

    id: str
    form: str
    lemma: str = BLANK
    upos: str = BLANK
    xpos: str = BLANK
    feats: str = BLANK
    head: str = BLANK
    deprel: str = BLANK
    deps: str = BLANK
    gloss: str = BLANK
    morphemes: Analysis = ()
    spacing: str = " "
    notes: tuple[str, ...] = ()
    rejected: str = BLANK
    featureless: bool = False
    everywhere: bool = False
    guessed: set[str] = field(default_factory=set)
    confidence: dict[str, float] = field(default_factory=lambda: dict.fromkeys(_DECIDED, 1.0))
    sure_of: dict[str, float | None] = field(default_factory=dict)
    """The confidences of its guessed analysis."""
    alternatives: tuple[Alternative, ...] = ()
    """The ways to analyse it that the model offers, the best first."""
    drafted: dict[str, str] = field(default_factory=dict)
    """What was guessed for its tag, head and relation. It outlasts a correction."""
    token: "EditedWord | None" = None
    """The multiword token that it is part of."""
    carried: tuple[str, ...] = ()
    """The rest of a multiword token's row."""
    empty_nodes: list[EmptyNode] = field(default_factory=list)
    """Those that follow it."""

    def is_open(self, layer: str) -> bool:
        """Whether the cell is no person's."""
        meant = {"feats": self.featureless, "xpos": self.everywhere}.get(layer, False)
        return layer in self.guessed or (getattr(self, layer) == BLANK and not meant)

    @property
    def is_tagged(self) -> bool:
        """Whether a person has tagged it, with a UPOS or only with a name of their own."""
        return not all(map(self.is_open, TAGS))

    @property
    def unaligned(self) -> Unaligned:
        return unaligned_in(self.notes, self.morphemes)

    def give(self, layer: str, value: str) -> None:
        if layer in TAGS and self.everywhere:  # the token no longer follows its word
            self.upos, self.xpos, self.everywhere = BLANK, BLANK, False
        setattr(self, layer, value)
        self.guessed.discard(layer)

    def guess(self, layer: str, value: str) -> None:
        setattr(self, layer, value)
        self.guessed = self.guessed - {layer} if value == BLANK else self.guessed | {layer}

    def respell(self, form: str) -> None:
        """The analysis that was guessed is of another word then."""
        if form != self.form:
            self.guessed = self.guessed - {"form"}
            self.form, self.morphemes = form, given_part(self.morphemes)
            if "gloss" in self.guessed:
                self.guess("gloss", BLANK)


@dataclass(eq=False)
class EditedSentence:
    header: Header
    """Its multiword tokens and empty nodes are with the words."""
    words: list[EditedWord]
    empty_nodes: list[EmptyNode] = field(default_factory=list)
    """Those before the first word."""

    @property
    def checked(self) -> bool:
        return self.header.checked

    def update(self, **fields: object) -> None:
        self.header = self.header._replace(**fields)  # type: ignore[arg-type]

    def tokens(self) -> Iterator[tuple[EditedWord, list[EditedWord]]]:
        """Each written token with its words. Most are their own only word."""
        for token, words in groupby(self.words, lambda word: word.token or word):
            yield token, list(words)

    def node_lists(self) -> list[list[EmptyNode]]:
        return [self.empty_nodes, *(word.empty_nodes for word in self.words)]

    def written(self) -> str:
        pieces = (token.form + " " * bool(token.spacing) for token, _ in self.tokens())
        return "".join(pieces).rstrip()

    def head_of(self, word: EditedWord) -> EditedWord | None:
        return None if word.head in (BLANK, ROOT) else self.words[int(word.head) - 1]

    def ancestors(self, word: EditedWord) -> list[EditedWord]:
        """From its head upwards. A cycle, which a file may bring, is followed once."""
        found: list[EditedWord] = []
        while (head := self.head_of(found[-1] if found else word)) and head not in found:
            found.append(head)
        return found


def unpacked(text: LayeredText) -> list[EditedSentence]:
    rows = zip(text.positions.tolist(), *(text.layer(name)[:] for name in BLANKS), strict=True)
    words = [EditedWord(str(id), **dict(zip(BLANKS, cells, strict=True))) for id, *cells in rows]
    for layer in text.guesses:
        for at in np.flatnonzero(provenance.status(text, layer) == provenance.GUESSED):
            words[at].guessed.add(layer)
    for layer in text.confidences.keys() & {*LINES, "gloss"}:
        for word, probability in zip(words, text.confidences[layer], strict=True):
            word.sure_of[layer] = probability
    sentences = []
    for header, (start, end) in zip(text.headers, pairwise(text.offsets.tolist()), strict=True):
        sentence = EditedSentence(header._replace(tokens=(), empty_nodes=()), words[start:end])
        for span in header.tokens:
            token = EditedWord(
                "", span.form, spacing=span.spacing, notes=span.notes, carried=span.cells
            )
            for word in sentence.words[span.start : span.end]:
                word.token = token
        for node in header.empty_nodes:
            (sentence.words[node.place - 1] if node.place else sentence).empty_nodes.append(node)
        sentences.append(sentence)
    return sentences


def packed(sentences: Sequence[EditedSentence]) -> LayeredText:
    words = [word for sentence in sentences for word in sentence.words]
    layers = {name: Column.of([getattr(word, name) for word in words]) for name in BLANKS}
    offsets = offsets_of([len(sentence.words) for sentence in sentences])
    guessed = {n: np.array([n in word.guessed for word in words], bool) for n in _GUESSABLE}
    sure = {n: [w.confidence[n] if n in w.guessed else None for w in words] for n in _DECIDED}
    sure |= {n: [w.sure_of.get(n) for w in words] for n in {n for w in words for n in w.sure_of}}
    return replace(
        LayeredText.of(offsets, list(map(_header, sentences)), **layers),
        guesses={name: layers[name].only(flags) for name, flags in guessed.items()},
        confidences={name: Column.of(cells) for name, cells in sure.items()},
    )


def _header(sentence: EditedSentence) -> Header:
    tokens = tuple(
        MultiwordToken(int(own[0].id) - 1, int(own[-1].id), t.form, t.spacing, t.notes, t.carried)
        for t, own in sentence.tokens()
        if t is not own[0]
    )
    return sentence.header._replace(tokens=tokens, empty_nodes=tuple(chain(*sentence.node_lists())))
