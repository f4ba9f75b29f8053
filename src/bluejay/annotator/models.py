"""All that the rest of bluejay knows of the annotator's models: how to learn one, and ask one.

Every corpus here is one of given cells (`provenance.given`), so no model meets its own guesses.
"""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from bluejay.annotator import network_guesses
from bluejay.annotator.evidence.block import Sources
from bluejay.annotator.format1.priors import is_old
from bluejay.annotator.given_tags import Given, guess_tags
from bluejay.annotator.guesses import Guesses, TagPosteriors
from bluejay.annotator.network_tagger import NetworkParser, NetworkTagger
from bluejay.annotator.prior_file import Prior
from bluejay.data.arrays import Bools, any_in_row
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError, UsageError
from bluejay.published.loading import AnyModel, AnyTagger
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.parsing.words import UNKNOWN, tag_numbers
from bluejay.published.tagging.tagger import ChainTagger
from bluejay.published.tagging.voting import VotingTagger
from bluejay.published.trained import Parser, Tagger
from bluejay.threads import serial_blas

if TYPE_CHECKING:
    from bluejay.annotator.stages import Memory

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    tags: bool = True
    trees: bool = True
    prior: Prior | None = None
    strict: bool = False
    encoder: str | None = None
    split: bool = False
    seed: int = 0
    strict_words: frozenset[str] = frozenset()
    """Words of the lexicon that take only their listed tags, even if it is not strict."""


def learn_model(
    given: Corpus, lexicon: Lexicon | None, settings: Settings, memory: "Memory"
) -> AnyModel:
    """A parser if the settings ask for trees, and otherwise a tagger."""
    from bluejay.annotator.stages import (  # a saved model needs none of this
        learn_splitter,
        learn_tagger,
    )

    with serial_blas():
        if settings.prior and is_old(settings.prior):
            return _learn_with_old_prior(given, lexicon, settings.prior, settings)
        sources = Sources(lexicon, settings.encoder, settings.prior)
        splitter = learn_splitter(given) if settings.split else None
        given = splitter.split(given) if splitter else given
        tagger = learn_tagger(
            given, sources, settings.strict, settings.trees, settings.seed, memory
        )
    tagger = replace(tagger, splitter=splitter)
    if settings.strict_words:  # after tuning, which must still learn from a person's exceptions
        tagger = replace(tagger, words=tagger.words.limited(settings.strict_words))
    if not settings.trees:
        return tagger
    recorded = {**tagger.training.settings, "task": "parse", "tags": settings.tags}
    training = replace(tagger.training, settings=recorded)
    return NetworkParser(network=tagger, tagger=tagger, training=training)


def split_tokens(model: AnyModel, corpus: Corpus) -> Corpus:
    """The corpus with multiword tokens, if the model has learned them."""
    tagger = model.tagger if isinstance(model, Parser) else model
    if not isinstance(tagger, NetworkTagger) or tagger.splitter is None:
        return corpus
    return tagger.splitter.split(corpus, _from_running_text(corpus))


def _from_running_text(corpus: Corpus) -> Bools:
    """A list of words, or a linguist's glossed words, are already cut as they are meant."""
    found = np.zeros(len(corpus), bool)
    for sentence, lines in corpus.other_lines.items():
        found[sentence] = any(line.startswith("# text =") for _, line in lines)
    return found & ~any_in_row(corpus.misc.test(lambda cell: "Gloss=" in cell), corpus.offsets)


def guess(model: AnyModel, given: Corpus) -> Guesses:
    """A tagger guesses tags. A parser guesses arcs, and tags too if some word needs one."""
    if isinstance(model, NetworkTagger):
        return network_guesses.guess_tags(model, given)
    if isinstance(model, ChainTagger | VotingTagger):
        return guess_tags(model, given)
    if (foreign := (tag_numbers(given) == UNKNOWN) & given.upos.annotated).any():
        tag = given.upos[int(foreign.argmax())]
        log.warning("%r is no UPOS tag; such tags are kept, but parsing uses a guess", tag)
    if isinstance(model, NetworkParser) and model.tagger is model.network:
        return network_guesses.guess_all(model.network, given)
    assert isinstance(model, NetworkParser | DmvParser)
    tagged, tags = _with_universal_tags(model.tagger, given)
    if isinstance(model, NetworkParser):
        trees = network_guesses.guess_all(model.network, tagged)
        return tags._replace(cells=trees.cells | tags.cells, head_confidence=trees.head_confidence)
    from bluejay.annotator.format1.parser import guess_arcs

    return tags._replace(cells=tags.cells | guess_arcs(model, tagged))


def tag_posteriors(model: AnyModel, given: Corpus) -> TagPosteriors:
    """Flattened as the confidences are."""
    tagger = tagger_of(model)
    if isinstance(tagger, NetworkTagger):
        shares = network_guesses.posteriors_of(tagger, given).astype(float)
    elif isinstance(tagger, ChainTagger):
        allowed = Given(given.upos, given.xpos).allowed(tagger.tags, tagger.upos)
        shares = tagger.posteriors(given.text, allowed) ** tagger.confidence_power
    else:
        raise UsageError("a vote of taggers has no posteriors")
    return TagPosteriors(tagger.tags, shares / shares.sum(axis=1, keepdims=True))


def tagger_of(model: AnyModel, name: object = "the model") -> AnyTagger:
    """The model itself, or the tagger that a parser holds."""
    tagger = model.tagger if isinstance(model, Parser) else model
    if tagger is None:
        raise InputError(f"{name}: this is a parser, not a tagger, and it holds none")
    return tagger


def parser_of(model: AnyModel, name: object = "the model") -> Parser:
    if not isinstance(model, Parser):
        raise InputError(f"{name}: this is a tagger, not a parser; use it with `tag`")
    if isinstance(model, DmvParser):
        from bluejay.annotator.format1.parser import arc_prior_of

        try:
            arc_prior_of(model)
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{name}: the file is damaged ({error})") from error
    return model


def _learn_with_old_prior(
    given: Corpus, lexicon: Lexicon | None, prior: Prior, settings: Settings
) -> AnyModel:
    from bluejay.annotator.format1.parser import learn_parser
    from bluejay.annotator.format1.tagger import learn_tagger

    if settings.encoder is not None:
        raise UsageError(f"{prior.name} is from 0.1.0, and cannot use --encoder; fit it again")
    tagger = (
        learn_tagger(given, lexicon, prior, settings.strict, settings.seed)
        if settings.tags
        else None
    )
    if tagger is not None and not settings.trees:
        return tagger
    tagged, _ = _with_universal_tags(tagger, given)
    return replace(learn_parser(tagged, prior, settings.seed), tagger=tagger)


def _with_universal_tags(tagger: Tagger | None, given: Corpus) -> tuple[Corpus, Guesses]:
    """The corpus with a guess for each UPOS that is blank or of another tagset."""
    untagged = tag_numbers(given) == UNKNOWN
    if tagger is None or not untagged.any():
        return given, Guesses({})
    blanked = replace(given, upos=Column.filled(len(untagged)).where(untagged, given.upos))
    tags = guess(tagger, blanked)
    return replace(given, upos=tags.cells["upos"].where(untagged, given.upos)), tags
