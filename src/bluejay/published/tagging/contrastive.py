"""Cost-augmented contrastive estimation of a tagger."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bluejay.data.arrays import Floats, Tables
from bluejay.data.universal_tags import TWELVE
from bluejay.engine.chain import ChainModel
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.engine.optimize import maximize
from bluejay.published.parts import BY_WORD, Neighborhoods, Part, TrainingCorpus, likelihood
from bluejay.published.runs import Run, output_cost_tables
from bluejay.published.tagging.task import Setup, TaggingTask
from bluejay.published.tagging.universal_cost import cheapest_order, universal_cost


def train_contrastive(task: TaggingTask, run: Run) -> ChainTagger:
    setup, objective = contrastive_objective(task, run)
    weights, curve = maximize(objective, setup.start_weights(), run.iterations, run.tolerance)
    if run.output_cost == "universal" and run.beta and task.dictionary is None:
        weights = _renamed(setup.log_linear, weights, task.corpus)
    return setup.from_weights(weights, curve)


def _renamed(model: ChainModel, weights: Floats, corpus: TrainingCorpus) -> Floats:
    """The same classes under the names that cost least.

    Only the cost can tell one naming from another, and no gradient step can swap two names.
    """
    counts = corpus.objective(model, likelihood).expect(model.factors(weights))[1]["transition"]
    order = cheapest_order(counts.reshape(-1, model.tags + 1, model.tags + 1).sum(axis=0))
    by_feature, transition = model.split(weights)
    return np.append(by_feature[:, order[:-1]], transition[np.ix_(*[order] * model.order)])


def contrastive_objective(task: TaggingTask, run: Run) -> tuple[Setup, Objective]:
    neighborhoods, new_words = task.corpus.neighborhoods(run, task.own, task.lm_text)
    setup = Setup(task, run, new_words)

    def universal(tags: Sequence[str], words: Sequence[str]) -> Tables:
        return universal_cost(
            [task.upos(tag) for tag in tags] if task.dictionary else TWELVE, words
        )

    cost = Tables()
    if run.output_cost:
        shapes = {
            "emission": (len(setup.words), len(setup.tags)),
            "transition": setup.hmm.transition_shape,
        }
        function = task.own.output_cost or universal
        cost = output_cost_tables(function, setup.tags, setup.words, shapes)
    terms = partial(_terms, run, neighborhoods, cost)
    return setup, task.corpus.objective(setup.log_linear, terms, run.l2)


def _terms(run: Run, neighborhoods: Neighborhoods, cost: Tables, part: Part) -> list[Term]:
    cost = {name: table[part.rows] if name == BY_WORD else table for name, table in cost.items()}
    return contrast(part.sentences, neighborhoods(part), cost, run.beta)
