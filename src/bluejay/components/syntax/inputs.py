"""What the network reads of each token. Only a tuned one reads a word's spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bluejay.components.word_types.known_tags import normalized
from bluejay.components.word_types.shapes import TRAITS
from bluejay.data.arrays import Bools, Floats, Ints, Tables, beside
from bluejay.data.column import Column
from bluejay.data.punctuation import MARK_KINDS, mark_kinds
from bluejay.data.spelling import fold_case
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.engine.chain import expect_chain
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.letters import KeyedNames, Letters
from bluejay.nn.input_blocks import InputBlocks

TAGS = len(UPOS)
WINDOW = 3
_TELLING = [UPOS.index(tag) for tag in ("ADJ", "ADP", "AUX", "DET", "PRON", "SCONJ", "VERB")]
_LANDMARKS = [UPOS.index("NOUN"), UPOS.index("VERB"), TAGS]

SUFFIXES, PREFIXES = (1, 2, 3, 4), (0, 1, 2, 3, 5)
"""All words share the empty prefix, so its embedding is the language's."""


@dataclass(frozen=True, eq=False)
class TokenTables:
    """Some sentences, with all that the earlier stages say about them."""

    text: Text
    words: Tables
    """By word of the text: its traits, and the tables "known", "neighbors" and "chain"."""
    shares: Floats
    """[token, UPOS]: its word type's tags, with any hints, limited to a given tag."""
    given: Bools
    transition: Floats
    word_order: Floats | None = None
    """Of the corpus that was learned from. By default that of these sentences."""

    @cached_property
    def posteriors(self) -> Floats:
        """[token, UPOS] under the contrastive tagger, flattened, since it is overconfident."""
        by_word = self.words["chain"].take(self.text.words, axis=0)
        emission = (self.shares * np.exp(by_word.clip(-20, 20))).astype(float)
        lattices = Lattices.of_sentences(Text(np.arange(len(emission)), self.text.offsets, ()))
        factors = {"emission": emission, "transition": np.exp(self.transition, dtype=float)}
        return normalized(np.sqrt(expect_chain(factors, lattices)[1]["emission"], dtype=np.float32))

    @cached_property
    def order(self) -> Floats:
        if self.word_order is not None:
            return self.word_order
        return word_order(normalized(self.posteriors**2), self.text.offsets)


def shifted(tags: Floats, offsets: Ints, step: int) -> Floats:
    """The tags of the token so many places on, with a last column for beyond the sentence."""
    edge = np.arange(tags.shape[1] + 1) == tags.shape[1]
    return beside(np.pad(tags, ((0, 0), (0, 1))), offsets, step, edge)


def word_order(tags: Floats, offsets: Ints) -> Floats:
    """[UPOS, figure]: which tags each one keeps to the left or the right of, and is drawn to."""
    before, after = (
        [tags.T @ shifted(tags, offsets, side * step) for step in range(1, WINDOW + 1)]
        for side in (-1, 1)
    )
    chance = np.outer(after[0].sum(axis=1), after[0].sum(axis=0)) / len(tags)
    side = _log_ratio(after[0], before[0])
    columns = [
        side,
        _log_ratio(np.sum(after, axis=0), np.sum(before, axis=0)),
        _log_ratio(after[0] + before[0], 2 * chance),
        np.sqrt(tags.mean(axis=0))[:, None],
        side[np.ix_(_TELLING, _LANDMARKS)].reshape(1, -1).repeat(TAGS, axis=0),
    ]
    return np.hstack(columns, dtype=np.float32)


def _log_ratio(above: Floats, below: Floats) -> Floats:
    """Bounded, so that it does not grow with the corpus."""
    floor = 5 + 0.03 * (above + below)
    return np.log((above + floor) / (below + floor)) / 2


def _form(tokens: TokenTables) -> Floats:
    """Whether the token has a capital, and what kind of punctuation it is."""
    vocabulary = tokens.text.vocabulary
    marks = np.flatnonzero(tokens.words["shape"][:, 0])
    table = np.zeros((len(vocabulary), MARK_KINDS + 1), np.float32)
    table[marks, mark_kinds(Column(marks, vocabulary))] = 1
    table[:, -1] = [word[:1].isupper() for word in vocabulary]
    return table[tokens.text.words]


def _by_word(name: str, tokens: TokenTables) -> Floats:
    return tokens.words[name].clip(-3, 3)[tokens.text.words]


def tag_bias(shares: Floats) -> Floats:
    """The network learns how far to trust a word type's tags beyond this."""
    return np.log(shares + np.float32(1e-6)) / 2


BLOCKS = InputBlocks[TokenTables](
    {
        "prior's shares v1": lambda tokens: 3 * np.sqrt(tokens.shares),
        "contrastive posteriors v1": lambda tokens: 3 * np.sqrt(tokens.posteriors),
        "given v1": lambda tokens: tokens.given[:, None].astype(np.float32),
        "known v1": partial(_by_word, "known"),
        "form v1": _form,
        **{f"{name} v1": partial(_by_word, name) for name in TRAITS},
        "tags of neighbors v1": lambda tokens: (
            2 * np.sqrt(tokens.words["neighbors"])[tokens.text.words]
        ),
        # In double precision, so that its bits do not depend on the other tokens.
        "word order v1": lambda tokens: tokens.posteriors @ (1.5 * tokens.order.astype(float)),
    }
)
OF_WORDS = frozenset(f"{name} v1" for name in ("known", "form", *TRAITS, "tags of neighbors"))
"""The blocks that read only a token's word, so that annotating computes them once for each."""


def feature_names(word: str, classes: Sequence[float]) -> list[str]:
    """Saved models depend on these names."""
    word = fold_case(word)
    return [
        f"word={word}",
        *(f"suffix {length}={word[-length:]}" for length in SUFFIXES),
        *(f"prefix {length}={word[:length]}" for length in PREFIXES),
        *(_class_name(number, label) for number, label in enumerate(classes)),
    ]


def _class_name(number: int, label: float) -> str:
    return f"class {number}={label:.0f}"


@dataclass(frozen=True, eq=False)
class FeatureIndex:
    """A word's own features, for which tuning learns embeddings."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, words: Sequence[str], classes: Floats) -> "FeatureIndex":
        named = map(feature_names, words, classes.tolist())
        return cls(tuple(dict.fromkeys(name for names in named for name in names)))

    def rows(self, words: Sequence[str], classes: Floats) -> Ints:
        """[word, slot]: rows of the embedding table, counted from 1."""
        letters = Letters(list(map(fold_case, words)))
        keys = [letters.prefixes(letters.lengths), *map(letters.suffixes, SUFFIXES)]
        keys += map(letters.prefixes, PREFIXES)
        columns = [names[own] for names, own in zip(self._keyed, keys, strict=True)]
        for number, labels in enumerate(classes.T):
            distinct, codes = np.unique(labels, return_inverse=True)
            found = [self._rows.get(_class_name(number, label), 0) for label in distinct.tolist()]
            columns.append(np.array(found, np.int32)[codes])
        return np.column_stack(columns)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names, 1)}

    @cached_property
    def _keyed(self) -> list[KeyedNames]:
        return [KeyedNames.of(self._rows, label, missing=0) for label in feature_names("", ())]
