"""Treebanks as a user might bring them: small or whole, with or without capitals and a lexicon."""

from dataclasses import dataclass

import numpy as np

from bluejay.annotator.tag_prior.evidence import Evidence
from bluejay.annotator.tag_prior.profile import Profile
from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each
from bluejay.data.lexicon import Lexicon
from bluejay.data.spelling import fold_case
from bluejay.data.tagsets import UPOS
from bluejay.data.text import Text

COLUMNS = {tag: column for column, tag in enumerate(UPOS)}


@dataclass(frozen=True, eq=False)
class Tagged:
    text: Text
    tags: Ints
    """By token: its position in `UPOS`, or -1."""

    def excerpt(self, words: int, random: np.random.Generator) -> "Tagged":
        """A run of sentences with about so many words."""
        offsets = self.text.offsets
        start = int(random.integers(max(offsets[-1] - words, 0) + 1))
        first = int(offsets.searchsorted(start, "right")) - 1
        last = min(int(offsets.searchsorted(start + words)), len(self.text))
        text = self.text.take(np.arange(first, last)).compact()
        return Tagged(text, self.tags[offsets[first] : offsets[last]])

    def transcribed(self) -> "Tagged":
        """Without capitals and punctuation, as speech is often written down."""
        kept = self.tags != COLUMNS["PUNCT"]
        lengths = np.bincount(row_of_each(self.text.offsets)[kept])
        if not kept.any():
            return self
        text = Text(self.text.words[kept], offsets_of(lengths[lengths > 0]), self.text.vocabulary)
        return Tagged(
            text.respell(list(map(fold_case, text.vocabulary))).compact(), self.tags[kept]
        )

    def tag_counts(self, text: Text) -> Floats:
        """By word of a respelling of this text, and tag."""
        counts = np.zeros((len(text.vocabulary), len(UPOS)), np.float32)
        np.add.at(counts, (text.words[self.tags >= 0], self.tags[self.tags >= 0]), 1)
        return counts

    def lexicon(self, size: int, random: np.random.Generator | None = None) -> Lexicon:
        """The commonest words with their commonest tags, or a haphazard choice of words."""
        text = self.text.respell(list(map(fold_case, self.text.vocabulary)))
        counts = self.tag_counts(text)
        worth = counts.sum(axis=1) * [any(map(str.isalpha, word)) for word in text.vocabulary]
        if random is not None:
            worth = worth**0.7 / random.exponential(size=len(worth))
        chosen = np.argsort(-worth, kind="stable")[: min(size, np.count_nonzero(worth))].tolist()
        return Lexicon({text.vocabulary[w]: (UPOS[counts[w].argmax()],) for w in chosen})


@dataclass(frozen=True, eq=False)
class View:
    language: int
    profile: Profile
    evidence: Evidence
    tag_counts: Floats

    @classmethod
    def of(cls, language: int, tagged: Tagged, profile: Profile, lexicon: Lexicon | None) -> "View":
        counts = tagged.tag_counts(profile.text)
        evidence = Evidence.of(profile.text.vocabulary, lexicon, COLUMNS, np.zeros_like(counts))
        return cls(language, profile, evidence, counts)


def views_of(language: int, whole: Tagged, seed: int) -> list[View]:
    """The first view is the whole treebank with no lexicon, and the second has one of 200 words."""
    random = np.random.default_rng([seed, language])
    size = len(whole.tags)

    def between(least: float, most: float) -> int:
        return int(np.exp(random.uniform(np.log(least), np.log(most))))

    texts = [
        whole,
        whole.excerpt(size * 3 // 4, random),
        whole.excerpt(between(4000, 12_000), random),
        whole.excerpt(between(200, 3000), random),
        whole.excerpt(between(1000, 15_000), random).transcribed(),
    ]
    views = []
    for tagged in texts:
        profile = Profile.of(tagged.text, seed=int(random.integers(2**31)))
        words = min(between(20, 1500), len(tagged.text.vocabulary) // 3)
        lexicon = tagged.lexicon(words, random if random.random() < 0.5 else None)
        for listed in None, whole.lexicon(200) if tagged is whole else lexicon:
            views.append(View.of(language, tagged, profile, listed))
    return views
