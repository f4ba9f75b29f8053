"""`tag`: real tags for a corpus, from a saved model or learned from the corpus itself."""

import logging
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bluejay.annotator.given_tags import Given, apply_tagger
from bluejay.annotator.prior_file import PriorLike
from bluejay.annotator.sampling import sample
from bluejay.api.annotated import Annotated
from bluejay.api.check import LITTLE_TEXT
from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError, UsageError
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.source import CorpusLike, Source
from bluejay.published.loading import AnyTagger, model_of
from bluejay.published.tagging.tagger import Tagger
from bluejay.published.tagging.voting import VotingTagger
from bluejay.threads import using_threads

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

MOST_WORDS = 1_000_000


def tag(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "AnyTagger | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    strict: bool = False,
    retag: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Annotated[AnyTagger]:
    """Tag a corpus. Without a model, learn one from the corpus.

    Parameters
    ----------
    lexicon
        Some words and their tags: a file, a `Lexicon`, or a mapping from word to tags.
    model
        A tagger, or its file.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    strict
        A listed word takes only its listed tags.
    retag
        Ignore the tags that the corpus has. By default they are kept, and guide the rest.
    client
        A Dask client, whose workers read and tag the corpus's files.
    """
    if strict and lexicon is None:
        raise UsageError("--strict needs --lexicon")
    if model is None:
        listed = None if lexicon is None else lexicon_of(lexicon)
        source = Source.of(corpus, lexicon=listed)
        with using_threads(threads):
            tagger: AnyTagger = learn_tagger(source, listed, prior, strict, retag, seed, client)
    elif lexicon is not None or prior is not None:
        raise UsageError("a lexicon or a prior is for learning, so it cannot go with --model")
    else:
        tagger = _tagger_of(model)
        source = Source.of(corpus, lexicon=tagger.lexicon)
    return Annotated(tagger, source, partial(apply_tagger, tagger, retag=retag), threads, client)


def learn_tagger(
    source: Source,
    lexicon: Lexicon | None = None,
    prior: "PriorLike | None" = None,
    strict: bool = False,
    retag: bool = False,
    seed: int = 0,
    client: "Client | None" = None,
) -> Tagger:
    from bluejay.annotator.chain_tagger import learn_with_prior  # `tag --model` needs none of this
    from bluejay.annotator.tag_prior.prior import TagPrior

    tag_prior = TagPrior.load(prior)
    corpus = sample(source, MOST_WORDS, seed, client)
    if (words := len(corpus.form)) < LITTLE_TEXT:
        log.warning("%d words are too few to learn tags from; expect many mistakes", words)
    given = Given.of(corpus, retag)
    tagger = learn_with_prior(corpus.text, tag_prior, lexicon, strict, given, seed)
    given.report_unknown(tagger.tags)
    settings = {**tagger.training.settings, "seed": seed}
    return replace(tagger, training=replace(tagger.training, settings=settings))


def _tagger_of(model: "AnyTagger | PathLike") -> AnyTagger:
    loaded = model_of(model)
    if not isinstance(loaded, Tagger | VotingTagger):
        raise InputError(f"{model}: this is a parser, not a tagger; use it with `parse`")
    return loaded
