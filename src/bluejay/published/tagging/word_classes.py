"""A clustering as a tagger: an HMM in which a known word has only its class."""

from dataclasses import replace

import numpy as np

from bluejay.clustering.brown import brown
from bluejay.clustering.exchange import exchange
from bluejay.data.arrays import Ints
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.objective import Objective, Term
from bluejay.engine.optimize import em_steps, iterate
from bluejay.published.runs import Run
from bluejay.published.tagging.task import Setup, TaggingTask


def train_brown(task: TaggingTask, run: Run) -> ChainTagger:
    return _class_tagger(task, run, brown(task.text, run.classes).classes)


def train_exchange(task: TaggingTask, run: Run) -> ChainTagger:
    seed = int(run.random().integers(2**31))
    return _class_tagger(task, run, exchange(task.text, run.classes, seed).classes)


def _class_tagger(task: TaggingTask, run: Run, classes: Ints) -> ChainTagger:
    setup = Setup(task, run)
    model = replace(setup.hmm, bias=np.where(classes[:, None] == range(run.classes), 0, -np.inf))
    likelihood = Objective(model, [Term(1, task.sentences)])
    steps = em_steps(likelihood, model.factors(np.zeros(model.size)), run.smoothing)
    factors, curve = iterate(steps, 1)
    return setup.from_factors(factors, curve[1:])
