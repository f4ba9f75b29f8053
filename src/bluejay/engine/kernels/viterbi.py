"""The best tags of a sentence, and the online learners that need nothing else.

Scores are logarithms here, with -inf for what is forbidden. Histories are as in the n-gram kernel.
"""

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.engine.kernels.jit import kernel


@kernel
def best_tags(scores: Floats, transition: Floats, tags: Ints) -> float:
    """Fill in the best tags, given each word's scores, and return their total."""
    histories, boundary = len(transition), scores.shape[1]
    history, parent = np.empty(4 * histories, np.int64), np.empty(4 * histories, np.int64)
    best, place = np.empty(4 * histories), np.full(histories, -1)
    history[0], best[0], start, end = histories - 1, 0.0, 0, 1
    for word in range(len(scores)):
        if end + histories > len(history):
            history, parent = np.concatenate((history, history)), np.concatenate((parent, parent))
            best = np.concatenate((best, best))
        filled = end
        for cell in range(start, end):
            follows = history[cell] * (boundary + 1) % histories
            for tag in range(boundary):
                if scores[word, tag] == -np.inf:
                    continue
                score = best[cell] + transition[history[cell], tag] + scores[word, tag]
                new = place[follows + tag]
                if new < end:
                    place[follows + tag] = filled
                    history[filled], best[filled], parent[filled] = follows + tag, score, cell
                    filled += 1
                elif score > best[new]:
                    best[new], parent[new] = score, cell
        start, end = end, filled

    # Not `argmax`: loading a kernel that uses it imports SciPy's BLAS, which slows every start.
    cell, total = start, -np.inf
    for last in range(start, end):
        score = best[last] + transition[history[last], boundary]
        if score > total:
            cell, total = last, score
    for word in range(len(scores) - 1, -1, -1):
        tags[word], cell = history[cell] % (boundary + 1), parent[cell]
    return total


@kernel
def tag_sentences(offsets: Ints, scores: Floats, transition: Floats, tags: Ints) -> None:
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        best_tags(scores[start:end], transition, tags[start:end])


@kernel
def online_pass(
    sentences: Ints,
    offsets: Ints,
    words: Ints,
    gold: Ints,
    first_feature: Ints,
    features: Ints,
    bias: Floats,
    costs: tuple[float, float],
    rate: float,
    seen: int,
    emission: Floats,
    transition: Floats,
) -> float:
    """Step along the subgradient of each sentence's gain in turn; return the sum of the gains.

        gain = max(score + costs[0] × errors) − max(score + costs[1] × errors)

    `gold` is -1 for a word with no tag. Each table of weights has two layers: the weights, and
    the sum of their changes, each times the number of sentences seen before it.
    """
    histories, boundary = transition.shape[1], bias.shape[1]
    total = 0.0
    for sentence in sentences:
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        scores = np.empty((length, boundary))
        for index in range(length):
            word = words[start + index]
            for tag in range(boundary):
                scores[index, tag] = bias[word, tag]
            for feature in features[first_feature[word] : first_feature[word + 1]]:
                for tag in range(boundary):
                    scores[index, tag] += emission[0, feature, tag]
        paths = np.full((2, length + 1), boundary)
        for side in range(2):
            costed = scores.copy()
            for index in range(length):
                for tag in range(boundary):
                    if 0 <= gold[start + index] != tag:
                        costed[index, tag] += costs[side]
            total += (1 - 2 * side) * best_tags(costed, transition[0], paths[side, :length])
        for side in range(2):
            step, history = rate * (1 - 2 * side), histories - 1
            for index in range(length + 1):
                tag = paths[side, index]
                transition[0, history, tag] += step
                transition[1, history, tag] += step * seen
                history = (history * (boundary + 1) + tag) % histories
                if tag != paths[1 - side, index]:
                    word = words[start + index]
                    for feature in features[first_feature[word] : first_feature[word + 1]]:
                        emission[0, feature, tag] += step
                        emission[1, feature, tag] += step * seen
        seen += 1
    return total
