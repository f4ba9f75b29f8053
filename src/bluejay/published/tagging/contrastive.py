"""Cost-augmented contrastive estimation of a tagger."""

from collections.abc import Sequence

import numpy as np

from bluejay.data.arrays import Floats, Tables
from bluejay.data.universal_tags import TWELVE
from bluejay.engine.chain import ChainModel
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Objective, contrast
from bluejay.engine.optimize import maximize
from bluejay.published.runs import Run, output_cost_tables
from bluejay.published.tagging.task import Setup, TaggingTask
from bluejay.published.tagging.universal_cost import cheapest_order, universal_cost


def train_contrastive(task: TaggingTask, run: Run) -> ChainTagger:
    setup, objective = contrastive_objective(task, run)
    weights, curve = maximize(objective, setup.start_weights(), run.iterations, run.tolerance)
    if run.output_cost == "universal" and run.beta and task.dictionary is None:
        weights = _renamed(setup.log_linear, weights, objective.terms[0].lattices)
    return setup.from_weights(weights, curve)


def _renamed(model: ChainModel, weights: Floats, sentences: Lattices) -> Floats:
    """The same classes under the names that cost least.

    Only the cost can tell one naming from another, and no gradient step can swap two names.
    """
    counts = model.expect(model.factors(weights), sentences)[1]["transition"]
    order = cheapest_order(counts.reshape(-1, model.tags + 1, model.tags + 1).sum(axis=0))
    by_feature, transition = model.split(weights)
    return np.append(by_feature[:, order[:-1]], transition[np.ix_(*[order] * model.order)])


def contrastive_objective(task: TaggingTask, run: Run) -> tuple[Setup, Objective]:
    neighborhoods = task.lattices(run)
    setup = Setup(task, run, neighborhoods.new_words)

    def universal(tags: Sequence[str], words: Sequence[str]) -> Tables:
        return universal_cost(
            [task.upos(tag) for tag in tags] if task.dictionary else TWELVE, words
        )

    cost = None
    if run.output_cost:
        shapes = {
            "emission": (len(setup.words), len(setup.tags)),
            "transition": setup.hmm.transition_shape,
        }
        function = task.own.output_cost or universal
        cost = output_cost_tables(function, setup.tags, setup.words, shapes)
    terms = contrast(task.sentences, neighborhoods, cost, run.beta)
    return setup, Objective(setup.log_linear, terms, run.l2)
