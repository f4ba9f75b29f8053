"""Fitting the probe to samples of treebanks, with torch."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.stats import entropy

from bluejay import progress
from bluejay.data.arrays import Floats, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.encoders.pretrained import Pretrained
from bluejay.evidence.encoders.probe import Scaling, by_length, read, score, shapes
from bluejay.evidence.encoders.samples import random_sample
from bluejay.evidence.encoders.transformer import one_thread

FIRST_WORDS, MORE_WORDS = 1000, 3000
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 6, 400, 2e-3, 0.1, 0.25


class Encoded(NamedTuple):
    corpus: LayeredText
    vectors: Floats


def fit_probe(
    treebanks: Mapping[str, LayeredText], encoder: Pretrained, seed: int
) -> dict[str, Floats]:
    """Encoding is slow, and languages that the encoder knows teach the most about others that it
    knows. So a trial on a few words of each treebank picks the third that gives more words.
    """

    def encoded(name: str, words: int) -> Encoded:
        corpus = random_sample(treebanks[name], words, seed)
        return Encoded(corpus, encoder.vectors(corpus.text))

    samples = {name: encoded(name, FIRST_WORDS) for name in treebanks}
    for name in best_known(samples, seed):
        samples[name] = encoded(name, MORE_WORDS)
    return train(list(samples.values()), EPOCHS, seed)


def best_known(samples: Mapping[str, Encoded], seed: int) -> list[str]:
    """The third of the treebanks of whose tags' entropy a briefly fitted probe leaves least."""
    weights = train(list(samples.values()), 1, seed)

    def unexplained(name: str) -> float:
        corpus, vectors = samples[name]
        tags = read(weights, Scaling.of(vectors)(vectors), corpus.offsets).tags
        gold = corpus.upos.index_in(UPOS)
        tagged = np.flatnonzero(gold >= 0)
        if len(np.unique(gold[tagged])) < 2:
            return np.inf
        return -tags[tagged, gold[tagged]].mean() / entropy(np.bincount(gold[tagged]))

    return sorted(samples, key=unexplained)[: -(-len(samples) // 3)]


def train(treebanks: Sequence[Encoded], epochs: int, seed: int) -> dict[str, Floats]:
    """The probe's weights, in half precision. A blank label teaches nothing."""
    random = np.random.default_rng(seed)
    corpus = LayeredText.join([treebank.corpus for treebank in treebanks])
    vectors = np.concatenate([Scaling.of(v)(v).astype(np.float16) for _, v in treebanks])
    order = random.permutation(len(corpus))  # so that a batch has many languages
    tokens, _ = take_rows(corpus.offsets, order)
    corpus, vectors = corpus.take(order), torch.from_numpy(vectors[tokens])
    relations = corpus.deprel.map(universal).index_in(RELATIONS)
    labels = torch.from_numpy(
        np.array([corpus.upos.index_in(UPOS), corpus.heads, relations])
    ).long()
    weights = {
        name: torch.tensor(random.normal(0, 0.5 * shape[0] ** -0.5, shape)).float().requires_grad_()
        for name, shape in shapes(vectors.shape[1]).items()
    }
    kept = torch.tensor(random.random(1 << 22) > DROPOUT) / (1 - DROPOUT)

    def dropout(values: torch.Tensor) -> torch.Tensor:
        start = random.integers(len(kept) - values.numel())
        return values * kept[start : start + values.numel()].view(values.shape)

    batches = by_length(corpus.offsets, BATCH)
    steps = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)])
    optimizer = torch.optim.AdamW(
        weights.values(), betas=(0.9, 0.99), weight_decay=DECAY, fused=True
    )
    with one_thread(), progress.stage("Fitting the encoder's probe", len(steps)) as advance:
        for step, number in enumerate(steps):
            batch = batches[number]
            scores = score(weights, vectors[batch].float(), torch, dropout)
            losses = [
                torch.nn.functional.cross_entropy(
                    found.flatten(0, 1), gold.flatten(), ignore_index=-1, reduction="sum"
                )
                for found, gold in zip(scores, labels[:, batch], strict=True)
            ]
            optimizer.param_groups[0]["lr"] = RATE * min(step / 50 + 0.02, 1 - step / len(steps))
            optimizer.zero_grad()
            (torch.stack(losses).sum() / BATCH).backward()
            optimizer.step()
            advance(1)
    return {name: array.detach().numpy().astype(np.float16) for name, array in weights.items()}
