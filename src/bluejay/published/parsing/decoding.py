"""Choosing each sentence's tree."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.trees import heads_of, join_trees, parents_of
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.parsing.words import UNKNOWN, Words
from bluejay.threads import map_threads

HeadScores: TypeAlias = Callable[[Words], Floats]
"""A score for each cell of the words' `Arcs`."""


def decode(parser: DmvParser, words: Words, scores: HeadScores | None = None) -> Ints:
    """One tree for each sentence, with all the heads that the words have. They form no cycle."""
    tags = words.tags_in(parser.labels).vocabulary
    pieces, factors = words.in_pieces(LONGEST_SENTENCE), parser.factors(tags)

    def best_heads(batch: Words) -> Ints:
        arcs, tables = batch.arcs, factors | {"pair": arc_factors(batch, scores)}
        model = arcs.model(batch.tags_in(parser.labels).words, len(tags))
        while True:
            try:
                if parser.decoding == "viterbi":
                    return arcs.viterbi(model, tables)
                # The largest product of these is the largest expected number of right heads.
                return arcs.best_heads(np.exp(model.expect(tables, arcs.lattices)[1]["pair"]))
            except FloatingPointError:  # extreme weights on a long sentence: halve them
                if all(np.allclose(table, 1) for table in tables.values()):
                    raise
                tables = {name: np.sqrt(table) for name, table in tables.items()}

    heads = np.concatenate(map_threads(best_heads, pieces.batches()))
    parents = join_trees(parents_of(heads, pieces.text.offsets), words.heads, words.text.offsets)
    return heads_of(parents, words.text.offsets)


def arc_factors(words: Words, scores: HeadScores | None) -> Floats:
    """Where a word's head is known, every other is as unlikely as an arc can be."""
    arcs, known = words.arcs, words.heads != UNKNOWN
    table = scores(words).astype(float) if scores else np.zeros(arcs.rows[-1])
    if known.any():
        table[np.repeat(known, np.diff(arcs.rows))] = -np.inf
        table[arcs.cells(words.heads)[known]] = 0
    return arcs.factors(table)
