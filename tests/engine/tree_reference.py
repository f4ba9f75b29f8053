"""Slow definitions of trees, scores and neighborhoods that share no code with the product."""

from functools import cache
from itertools import combinations, pairwise, product

import numpy as np


def is_tree(heads):
    """Heads count from 1, and 0 is the root."""
    reached = {0}
    while more := {word for word, head in enumerate(heads, 1) if head in reached} - reached:
        reached |= more
    return len(reached) == len(heads) + 1 and list(heads).count(0) == 1


def is_projective(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d for (a, b), (c, d) in product(spans, spans))


@cache
def trees(length):
    every = product(range(length + 1), repeat=length)
    return [heads for heads in every if is_tree(heads) and is_projective(heads)]


def parts(tags, heads):
    """The (table, index) of each part of a tree."""
    for word, (tag, head) in enumerate(zip(tags, heads, strict=True), 1):
        if head:
            yield "attach", (tags[head - 1], int(word > head), tag)
            yield "distance", abs(word - head)
        else:
            yield "root", tag
        for side in 0, 1:
            children = sum(h == word and (c > word) == side for c, h in enumerate(heads, 1))
            for earlier in range(children):
                yield "go", (tag, side, min(earlier, 1))
            yield "stop", (tag, side, min(children, 1))


def score(tables, tags, heads):
    return sum(tables[name][index] for name, index in parts(tags, heads) if name in tables)


def expect(tables, strings):
    """log Z and the expected counts over all trees of strings, which map to their log weights."""
    pairs = [(tags, heads) for tags in strings for heads in trees(len(tags))]
    scores = np.array([strings[tags] + score(tables, tags, heads) for tags, heads in pairs])
    log_z = np.logaddexp.reduce(scores)
    counts = {name: np.zeros(table.shape) for name, table in tables.items()}
    for pair, probability in zip(pairs, np.exp(scores - log_z), strict=True):
        for name, index in parts(*pair):
            if name in counts:
                counts[name][index] += probability
    return log_z, counts


def _swapped(sentence, places):
    words = list(sentence)
    for at in places:
        words[at : at + 2] = words[at + 1], words[at]
    return tuple(words)


def neighbors(name, sentence, corpus, tags):
    size = len(sentence)
    deleted = {sentence[:at] + sentence[at + 1 :] for at in range(size)}
    swapped = {_swapped(sentence, [at]) for at in range(size - 1)}
    choices = (c for count in range(size) for c in combinations(range(size - 1), count))
    found = {
        "del1": deleted,
        "trans1": swapped,
        "del-or-trans1": deleted | swapped,
        "del1-subsequence": {
            sentence[:start] + sentence[end:] for start, end in combinations(range(size + 1), 2)
        },
        "dynasearch": {
            _swapped(sentence, c) for c in choices if all(b - a > 1 for a, b in pairwise(c))
        },
        "length": set(product(range(tags), repeat=size)),
        "corpus": set(corpus),
        "partition": {other for other in corpus if len(other) == size},
    }[name]
    return (found | {sentence}) - {()}


def unmatched_bigrams(sentence, damaged):
    real = set(pairwise((None, *sentence, None)))
    return sum(bigram not in real for bigram in pairwise((None, *damaged, None)))


def paths(lattices, index):
    """The strings of one packed lattice."""
    first, last = lattices.first_state[index : index + 2]
    reaching = [[()]]
    for state in range(first + 1, last):
        arcs = range(*lattices.first_arc[state : state + 2])
        reaching.append(
            [(*s, int(lattices.symbol[a])) for a in arcs for s in reaching[lattices.source[a]]]
        )
    return [string[:-1] for string in reaching[-1]]
