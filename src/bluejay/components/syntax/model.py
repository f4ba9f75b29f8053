"""The network with all that it reads. It scores tags, heads and relations for any text."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

import numpy as np

from bluejay.components.syntax.decoding import Decoder, Trees, tag_posteriors
from bluejay.components.syntax.inputs import BLOCKS, OF_WORDS, FeatureIndex, TokenTables, tag_bias
from bluejay.components.syntax.relations import Rules
from bluejay.components.word_types.known_words import KnownWords
from bluejay.data.arrays import Bools, Floats, Ints, Tables, runs_of, take_rows
from bluejay.data.record import Record, Training
from bluejay.data.relations import RELATIONS, universal_columns
from bluejay.data.tagset import narrowed
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs, pieces
from bluejay.evidence.block import Hints
from bluejay.evidence.table import Blocks
from bluejay.nn.examples import Examples
from bluejay.nn.feedforward import softmax
from bluejay.nn.inference import FrozenNetwork
from bluejay.nn.network import Network
from bluejay.threads import map_threads

Result = TypeVar("Result")

WORDS_AT_A_TIME = 25_000
HINT_IN_OUTPUT = 0.5
"""The network has learned to doubt the word types' tags, not knowing that hints improve them."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class JointModel:
    training: Training
    words: KnownWords
    transition: Floats
    """Of the contrastive tagger."""
    word_order: Floats | None
    layout: Mapping[str, int]
    network: Network
    features: FeatureIndex | None = None
    """None until the network is tuned."""
    relations: tuple[str, ...] = RELATIONS
    margin: float = np.inf
    """What a crossing arc must gain, as a log probability."""
    own_punctuation: bool = False
    """Whether it has learned where this person attaches marks. If not, UD's guidelines decide."""
    tag_power: float = 1.0
    head_power: float = 0.75
    """Probabilities are raised to these powers and normalized, to calibrate them."""
    evidence: Blocks

    def posteriors(
        self, text: Text, allowed: Bools, hints: Hints | None, calibrated: bool = True
    ) -> Floats:
        """[token, tag]. `allowed` limits each token's tags."""

        def tag(network: FrozenNetwork, examples: Examples, *_: Ints) -> Floats:
            posteriors = tag_posteriors(network, examples)
            return self._calibrated(posteriors) if calibrated else posteriors

        return np.concatenate(self._map(tag, text, allowed, hints))

    def trees(
        self, text: Text, allowed: Bools, hints: Hints | None, heads: Ints, relations: Ints
    ) -> Trees:
        """Given heads and relations are kept. They are -1 where there are none."""
        rules = Rules(self.relations)

        def decode(
            network: FrozenNetwork, examples: Examples, tokens: Ints, offsets: Ints
        ) -> Trees:
            given = replace(examples, heads=heads[tokens], relations=relations[tokens])
            trees = Decoder(network, rules, self.margin, self.head_power)(given, offsets)
            return trees._replace(tags=self._calibrated(trees.tags))

        parts = self._map(decode, text, allowed, hints)
        return Trees(*map(np.concatenate, zip(*parts, strict=True)))

    def tokens(
        self, text: Text, allowed: Bools, hints: Hints | None, tables: Tables | None = None
    ) -> tuple[TokenTables, Floats]:
        """What the network's inputs are computed from, and the bias of its tags."""
        tables, tagset = tables or self.words.describe(text.vocabulary), self.words.tagset
        scores, given = tables["scores"].take(text.words, axis=0), narrowed(allowed)
        if hints is not None:  # the scores already have the mean of each word's hints
            own = (hints.tags - tables["hinted"][text.words]) * hints.tags.any(1, keepdims=True)
            scores += own[:, tagset.columns]
        # What a person gives outranks a strict lexicon.
        scores[given] = np.where(allowed[given], scores[given].clip(-30), -np.inf)
        shares = softmax(scores)
        by_upos = tagset.merge(shares)
        bias = tag_bias(by_upos) + (tables["means"][text.words] if "means" in tables else 0)
        if hints is not None:
            bias += HINT_IN_OUTPUT * hints.tags
        # Own tags share their UPOS as they do in the word type's tags.
        with np.errstate(divide="ignore"):
            within = np.log(shares / by_upos.take(tagset.columns, axis=1).clip(1e-30)).clip(-1e3)
        if "usual" in tables:
            within += tables["usual"][text.words]
        tokens = TokenTables(text, tables, by_upos, given, self.transition, self.word_order)
        return tokens, bias.take(tagset.columns, axis=1) + within

    def examples(self, text: Text, allowed: Bools, hints: Hints | None) -> Examples:
        """The text as the network reads it, with long sentences in pieces."""
        tables = self.words.describe(text.vocabulary)
        examples = self._examples(self.layout, text, allowed, hints, tables)
        rows = self._feature_rows(text, tables)
        return examples if rows is None else replace(examples, features=rows[text.words])

    def _examples(
        self,
        layout: Mapping[str, int],
        text: Text,
        allowed: Bools,
        hints: Hints | None,
        tables: Tables,
    ) -> Examples:
        tokens, bias = self.tokens(text, allowed, hints, tables)
        if "means" in tokens.words:  # the contrastive tagger errs elsewhere, so it gets a vote
            bias += tag_bias(tokens.posteriors).take(self.network.upos, axis=1)
        pauses = tokens.words["shape"][:, :3] @ [1, 1, 2]  # any mark, a comma, a stop
        offsets = pieces(text.offsets, pauses[text.words], least_rest=10)
        examples = Examples(offsets, BLOCKS.inputs(layout, tokens), bias)
        if hints is None:
            return examples
        if self.features is not None and hints.features is not None:
            examples = replace(examples, inputs=np.hstack([examples.inputs, hints.features]))
        heads = hints.heads
        if heads is not None and len(examples) > len(text):
            heads = heads[_cells_of_pieces(Arcs(text.offsets), Arcs(offsets))]
        return replace(examples, head_bias=heads, relation_bias=hints.relations)

    def _feature_rows(self, text: Text, tables: Tables) -> Ints | None:
        return self.features.rows(text.vocabulary, tables["classes"]) if self.features else None

    def _frozen_for(self, text: Text, tables: Tables) -> FrozenNetwork:
        """The network, having read all that depends only on a token's word."""
        size = len(text.vocabulary)
        each_once = Text(np.arange(size), np.array([0, size]), text.vocabulary)
        words = TokenTables(each_once, tables, np.empty(0), np.empty(0, bool), self.transition)
        columns = np.repeat([name in OF_WORDS for name in self.layout], [*self.layout.values()])
        inputs = BLOCKS.inputs({n: w for n, w in self.layout.items() if n in OF_WORDS}, words)
        rows = self._feature_rows(text, tables)
        return FrozenNetwork.of(self.network).for_words(columns, inputs, rows)

    def _map(
        self,
        function: Callable[[FrozenNetwork, Examples, Ints, Ints], Result],
        text: Text,
        allowed: Bools,
        hints: Hints | None,
    ) -> list[Result]:
        """Call it with a network, and the examples, tokens and offsets of each run of sentences."""
        text = text.compact()
        tables = self.words.describe(text.vocabulary)
        network = self._frozen_for(text, tables)
        layout = {name: width for name, width in self.layout.items() if name not in OF_WORDS}

        def run(sentences: Ints) -> Result:
            (tokens, offsets), part = take_rows(text.offsets, sentences), text.take(sentences)
            own = hints and hints.take(text.offsets, sentences)
            examples = self._examples(layout, part, allowed[tokens], own, tables)
            return function(
                network, replace(examples, features=part.words[:, None]), tokens, offsets
            )

        return map_threads(run, runs_of(text.offsets, WORDS_AT_A_TIME), nested=True)

    def _calibrated(self, posteriors: Floats) -> Floats:
        """The tags of one UPOS are flattened together, so that the likeliest stays the same."""
        if self.tag_power == 1:
            return posteriors
        tagset = self.words.tagset
        totals = tagset.merge(posteriors).take(tagset.columns, axis=1).clip(1e-30)
        flattened = posteriors * totals ** (self.tag_power - 1)
        return flattened / np.einsum("ij->i", flattened)[:, None]

    def record(self) -> Record:
        assert self.word_order is not None
        fields = {name: str(getattr(self, name)) for name in _NUMBERS} | {  # JSON has no infinity
            "features": self.features and self.features.names,
            "relations": self.relations,
            "own_punctuation": self.own_punctuation,
            "training": asdict(self.training),
        }
        network = NetworkPrior(self.layout, self.network)
        parts = {
            "words": self.words.record(),
            "network": network.record(),
            "evidence": self.evidence.record(),
        }
        arrays = {"transition": self.transition, "word_order": self.word_order}
        return Record("tags and trees", fields, arrays, parts)

    @classmethod
    def restore(cls, record: Record) -> "JointModel":
        fields, parts = record.fields, record.parts
        words, saved = KnownWords.restore(parts["words"]), NetworkPrior.unchecked(parts["network"])
        relations = tuple(fields["relations"])
        numbers: dict[str, Any] = {name: float(fields[name]) for name in _NUMBERS}
        tagger = cls(
            evidence=Blocks.restore(parts["evidence"]),
            training=Training(**fields["training"]),
            words=words,
            transition=record.arrays["transition"],
            word_order=record.arrays["word_order"],
            layout=saved.layout,
            network=Network(
                saved.network.weights, words.tagset.columns, universal_columns(relations)
            ),
            features=fields["features"] and FeatureIndex(tuple(fields["features"])),
            relations=relations,
            own_punctuation=bool(fields["own_punctuation"]),
            **numbers,
        )
        tagger._check()
        return tagger

    def _check(self) -> None:
        """The kernels trust these shapes."""
        features = len(self.features.names) if self.features else None
        fits = self.network.is_sound(features) and self.relations[: len(RELATIONS)] == RELATIONS
        fits &= self.transition.shape == (len(UPOS) + 1,) * 2 and np.abs(self.transition).max() < 50
        if not fits or not min(self.tag_power, self.head_power, self.margin) > 0:
            raise ValueError("its arrays do not fit together")
        probe = Text(np.zeros(1, np.int32), np.array([0, 1]), self.words.vocabulary[:1])
        examples = self.examples(probe, np.ones((1, len(self.words.tagset.tags)), bool), None)
        surplus = len(self.network.weights["input"]) - 1 - examples.inputs.shape[1]
        if not np.isfinite(examples.inputs).all() or surplus < 0 or (surplus and not self.evidence):
            raise ValueError("its inputs do not fit its network")


_NUMBERS = "margin", "tag_power", "head_power"


def _cells_of_pieces(whole: Arcs, parts: Arcs) -> Ints:
    """For each cell in the layout of the pieces, the cell of the same arc in the whole."""
    sizes = np.diff(parts.rows)
    heads = np.arange(parts.rows[-1]) - parts.rows[:-1].repeat(sizes)
    shift = (whole.positions - parts.positions).repeat(sizes)
    return whole.rows[:-1].repeat(sizes) + np.where(heads > 0, heads + shift, 0)


def rounded(network: Network) -> Network:
    """As in a file, so that saving a model changes none of its labels."""
    weights = {name: t.astype(np.float16).astype(np.float32) for name, t in network.weights.items()}
    return replace(network, weights=weights)


@dataclass(frozen=True, eq=False)
class NetworkPrior:
    """A network with the layout of its inputs, as a prior or a model file holds it."""

    layout: Mapping[str, int]
    network: Network

    def record(self) -> Record:
        arrays = {name: t.astype(np.float16) for name, t in self.network.weights.items()}
        return Record("sentence network", {"inputs": list(self.layout.items())}, arrays)

    @classmethod
    def restore(cls, record: Record) -> "NetworkPrior":
        prior = cls.unchecked(record)
        inputs = len(prior.network.weights["input"]) - 1
        if not prior.network.is_sound(None) or inputs != sum(prior.layout.values()):
            raise ValueError("its arrays do not fit together")
        return prior

    @classmethod
    def unchecked(cls, record: Record) -> "NetworkPrior":
        weights = {name: table.astype(np.float32) for name, table in record.arrays.items()}
        network = Network(weights, np.arange(len(UPOS)), np.arange(len(RELATIONS)))
        return cls(BLOCKS.restore(record.fields["inputs"]), network)
