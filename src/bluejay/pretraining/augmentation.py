"""Data augmentation: a treebank as users bring their texts, small or whole, written or spoken."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bluejay.components.word_types.known_tags import KnownTags
from bluejay.components.word_types.profile import Profile
from bluejay.data.arrays import Floats, offsets_of
from bluejay.data.column import BLANK, Column
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.punctuation import heads_among
from bluejay.data.spelling import fold_case
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError
from bluejay.pretraining.synthetic import Order, synthetic

MOST_WORDS = 200_000
COLUMNS = {tag: column for column, tag in enumerate(UPOS)}

LISTED = 0.3
"""The share of the synthetic languages that come with a lexicon."""
MOST_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Variant:
    """Part of a treebank, with what would be known of its words before any label is read."""

    language: str
    dialect: int
    """0 for the real language, and a number for each synthetic one that is made of it."""
    corpus: LayeredText
    profile: Profile
    evidence: KnownTags
    tag_counts: Floats
    """[word of the profile, UPOS]"""


def variants_of(
    language: str, treebank: LayeredText, orders: Iterable[Order], random: np.random.Generator
) -> Iterator[Variant]:
    """Four real texts, without and with a lexicon, and a synthetic language in each word order."""

    def between(least: float, most: float) -> int:
        return int(np.exp(random.uniform(np.log(least), np.log(most))))

    if (treebank.upos.index_in(UPOS) < 0).all():
        raise InputError(f"{language}: no word has a UPOS tag, so it cannot teach a prior")
    whole = _excerpt(treebank, MOST_WORDS, random)
    texts = [
        whole,
        _excerpt(whole, between(4000, 12_000), random),
        _excerpt(whole, between(200, 3000), random),
        _transcribed(_excerpt(whole, between(1000, 15_000), random)),
    ]
    dialects = [0] * len(texts)
    for order in orders:
        if len(made := synthetic(_excerpt(whole, between(4000, 20_000), random), order, random)):
            texts.append(_transcribed(made) if random.random() < 0.2 else made)
            dialects.append(len(texts))
    for dialect, corpus in zip(dialects, texts, strict=True):
        profile = Profile.of(corpus.text, seed=int(random.integers(2**31)))
        counts = _tag_counts(corpus, profile.text)
        size = min(between(20, 1500), len(corpus.text.vocabulary) // 3)
        shuffled = corpus is not whole and random.random() < 0.5
        listed = _lexicon(corpus, 200 if corpus is whole else size, random if shuffled else None)
        either = [listed if random.random() < LISTED else None]
        for lexicon in either if dialect else [None, listed]:
            evidence = KnownTags.of(profile.text.vocabulary, lexicon, COLUMNS, len(UPOS))
            yield Variant(language, dialect, corpus, profile, evidence, counts)


def _excerpt(corpus: LayeredText, words: int, random: np.random.Generator) -> LayeredText:
    """A run of sentences with about so many words."""
    start = int(random.integers(max(len(corpus.form) - words, 0) + 1))
    first = int(corpus.offsets.searchsorted(start, "right")) - 1
    last = min(int(corpus.offsets.searchsorted(start + words)), len(corpus))
    return corpus.take(np.arange(first, max(last, first + 1))).compact()


def _transcribed(corpus: LayeredText) -> LayeredText:
    """Without capitals and punctuation, as speech is often written down."""
    kept = corpus.upos.test("PUNCT".__ne__)
    if not kept.any():
        return corpus
    heads = heads_among(kept, corpus.heads, corpus.offsets)
    offsets = np.unique(offsets_of(kept)[corpus.offsets])
    words = corpus.with_words(np.flatnonzero(kept), offsets, [Header()] * (len(offsets) - 1))
    numbers = [*map(str, range(heads.max() + 1)), BLANK]
    return replace(words, form=words.form.map(fold_case), head=Column.coded(heads, numbers))


def _tag_counts(corpus: LayeredText, text: Text) -> Floats:
    """[word, UPOS], for a respelling of the corpus's text."""
    tags, counts = corpus.upos.index_in(UPOS), np.zeros((len(text.vocabulary), len(UPOS)), "f4")
    np.add.at(counts, (text.words[tags >= 0], tags[tags >= 0]), 1)
    return counts


def _lexicon(corpus: LayeredText, size: int, random: np.random.Generator | None) -> Lexicon:
    """The commonest words with their commonest tags, or a random choice that favors them."""
    text = corpus.text.respell(list(map(fold_case, corpus.text.vocabulary)))
    counts = _tag_counts(corpus, text)
    keys = counts.sum(axis=1) * [any(map(str.isalpha, word)) for word in text.vocabulary]
    if random is not None:
        keys = keys**0.7 / random.exponential(size=len(keys))
    chosen = np.argsort(-keys, kind="stable")[: min(size, np.count_nonzero(keys))].tolist()
    return Lexicon({text.vocabulary[word]: (UPOS[counts[word].argmax()],) for word in chosen})


@dataclass(frozen=True)
class Families:
    """Related languages are left out together, and share their weight."""

    fold: Mapping[str, int]
    weight: Mapping[str, float]
    """Of each language. The mean is 1."""

    @classmethod
    def of(cls, languages: Iterable[str], family_of: Mapping[str, str]) -> "Families":
        """A language with no listed family is a family of its own."""
        family = {language: family_of.get(language, language) for language in languages}
        sizes, loads, fold = Counter(family.values()), [0.0] * MOST_FOLDS, {}
        for name, size in sizes.most_common():
            fold[name] = loads.index(min(loads))
            loads[fold[name]] += size**0.5
        scale = len(family) / sum(loads)
        return cls(
            {language: fold[name] for language, name in family.items()},
            {language: scale * sizes[name] ** -0.5 for language, name in family.items()},
        )

    @property
    def folds(self) -> int:
        return max(self.fold.values()) + 1
