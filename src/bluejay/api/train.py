"""`train`: any published method, with grids, selection and voting."""

import logging
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Never, TypeAlias, cast

import numpy as np

from bluejay.api.load import VotingTagger
from bluejay.data.layered_text import LayeredText
from bluejay.data.notes import acceptable
from bluejay.data.tagset import upos_numbers
from bluejay.data.text import Text
from bluejay.data.universal_tags import LabelColumn
from bluejay.engine.chain_tagger import ChainTagger
from bluejay.engine.features import FeatureFunction
from bluejay.engine.lattices.custom import Neighborhood
from bluejay.engine.lattices.input_costs import InputCost
from bluejay.errors import InputError, Message, Option, UsageError
from bluejay.io.distributing import DaskClient
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, opened
from bluejay.io.source import CorpusLike, Source
from bluejay.io.word_lists import WordsLike, word_counts
from bluejay.pipeline.model import Glosser, Model, Parser, Tagger
from bluejay.published.grid import ALPHAS, BETAS, SAFE_BETA, Grid, Trained, describe, voters
from bluejay.published.methods import METHODS
from bluejay.published.parsing.annotating import DmvTrees
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.parsing.trainer import ParserLearner, short_part
from bluejay.published.parsing.words import UNKNOWN, Words
from bluejay.published.parts import Part
from bluejay.published.runs import Functions, OutputCost, Run, runs_of
from bluejay.published.segmenting import Morphs
from bluejay.published.settings import (
    GRID_FIELDS,
    Decoding,
    Dilution,
    Initializer,
    MethodName,
    Selection,
    Task,
    TrainSettings,
    Voting,
)
from bluejay.published.spreading import Spread, obstacle
from bluejay.published.tagging.task import TaggingTask
from bluejay.published.tagging.trainer import TaggerLearner
from bluejay.published.tagging.voting import Vote
from bluejay.threads import using_threads

log = logging.getLogger(__name__)

Numbers: TypeAlias = float | Iterable[float]
"""One value, or several for a grid."""

_NO_WORDS = "%s: there are no words to learn from; starred ones are not"


def train(
    corpus: WordsLike,
    *,
    task: Task = "tag",
    method: MethodName = "ce",
    classes: int | None = None,
    order: Literal[2, 3] | None = None,
    neighborhood: str | Sequence[str] | Neighborhood | None = None,
    input_cost: str | InputCost | None = None,
    alpha: Numbers | None = None,
    output_cost: str | OutputCost | None = None,
    beta: Numbers | None = None,
    lexicon_weight: float | None = None,
    corpus_weight: float | None = None,
    l2: Numbers | None = None,
    smoothing: Numbers | None = None,
    sparsity: float | None = None,
    normalized: bool | None = None,
    spelling: bool | None = None,
    clusters: bool | None = None,
    dilution: Dilution | None = None,
    initializer: Initializer | Iterable[Initializer] | None = None,
    distance: Numbers | None = None,
    anneal: float | None = None,
    max_length: int | None = None,
    decoding: Decoding | None = None,
    iterations: int | None = None,
    tolerance: float | None = None,
    restarts: int = 1,
    select: Selection | None = None,
    vote: Voting | None = None,
    headline: bool = False,
    labels: LabelColumn = "upos",
    features: FeatureFunction | None = None,
    partition: Callable[[tuple[str, ...]], Hashable] | None = None,
    dictionary: "LexiconLike | None" = None,
    held_out: "CorpusLike | None" = None,
    lm_text: "CorpusLike | None" = None,
    runs_folder: PathLike | None = None,
    seed: int = 0,
    threads: int | None = None,
    client: DaskClient = None,
    **unknown: Never,
) -> Model:
    """Learn a model by a method of your choice.

    The keywords from `task` to `labels` are the flags that ``bluejay train --help`` describes.
    Several values, as in ``alpha=[0.01, 0.1]``, make a grid.

    Parameters
    ----------
    corpus
        For a segmenter, also Morfessor's word lists, or a dict of words and their counts.
    neighborhood, input_cost, output_cost
        A name, or a function of your own.
    features
        A function from a word to the names of further features.
    partition
        A function from a sentence to its cell, for the `partition` neighborhood. `len` by default.
    dictionary
        The only tags that each listed word may take.
    held_out
        The text to select on. By default every tenth sentence, if there is anything to select.
    lm_text
        More text for the language model of `match-lm`.
    runs_folder
        Where each finished run is kept, and found again by the same call.
    client
        A Dask client. Its workers share one run, a few files each, or take a grid's runs whole.
    """
    arguments = locals()
    values = {field.name: arguments[field.name] for field in fields(TrainSettings)}
    if unknown:
        raise UsageError(f"there is no setting named {next(iter(unknown))!r}")
    parts = "neighborhood", "input_cost", "output_cost"
    own_parts = {name: values.pop(name) for name in parts if callable(values[name])}
    own = Functions(features=features, partition=partition, **own_parts)
    chosen = _settings(values)
    runs = runs_of(chosen, own, dictionary is not None, seed)
    if chosen.task == "segment":
        unused = {"held_out": held_out, "lm_text": lm_text, "runs_folder": runs_folder}
        for name in (name for name, value in unused.items() if value is not None):
            raise UsageError("%s does not apply to %s", Option(name), Option("task", "segment"))
        with using_threads(threads):
            return Glosser((Morphs.train(word_counts(corpus), runs[0], chosen),))
    voting = chosen.restarts if chosen.select and not chosen.headline else len(runs)
    if (chosen.vote or chosen.headline) and voting < 2:
        raise UsageError(
            "a vote needs several runs: give %s, or a grid without %s",
            Option("restarts"),
            Option("select"),
        )
    if select == "agreement" and len(runs) < 3 * (chosen.restarts if chosen.vote else 1):
        raise UsageError(
            "%s needs at least three runs to choose among", Option("select", "agreement")
        )
    if lm_text is not None and chosen.input_cost != "match-lm":
        raise UsageError("%s needs %s", Option("lm_text"), Option("input_cost", "match-lm"))
    if runs_folder is not None and own.given:
        raise UsageError("runs cannot be kept, since a change to your own function would go unseen")

    witnesses: list[Run] = []
    if _selects_beta(chosen):
        chosen = replace(chosen, select="agreement")
        runs.sort(key=lambda run: run.beta)  # two runs tie, and it is a large β that does harm
        # Agreement favors the middle of a grid. Where that does harm, a run with no cost weighs in.
        if chosen.output_cost and np.median([run.beta for run in runs]) > SAFE_BETA:
            witnesses = list(dict.fromkeys(replace(run, beta=0.0) for run in runs))

    source = Source.of(corpus)
    selects = chosen.select or chosen.headline or (runs[1:] and not chosen.vote)
    holds_out = held_out is None and bool(selects) and chosen.select != "agreement"
    selecting = None if held_out is None else _text(held_out)
    spread = _spread(client, source, chosen, runs, holds_out)
    if spread:
        part = Part(spread.words)
    else:
        training = _text(source)
        if holds_out:
            training, selecting = _hold_out(training, source.name)
        part = _part(chosen, training)
    with using_threads(threads):
        learner = (
            _parser_learner(chosen, own, part, spread, selecting, lm_text)
            if chosen.task == "parse"
            else _tagger_learner(chosen, own, part, spread, selecting, dictionary, lm_text)
        )
        kind = DmvParser if chosen.task == "parse" else ChainTagger
        folder = Path(runs_folder) if runs_folder else None
        grid = Grid(learner, kind.restore, part.text, folder, None if spread else client)
        if chosen.headline:
            models = grid.models(voters(runs, grid.ranked, chosen.select))
            return _vote(models, chosen.vote or "aligned", part.text)
        if chosen.vote and chosen.select:
            grids = [[run for run in runs if run.restart == n] for n in range(restarts)]
            return _vote([_best(grid, r, chosen.select) for r in grids], chosen.vote, part.text)
        if chosen.vote:
            return _vote(grid.models(runs), chosen.vote, part.text)
        selection = chosen.select or "objective"
        best = _best(grid, runs, selection, witnesses) if runs[1:] else grid.models(runs)[0]
    if chosen.task == "parse":
        return Parser((DmvTrees(cast(DmvParser, best)),))
    return Tagger((cast(ChainTagger, best),))


def _text(corpus: CorpusLike) -> LayeredText:
    source = Source.of(corpus).in_words()
    if not len(text := acceptable(source.load())):
        raise InputError(_NO_WORDS, source.name)
    return text


def _spread(
    client: DaskClient, source: Source, settings: TrainSettings, runs: list[Run], holds_out: bool
) -> Spread | None:
    """The corpus on the workers, if they can share the run. Those of a grid are dealt out whole."""
    if client is None or runs[1:] or settings.headline:
        return None
    reason = obstacle(settings.task, runs[0], source)
    if holds_out:
        reason = Message("%s is given without %s", Option("select"), Option("held_out"))
    if reason:
        log.warning("one Dask worker gets the whole corpus and does the run, since %s", reason)
        return None
    all_words = settings.task == "parse" or runs[0].neighborhood == "length"
    spread = Spread.read(client, source, partial(_part, settings), all_words)
    if settings.task == "tag" and not spread.census.sentences:
        raise InputError(_NO_WORDS, source.name)
    return spread


def _part(settings: TrainSettings, corpus: LayeredText) -> Part:
    """The one place where the corpus's labels are handed over."""
    if settings.task == "parse":
        tags = _words(settings, corpus).tags_in(settings.labels)
        return short_part(tags, settings.max_length or Run.max_length)
    supervised = METHODS["tag", settings.method].supervised
    return Part(corpus.text, getattr(corpus, settings.labels) if supervised else None)


def _settings(values: dict[str, Any]) -> TrainSettings:
    for name, value in values.items():
        if name in GRID_FIELDS and value is not None:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            listed = value if several else [value]
            values[name] = tuple(float(v) if isinstance(v, int) else v for v in listed) or None
    settings = TrainSettings(**values)
    method = METHODS.get((settings.task, settings.method))
    if method and method.supervised and settings.several_runs and not settings.vote:
        settings = replace(settings, select=settings.select or "oracle")
    if not settings.headline:
        return settings
    for name in {"restarts", "l2", "neighborhood", "initializer"} & set(settings.chosen):
        if name not in GRID_FIELDS or len(getattr(settings, name)) > 1:
            raise UsageError("%s has its own grids, so drop %s", Option("headline"), Option(name))
    return replace(
        settings,
        input_cost=settings.input_cost or "match-lm",
        alpha=settings.alpha or ALPHAS,
        output_cost="universal",
        beta=settings.beta or BETAS,
    )


def _selects_beta(settings: TrainSettings) -> bool:
    """Whether β is left to us to select. The objective favors one that merges a tagger's tags."""
    is_open = not (settings.select or settings.vote or settings.headline)
    return is_open and settings.task == "tag" and len(set(settings.beta or ())) > 1


def _hold_out(corpus: LayeredText, name: str) -> tuple[LayeredText, LayeredText]:
    held = np.arange(len(corpus)) % 10 == 9
    if not held.any():
        raise InputError(f"{name}: {len(corpus)} sentences are too few to hold out every tenth")
    log.info("Holding out every tenth sentence, to select on")
    return corpus.take(np.flatnonzero(~held)), corpus.take(np.flatnonzero(held))


def _tagger_learner(
    settings: TrainSettings,
    own: Functions,
    part: Part,
    spread: Spread | None,
    held_out: LayeredText | None,
    dictionary: "LexiconLike | None",
    lm_text: "CorpusLike | None",
) -> TaggerLearner:
    """Held-out labels are handed over only to the oracle."""
    task = TaggingTask(
        part.text,
        opened(dictionary),
        settings.dilution,
        part.gold,
        own,
        None if lm_text is None else _text(lm_text).text,
        spread,
    )
    if task.dictionary is not None and not task.dictionary.tags:
        raise InputError("the dictionary has no tags")
    types, classes = len(task.text.vocabulary), settings.classes or Run.classes
    if not task.names_tags(Run(method=settings.method)) and types < classes:
        raise InputError(f"the corpus has {types} distinct words, too few for {classes} classes")
    if held_out is None:
        return TaggerLearner(task)
    gold = getattr(held_out, settings.labels) if settings.select == "oracle" else None
    if gold is not None and not gold.annotated.any():
        raise InputError(
            f"oracle selection needs held-out text with {settings.labels.upper()} tags"
        )
    return TaggerLearner(task, held_out.text, gold)


def _parser_learner(
    settings: TrainSettings,
    own: Functions,
    part: Part,
    spread: Spread | None,
    held_out: LayeredText | None,
    lm_text: "CorpusLike | None",
) -> ParserLearner:
    """Heads are handed over only to the oracle."""
    labels = settings.labels
    return ParserLearner(
        part.text,
        own,
        None if lm_text is None else _words(settings, _text(lm_text)).tags_in(labels).compact(),
        None if held_out is None else _words(settings, held_out, settings.select == "oracle"),
        labels,
        spread,
    )


def _words(settings: TrainSettings, corpus: LayeredText, labelled: bool = False) -> Words:
    if settings.labels == "upos" and (untagged := upos_numbers(corpus) == UNKNOWN).any():
        word = corpus.form[int(untagged.argmax())]
        raise InputError(f"a parser learns from UPOS tags, and {word!r} has none; run `tag`")
    found = Words.of(corpus, corpus.heads if labelled else None)
    lengths = found.text.lengths
    short = lengths.repeat(lengths) <= (settings.max_length or Run.max_length)
    if labelled and (found.heads[short] == UNKNOWN).all():
        raise InputError("oracle selection needs short held-out sentences with heads")
    return found


def _best(
    grid: Grid, runs: Sequence[Run], selection: Selection, witnesses: Sequence[Run] = ()
) -> Trained:
    ranked = grid.ranked(list(dict.fromkeys([*runs, *witnesses])), selection)
    run = next(run for run in ranked if run in runs)
    log.info("Selected by %s: %s", selection, describe(run, runs))
    return grid.models([run])[0]


def _vote(models: Sequence[Trained], voting: Voting, text: Text) -> VotingTagger:
    taggers = cast(Sequence[ChainTagger], models)
    return VotingTagger((Vote.of(taggers, text if voting == "aligned" else None),))
