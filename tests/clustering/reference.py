"""Slow definitions of the objective and of Brown's merges, sharing no code with the kernels."""

from collections import Counter
from itertools import combinations, pairwise
from math import log

import numpy as np

BOUNDARY = object()
LEAST_LEAD = 1e-3


def random_sentences(seed, types=14, sentences=40):
    """Skewed word counts, with one-word sentences and words that follow themselves."""
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(1, types + 1)
    return [
        [f"w{word}" for word in random.choice(types, length, p=weights / weights.sum())]
        for length in random.integers(1, 9, sentences)
    ]


def log_likelihood(sentences, class_of):
    """Σ log p(class | previous class) p(word | class). Words without a class share one."""
    pairs = Counter(pair for words in sentences for pair in pairwise([BOUNDARY, *words, BOUNDARY]))
    labels = {BOUNDARY: BOUNDARY, **class_of}
    words, classes, class_pairs = Counter(), Counter(), Counter()
    for (first, second), count in pairs.items():
        words[first] += count
        classes[labels.get(first)] += count
        class_pairs[labels.get(first), labels.get(second)] += count
    total = 0.0
    for (first, second), count in pairs.items():
        before, after = labels.get(first), labels.get(second)
        transition = class_pairs[before, after] / classes[before]
        total += count * log(transition * words[second] / classes[after])
    return total


def score_groups(sentences, groups):
    return log_likelihood(sentences, {word: group for group in groups for word in group})


def best_merge(sentences, groups):
    """The groups after the merge that loses least, and its lead over the next best."""
    merged = [groups - {one, other} | {one | other} for one, other in combinations(groups, 2)]
    scores = [score_groups(sentences, option) for option in merged]
    *_, second, best = sorted([-np.inf, *scores])
    return merged[scores.index(best)], best - second


def brown_levels(sentences, classes, min_count):
    """The groups at each level of the hierarchy from the leaves up, or None if two merges tie."""
    counts = Counter(word for words in sentences for word in words)
    groups, leads = set(), []
    for word, count in counts.most_common():
        if count >= min_count:
            groups = groups | {frozenset([word])}
        if len(groups) > classes:
            groups, lead = best_merge(sentences, groups)
            leads.append(lead)
    return hierarchy(sentences, groups) if min(leads, default=1) > LEAST_LEAD else None


def hierarchy(sentences, groups):
    levels, leads = [groups], []
    while len(groups) > 1:
        groups, lead = best_merge(sentences, groups)
        levels.append(groups)
        leads.append(lead)
    return levels if min(leads, default=1) > LEAST_LEAD else None


def classes_by_word(clustering):
    pairs = zip(clustering.vocabulary, clustering.classes.tolist(), strict=True)
    return {word: label for word, label in pairs if label >= 0}


def groups_of(class_of):
    return {
        frozenset(word for word in class_of if class_of[word] == label)
        for label in class_of.values()
    }
