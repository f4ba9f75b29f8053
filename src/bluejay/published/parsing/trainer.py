"""Smith & Eisner's parsers: the DMV over tags, trained by EM or by contrastive estimation."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import Floats, Ints, Tables
from bluejay.data.record import Training
from bluejay.data.text import Text
from bluejay.data.universal_tags import LabelColumn
from bluejay.engine.dmv import (
    LARGEST_WEIGHT,
    LONGEST_SENTENCE,
    DependencyModel,
    distance_bias,
    probabilities,
)
from bluejay.engine.lattices.building import split_by_depth
from bluejay.engine.lattices.packed import Lattices
from bluejay.engine.objective import Objective, Term, contrast
from bluejay.engine.optimize import em_steps, iterate, maximize
from bluejay.errors import InputError, Option
from bluejay.evaluation import metrics
from bluejay.published.methods import METHODS
from bluejay.published.parsing.dmv_parser import DmvParser, decode
from bluejay.published.parsing.words import UNKNOWN, Words
from bluejay.published.parts import Neighborhoods, Part, TrainingCorpus, likelihood
from bluejay.published.runs import Functions, Run, output_cost_tables
from bluejay.published.spreading import Spread

ANNEALING_STEP = 0.1

Stage: TypeAlias = tuple[tuple[str, ...], Tables, list[float]]
"""What training at one distance bias gives: the tags, their scores and the objective's curve."""

PSEUDOCOUNT = 0.1
SHIFT = 0.9


@dataclass(frozen=True, eq=False)
class ParserLearner:
    text: Text
    """Sentences of tags."""
    own: Functions = field(default_factory=Functions)
    lm_text: Text | None = None
    held_out: Words | None = None
    """With heads only for oracle selection."""
    labels: LabelColumn = "upos"
    spread: Spread | None = None
    """The `short_part` of each worker, if they have the corpus. `text` then has no sentence."""

    def __call__(self, run: Run) -> DmvParser:
        """The last stage of annealing, or with held-out heads the most accurate one."""
        stages = list(self.stages(run))
        return max(reversed(stages), key=lambda parser: parser.training.held_out.get("oracle", 0))

    def stages(self, run: Run) -> Iterator[DmvParser]:
        """The parser after each distance bias. The bias only guides training, and is not kept."""
        corpus = self.spread or short_part(self.text, run.max_length)
        _check_short(corpus.census.sentences, run.max_length, "the corpus")
        stages = TRAINERS[run.method](self, corpus, run)
        curve: list[float] = []
        for distance, (tags, scores, values) in zip(distances(run), stages, strict=True):
            scores = {name: t.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT) for name, t in scores.items()}
            parser = DmvParser(tags=tags, labels=self.labels, scores=scores, decoding=run.decoding)
            held_out = self.scores_on(parser, run, self.held_out) if self.held_out else {}
            reached = run if run.anneal is None else replace(run, anneal=distance)
            curve = curve + values
            yield replace(parser, training=Training(asdict(reached), curve, held_out))

    def scores_on(self, parser: DmvParser, run: Run, words: Words) -> dict[str, float]:
        """The objective on the short sentences, and the accuracy if they have heads."""
        words = words.take(_short_sentences(words.text, run.max_length))
        _check_short(len(words.text), run.max_length, "the held-out text")
        text = words.tags_in(self.labels).compact().extending(parser.tags)
        terms, tags = [Term(1, Lattices.of_sentences(text))], text.vocabulary
        if METHODS["parse", run.method].contrastive:
            neighborhoods = run.for_held_out().lattices(text, self.own)
            terms.append(Term(-1, neighborhoods))
            tags += neighborhoods.new_words
        objective, _ = Objective(DependencyModel(len(tags)), terms).expect(parser.factors(tags))
        scores, known = {"objective": float(objective)}, words.heads != UNKNOWN
        if known.any():
            heads = decode(parser, replace(words, heads=np.full(len(words), UNKNOWN)))
            scores["oracle"] = metrics.accuracy(words.heads[known], heads[known])
        return scores


def train_contrastive(learner: ParserLearner, corpus: TrainingCorpus, run: Run) -> Iterator[Stage]:
    neighborhoods, new_words = corpus.neighborhoods(run, learner.own, learner.lm_text)
    tags = corpus.census.vocabulary + new_words
    model, cost = DependencyModel(len(tags)), learner.own.output_cost
    tables = output_cost_tables(cost, tags, tags, model.shapes) if cost else {}
    objective = corpus.objective(model, partial(_terms, run, neighborhoods, tables), run.l2)
    weights = _start_weights(model, run)
    if run.initializer in ("harmonic", "local"):
        start = probabilities(_first_counts(model, corpus, run), smoothing=1.0)
        weights = np.log(model.flatten(start))
    for distance in distances(run):
        biased = replace(objective, model=replace(model, bias=distance_bias(distance)))
        weights, curve = maximize(biased, weights, run.iterations, run.tolerance)
        yield tags, model.tables(weights), curve


def _terms(run: Run, neighborhoods: Neighborhoods, cost: Tables, part: Part) -> list[Term]:
    lattices = split_by_depth(neighborhoods(part)) if any(distances(run)) else neighborhoods(part)
    return contrast(part.sentences, lattices, cost, run.beta)


def train_em(learner: ParserLearner, corpus: TrainingCorpus, run: Run) -> Iterator[Stage]:
    tags = corpus.census.vocabulary
    model = DependencyModel(len(tags))
    objective = corpus.objective(model, likelihood)
    factors = probabilities(_first_counts(model, corpus, run), run.smoothing)
    for distance in distances(run):
        biased = replace(model, bias=distance_bias(distance))
        steps = em_steps(replace(objective, model=biased), biased.biased(factors), run.smoothing)
        reached, curve = iterate(steps, run.iterations, run.tolerance)
        factors = {name: reached[name] for name in model.shapes}
        yield tags, {name: np.log(table) for name, table in factors.items()}, curve


TRAINERS = {"ce": train_contrastive, "em": train_em}


def short_part(text: Text, longest: int) -> Part:
    """What a parser learns from."""
    return Part(text.take(_short_sentences(text, longest)).compact())


def _short_sentences(text: Text, longest: int) -> Ints:
    return np.flatnonzero(text.lengths <= min(longest, LONGEST_SENTENCE))


def _check_short(sentences: int, longest: int, name: str) -> None:
    if not sentences:
        limit = min(longest, LONGEST_SENTENCE), Option("max_length")
        raise InputError("%s has no sentence of at most %s words; see %s", name, *limit)


def distances(run: Run) -> list[float]:
    """The distance bias of each stage of training."""
    last = run.distance if run.anneal is None else run.anneal
    steps = int(np.ceil(abs(last - run.distance) / ANNEALING_STEP - 1e-9))
    moved = np.sign(last - run.distance) * ANNEALING_STEP * np.arange(steps)
    return [*(run.distance + moved).round(9).tolist(), last]


def _start_weights(model: DependencyModel, run: Run) -> Floats:
    return run.random().standard_normal(model.size) * (run.initializer == "random")


def _first_counts(model: DependencyModel, corpus: TrainingCorpus, run: Run) -> Tables:
    """The expected counts whose M-step gives a parser's first weights."""
    if run.initializer == "harmonic":
        return harmonic_counts(model, corpus)
    factors = model.factors(_start_weights(model, run))
    if run.initializer == "local":  # a tree weighs the product of 1 + 1 / length over its arcs
        factors["distance"] = 1 + 1 / np.arange(LONGEST_SENTENCE).clip(1)
    return corpus.objective(model, likelihood).expect(factors)[1]


def harmonic_counts(model: DependencyModel, corpus: TrainingCorpus) -> Tables:
    """Klein & Manning's (2004) start: each word picks a head in proportion to 1 / distance.

    The picks are independent, so they need not form a tree.
    """
    picks, rooms = zip(*corpus.map(partial(_picks, model)), strict=True)
    counts = {name: np.sum([p[name] for p in picks], axis=0) + PSEUDOCOUNT for name in model.shapes}
    with_room = np.sum(rooms, axis=0)

    # Make a first child likelier, and later ones less likely, while all counts stay positive.
    spare = np.minimum(counts["stop"][..., 0], counts["go"][..., 1])
    most = (spare[with_room > 0] / with_room[with_room > 0]).min(initial=1.0)
    shift = SHIFT * most * with_room[..., None] * [1, -1]
    counts["go"] += shift
    counts["stop"] -= shift
    return counts


def _picks(model: DependencyModel, part: Part) -> tuple[Tables, Floats]:
    text, counts = part.text, model.tables(np.zeros(model.size))
    with_room = np.zeros((model.tags, 2))  # by tag and side: the words that have a neighbor there
    for length in np.unique(text.lengths).tolist():
        positions = np.arange(length)
        tags = text.words[text.offsets[:-1][text.lengths == length, None] + positions]
        np.add.at(counts["root"], tags, 1 / length)
        np.add.at(counts["stop"][..., 0], tags, 1)
        head, child = np.nonzero(positions[:, None] != positions)
        nearness, side = 1 / np.abs(head - child), (child > head).astype(int)
        shares = (1 - 1 / length) * nearness / np.bincount(child, nearness)[child]
        shares = np.tile(shares, (len(tags), 1))
        np.add.at(counts["attach"], (tags[:, head], side, tags[:, child]), shares)
        np.add.at(counts["go"][..., 1], (tags[:, head], side), shares)
        np.add.at(with_room[:, 0], tags[:, 1:], 1)
        np.add.at(with_room[:, 1], tags[:, :-1], 1)
    return counts, with_room
