"""Smith & Eisner's parsers: the DMV over tags, trained by EM or by contrastive estimation."""

from dataclasses import asdict, dataclass, field, replace

import numpy as np

from bluejay.data.arrays import Floats, Tables
from bluejay.data.text import Text
from bluejay.engine.dmv import (
    LARGEST_WEIGHT,
    LONGEST_SENTENCE,
    DependencyModel,
    distance_bias,
    probabilities,
)
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.lattices.splitting import split_by_depth
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.engine.optimize import em_steps, iterate, maximize
from bluejay.errors import InputError
from bluejay.evaluation import metrics
from bluejay.published.parsing.decoding import decode
from bluejay.published.parsing.parser import Parser
from bluejay.published.parsing.words import UNKNOWN, Words
from bluejay.published.runs import Functions, Run, output_cost_tables
from bluejay.published.training import Training

ANNEALING_STEP = 0.1
_LENGTHS = np.arange(LONGEST_SENTENCE).clip(1)
_FIRST_GUESSES = {"harmonic": 1 / (1 + _LENGTHS), "local": 1 + 1 / _LENGTHS}
"""How much an arc of each length weighs in the expected counts that training starts from."""


@dataclass(frozen=True, eq=False)
class ParserLearner:
    text: Text
    """Sentences of tags."""
    own: Functions = field(default_factory=Functions)
    lm_text: Text | None = None
    held_out: Words | None = None
    """With heads only for oracle selection."""

    def __call__(self, run: Run) -> Parser:
        text = self.text.take(short_sentences(self.text, run.max_length, "the corpus")).compact()
        train = _train_em if run.method == "em" else self._train_contrastive
        tags, scores, curve = train(text, run)
        parser = Parser(
            tags=tags,
            scores={name: t.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT) for name, t in scores.items()},
            distance=distances(run)[-1],
            decoding=run.decoding,
        )
        held_out = self.scores_on(parser, run, self.held_out) if self.held_out else {}
        return replace(parser, training=Training(asdict(run), curve, held_out))

    def _train_contrastive(
        self, text: Text, run: Run
    ) -> tuple[tuple[str, ...], Tables, list[float]]:
        neighborhoods = run.lattices(text, self.own, self.lm_text)
        if any(distances(run)):
            neighborhoods = split_by_depth(neighborhoods)
        tags = text.vocabulary + neighborhoods.new_words
        model, sentences = DependencyModel(len(tags)), Lattices.of_sentences(text)
        cost = self.own.output_cost
        tables = output_cost_tables(cost, tags, tags, model.shapes) if cost else None
        terms = contrast(Term(1, sentences), neighborhoods, tables, run.beta)
        weights, curve = _start_weights(model, run), []
        if run.initializer in _FIRST_GUESSES:
            start = probabilities(_first_counts(model, sentences, run), smoothing=1.0)
            weights = np.log(model.flatten(start))
        for distance in distances(run):
            objective = Objective(replace(model, bias=distance_bias(distance)), terms, run.l2)
            weights, values = maximize(objective, weights, run.iterations, run.tolerance)
            curve += values
        return tags, model.tables(weights), curve

    def scores_on(self, parser: Parser, run: Run, words: Words) -> dict[str, float]:
        """The objective on the short sentences, and the accuracy if they have heads."""
        words = words.take(short_sentences(words.text, run.max_length, "the held-out text"))
        text = words.tag_text.compact().extending(parser.tags)
        terms, tags = [Term(1, Lattices.of_sentences(text))], text.vocabulary
        if run.method == "ce":
            neighborhoods = run.for_held_out().lattices(text, self.own)
            terms.append(
                Term(-1, split_by_depth(neighborhoods) if parser.distance else neighborhoods)
            )
            tags += neighborhoods.new_words
        # With its bias, EM's model is not normalized, and the largest bias would always win.
        judged = parser if run.method == "ce" else replace(parser, distance=0.0)
        objective, _ = Objective(DependencyModel(len(tags)), terms).expect(judged.factors(tags))
        scores, known = {"objective": float(objective)}, words.heads != UNKNOWN
        if known.any():
            heads = decode(parser, replace(words, heads=np.full(len(words), UNKNOWN)))
            scores["oracle"] = metrics.accuracy(words.heads[known], heads[known])
        return scores


def short_sentences(text: Text, longest: int, name: str) -> np.ndarray:
    longest = min(longest, LONGEST_SENTENCE)
    if text.lengths.min() > longest:
        raise InputError(f"{name} has no sentence of at most {longest} words; see --max-length")
    return np.flatnonzero(text.lengths <= longest)


def distances(run: Run) -> list[float]:
    """The distance bias of each stage of training."""
    last = run.distance if run.anneal is None else run.anneal
    steps = int(np.ceil(abs(last - run.distance) / ANNEALING_STEP - 1e-9))
    moved = np.sign(last - run.distance) * ANNEALING_STEP * np.arange(steps)
    return [*(run.distance + moved).round(9).tolist(), last]


def _train_em(text: Text, run: Run) -> tuple[tuple[str, ...], Tables, list[float]]:
    model, sentences = DependencyModel(len(text.vocabulary)), Lattices.of_sentences(text)
    factors, curve = probabilities(_first_counts(model, sentences, run), run.smoothing), []
    for distance in distances(run):
        biased = replace(model, bias=distance_bias(distance))
        objective = Objective(biased, [Term(1, sentences)])
        steps = em_steps(objective, biased.biased(factors), run.smoothing)
        reached, values = iterate(steps, run.iterations, run.tolerance)
        factors = {name: reached[name] for name in model.shapes}
        curve += values
    return text.vocabulary, {name: np.log(table) for name, table in factors.items()}, curve


def _start_weights(model: DependencyModel, run: Run) -> Floats:
    return run.random().standard_normal(model.size) * (run.initializer == "random")


def _first_counts(model: DependencyModel, sentences: Lattices, run: Run) -> Tables:
    by_length = {"distance": _FIRST_GUESSES.get(run.initializer, np.ones(1))}
    return model.expect(model.factors(_start_weights(model, run)) | by_length, sentences)[1]
