"""Counting by 64-bit keys, and a linear model with a weight for each pair of them."""

import math

import numpy as np

from bluejay.data.arrays import Bools, Floats, Ints
from bluejay.engine.kernels.jit import inlined, kernel

_ODD = 0x2545F4914F6CDD1D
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
def index_of(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """A hash table of the distinct keys, those keys as they first came, and each key's number."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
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
    """``counts[number of the wanted key, column]``, or 0."""
    found = np.zeros(len(wanted), np.float32)
    for at in range(len(wanted)):
        slot = _slot(wanted[at], len(table))
        while table[slot] >= 0:
            if keys[table[slot]] == wanted[at]:
                found[at] = counts[table[slot], column[at]]
                break
            slot = (slot + 1) & (len(table) - 1)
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
    scores: Floats,
) -> None:
    """Score the choices of some questions by a weight for each of their traits with each cue.

    `weights` is [slot, weight or sum of squared slopes, model]. Each model then takes a step of
    AdaGrad toward the right choices, at ``rates[question, model]``, adding `base` to its scores.
    `cues` has keys and values by question. `choices` has each question's offsets of choices and
    of distinct traits, those traits, and each choice's offsets and numbers among them.
    """
    cue, value = cues
    first_choice, first_trait, trait, first_own, own = choices
    size, _, models = weights.shape
    for question in order:
        traits = trait[first_trait[question] : first_trait[question + 1]]
        present = np.flatnonzero(value[question])
        slots = np.empty((len(traits), len(present)), np.int64)
        by_trait = np.zeros((len(traits), models), np.float32)
        for index in range(len(traits)):
            for at in range(len(present)):
                slots[index, at] = _slot(traits[index] + cue[question, present[at]], size)
        for index in range(len(traits)):
            for at in range(len(present)):
                slot, strength = slots[index, at], value[question, present[at]]
                for model in range(models):
                    by_trait[index, model] += strength * weights[slot, 0, model]
        rows = range(first_choice[question], first_choice[question + 1])
        sums = np.zeros((2, models))
        for row in rows:
            for model in range(models):
                score = 0.0
                for at in range(first_own[row], first_own[row + 1]):
                    score += by_trait[own[at], model]
                scores[row, model] = score
                share = math.exp(min(max(base[row] + score, -50.0), 50.0))
                sums[0, model] += share
                sums[1, model] += share * right[row]
        if sums[1, 0] == 0 or not rates[question].any():
            continue
        by_trait[:] = 0
        for row in rows:
            for model in range(models):
                share = math.exp(min(max(base[row] + scores[row, model], -50.0), 50.0))
                slope = share * (right[row] / sums[1, model] - 1 / sums[0, model])
                for at in range(first_own[row], first_own[row + 1]):
                    by_trait[own[at], model] += slope * (rates[question, model] > 0)
        for index in range(len(traits)):
            if np.abs(by_trait[index]).max() < SMALLEST_SLOPE:
                continue
            for at in range(len(present)):
                slot, strength = slots[index, at], value[question, present[at]]
                for model in range(models):
                    step = by_trait[index, model] * strength
                    square = weights[slot, 1, model] + step * step
                    weights[slot, 1, model] = square
                    step *= rates[question, model] / np.sqrt(square + np.float32(1))
                    weights[slot, 0, model] += step
