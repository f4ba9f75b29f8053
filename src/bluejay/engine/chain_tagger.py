"""A trained chain tagger: what is saved, and how it tags text that it has not seen."""

import math
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import compress
from typing import ClassVar, Literal, NamedTuple, TypeVar

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints, Tables, runs_of
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.record import Record, Training
from bluejay.data.tagset import Tagset
from bluejay.data.text import Text
from bluejay.engine.chain import expect_chain, mostly_forbidden
from bluejay.engine.features import FeatureFunction, Features, FormFeatures, rows_of
from bluejay.engine.kernels.ngram import LARGEST_SCORE
from bluejay.engine.kernels.viterbi import tag_sentences
from bluejay.engine.lattices.packed import Lattices
from bluejay.errors import UsageError
from bluejay.threads import map_threads

Result = TypeVar("Result")

WORDS_AT_A_TIME = 25_000


class Prediction(NamedTuple):
    tags: Ints
    confidence: Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChainTagger:
    """Log scores for a word's tag and for each run of tags."""

    kind: ClassVar = "tagger"
    reads: ClassVar = frozenset(["form"])
    writes: ClassVar = frozenset(TAGS)

    tagset: Tagset
    lexicon: Lexicon | None = None
    training: Training = field(default_factory=Training)
    vocabulary: tuple[str, ...]
    emission: Floats
    transition: Floats
    unknown: Floats
    """The scores of any other word, before its features and the lexicon are added."""
    feature_names: tuple[str, ...] = ()
    feature_weights: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    features: FeatureFunction | None = None
    """The user's own features, which a model file cannot hold."""
    unlisted_penalty: float = math.inf
    """What a word that is new but in the lexicon pays for a tag that is not listed for it."""
    folds_case: bool = False
    """Whether a new word takes the scores of a known one that differs only in case."""
    decoding: Literal["posterior", "viterbi"] = "posterior"
    confidence_power: float = 1.0
    """Probabilities are raised to this power and normalized, to make them calibrated."""

    @property
    def tags(self) -> tuple[str, ...]:
        return self.tagset.tags

    def annotate(self, text: LayeredText, layers: Set[str]) -> LayeredText:
        allowed = self.tagset.allowed(text.upos, text.xpos)
        return self.tagset.tagged(text, *self.predict(text.text, allowed), allowed, self.lexicon)

    def tag_posteriors(self, text: LayeredText) -> Floats:
        """Flattened as the confidences are."""
        allowed = self.tagset.allowed(text.upos, text.xpos)
        return self.posteriors(text.text, allowed) ** self.confidence_power

    def scores(self, words: Sequence[str]) -> Floats:
        """The emission scores of any words."""
        key = (self.lexicon or NO_LEXICON).key if self.folds_case else str
        rows = rows_of(words, self._rows, key)
        scores = self.emission[rows]
        new = list(compress(words, (rows < 0).tolist()))
        if new:
            scores[rows < 0] = self._new_scores(new)
        return scores

    def factors(self, words: Sequence[str]) -> Tables:
        return {"emission": _exp(self.scores(words)), "transition": _exp(self.transition)}

    def posteriors(self, text: Text, allowed: Bools | None = None) -> Floats:
        """The probability of each tag for each word. `allowed` limits each word's tags."""
        return np.concatenate(self._map(lambda posteriors, *_: posteriors, text, allowed))

    def predict(self, text: Text, allowed: Bools | None = None) -> Prediction:
        parts = self._map(self._predict, text, allowed)
        return Prediction(*map(np.concatenate, zip(*parts, strict=True)))

    def _predict(self, posteriors: Floats, text: Text, scores: Floats) -> Prediction:
        tags = posteriors.argmax(axis=1)
        if self.decoding == "viterbi":
            by_history = self.transition.reshape(-1, len(self.tags) + 1)
            tag_sentences(text.offsets, scores[text.words], by_history, tags)
        if self.confidence_power != 1:
            posteriors **= self.confidence_power
        totals = np.einsum("ij->i", posteriors)
        return Prediction(tags, posteriors[np.arange(len(tags)), tags] / totals)

    def _map(
        self, function: Callable[[Floats, Text, Floats], Result], text: Text, allowed: Bools | None
    ) -> list[Result]:
        """Call it with each run of sentences: its posteriors, itself, and the scores by word."""
        text, scores = self._limited(text, allowed)
        emission, transition = _exp(scores), _exp(self.transition)

        def run(sentences: Ints) -> Result:
            part = text.take(sentences)
            tokens = Lattices.of_sentences(Text(np.arange(len(part.words)), part.offsets, ()))
            factors = {"emission": emission.take(part.words, axis=0), "transition": transition}
            return function(expect_chain(factors, tokens, self.sparse)[1]["emission"], part, scores)

        return map_threads(run, runs_of(text.offsets, WORDS_AT_A_TIME), nested=True)

    def _limited(self, text: Text, allowed: Bools | None) -> tuple[Text, Floats]:
        """The scores by word, where a token with a given tag is a word of its own."""
        words, scores = text.words, self.scores(text.vocabulary)
        scores = scores - scores.max(axis=1, keepdims=True)
        if allowed is not None and not allowed.all():
            # What a person gives outranks the dictionary.
            limited, words = np.flatnonzero(~allowed.all(axis=1)), words.astype(np.int64)
            kept = np.where(allowed[limited], scores[words[limited]].clip(-LARGEST_SCORE), -np.inf)
            words[limited] = len(scores) + np.arange(len(limited))
            scores = np.vstack([scores, kept - kept.max(axis=1, keepdims=True)])
        return Text(words, text.offsets, ()), scores

    def _new_scores(self, words: list[str]) -> Floats:
        scores = np.tile(self.unknown, (len(words), 1))
        if self.feature_names:
            scores += self._form_features(words).times(self.feature_weights)
            if self.features:
                names = [own_features(self.features, word) for word in words]
                scores += Features.known(names, self._form_features.columns).times(
                    self.feature_weights
                )
        if self.lexicon is not None:
            listed = self.lexicon.table(words, self.tags)
            # The spelling must not outvote the lexicon, however rare the listed tag is.
            ceiling = np.where(listed, scores, -np.inf).max(axis=1, keepdims=True)
            unlisted = listed.any(axis=1, keepdims=True) & ~listed
            scores = np.where(unlisted, scores.clip(max=ceiling) - self.unlisted_penalty, scores)
        return scores

    @cached_property
    def sparse(self) -> bool:
        return mostly_forbidden(self.emission)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.vocabulary)}

    @cached_property
    def _form_features(self) -> FormFeatures:
        return FormFeatures(self.feature_names)

    def record(self) -> Record:
        fields = {name: getattr(self, name) for name in (*_NAME_LISTS, *_PLAIN_FIELDS)} | {
            **asdict(self.tagset),
            "own_features": self.features is not None,
            "lexicon": self.lexicon and self.lexicon.to_json(),
            "unlisted_penalty": str(self.unlisted_penalty),  # JSON has no infinity
            "training": asdict(self.training),
        }
        return Record(self.kind, fields, {name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def restore(cls, record: Record, features: FeatureFunction | None = None) -> "ChainTagger":
        fields = record.fields
        if fields["own_features"] and features is None:
            raise UsageError(
                "this model was trained with a feature function; "
                "load it in Python, with bluejay.load(path, features=that_function)"
            )
        tagger = cls(
            tagset=Tagset.restore(fields),
            **{name: tuple(fields[name]) for name in _NAME_LISTS},  # type: ignore[arg-type]
            **{name: fields[name] for name in _PLAIN_FIELDS},
            **{name: record.arrays[name] for name in _ARRAYS},  # type: ignore[arg-type]
            features=features if fields["own_features"] else None,
            lexicon=fields["lexicon"] and Lexicon.from_json(fields["lexicon"]),
            unlisted_penalty=float(fields["unlisted_penalty"]),
            training=Training(**fields["training"]),
        )
        tagger._check_arrays()
        return tagger

    def _check_arrays(self) -> None:
        """The kernels trust these shapes."""
        tags = len(self.tags)
        fits = (
            len(self.tagset.upos) == tags
            and self.emission.shape == (len(self.vocabulary), tags)
            and self.transition.shape in ((tags + 1,) * 2, (tags + 1,) * 3)
            and self.unknown.shape == (tags,)
            and self.feature_weights.size == len(self.feature_names) * tags
            and len(self.feature_weights) == len(self.feature_names)
        )
        finite = self.emission.max(axis=1), self.transition, self.unknown, self.feature_weights
        if not fits or not all(a.dtype == float and np.isfinite(a).all() for a in finite):
            raise ValueError("its arrays do not fit together")


_NAME_LISTS = ("vocabulary", "feature_names")
_PLAIN_FIELDS = ("folds_case", "decoding", "confidence_power")
_ARRAYS = ("emission", "transition", "unknown", "feature_weights")


def own_features(function: FeatureFunction, word: str) -> list[str]:
    """A user's features, under names that cannot clash with ours."""
    names = function(word)
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise UsageError(f"a feature function must give a list of names, not {names!r}")
    return [f"own={name}" for name in dict.fromkeys(names)]


def _exp(scores: Floats) -> Floats:
    """Factors that the kernels can compute with. Only what is forbidden becomes 0."""
    factors = np.exp(scores.clip(-LARGEST_SCORE, LARGEST_SCORE))
    factors[scores == -np.inf] = 0
    return factors
