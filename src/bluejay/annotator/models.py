"""All that the rest of bluejay knows of the annotator's models: how to learn one, and ask one.

Every corpus here is one of given cells (`provenance.given`), so no model meets its own guesses.
"""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from bluejay import progress
from bluejay.annotator.given_tags import Given, guess_tags
from bluejay.annotator.guesses import Guesses, TagPosteriors
from bluejay.annotator.prior_file import PriorLike
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.data.text import Text
from bluejay.errors import InputError, UsageError
from bluejay.published.loading import AnyModel, AnyTagger
from bluejay.published.parsing.dmv_parser import DmvParser
from bluejay.published.parsing.words import UNKNOWN, tag_numbers
from bluejay.published.tagging.tagger import ChainTagger
from bluejay.published.tagging.voting import VotingTagger
from bluejay.published.trained import Parser
from bluejay.threads import serial_blas

if TYPE_CHECKING:
    from bluejay.annotator.tag_prior.profile import Profile

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    tags: bool = True
    trees: bool = True
    prior: "PriorLike | None" = None
    strict: bool = False
    seed: int = 0


@dataclass
class Cache:
    """What one round of learning leaves for the next, with the same settings."""

    text: Text | None = None
    casing: str | None = None
    profile: "Profile | None" = None
    """Of that text under that casing."""


def learn_model(
    given: Corpus, lexicon: Lexicon | None, settings: Settings, cache: Cache
) -> AnyModel:
    """A parser if the settings ask for trees, and otherwise a tagger."""
    tagger = _learn_tagger(given, lexicon, settings, cache) if settings.tags else None
    if tagger is not None and not settings.trees:
        return tagger
    from bluejay.annotator.guided_parser import learn_parser  # `tag` needs none of this

    tagged, _ = _with_universal_tags(tagger, given)
    return replace(learn_parser(tagged, settings.prior, settings.seed), tagger=tagger)


def guess(model: AnyModel, given: Corpus) -> Guesses:
    """A tagger guesses tags. A parser guesses arcs, and tags too if some word needs one."""
    if not isinstance(model, DmvParser):
        return guess_tags(tagger_of(model), given)
    from bluejay.annotator.guided_parser import guess_arcs

    if (foreign := (tag_numbers(given) == UNKNOWN) & given.upos.annotated).any():
        tag = given.upos[int(foreign.argmax())]
        log.warning("%r is no UPOS tag; such tags are kept, but parsing uses a guess", tag)
    tagged, tags = _with_universal_tags(model.tagger and tagger_of(model), given)
    return tags._replace(cells=tags.cells | guess_arcs(model, tagged))


def tag_posteriors(model: AnyModel, given: Corpus) -> TagPosteriors:
    """Flattened as the confidences are, so each word's largest is its tag's confidence."""
    tagger = tagger_of(model)
    if not isinstance(tagger, ChainTagger):
        raise UsageError("a vote of taggers has no posteriors")
    allowed = Given(given.upos, given.xpos).allowed(tagger.tags, tagger.upos)
    shares = tagger.posteriors(given.text, allowed) ** tagger.confidence_power
    return TagPosteriors(tagger.tags, shares / shares.sum(axis=1, keepdims=True))


def tagger_of(model: AnyModel, name: object = "the model") -> AnyTagger:
    """The model itself, or the tagger that a parser holds."""
    tagger = model.tagger if isinstance(model, Parser) else model
    if not isinstance(tagger, ChainTagger | VotingTagger):
        raise InputError(f"{name}: this is a parser, not a tagger, and it holds none")
    return tagger


def parser_of(model: AnyModel, name: object = "the model") -> Parser:
    from bluejay.annotator.guided_parser import arc_prior_of

    if not isinstance(model, DmvParser):
        raise InputError(f"{name}: this is a tagger, not a parser; use it with `tag`")
    try:
        arc_prior_of(model)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: the file is damaged ({error})") from error
    return model


def _learn_tagger(
    corpus: Corpus, lexicon: Lexicon | None, settings: Settings, cache: Cache
) -> ChainTagger:
    from bluejay.annotator.chain_tagger import believe, learn_chain  # unused by `tag --model`
    from bluejay.annotator.tag_prior.prior import TagPrior

    given, prior = Given(corpus.upos, corpus.xpos), TagPrior.load(settings.prior)
    with progress.stage("Comparing the words with those of other languages"), serial_blas():
        profile = _profile(corpus.text, lexicon, settings.seed, cache)
        beliefs = believe(corpus.text, profile, prior, lexicon, settings.strict, given)
    tagger = learn_chain(corpus.text, beliefs, lexicon, settings.strict)
    given.report_unknown(tagger.tags)
    recorded = {**tagger.training.settings, "seed": settings.seed}
    return replace(tagger, training=replace(tagger.training, settings=recorded))


def _profile(text: Text, lexicon: Lexicon | None, seed: int, cache: Cache) -> "Profile":
    from bluejay.annotator.tag_prior.profile import Profile

    casing = lexicon.casing if lexicon else "default"
    if not (cache.profile and cache.text and cache.text.equals(text) and cache.casing == casing):
        cache.text, cache.casing, cache.profile = text, casing, Profile.of(text, casing, seed)
    return cache.profile


def _with_universal_tags(tagger: AnyTagger | None, given: Corpus) -> tuple[Corpus, Guesses]:
    """The corpus with a guess for each UPOS that is blank or of another tagset."""
    untagged = tag_numbers(given) == UNKNOWN
    if tagger is None or not untagged.any():
        return given, Guesses({})
    blanked = replace(given, upos=Column.filled(len(untagged)).where(untagged, given.upos))
    tags = guess_tags(tagger, blanked)
    return replace(given, upos=tags.cells["upos"].where(untagged, given.upos)), tags
