"""Counting by 64-bit keys, and a linear model with a weight for each pair of them."""

import math

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.engine.kernels.jit import inlined, kernel
from bluejay.engine.kernels.vectors import as_vectors, filled

_ODD = 0x2545F4914F6CDD1D
LANES = 8
_LANES = (0,) * LANES
SMALLEST_SLOPE = 0.005
"""A smaller one is not worth the time of a step."""


@inlined
def _slot(key: int, size: int) -> int:
    """`size` is a power of two."""
    return (((key ^ key >> 29) * _ODD) >> 32) & (size - 1)


@kernel
def mix(first: Ints, second: Ints) -> Ints:
    """A key for each pair. Saved weights depend on it."""
    keys = np.empty(len(first), np.int64)
    for at in range(len(first)):
        key = first[at] * _ODD
        keys[at] = (key ^ key >> 31) * _ODD + second[at]
    return keys


@kernel
def index_of(keys: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """A hash table of the distinct keys, those keys as they first came, and each key's number.

    `size` is a power of two above the number of distinct keys.
    """
    table, distinct, count = np.full(size, -1, np.int32), np.empty_like(keys), 0
    numbers = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        slot = _slot(keys[at], size)
        while table[slot] >= 0 and distinct[table[slot]] != keys[at]:
            slot = (slot + 1) & (size - 1)
        if table[slot] < 0:
            table[slot], distinct[count] = count, keys[at]
            count += 1
        numbers[at] = table[slot]
    return table, distinct[:count].copy(), numbers


@kernel
def look_up(table: Ints, keys: Ints, counts: Floats, wanted: Ints, column: Ints) -> Floats:
    """``counts[number of the wanted key, column]``, or 0. One column may stand for all."""
    found, each = np.empty(len(wanted), np.float32), len(column) > 1
    for at in range(len(wanted)):
        slot = _slot(wanted[at], len(table))
        # The last key and counts are those of no key, so that the usual case has no branch.
        while (table[slot] < len(keys) - 1) & (keys[table[slot]] != wanted[at]):
            slot = (slot + 1) & (len(table) - 1)
        found[at] = counts[table[slot], column[at * each]]
    return found


@kernel
def rank_by_pairs(
    order: Ints,
    cues: tuple[Ints, Floats],
    choices: tuple[Ints, Ints, Ints, Ints, Ints],
    base: Floats,
    right: Bools,
    rates: Floats,
    weights: Floats,
) -> Floats:
    """[choice, model]: the sum of a weight for each of its traits with each of its question's cues.

    `weights` has `LANES` columns: the models', and last the squared slopes. After a question,
    each model takes a step of AdaGrad at ``rates[question, model]``, with `base` added to its
    scores. `cues` has keys and strengths by question. `choices` has each question's offsets of
    choices and of distinct traits, those traits, and each choice's offsets and numbers among them.
    """
    cue, strength = cues
    first_choice, first_trait, trait, first_own, own = choices
    size, models, table = len(weights), rates.shape[1], as_vectors(weights, _LANES)
    scores = np.zeros((len(base), models), np.float32)
    for question in order:
        traits = trait[first_trait[question] : first_trait[question + 1]]
        present = np.flatnonzero(strength[question])
        keys, values = cue[question][present], strength[question][present]
        slots = np.empty((len(traits), len(keys)), np.uint32)
        for index in range(len(traits)):
            for at in range(len(keys)):
                slots[index, at] = _slot(traits[index] + keys[at], size)
        by_trait = np.empty((len(traits), LANES), np.float32)
        vectors = as_vectors(by_trait, _LANES)
        for index in range(len(traits)):
            total = filled(table, 0)
            for at in range(len(keys)):
                total += filled(table, values[at]) * table[slots[index, at], 0]
            vectors[index, 0] = total
        rows = range(first_choice[question], first_choice[question + 1])
        shares, sums = np.empty((len(rows), models)), np.zeros((2, models))
        for row in rows:
            for model in range(models):
                score = 0.0
                for at in range(first_own[row], first_own[row + 1]):
                    score += by_trait[own[at], model]
                share = math.exp(min(max(base[row] + score, -50.0), 50.0))
                scores[row, model], shares[row - rows.start, model] = score, share
                sums[0, model] += share
                sums[1, model] += share * right[row]
        if sums[1, 0] == 0:
            continue
        by_trait[:] = 0
        for row in rows:
            for model in range(models):
                slope = right[row] / sums[1, model] - 1 / sums[0, model]
                for at in range(first_own[row], first_own[row + 1]):
                    by_trait[own[at], model] += shares[row - rows.start, model] * slope
        for index in range(len(traits)):
            steepest = np.abs(by_trait[index]).max()
            if steepest < SMALLEST_SLOPE:
                continue
            by_trait[index, :models] *= rates[question]
            for at in range(len(keys)):
                slot = slots[index, at]
                square = weights[slot, -1] + (steepest * values[at]) ** 2
                scale = values[at] / np.sqrt(square + np.float32(1))
                table[slot, 0] += filled(table, scale) * vectors[index, 0]
                weights[slot, -1] = square
    return scores
