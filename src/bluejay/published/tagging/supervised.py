"""Taggers learned from tags that are given for all words or for some.

Each gain is a difference of two sums or maxima over tag sequences, in which every wrong tag adds
a cost. A cost of -inf leaves only the sequences that agree with what is given.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from bluejay.data.arrays import Floats, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.text import Text
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.kernels.viterbi import online_pass
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import KnownTerm, Objective, Term
from bluejay.engine.optimize import em_steps, iterate, maximize
from bluejay.errors import InputError, Option
from bluejay.published.parts import Part
from bluejay.published.runs import Run
from bluejay.published.tagging.task import Setup, TaggingTask

COSTS = {
    "crf": (-np.inf, 0.0),
    "softmax-margin": (-np.inf, 1.0),
    "soft-ramp": (-1.0, 1.0),
    "perceptron": (-np.inf, 0.0),
    "hinge": (-np.inf, 1.0),
    "ramp": (0.0, 1.0),
}
ONLINE_RATE = 0.1


def labelled_term(sign: float, text: Text, gold: Ints, tags: int, cost: float = -np.inf) -> Term:
    """The sentences, where each tag other than a given one adds the cost. -1 is not given."""
    if cost == 0 or gold.max() < 0:
        return Term(sign, Lattices.of_sentences(text))
    pairs, symbols = np.unique(text.words.astype(np.int64) * (tags + 1) + gold + 1, False, True)
    words, given = pairs // (tags + 1), pairs[:, None] % (tags + 1) - 1
    offsets = np.where((given >= 0) & (given != np.arange(tags)), cost, 0.0)
    lattices = Lattices.of_sentences(Text(symbols, text.offsets, ()))
    kind = KnownTerm if cost == -np.inf and gold.min() >= 0 else Term
    return kind(sign, lattices, {"emission": offsets}, {"emission": words})


def supervised_objective(setup: Setup) -> Objective:
    terms = partial(_terms, _Labels.of(setup), COSTS[setup.run.method])
    return setup.task.corpus.objective(setup.log_linear, terms, setup.run.l2)


def _terms(labels: "_Labels", costs: Sequence[float], part: Part) -> list[Term]:
    """The first cost's term, less that of any second."""
    gold, signed = labels.given(part), zip((1, -1), costs, strict=False)
    return [labelled_term(sign, part.text, gold, len(labels.tags), cost) for sign, cost in signed]


def train_batch(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)
    objective, start = supervised_objective(setup), setup.start_weights()
    return setup.from_weights(*maximize(objective, start, run.iterations, run.tolerance))


def train_online(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)
    return setup.from_weights(*iterate(_averaged_weights(setup), run.iterations, run.tolerance))


def _averaged_weights(setup: Setup) -> Iterator[tuple[Floats, float]]:
    model, text, random = setup.log_linear, setup.task.text, setup.run.random()
    emission = np.zeros((2, model.features.width, model.tags))
    transition = np.zeros((2, (model.tags + 1) ** (model.order - 1), model.tags + 1))
    bias = np.zeros((len(model.features), model.tags)) if model.bias is None else model.bias
    gold = _Labels.of(setup).given(setup.task.part)
    data = text.offsets, text.words, gold, model.features.offsets, model.features.columns
    # Ramp is not concave, and does not know the right tags until something has taught it some.
    costs, seen = COSTS["hinge" if setup.run.method == "ramp" else setup.run.method], 0
    yield np.zeros(model.size), -float(costs[1] * np.count_nonzero(gold >= 0))
    while True:
        order = random.permutation(len(text))
        gain = online_pass(order, *data, bias, costs, ONLINE_RATE, seen, emission, transition)
        costs, seen = COSTS[setup.run.method], seen + len(text)
        yield np.concatenate([(t[0] - t[1] / seen).ravel() for t in (emission, transition)]), gain


def train_hmm(task: TaggingTask, run: Run) -> ChainTagger:
    """Count and normalize. Where tags are missing, EM fills them in."""
    setup = Setup(task, run)
    objective = task.corpus.objective(setup.hmm, partial(_terms, _Labels.of(setup), [-np.inf]))
    steps = em_steps(objective, setup.start_factors(), run.smoothing)
    iterations = run.iterations if BLANK in task.corpus.census.labels else 1
    return setup.from_factors(*iterate(steps, iterations, run.tolerance))


@dataclass(frozen=True)
class _Labels:
    """A run's tags, and the scores by which its dictionary forbids some."""

    tags: tuple[str, ...]
    mask: Floats | None

    @classmethod
    def of(cls, setup: Setup) -> "_Labels":
        if not setup.task.corpus.census.tags:
            method = Option("method", setup.run.method)
            raise InputError("%s learns from tags, and the corpus has none", method)
        return cls(setup.tags, setup.hmm.bias)

    def given(self, part: Part) -> Ints:
        """Each word's tag, or -1."""
        text, column = part.text, cast(Column, part.gold)
        gold = column.index_in(self.tags)
        if self.mask is not None:
            denied = np.flatnonzero((gold >= 0) & (self.mask[part.rows][text.words, gold] < 0))
            if len(denied):
                word, tag = text.vocabulary[text.words[denied[0]]], column[int(denied[0])]
                raise InputError(f"the corpus tags {word!r} as {tag}, which the dictionary forbids")
        return gold
