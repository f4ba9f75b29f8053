"""Training a tagger by any method, and scoring it on held-out text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bluejay.data.column import Column
from bluejay.data.text import Text
from bluejay.engine.chain import column_sums, expect_chain
from bluejay.engine.lattices.packed import Lattices
from bluejay.evaluation import metrics
from bluejay.published.runs import SUPERVISED, Run
from bluejay.published.tagging.contrastive import train_contrastive
from bluejay.published.tagging.generative import train_em, train_stepwise
from bluejay.published.tagging.sparsity import train_sparse
from bluejay.published.tagging.supervised import (
    train_classes,
    train_hmm,
    train_online,
    train_smooth,
)
from bluejay.published.tagging.tagger import Tagger
from bluejay.published.tagging.task import TaggingTask

_METHODS: dict[str, Callable[[TaggingTask, Run], Tagger]] = {
    "ce": train_contrastive,
    "em": train_em,
    "stepwise-em": train_stepwise,
    "hmm": train_hmm,
    **dict.fromkeys(("pr", "pr-log-linear"), train_sparse),
    **dict.fromkeys(("brown", "exchange"), train_classes),
    **dict.fromkeys(("crf", "softmax-margin", "soft-ramp"), train_smooth),
    **dict.fromkeys(("hinge", "perceptron", "ramp"), train_online),
}


@dataclass(frozen=True, eq=False)
class TaggerLearner:
    task: TaggingTask
    held_out: Text | None = None
    held_out_gold: Column | None = None
    """Given only for oracle selection."""

    def __call__(self, run: Run) -> Tagger:
        tagger = _METHODS[run.method](self.task, run)
        if self.held_out is None:
            return tagger
        scores = self._unsupervised_scores(tagger, run, self.held_out)
        if self.held_out_gold is not None:
            named = self.task.dictionary is not None or run.method in SUPERVISED
            scores["oracle"] = oracle_score(tagger, self.held_out, self.held_out_gold, named)
        return replace(tagger, training=replace(tagger.training, held_out=scores))

    def _unsupervised_scores(self, tagger: Tagger, run: Run, text: Text) -> dict[str, float]:
        text, contrastive = text.extending(tagger.vocabulary), run.method == "ce"
        lattices = run.for_held_out().lattices(text, self.task.own) if contrastive else None
        factors = tagger.factors(text.vocabulary + (lattices.new_words if lattices else ()))
        objective, counts = expect_chain(factors, Lattices.of_sentences(text), tagger.sparse)
        if lattices:
            objective -= expect_chain(factors, lattices, tagger.sparse)[0]
        # Bengio et al.'s (2013) estimate is the expected log p(words | tags).
        emission, seen = factors["emission"], counts["emission"] > 0
        shares = emission / np.maximum(column_sums(emission), np.finfo(float).tiny)
        likelihood = (counts["emission"][seen] * np.log(shares[seen])).sum()
        return {"objective": float(objective), "likelihood": float(likelihood)}


def oracle_score(tagger: Tagger, text: Text, gold: Column, named: bool) -> float:
    """Accuracy if the tags have the gold names, and many-to-one accuracy if they are induced."""
    predicted, known = tagger.predict(text).tags, gold.annotated
    if named:
        return metrics.accuracy(gold.index_in(tagger.tags)[known], predicted[known])
    return metrics.many_to_one(gold.codes[known], predicted[known])
