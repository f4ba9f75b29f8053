"""Training a tagger by any method, and scoring it on held-out text."""

from dataclasses import dataclass, replace

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.column import Column
from bluejay.data.text import Text
from bluejay.engine.chain import expect_chain
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.lattices.packed import Lattices
from bluejay.evaluation import metrics
from bluejay.published.methods import METHODS
from bluejay.published.runs import Run
from bluejay.published.tagging import contrastive, generative, sparsity, supervised
from bluejay.published.tagging.task import TaggingTask

TRAINERS = {
    "ce": contrastive.train_contrastive,
    "em": generative.train_em,
    "stepwise-em": generative.train_stepwise,
    "pr": sparsity.train_multinomial,
    "pr-log-linear": sparsity.train_log_linear,
    "brown": generative.train_brown,
    "exchange": generative.train_exchange,
    "hmm": supervised.train_hmm,
    **dict.fromkeys(("crf", "softmax-margin", "soft-ramp"), supervised.train_batch),
    **dict.fromkeys(("hinge", "perceptron", "ramp"), supervised.train_online),
}
"""Each makes a `ChainTagger` from a `TaggingTask` and a `Run`."""


@dataclass(frozen=True, eq=False)
class TaggerLearner:
    task: TaggingTask
    held_out: Text | None = None
    held_out_gold: Column | None = None
    """Given only for oracle selection."""

    def __call__(self, run: Run) -> ChainTagger:
        tagger = TRAINERS[run.method](self.task, run)
        if self.held_out is None:
            return tagger
        scores = self._unsupervised_scores(tagger, run, self.held_out)
        if self.held_out_gold is not None:
            named = self.task.names_tags(run)
            scores["oracle"] = oracle_score(tagger, self.held_out, self.held_out_gold, named)
        return replace(tagger, training=replace(tagger.training, held_out=scores))

    def _unsupervised_scores(self, tagger: ChainTagger, run: Run, text: Text) -> dict[str, float]:
        text = text.extending(tagger.vocabulary)
        contrastive = METHODS["tag", run.method].contrastive
        lattices = run.for_held_out().lattices(text, self.task.own) if contrastive else None
        factors = tagger.factors(text.vocabulary + (lattices.new_words if lattices else ()))
        objective, counts = expect_chain(factors, Lattices.of_sentences(text), tagger.sparse)
        if lattices:
            objective -= expect_chain(factors, lattices, tagger.sparse)[0]
        likelihood = likelihood_estimate(tagger, counts["emission"])
        return {"objective": float(objective), "likelihood": likelihood}


def likelihood_estimate(tagger: ChainTagger, counts: Floats) -> float:
    """The expected log p(words | tags) (Bengio et al. 2013), from counts by word and tag.

    A tag emits the training words and the unknown word, which stands for all later rows of counts.
    """
    known = len(tagger.vocabulary)
    counts = np.vstack([counts[:known], counts[known:].sum(axis=0)])
    scores = np.vstack([tagger.emission, tagger.unknown])
    scores -= scores.max(axis=0)
    scores -= np.log(np.exp(scores).sum(axis=0))
    return float((counts[counts > 0] * scores[counts > 0]).sum())


def oracle_score(tagger: ChainTagger, text: Text, gold: Column, named: bool) -> float:
    """Accuracy if the tags have the gold names, and many-to-one accuracy if they are induced."""
    predicted, known = tagger.predict(text).tags, gold.annotated
    if named:
        return metrics.accuracy(gold.index_in(tagger.tags)[known], predicted[known])
    return metrics.many_to_one(gold.codes[known], predicted[known])
