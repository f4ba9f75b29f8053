"""What is learned from a text before any label is read. It is costly, so a `Learner` keeps it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bluejay.components.syntax.model import NetworkPrior
from bluejay.components.word_types.contrastive import Chain, learn_chain, swaps_of, word_features
from bluejay.components.word_types.guesser import WordGuesser
from bluejay.components.word_types.profile import Profile
from bluejay.components.word_types.tag_prior import TagPrior
from bluejay.data.arrays import Floats
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import NO_LEXICON, Lexicon
from bluejay.data.text import Text
from bluejay.engine.features import Features
from bluejay.engine.lattices.packed import Lattices
from bluejay.evidence.block import Hints, Sources
from bluejay.evidence.glosses.guesses import Guesses
from bluejay.evidence.table import Blocks
from bluejay.io.model_file import prior_part


@dataclass(frozen=True, eq=False)
class CorpusStatistics:
    corpus: LayeredText
    """Only its words, glosses and translations are read."""
    sources: Sources
    iterations: TagPrior
    network: NetworkPrior
    profile: Profile
    evidence: Blocks

    @classmethod
    def of(cls, corpus: LayeredText, sources: Sources, seed: int) -> "CorpusStatistics":
        return cls(
            corpus,
            sources,
            prior_part("tags", sources.prior, TagPrior.restore),
            prior_part("network", sources.prior, NetworkPrior.restore),
            Profile.of(corpus.text, _matching(sources.lexicon).casing, seed),
            Blocks.adapt(corpus, sources),
        )

    def holds_for(self, corpus: LayeredText, lexicon: Lexicon | None) -> bool:
        """Whether nothing has changed but labels, and the tags in the lexicon."""
        same_matching = _matching(lexicon) == _matching(self.sources.lexicon)
        if not (same_matching and self.text.equals(corpus.text)):
            return False
        headers = zip(self.corpus.headers, corpus.headers, strict=True)
        if any(old.translations != new.translations for old, new in headers):
            return False
        same_trust = np.array_equal(Guesses.of(self.corpus).trust, Guesses.of(corpus).trust)
        return same_trust and bool(self.corpus.glosses.equals(corpus.glosses).all())

    @property
    def text(self) -> Text:
        return self.corpus.text

    @cached_property
    def hints(self) -> Hints | None:
        return self.evidence.hints(self.corpus)

    def guesser(self, lexicon: Lexicon | None, strict: bool) -> WordGuesser:
        return WordGuesser(
            self.text, self.profile, self.iterations, self._first, lexicon, strict, self._hinted
        )

    def chain(self, shares: Floats) -> Chain:
        return learn_chain(self.text, *self._contrast, shares)

    @cached_property
    def _first(self) -> Floats:
        return self.iterations.first_prediction(self.profile)

    @cached_property
    def _hinted(self) -> Floats | None:
        """[word, UPOS]: the mean of the hints, over a word's tokens that have any."""
        if self.hints is None:
            return None
        words, size = self.text.words, len(self.text.vocabulary)
        sums = np.column_stack([np.bincount(words, column, size) for column in self.hints.tags.T])
        counts = np.bincount(words, self.hints.tags.any(axis=1), size)
        return (sums / counts.clip(1)[:, None]).astype(np.float32)

    @cached_property
    def _contrast(self) -> tuple[Features, Lattices]:
        return word_features(self.profile), swaps_of(self.text)


def _matching(lexicon: Lexicon | None) -> Lexicon:
    """The lexicon without its tags."""
    full = lexicon or NO_LEXICON
    return Lexicon({}, casing=full.casing, ignore_stress=full.ignore_stress, glosses=full.glosses)
