"""Fitting the reader of translations to treebanks of the languages that people translate into."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from bluejay.components.syntax.descent import Descent, descend
from bluejay.data.arrays import Floats
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.universal_tags import UPOS
from bluejay.errors import InputError
from bluejay.evidence.translations.languages import Languages
from bluejay.evidence.translations.parser import Parser, feature_names
from bluejay.nn.examples import shuffled_batches
from bluejay.nn.network import Network

UNITS = 64
DESCENT = Descent(
    7000, rate=6e-3, decay=0.02, dropout=0.12, input_dropout=0.05, speeds={"embeddings": 3}
)
BATCH_WORDS, MOST_EPOCHS, LONGEST = 400, 40, 50
FEATURE_DROPOUT = 0.2
MOST_FEATURES = 20_000
SIZE_POWER = 0.6
"""A treebank's part of the training grows with this power of its size."""


def fit_readers(treebanks: Mapping[str, LayeredText], seed: int) -> dict[str, Record]:
    """One network reads all the languages, so a translation may mix them."""
    for name, treebank in treebanks.items():
        if not ((treebank.upos.index_in(UPOS) >= 0) & (treebank.heads >= 0)).any():
            raise InputError(f"{name}: a reader of translations needs UPOS tags and trees")
    corpus, random = LayeredText.join(list(treebanks.values())), np.random.default_rng(seed)
    weights = np.concatenate(
        [np.full(len(own), len(own.form) ** (SIZE_POWER - 1)) for own in treebanks.values()]
    )
    names = _commonest_features(corpus, weights.repeat(corpus.text.lengths))
    start = Network.random(len(UPOS), UNITS, random)
    network = start.extended(len(UPOS), len(names), start.upos, start.universal)
    parser = Parser(network, names, _contractions(corpus))
    tags = corpus.upos.index_in(UPOS)[:, None]
    examples = replace(
        parser.examples(corpus.text),
        tags=(tags == np.arange(len(UPOS))) | (tags < 0),
        heads=np.where(corpus.heads == corpus.positions, -1, corpus.heads),
        relations=corpus.deprel.map(universal).index_in(RELATIONS),
    )
    weights *= examples.lengths <= max(LONGEST, examples.lengths.min())
    draws = (random.choice(len(weights), 2000, p=weights / weights.sum()) for _ in count())
    batches = (
        examples.take(sentences).with_features_dropped(FEATURE_DROPOUT, random)
        for sentences in shuffled_batches(draws, examples.lengths, BATCH_WORDS, random)
    )
    steps = min(DESCENT.steps, 100 + MOST_EPOCHS * len(corpus.form) // BATCH_WORDS)
    descend(network, batches, replace(DESCENT, steps=steps), random, "Fitting the reader")
    languages = Languages.of({name: own.text for name, own in treebanks.items()})
    parts = {"parser": parser.record(), "languages": languages.record()}
    return {"readers": Record("readers", parts=parts)}


def _commonest_features(corpus: LayeredText, weights: Floats) -> tuple[str, ...]:
    text, worth = corpus.text, Counter[str]()
    for word, weight in zip(text.vocabulary, np.bincount(text.words, weights), strict=True):
        for name in feature_names(word):
            worth[name] += weight
    return tuple(name for name, _ in worth.most_common(MOST_FEATURES))


def _contractions(corpus: LayeredText) -> dict[str, list[str]]:
    """The tokens that are several words more often than they are one."""
    found = Counter(
        (token.form.lower(), *corpus.form[start + token.start : start + token.end])
        for start, header in zip(corpus.offsets.tolist(), corpus.headers, strict=False)
        for token in header.tokens
    )
    whole = corpus.form.map(str.lower).counts()
    rarest_first = reversed(found.most_common())
    return {form: words for (form, *words), n in rarest_first if n > whole.get(form, 0)}
