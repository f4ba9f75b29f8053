"""Fitting the network to treebanks.

It reads the guesses of networks that never saw the language, so it learns to parse despite errors.
Given the chance, it would tell each language by its word order and learn it by heart. So it has
embeddings for each language and its words, which take that up, and are thrown away.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from bluejay import progress
from bluejay.components.syntax.descent import Descent, descend
from bluejay.components.syntax.inputs import BLOCKS, TokenTables, tag_bias
from bluejay.components.syntax.model import NetworkPrior
from bluejay.components.word_types.contrastive import learn_chain, swaps_of, word_features
from bluejay.components.word_types.guesser import TypeTags
from bluejay.components.word_types.known_tags import final_shares, normalized
from bluejay.components.word_types.known_words import word_tables
from bluejay.data.arrays import Floats, Ints, offsets_of
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.engine.letters import Letters
from bluejay.errors import InputError
from bluejay.nn.examples import Examples, shuffled_batches
from bluejay.nn.input_blocks import layout_of, side_by_side
from bluejay.nn.network import Network, Pass
from bluejay.pretraining.augmentation import Families, Variant

UNITS = 128
DESCENT = Descent(
    steps=15_000, rate=4e-3, decay=0.03, dropout=0.2, input_dropout=0.15, speeds={"embeddings": 8}
)
BATCH_WORDS, MOST_EPOCHS = 500, 4
WORDS_A_VARIANT, LONGEST = 8000, 70
TAGGED, PARTLY_TAGGED = 0.3, 0.15
"""Of the variants with a lexicon, the shares that also come with all their tags, or with some."""
BLOCK_DROPOUT = {"word order v1": 0.15, "tags of neighbors v1": 0.15}
"""From these blocks the network could tell each language, and learn them one by one."""
EMBEDDED, FEATURE_DROPOUT, LEAST_USES = 0.6, 0.25, 4
"""The first is the share of sentences that have their embeddings. The others are as a new text."""


def fit_network(
    variants: Sequence[Variant],
    guesses: Sequence[Floats],
    families: Families,
    start: NetworkPrior | None,
    seed: int,
) -> NetworkPrior:
    """A network to start from teaches the arcs in place of the treebanks."""
    parts, weights = [], []
    with progress.stage("Tagging the treebanks without their labels", len(variants)) as advance:
        for number, (variant, guess) in enumerate(zip(variants, guesses, strict=True)):
            random = np.random.default_rng(seed * len(variants) + number)
            with progress.listening(progress.silence):  # or each variant's training is announced
                layout, examples = _examples(
                    variant, guess, start.layout if start else None, random
                )
            if len(examples):
                parts.append(examples)
                size = min(len(variant.corpus.form), 15_000)
                weights.append(families.weight[variant.language] * size**0.5)
            advance(1)
    if not parts:
        raise InputError(f"a prior needs sentences of at most {LONGEST} words")
    return NetworkPrior(layout, train(layout, parts, weights, start, np.random.default_rng(seed)))


def _examples(
    variant: Variant, guess: Floats, names: Mapping[str, int] | None, random: np.random.Generator
) -> tuple[dict[str, int], Examples]:
    corpus, profile, evidence = variant.corpus, variant.profile, variant.evidence
    text, tags = corpus.text, corpus.upos.index_in(UPOS)
    allowed = np.vstack([np.eye(len(UPOS), dtype=bool), np.ones(len(UPOS), bool)])[tags]
    given, draw = np.zeros(len(tags), bool), random.random() if evidence.listed.any() else 1
    if draw < TAGGED:
        given, evidence = tags >= 0, replace(evidence, given=variant.tag_counts)
    elif draw < TAGGED + PARTLY_TAGGED:
        given = (tags >= 0) & (random.random(len(tags)) < 0.5 * random.random())
    shares = final_shares(guess, evidence, strict=False)[profile.rows]
    chain = learn_chain(text, word_features(profile), swaps_of(text), shares)
    words = word_tables(profile, TypeTags(shares, evidence.known[profile.rows]), chain)
    by_token = normalized(shares[text.words] * (allowed | ~given[:, None]))
    tokens = TokenTables(text, words, by_token, given, chain.transition)
    blocks = BLOCKS.compute(names or BLOCKS.table, tokens)
    examples = Examples(
        text.offsets,
        side_by_side(blocks).astype(np.float16),
        tag_bias(by_token).astype(np.float16),
        features=_feature_keys(variant)[text.words],
        tags=allowed,
        heads=np.where(corpus.heads == Arcs(text.offsets).positions, -1, corpus.heads),
        relations=corpus.deprel.map(universal).index_in(RELATIONS),
    )
    order = random.permutation(len(text))
    order = order[text.lengths[order] <= LONGEST]
    kept = order[offsets_of(text.lengths[order])[:-1] < WORDS_A_VARIANT]
    return layout_of(blocks), examples.take(kept)


def _feature_keys(variant: Variant) -> Ints:
    """[word, slot]: its language, and within that its spelling, ending and beginning."""
    letters = Letters(list(map(str.lower, variant.corpus.text.vocabulary)))
    whole = letters.prefixes(letters.lengths)
    keys = np.column_stack([0 * whole, whole, letters.suffixes(2), letters.prefixes(2)])
    slots = Letters([f"{slot} {variant.language} {variant.dialect}" for slot in range(4)])
    return keys ^ slots.prefixes(slots.lengths)


def train(
    layout: Mapping[str, int],
    parts: Sequence[Examples],
    weights: Sequence[float],
    start: NetworkPrior | None,
    random: np.random.Generator,
) -> Network:
    """`weights` says how much of the training each part gets."""
    examples, shares = Examples.join(parts), np.divide(weights, [len(p.inputs) for p in parts])
    chances = shares.repeat(list(map(len, parts)))
    draws = (random.choice(len(chances), 5000, p=chances / chances.sum()) for _ in count())
    assert examples.features is not None
    _, rows, uses = np.unique(examples.features, return_inverse=True, return_counts=True)
    numbers: Ints = np.where(uses < LEAST_USES, 0, np.cumsum(uses >= LEAST_USES))
    features: Ints = numbers[rows].reshape(examples.features.shape)
    examples = replace(examples, features=features)
    rates = np.array([BLOCK_DROPOUT.get(name, 0.0) for name in layout])

    def batches() -> Iterator[Examples]:
        for sentences in shuffled_batches(draws, examples.lengths, BATCH_WORDS, random):
            batch = examples.take(sentences)
            if start is not None:
                teacher = Pass(start.network, replace(batch, features=None))
                heads = teacher.head_scores().argmax(axis=1)
                batch = replace(
                    batch, heads=heads, relations=teacher.relation_scores(heads).argmax(1)
                )
            kept = random.random((len(batch), len(rates))) >= rates
            mask = kept.repeat(list(layout.values()), axis=1).repeat(batch.lengths, axis=0)
            batch = batch.with_features_dropped([0, *[FEATURE_DROPOUT] * 3], random)
            assert batch.features is not None
            shown = (random.random(len(batch)) < EMBEDDED).repeat(batch.lengths)[:, None]
            inputs = np.multiply(batch.inputs, mask, dtype=np.float32)
            yield replace(batch, inputs=inputs, features=batch.features * shown)

    steps = min(DESCENT.steps, 100 + MOST_EPOCHS * len(examples.inputs) // BATCH_WORDS)
    descent = replace(DESCENT, steps=steps)
    if start is None:
        network = Network.random(sum(layout.values()), UNITS, random)
    else:
        network = replace(
            start.network, weights={k: w.copy() for k, w in start.network.weights.items()}
        )
        descent = replace(descent, steps=steps // MOST_EPOCHS, rate=descent.rate / 4)
    units = network.weights["input"].shape[1]
    network.weights["embeddings"] = np.zeros((numbers.max() + 1, units), np.float32)
    descend(network, batches(), descent, random, "Fitting the network")
    del network.weights["embeddings"]
    return network
