"""Neighborhoods and input costs by their definitions, and the strings that a lattice spells."""

from collections import Counter
from itertools import pairwise, product
from math import log

from bluejay.engine.lattices.packed import ANY_WORD, END


def deletions(x, longest):
    spans = ((i, j) for i in range(len(x)) for j in range(i, i + longest + 1))
    return {x[:i] + x[j:] for i, j in spans} - {()}


def swaps(x):
    return {x} | {(*x[:i], x[i + 1], x[i], *x[i + 2 :]) for i in range(len(x) - 1)}


def many_swaps(x):
    if len(x) < 2:
        return {x}
    kept = {x[:1] + rest for rest in many_swaps(x[1:])}
    return kept | {(x[1], x[0], *rest) for rest in many_swaps(x[2:])}


EDITS = {
    "del1": lambda x: deletions(x, 1),
    "trans1": swaps,
    "del-or-trans1": lambda x: deletions(x, 1) | swaps(x),
    "del1-subsequence": lambda x: deletions(x, len(x)),
    "dynasearch": many_swaps,
}
SHARED = {
    "length": lambda x, text: set(product({word for s in text for word in s}, repeat=len(x))),
    "corpus": lambda x, text: set(text),
    "partition": lambda x, text: {other for other in text if len(other) == len(x)},
}


def neighbors(name, sentence, sentences):
    return EDITS[name](sentence) if name in EDITS else SHARED[name](sentence, sentences)


def spelled(lattices, vocabulary):
    """For each end state: its multiplicity, and the words and log weight of each path to it."""
    words, ends = (*vocabulary, *lattices.new_words), []
    for first, last in pairwise(lattices.first_state):
        paths = [[((), 0.0)]]
        for state in range(first + 1, last):
            paths.append([])
            for arc in range(lattices.first_arc[state], lattices.first_arc[state + 1]):
                symbol = lattices.symbol[arc]
                read = words if symbol == ANY_WORD else [words[symbol]]
                for string, weight in paths[lattices.source[arc]]:
                    for more in [()] if symbol == END else zip(read):
                        paths[-1].append((string + more, weight + lattices.weight[arc]))
            if lattices.multiplicity[state]:
                ends.append((lattices.multiplicity[state], paths[-1]))
    return ends


def bigrams(sentence):
    return list(pairwise([None, *sentence, None]))


def kneser_ney(sentences):
    """Chen & Goodman's interpolated, modified estimate of P(word | previous)."""

    def smoothed(counts, all_counts, lower):
        n = Counter(all_counts.values())
        discounts = [0, 0.5, 1, 1.5]
        if all(n[k] for k in (1, 2, 3, 4)):
            y = n[1] / (n[1] + 2 * n[2])
            estimates = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
            discounts = [0, *estimates] if min(estimates) > 0 else discounts
        total, spare = counts.total(), sum(discounts[min(c, 3)] for c in counts.values())
        return lambda w: (counts[w] - discounts[min(counts[w], 3)] + spare * lower(w)) / total

    pairs = Counter(pair for sentence in sentences for pair in bigrams(sentence))
    contexts = Counter(word for _, word in pairs)
    unigram = smoothed(contexts, contexts, lambda word: 1 / len(contexts))

    def probability(previous, word):
        following = Counter({w: count for (p, w), count in pairs.items() if p == previous})
        return smoothed(following, pairs, unigram)(word)

    return probability


def input_cost(cost, sentence, neighbor, sentences):
    if callable(cost):
        return sum(cost(sentence, *pair) for pair in bigrams(neighbor))
    new = [pair for pair in bigrams(neighbor) if pair not in bigrams(sentence)]
    if cost == "match-lm":
        probability = kneser_ney(sentences)
        return -sum(log(probability(*pair)) for pair in new)
    return len(new) if cost == "match" else 0.0


def own_cost(sentence, previous, word):
    """Tells its three arguments apart."""
    return 0.3 * (previous == sentence[0]) + 0.7 * (word == "a") + 0.2 * len(previous or "end")


def own_neighborhood(sentence):
    """Has a duplicate, a new word, the empty string and several lengths, but not the sentence."""
    return [sentence[::-1], sentence[::-1], (*sentence, "new"), sentence[1:], ()]
