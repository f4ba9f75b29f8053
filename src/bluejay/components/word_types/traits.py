"""Properties of a word that mean the same in every language, in named blocks."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from bluejay.components.word_types.pools import row_shares, tally
from bluejay.components.word_types.shapes import shapes_of
from bluejay.data.arrays import Floats, Ints, find, row_of_each
from bluejay.data.text import Text, encode
from bluejay.engine.letters import Letters

RECENT = 150
"""A word that comes back within so many words is likely to name the topic."""


def traits(
    text: Text, capitalized: Floats, classes: Ints, affixes: list[Floats]
) -> dict[str, Floats]:
    """[word, trait] by block, given which tokens have a capital and a clustering of the words."""
    counts, size = text.counts, len(text.vocabulary)
    shapes = shapes_of(text.vocabulary).astype(float)
    blocks = {"frequency": _frequency(counts), "length": _length(text), "affixes": affixes}
    (commonness, *_), (length, *_) = blocks["frequency"], blocks["length"]
    upper = np.array([word[:1].isupper() for word in text.vocabulary])

    mean, relative = partial(mean_by_word, text), partial(relative_rate, text)
    seen = [*shapes.T[[0, 1, 2, 4]], upper, commonness > 0.75, commonness < 0.25]
    last_letters = np.append(encode([word[-1:] for word in text.vocabulary])[0], -1)
    classes = np.append(classes, classes.max() + 1)
    left, right = text.neighbors(-1), text.neighbors(1)
    blocks["capitals"] = [upper, mean(capitalized), np.full(size, upper[text.words].mean() ** 0.5)]
    for block, side in ("left", left), ("right", right):
        blocks[block] = columns = [relative(np.append(flags, 0)[side]) for flags in seen]
        columns += [relative(1.0 * (side == size)), mean(np.append(length, 0)[side])]
        columns += [mean(np.append(commonness - 0.5, 0)[side])]
        columns += [relative(1.0 * (last_letters[side] == last_letters[text.words]))]
        columns += _variety(tally(text.words, side, size), counts)
        columns += _variety(tally(text.words, classes[side], size), counts)
    sentence = row_of_each(text.offsets)
    place = (np.arange(len(sentence)) - text.offsets[sentence] + 0.5) / text.lengths[sentence]
    sentence_length = np.log(text.lengths[sentence])
    blocks["position"] = [
        relative(1.0 * (classes[left] == classes[right])),
        relative(1.0 * (last_letters[left] == last_letters[right])),
        relative(1.0 * (text.neighbors(2) == size)),
        mean(place - 0.5),
        mean(sentence_length - sentence_length.mean()),
        _burstiness(text),
    ]
    tables = {block: centered(text, columns) for block, columns in blocks.items()}
    return {"shape": shapes.astype(np.float32), **tables}


def mean_by_word(text: Text, by_token: Floats) -> Floats:
    return np.bincount(text.words, by_token, len(text.vocabulary)) / text.counts


def relative_rate(text: Text, by_token: Floats) -> Floats:
    """The log of a word's rate over the text's, drawn towards 0 for a rare word."""
    overall, total = by_token.mean() + 1e-3, mean_by_word(text, by_token) * text.counts
    return np.log((total + 2 * overall) / (text.counts + 2) / overall + 0.1)


def centered(text: Text, columns: list[Floats]) -> Floats:
    """Traits are taken relative to the text's own mean, since languages differ."""
    table = np.column_stack(columns)
    return (table - np.average(table, 0, text.counts**0.5)).astype(np.float32)


def _frequency(counts: Ints) -> list[Floats]:
    """The share of tokens that are of commoner words, and counts cut off to suit any text."""
    _, level, words = np.unique(-counts, return_inverse=True, return_counts=True)
    tokens = np.bincount(level, counts)
    share = (np.cumsum(tokens) - tokens / 2) / counts.sum()
    rank = np.cumsum(words) - (words - 1) / 2
    return [
        share[level],
        np.log(np.maximum(counts / counts.sum(), 1e-4)),
        counts**-0.5,
        np.log(np.minimum(rank, 1000))[level],
    ]


def _length(text: Text) -> list[Floats]:
    length = np.log([max(len(word.lower()), 1) for word in text.vocabulary])
    usual = np.average(length, weights=text.counts)
    return [length - usual, length - length.mean(), 1.0 * (length == 0)]


def affix_traits(text: Text) -> list[Floats]:
    """How productive the word's ending and beginning are."""
    letters, columns = Letters(list(map(str.lower, text.vocabulary))), list[Floats]()
    lengths = letters.lengths
    for inner, outer in (letters.prefixes, letters.suffixes), (letters.suffixes, letters.prefixes):
        whole, *shorter = (inner((lengths - cut).clip(0)) for cut in range(4))
        _, distinct = np.unique(whole, return_index=True)
        stems = [keys[distinct[lengths[distinct] > cut + 1]] for cut, keys in enumerate(shorter, 1)]
        of_whole, *of_shorter = _counts(np.array([whole, *shorter[:2]]), np.concatenate(stems))
        columns += [
            np.log1p(of_whole),
            *(np.log1p((counts - 1).clip(0)) for counts in of_shorter),
            np.sign(_counts(np.array(shorter), whole).sum(axis=0), dtype=float),
            np.log(_counts(outer(2), outer(2)) / len(lengths) + 1e-3),
        ]
    return columns


def _counts(wanted: Ints, keys: Ints) -> Ints:
    """How often each is among the keys."""
    distinct, counts = np.unique(keys, return_counts=True)
    return (
        np.append(counts, 0)[find(distinct, wanted)] if len(keys) else np.zeros(wanted.shape, int)
    )


def _variety(contexts: csr_array, counts: Ints) -> list[Floats]:
    """How even a word's contexts on one side are, and how far from those of all words."""
    shares, overall = row_shares(contexts), contexts.sum(axis=0) / counts.sum()
    starts = shares.indptr[:-1]
    entropy = -np.add.reduceat(shares.data * np.log(shares.data), starts)
    surprise = -np.add.reduceat(shares.data * np.log(overall[shares.indices]), starts)
    overall_entropy = np.average(surprise, weights=counts)
    most = np.minimum(np.log(counts), overall_entropy)
    repeats = np.add.reduceat(contexts.data * (contexts.data - 1), starts)
    return [
        (entropy + 1) / (most + 1),
        (surprise - overall_entropy) * counts / (counts + 1),
        np.log((repeats + 1) / (counts * (counts - 1.0) + 1 / (overall @ overall))),
    ]


def _burstiness(text: Text) -> Floats:
    order = np.argsort(text.words, kind="stable")
    again = (np.diff(text.words[order]) == 0) & (np.diff(order) < RECENT)
    found = np.bincount(text.words[order[1:]], again, len(text.vocabulary))
    by_chance = (text.counts - 1) * -np.expm1(-RECENT * text.counts / len(text.words))
    return np.log((found + 1) / (by_chance + 1))
