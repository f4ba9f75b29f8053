"""How well tags, classes and trees agree with gold ones. Every score is a percentage.

Tags and classes are integers from 0. Heads are as in `Corpus.heads`: counted from 1 in their
sentence, with 0 for the root and -1 for unknown.
"""

import numpy as np

from bluejay.data.arrays import Bools, Ints, entropy, row_of_each


def percent(hits: Bools) -> float:
    return 100 * int(np.count_nonzero(hits)) / len(hits)


def accuracy(gold: Ints, predicted: Ints) -> float:
    return percent(gold == predicted)


def confusion(gold: Ints, predicted: Ints) -> Ints:
    """The number of words with each gold tag (row) and predicted tag (column)."""
    rows, columns = int(gold.max()) + 1, int(predicted.max()) + 1
    cells = gold.astype(np.int64) * columns + predicted
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)


def many_to_one(gold: Ints, predicted: Ints) -> float:
    """Accuracy when each class stands for its commonest gold tag."""
    return 100 * int(confusion(gold, predicted).max(axis=0).sum()) / len(gold)


def greedy_one_to_one(gold: Ints, predicted: Ints) -> float:
    """Accuracy when classes and tags are paired off, the commonest pair first.

    A tie goes to the pair that occurs first, so the numbering of the classes does not matter.
    """
    cells = gold.astype(np.int64) * (int(predicted.max()) + 1) + predicted
    _, first, counts = np.unique(cells, return_index=True, return_counts=True)
    paired_tags, paired_classes, matched = set(), set(), 0
    for pair in np.lexsort((first, -counts)):
        tag, induced = gold[first[pair]], predicted[first[pair]]
        if tag not in paired_tags and induced not in paired_classes:
            paired_tags.add(tag)
            paired_classes.add(induced)
            matched += int(counts[pair])
    return 100 * matched / len(gold)


def optimal_one_to_one(gold: Ints, predicted: Ints) -> float:
    """Accuracy under the best pairing of classes with tags."""
    from scipy.optimize import linear_sum_assignment

    table = confusion(gold, predicted)
    return 100 * int(table[linear_sum_assignment(table, maximize=True)].sum()) / len(gold)


def v_measure(gold: Ints, predicted: Ints) -> float:
    """The harmonic mean of homogeneity and completeness (Rosenberg & Hirschberg 2007)."""
    joint = confusion(gold, predicted) / len(gold)
    if np.count_nonzero(joint) == 1:
        return 100.0
    entropies = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1))
    mutual_information = max(entropies - entropy(joint), 0.0)
    return 100 * (2 * mutual_information / entropies)


def directed_hits(gold: Ints, predicted: Ints) -> Bools:
    """Which words have their gold head. Choose the words that count, then take `percent`."""
    return (gold == predicted) & (gold >= 0)


def undirected_hits(gold: Ints, predicted: Ints, offsets: Ints) -> Bools:
    """Which words are attached to their gold head or to one of their gold children."""
    sentences = row_of_each(offsets)
    starts, lengths = offsets[sentences], np.diff(offsets)[sentences]
    attached = (predicted > 0) & (predicted <= lengths)
    head_of_head = gold[np.where(attached, starts + predicted - 1, 0)]
    turned_round = attached & (head_of_head == np.arange(len(gold)) - starts + 1)
    return directed_hits(gold, predicted) | turned_round


def attach_right(offsets: Ints, eligible: Bools) -> Ints:
    """Heads that hang each word on the next eligible word of its sentence, or else on the root."""
    words, sentences = np.arange(len(eligible)), row_of_each(offsets)
    candidates = np.append(words[eligible], len(words))
    following = candidates[np.searchsorted(candidates, words, side="right")]
    return np.where(following < offsets[sentences + 1], following - offsets[sentences] + 1, 0)


def attach_left(offsets: Ints, eligible: Bools) -> Ints:
    """Heads that hang each word on the last eligible word before it, or else on the root."""
    words, starts = np.arange(len(eligible)), offsets[row_of_each(offsets)]
    candidates = np.insert(words[eligible], 0, -1)
    preceding = candidates[np.searchsorted(candidates, words) - 1]
    return np.where(preceding >= starts, preceding - starts + 1, 0)
