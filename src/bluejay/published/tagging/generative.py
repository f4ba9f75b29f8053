"""Hidden Markov models by EM, by stepwise EM, and from word classes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from bluejay.clustering.brown import brown
from bluejay.clustering.exchange import exchange
from bluejay.data.arrays import Ints, Tables
from bluejay.engine.chain import FLOOR, ChainModel, column_sums, expect_batch
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.lattices.shards import Shard
from bluejay.engine.objective import Objective, Term
from bluejay.engine.optimize import em_steps, iterate
from bluejay.published.runs import Run
from bluejay.published.tagging.task import Setup, TaggingTask

BATCH, STEP_POWER = 3, 0.7


def train_em(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)
    likelihood = Objective(setup.hmm, [Term(1, task.sentences)])
    steps = em_steps(likelihood, setup.start_factors(), run.smoothing)
    return setup.from_factors(*iterate(steps, run.iterations, run.tolerance))


def train_stepwise(task: TaggingTask, run: Run) -> ChainTagger:
    setup = Setup(task, run)
    steps = stepwise_passes(setup.hmm, task.sentences, setup.start_factors(), run.random())
    return setup.from_factors(*iterate(steps, run.iterations, run.tolerance))


def stepwise_passes(
    model: ChainModel, sentences: Lattices, start: Tables, random: np.random.Generator
) -> Iterator[tuple[Tables, float]]:
    """Liang & Klein's (2009) stepwise EM: ``counts = (1 − step) counts + step × a batch's``.

    Only ratios of counts matter, so each batch weighs more instead of all before it weighing less.
    That leaves the rows of absent words untouched.
    """
    yield start, model.expect(start, sentences)[0]
    groups = np.split(random.permutation(len(sentences)), range(BATCH, len(sentences), BATCH))
    by_size = (group[np.argsort(sentences.sizes[group], kind="stable")] for group in groups)
    batches = [Shard.of(sentences.take(group)) for group in by_size]
    emission, transition = start["emission"].copy(), start["transition"].copy()
    steps = ((number + 2) ** -STEP_POWER for number in count())
    while True:
        totals, growth, value = column_sums(emission) + FLOOR, 1.0, 0.0
        for index, step in zip(random.permutation(len(batches)).tolist(), steps, strict=False):
            batch = batches[index]
            rows = emission[batch.words]
            onward = transition / transition.sum(axis=-1, keepdims=True)
            log_z, emitted, passed = expect_batch(batch, rows / totals, onward, model.sparse)
            growth /= 1 - step
            emitted *= step * growth
            emission[batch.words] = rows + emitted
            transition += step * growth * passed
            totals += emitted.sum(axis=0)
            value += log_z
        emission = emission / growth + FLOOR * (start["emission"] > 0)
        transition = transition / growth + FLOOR
        yield model.normalize({"emission": emission, "transition": transition}, 0.0), value


def train_brown(task: TaggingTask, run: Run) -> ChainTagger:
    return _class_tagger(task, run, brown(task.text, run.classes).classes)


def train_exchange(task: TaggingTask, run: Run) -> ChainTagger:
    seed = int(run.random().integers(2**31))
    return _class_tagger(task, run, exchange(task.text, run.classes, seed).classes)


def _class_tagger(task: TaggingTask, run: Run, classes: Ints) -> ChainTagger:
    """A clustering as a tagger: an HMM in which a known word has only its class."""
    setup = Setup(task, run)
    model = replace(setup.hmm, bias=np.where(classes[:, None] == range(run.classes), 0, -np.inf))
    likelihood = Objective(model, [Term(1, task.sentences)])
    steps = em_steps(likelihood, model.factors(np.zeros(model.size)), run.smoothing)
    factors, curve = iterate(steps, 1)
    return setup.from_factors(factors, curve[1:])
