"""`parse`: a tree for each sentence, from a saved model or learned from the corpus itself."""

import logging
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from bluejay.annotator.arc_prior.guided import learn_guided
from bluejay.annotator.arc_prior.prior import ArcPrior
from bluejay.annotator.arc_prior.usage import Usage
from bluejay.annotator.given_arcs import GivenArcs, warn_of
from bluejay.annotator.given_tags import apply_tagger, only_xpos_corrected
from bluejay.annotator.prior_file import PriorLike
from bluejay.annotator.sampling import sample
from bluejay.api.annotated import Annotated
from bluejay.api.tag import MOST_WORDS, learn_tagger
from bluejay.data.arrays import offsets_of
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.errors import InputError, UsageError
from bluejay.io.distributing import map_files
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, lexicon_of
from bluejay.io.source import CorpusLike, Source
from bluejay.published.loading import model_of
from bluejay.published.parsing.decoding import decode
from bluejay.published.parsing.parser import Parser
from bluejay.published.parsing.punctuation import with_punctuation
from bluejay.published.parsing.words import PUNCT, UNKNOWN, Words, tag_numbers
from bluejay.published.tagging.tagger import Tagger
from bluejay.threads import serial_blas, using_threads

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)


def parse(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "Parser | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    reparse: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Annotated[Parser]:
    """Parse a corpus. Without a model, learn one from the corpus.

    Tags, heads and relations that the corpus has are kept, and guide the rest.

    Parameters
    ----------
    lexicon
        Some words and their tags, for the tagger of the words that have no UPOS.
    model
        A parser, or its file. If it has no tagger and the corpus needs one, that is learned.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    reparse
        Ignore the heads and relations that the corpus has. Its tags still count.
    client
        A Dask client, whose workers read and parse the corpus's files.
    """
    parser = None if model is None else _parser_of(model)
    tagger = parser.tagger if parser else None
    if parser and (prior is not None or (tagger and lexicon is not None)):
        raise UsageError("a lexicon or a prior is for learning, so it cannot go with this --model")
    arc_prior = _prior_of(parser, model) if parser else ArcPrior.load(prior)
    listed = None if lexicon is None else lexicon_of(lexicon)
    source = Source.of(corpus, lexicon=tagger.lexicon if tagger else listed)
    with using_threads(threads):
        if tagger is None and any(map_files(_needs_tagger, source, client)):
            if parser:
                log.warning("The model has no tagger, so one is learned from this text")
            tagger = learn_tagger(source, listed, prior, seed=seed, client=client)
        elif listed is not None:
            log.warning("Every word has a UPOS tag, so the lexicon is not used")
        if parser is None:
            drawn = sample(source, MOST_WORDS, seed, client)
            _, words = _tagged_words(_without_trees(drawn) if reparse else drawn, tagger)
            arc_prior = replace(arc_prior, usage=Usage.of(words))
            with serial_blas():
                parser = learn_guided(words, arc_prior.head_scores(words), seed)
            parser = replace(parser, prior=arc_prior.record())
    parser = replace(parser, tagger=tagger)
    annotate = partial(apply_parser, parser, arc_prior, reparse=reparse)
    return Annotated(parser, source.with_comments(), annotate, threads, client)


def apply_parser(parser: Parser, prior: ArcPrior, corpus: Corpus, reparse: bool = False) -> Corpus:
    """Fill HEAD and DEPREL where they are not given. The prior is the parser's, if it has one."""
    given, words = _tagged_words(_without_trees(corpus) if reparse else corpus, parser.tagger)
    given.report()
    if (foreign := (tag_numbers(corpus) == UNKNOWN) & corpus.upos.annotated).any():
        tag = corpus.upos[int(foreign.argmax())]
        log.warning("%r is no UPOS tag; such tags are kept, but parsing uses a guess", tag)
    stale = "XPOS was corrected but UPOS, which the parser reads, was not; run `tag` first"
    warn_of(corpus, np.logical_or.reduceat(only_xpos_corrected(corpus), corpus.offsets[:-1]), stale)
    too_long = f"Over {LONGEST_SENTENCE} words are parsed in pieces, and joined under one root"
    warn_of(corpus, words.text.lengths > LONGEST_SENTENCE, too_long)
    scores = prior.head_scores(words) if parser.prior else None
    words = replace(words, heads=decode(parser, words, scores))
    heads = np.where(given.heads == UNKNOWN, with_punctuation(corpus, words), given.heads)

    guessed = prior.label(words)
    codes = np.full(len(heads), len(guessed.values))
    labelled = (words.tags != PUNCT) | (words.heads == 0)
    codes[words.tokens[labelled]] = guessed.codes[labelled]
    return given.filled(heads, Column.coded(codes, (*guessed.values, "punct")))


def _without_trees(corpus: Corpus) -> Corpus:
    blank = Column.filled(len(corpus.form))
    return replace(corpus, head=blank, deprel=blank)


def _tagged_words(corpus: Corpus, tagger: Tagger | None) -> tuple[GivenArcs, Words]:
    """Tag the sentences in which a word has no UPOS. A tag of another tagset stays in its cell."""
    untagged, shown = tag_numbers(corpus) == UNKNOWN, corpus
    if tagger is not None and untagged.any():
        needy = np.logical_or.reduceat(untagged, corpus.offsets[:-1])
        blanked = replace(corpus, upos=Column.filled(len(untagged)).where(untagged, corpus.upos))
        if needy.all():
            tagged = apply_tagger(tagger, blanked)
        else:
            parts = [blanked.take(np.flatnonzero(chosen)) for chosen in (needy, ~needy)]
            place = np.where(needy, offsets_of(needy)[:-1], needy.sum() + offsets_of(~needy)[:-1])
            tagged = Corpus.join([apply_tagger(tagger, parts[0]), parts[1]]).take(place)
        foreign = untagged & corpus.upos.annotated
        corpus, shown = tagged, replace(tagged, upos=corpus.upos.where(foreign, tagged.upos))
    given = GivenArcs.of(shown)
    return given, Words.of(corpus, given.heads)


def _needs_tagger(source: Source) -> bool:
    return any((tag_numbers(chunk) == UNKNOWN).any() for chunk in source.chunks())


def _parser_of(model: "Parser | PathLike") -> Parser:
    loaded = model_of(model)
    if not isinstance(loaded, Parser):
        raise InputError(f"{model}: this is a tagger, not a parser; use it with `tag`")
    return loaded


def _prior_of(parser: Parser, name: object) -> ArcPrior:
    """A published parser has no prior, and takes only its relations from the one that ships."""
    if parser.prior is None:
        return ArcPrior.load()
    try:
        return ArcPrior.restore(parser.prior)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{name}: the file is damaged ({error})") from error
