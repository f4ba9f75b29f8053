"""Hidden Markov models by EM, by stepwise EM, and from word classes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from bluejay.clustering.brown import brown
from bluejay.clustering.exchange import exchange
from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.text import Text
from bluejay.engine.chain import FLOOR, ChainModel, column_sums
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.kernels.stepwise import stepwise_pass
from bluejay.engine.optimize import em_steps, iterate
from bluejay.published.parts import likelihood
from bluejay.published.runs import Run
from bluejay.published.tagging.task import Setup, TaggingTask

BATCH, STEP_POWER = 3, 0.7


def train_em(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)
    objective = task.corpus.objective(setup.hmm, likelihood)
    steps = em_steps(objective, setup.start_factors(), run.smoothing)
    return setup.from_factors(*iterate(steps, run.iterations, run.tolerance))


def train_stepwise(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)
    steps = stepwise_passes(setup.hmm, task.text, setup.start_factors(), run.random())
    return setup.from_factors(*iterate(steps, run.iterations, run.tolerance))


def stepwise_passes(
    model: ChainModel, text: Text, start: Tables, random: np.random.Generator
) -> Iterator[tuple[Tables, float]]:
    """Liang & Klein's (2009) stepwise EM: ``counts = (1 − step) counts + step × a batch's``.

    Only ratios of counts matter, so each batch weighs more instead of all before it weighing less.
    That leaves the rows of absent words untouched.
    """
    text, batches = text.take(random.permutation(len(text))), -(-len(text) // BATCH)
    counts = {name: table.copy() for name, table in start.items()}

    def visit(order: Ints, gains: Floats) -> float:
        emission, transition = counts["emission"], counts["transition"].reshape(-1, model.tags + 1)
        tables = emission, column_sums(emission) + FLOOR, transition
        return stepwise_pass(text.words, text.offsets, BATCH * order, BATCH, gains, *tables)

    yield start, visit(np.arange(batches), np.zeros(batches))
    floors = {name: FLOOR * (table > 0) for name, table in start.items()}
    for done in count(0, batches):
        steps = (done + 2.0 + np.arange(batches)) ** -STEP_POWER
        growth = np.cumprod(1 / (1 - steps))
        value = visit(random.permutation(batches), steps * growth)
        for name, table in counts.items():
            table *= 1 / growth[-1]
            table += floors[name]
        yield model.normalize(counts, 0.0), value


def train_brown(task: TaggingTask, run: Run) -> ChainTagger:
    return _class_tagger(task, run, brown(task.corpus.bigrams, run.classes).classes)


def train_exchange(task: TaggingTask, run: Run) -> ChainTagger:
    seed = int(run.random().integers(2**31))
    return _class_tagger(task, run, exchange(task.corpus.bigrams, run.classes, seed).classes)


def _class_tagger(task: TaggingTask, run: Run, classes: Ints) -> ChainTagger:
    """A clustering as a tagger: an HMM in which a known word has only its class."""
    setup = Setup(task, run)
    model = replace(setup.hmm, bias=np.where(classes[:, None] == range(run.classes), 0, -np.inf))
    objective = task.corpus.objective(model, likelihood)
    steps = em_steps(objective, model.factors(np.zeros(model.size)), run.smoothing)
    factors, curve = iterate(steps, 1)
    return setup.from_factors(factors, curve[1:])
