"""A small network that tags and parses translations, in any of the languages that it was taught."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import regex

from bluejay.data.arrays import Ints, take_rows
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS
from bluejay.data.spelling import compose, fold_case, straighten
from bluejay.data.text import Text, numbered
from bluejay.data.trees import parents_of
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.glosses.english import word_shares
from bluejay.evidence.translations.words import MOST_WORDS, WORD, Reading, Translations
from bluejay.nn.examples import Examples, by_length
from bluejay.nn.feedforward import softmax
from bluejay.nn.inference import FrozenNetwork, Scores
from bluejay.nn.network import Network
from bluejay.threads import map_threads

BATCH_WORDS = 3000
MOST_LETTERS = 20 * MOST_WORDS

# Clitics with an apostrophe are words of their own in the treebanks.
_TOKEN = regex.compile(
    r"\b\p{L}{2,6}(?=n't\b)|n't\b|(?<=\p{L})'(?:s|re|ve|ll|d|m)\b|\b(?:[cdjlmnst]|qu)'(?=\p{L})"
    rf"|\d+(?:[.,]\d+)+|{WORD.pattern}|\.+|\S",
    regex.V1 | regex.IGNORECASE,
)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"'))


@lru_cache(maxsize=1 << 16)
def spelled(word: str) -> str:
    return fold_case(straighten(word)).translate(_QUOTES)


@lru_cache(maxsize=1 << 16)
def _tokens(chunk: str) -> list[str]:
    return _TOKEN.findall(straighten(compose(chunk)))


def feature_names(word: str) -> list[str]:
    """The first is the word itself. Saved weights depend on these names."""
    small = spelled(word)
    kind = "word" if word.isalpha() else "number" if word[0].isdigit() else "other"
    shape = f"{kind} {word[0].isupper():d}{word.isupper():d}"
    return [small, shape, f"{small[:3]} -", *(f"- {small[-size:]}" for size in range(1, 5))]


@dataclass(frozen=True, eq=False)
class Parser:
    network: Network
    names: tuple[str, ...]
    """Of the rows of its embeddings, after the first."""
    contractions: Mapping[str, Sequence[str]]
    """The words of each multiword token, such as French `du`."""

    def words_of(self, line: str) -> list[str]:
        tokens = chain.from_iterable(map(_tokens, line[:MOST_LETTERS].split()))
        words = chain.from_iterable(self.contractions.get(t.lower(), (t,)) for t in tokens)
        return list(words)[:MOST_WORDS]

    def examples(self, text: Text) -> Examples:
        """WordNet knows the tags of many an English word that no treebank has."""
        names = chain.from_iterable(map(feature_names, text.vocabulary))
        rows = np.array([self._rows.get(name, -1) + 1 for name in names], np.int32)
        listed = np.zeros((len(text.vocabulary), len(UPOS)), np.float32)
        for row, word in enumerate(text.vocabulary):
            if word.isascii() and (shares := word_shares(word.lower())) is not None:
                listed[row] = np.sqrt(shares)
        features = rows.reshape(-1, len(feature_names("a")))[text.words]
        return Examples(
            text.offsets, listed[text.words], np.zeros_like(listed)[text.words], features
        )

    def read(self, translations: Translations, sentences: Ints) -> Reading:
        """Of these sentences. Each word takes its likeliest head, tree or no tree."""
        text, (tags, relations, _) = translations.written, Reading.by_shape(translations)
        examples, heads = self.examples(text), np.full(len(tags), -1)

        def fill(batch: Ints) -> None:
            scores, (at, _) = (
                Scores(self._frozen, examples.take(batch)),
                take_rows(text.offsets, batch),
            )
            by_arc, arcs = scores.heads(), scores.arcs
            best = np.flatnonzero(
                by_arc == arcs.spread(np.maximum.reduceat(by_arc, arcs.rows[:-1]))
            )
            heads[at] = best[best.searchsorted(arcs.rows[:-1])] - arcs.rows[:-1]
            tags[at], relations[at] = softmax(scores.tags), softmax(scores.relations(heads[at]))

        if len(sentences):
            map_threads(fill, by_length(sentences, text.lengths, BATCH_WORDS))
        relations[heads == 0] = np.arange(len(RELATIONS)) == RELATIONS.index("root")
        return Reading(tags, relations, parents_of(heads, text.offsets))

    @cached_property
    def _frozen(self) -> FrozenNetwork:
        return FrozenNetwork.of(self.network)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return numbered(self.names)

    def record(self) -> Record:
        arrays = {name: table.astype(np.float16) for name, table in self.network.weights.items()}
        return Record("parser", {"names": self.names, "contractions": self.contractions}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "Parser":
        weights = {name: table.astype(np.float32) for name, table in record.arrays.items()}
        network = Network(weights, np.arange(len(UPOS)), np.arange(len(RELATIONS)))
        names, contractions = tuple(record.fields["names"]), record.fields["contractions"]
        if not network.is_sound(len(names)) or len(weights["input"]) != len(UPOS) + 1:
            raise ValueError("its arrays do not fit together")
        if not all(word and isinstance(word, str) for word in chain(*contractions.values())):
            raise ValueError("a contraction lacks a word")
        return cls(network, names, contractions)
