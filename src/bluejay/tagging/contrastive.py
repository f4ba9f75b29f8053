"""Cost-augmented contrastive estimation of a tagger."""

from collections.abc import Sequence

from bluejay.arrays import Tables
from bluejay.lattices.packed import Lattices
from bluejay.learning.objective import Objective, Term, contrast
from bluejay.learning.optimize import maximize
from bluejay.learning.runs import Run, output_cost_tables
from bluejay.models.tagger import Tagger
from bluejay.tagging.task import Setup, TaggingTask
from bluejay.tagging.universal_cost import universal_cost
from bluejay.tagsets import TWELVE


def train_contrastive(task: TaggingTask, run: Run) -> Tagger:
    setup, objective = contrastive_objective(task, run)
    start = setup.start_weights()
    return setup.from_weights(*maximize(objective, start, run.iterations, run.tolerance))


def contrastive_objective(task: TaggingTask, run: Run) -> tuple[Setup, Objective]:
    neighborhoods = run.lattices(task.text, task.own, task.lm_text)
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
    terms = contrast(Term(1, Lattices.of_sentences(task.text)), neighborhoods, cost, run.beta)
    return setup, Objective(setup.log_linear, terms, run.l2)
