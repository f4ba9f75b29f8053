"""The data that a tagger is learned from, and the model that a run sets up over it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, TypeAlias

import numpy as np

from bluejay.clustering.bigrams import Bigrams, sum_by_key
from bluejay.clustering.brown import brown
from bluejay.data.arrays import Bools, Floats, Ints, Tables
from bluejay.data.column import Column
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Training
from bluejay.data.tagset import Tagset
from bluejay.data.text import Text, encode
from bluejay.data.universal_tags import MOST_TAGS, TWELVE, UPOS, from_twelve
from bluejay.engine.chain import FLOOR, ChainModel, NormalizedChainModel, column_sums
from bluejay.engine.chain_tagger import ChainTagger, own_features
from bluejay.engine.features import Features, spelling_features
from bluejay.errors import InputError, UsageError
from bluejay.published.methods import METHODS
from bluejay.published.parts import Part, TrainingCorpus
from bluejay.published.runs import Functions, Run
from bluejay.published.settings import Dilution
from bluejay.published.spreading import Spread
from bluejay.threads import map_threads

CLUSTER_SIZES = (12, 40)
MOST_TRIGRAM_TAGS = 150

NamedFeatures: TypeAlias = tuple[Features, tuple[str, ...]]
"""Each word's features, and the name of each column."""


@dataclass(frozen=True, eq=False)
class TaggingTask:
    text: Text
    dictionary: Lexicon | None = None
    dilution: Dilution | None = None
    gold: Column | None = None
    """Each word's tag. Only the supervised methods are given it."""
    own: Functions = field(default_factory=Functions)
    lm_text: Text | None = None
    spread: Spread | None = None
    """The corpus, if workers have it. `text` then has only its vocabulary."""
    _named: dict[object, NamedFeatures] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def part(self) -> Part:
        """The sentences that are here."""
        return Part(self.text, self.gold)

    @property
    def corpus(self) -> TrainingCorpus:
        return self.spread or self.part

    def named_features(self, spelling: bool, new_words: tuple[str, ...]) -> NamedFeatures:
        """A row for each word, and an empty one for the unknown word. A grid's runs share them."""
        if (spelling, new_words) not in self._named:
            words = self.text.vocabulary + new_words
            rows = [spelling_features(word) if spelling else [] for word in words]
            if own := self.own.features:
                rows = [row + own_features(own, w) for row, w in zip(rows, words, strict=True)]
            self._named[spelling, new_words] = Features.named([*rows, []])
        return self._named[spelling, new_words]

    def tags(self, run: Run) -> tuple[str, ...]:
        names = set(self.dictionary.tags if self.dictionary else ())
        if METHODS["tag", run.method].supervised:
            names |= self.corpus.census.tags
        most = MOST_TAGS if run.order == 2 else MOST_TRIGRAM_TAGS
        if (count := len(names) or run.classes) > most:
            error = InputError if names else UsageError
            raise error(f"a model of order {run.order} has at most {most} tags, not {count:,}")
        if names:
            return tuple(sorted(names))
        if run.output_cost == "universal" and run.classes != len(TWELVE):
            raise UsageError(f"the universal output cost has 12 tags, not {run.classes}")
        if run.output_cost == "universal" and run.beta:
            return TWELVE
        return tuple(f"C{number}" for number in range(run.classes))

    def names_tags(self, run: Run) -> bool:
        """Whether a dictionary or labels say what each tag is, so that tags are not induced."""
        return self.dictionary is not None or METHODS["tag", run.method].supervised

    def upos(self, tag: str) -> str:
        mapped = self.dictionary.upos(tag) if self.dictionary else None
        return mapped or (tag if tag in UPOS else from_twelve(tag))

    @cached_property
    def allowed(self) -> Lexicon | None:
        """The dictionary, diluted."""
        if self.dictionary is None or self.dilution is None:
            return self.dictionary
        census = self.corpus.census
        least = {"first-500": 1, "count-2": 2, "count-3": 3}[self.dilution]
        early = (census.first_sentence < 500) | (self.dilution != "first-500")
        kept = compress(census.vocabulary, early & (census.counts >= least))
        entries = {word: tags for word in kept if (tags := self.dictionary.lookup(word))}
        return replace(self.dictionary, entries=entries)

    def mask(self, words: Sequence[str], tags: Sequence[str]) -> Floats | None:
        """-inf for each tag that the dictionary denies a word, and 0 for the others."""
        if self.allowed is None:
            return None
        listed = self.allowed.table(words, tags)
        return np.where(listed | ~listed.any(axis=1, keepdims=True), 0.0, -np.inf)

    @cached_property
    def stand_ins(self) -> Bools:
        """The words first seen in the last tenth of the sentences. They model the unknown word."""
        census = self.corpus.census
        return census.first_sentence >= census.sentences - census.sentences // 10

    @cached_property
    def clusters(self) -> list[Ints]:
        """The Brown cluster at both sizes, and their pair, of each word and last the unknown word.

        The stand-ins are clustered as that one word.
        """
        bigrams = self.corpus.bigrams
        spellings = [
            "" if late else w for w, late in zip(bigrams.vocabulary, self.stand_ins, strict=True)
        ]
        rows, vocabulary = encode([*spellings, ""])
        ids, size = np.append(rows[:-1], len(vocabulary)).astype(np.int64), len(vocabulary) + 1
        keys, counts = sum_by_key(ids[bigrams.first] * size + ids[bigrams.second], bigrams.counts)
        first, second = (words.astype(np.int32) for words in np.divmod(keys, size))
        merged = Bigrams(vocabulary, first, second, counts)
        fine, coarse = map_threads(lambda n: brown(merged, n).classes[rows], CLUSTER_SIZES[::-1])
        pairs = np.unique(coarse * CLUSTER_SIZES[1] + fine, return_inverse=True)[1]
        return [coarse, fine, np.where(coarse < 0, -1, pairs)]


@dataclass(frozen=True, eq=False)
class Setup:
    """One run's tags, words and model, and the way from its result to a tagger."""

    task: TaggingTask
    run: Run
    new_words: tuple[str, ...] = ()
    """Words that occur in the neighborhoods but not in the text."""

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return self.task.tags(self.run)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return self.task.text.vocabulary + self.new_words

    @cached_property
    def hmm(self) -> ChainModel:
        """The model for methods that set its factors directly."""
        identity = Features.one_hot(np.arange(len(self.words)))
        mask = self.task.mask(self.words, self.tags)
        return ChainModel(identity, len(self.tags), self.run.order, mask)

    @cached_property
    def log_linear(self) -> ChainModel:
        offsets, columns = self._features.offsets[:-1], self._features.columns
        features = Features(offsets, columns[: offsets[-1]], self._features.width)
        kind = NormalizedChainModel if self.run.normalized else ChainModel
        return kind(features, len(self.tags), self.run.order, self.hmm.bias)

    @cached_property
    def _features(self) -> Features:
        """A row for each word, and a last one for the unknown word.

        The columns are the named features, then the unknown word, the words and the clusters.
        """
        new = len(self.new_words) + 1
        unknown = np.append(self.task.stand_ins, np.ones(new, bool))
        # Where labels say what each word is, a stand-in must still be able to learn its own.
        identified = np.append(~unknown[:-1] | self.task.names_tags(self.run), False)
        groupings = [np.where(unknown, 0, -1), np.where(identified, np.cumsum(identified) - 1, -1)]
        if self.run.clusters:
            groupings += [np.pad(classes, (0, new - 1), "edge") for classes in self.task.clusters]
        return Features.side_by_side([self._named[0], Features.of_groups(groupings)])

    @property
    def _named(self) -> NamedFeatures:
        return self.task.named_features(self.run.spelling, self.new_words)

    def start_weights(self) -> Floats:
        size = self.log_linear.size
        if self.run.initializer == "random":
            return self.run.random().standard_normal(size)
        return np.zeros(size)

    def start_factors(self) -> Tables:
        shapes = (len(self.words), len(self.tags)), self.hmm.transition_shape
        spread, random = float(self.run.initializer == "random"), self.run.random()
        emission, transition = (np.exp(1 + spread * random.random(shape)) for shape in shapes)
        return self.hmm.normalize({"emission": emission, "transition": transition}, 0.0)

    def from_weights(self, weights: Floats, curve: Sequence[float]) -> ChainTagger:
        model, names = self.log_linear, self._named[1]
        by_feature, transition = model.split(weights)
        emission = model.features.times(by_feature) + (0 if model.bias is None else model.bias)
        unknown = by_feature[self._features.columns[self._features.offsets[-2] :]].sum(axis=0)
        if isinstance(model, NormalizedChainModel):
            normalizers = np.log(column_sums(np.exp(emission)) + np.finfo(float).tiny)
            emission, unknown = emission - normalizers, unknown - normalizers
            transition = np.log(model.factors(weights)["transition"])
        return self._tagger(
            curve,
            emission=emission,
            transition=transition.copy(),
            unknown=unknown,
            feature_names=names,
            feature_weights=by_feature[: len(names)].copy(),
            features=self.task.own.features,
        )

    def from_factors(self, factors: Tables, curve: Sequence[float]) -> ChainTagger:
        emission, late = factors["emission"], self.task.stand_ins
        unknown = column_sums(emission[late]) if late.any() else np.ones(len(self.tags))
        with np.errstate(divide="ignore"):
            return self._tagger(
                curve,
                emission=np.log(emission),
                transition=np.log(factors["transition"]),
                unknown=np.log(unknown + FLOOR),
            )

    def _tagger(self, curve: Sequence[float], **scores: Any) -> ChainTagger:
        return ChainTagger(
            tagset=Tagset(self.tags, tuple(map(self.task.upos, self.tags))),
            vocabulary=self.words,
            lexicon=self.task.allowed,
            decoding=self.run.decoding,
            training=Training(asdict(self.run), list(curve)),
            **scores,
        )
