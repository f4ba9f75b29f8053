"""`parse`: a tree for each sentence, from a saved model or learned from the corpus itself."""

import logging
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from bluejay.annotator import sampling
from bluejay.annotator.drafting import Drafter, TagState, lexicon_behind
from bluejay.annotator.learner import Learner
from bluejay.annotator.models import parser_of
from bluejay.annotator.prior_file import PriorLike
from bluejay.api.annotated import Annotated
from bluejay.api.load import model_of
from bluejay.api.tag import checked_lexicon
from bluejay.data.provenance import ARCS, TAGS
from bluejay.errors import UsageError
from bluejay.io.distributing import map_files
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike
from bluejay.io.source import CorpusLike, Source
from bluejay.published.trained import Parser, Tagger

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)


def parse(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "Parser | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    encoder: str | None = None,
    strict: bool = False,
    retag: bool = False,
    reparse: bool = False,
    clean: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Annotated[Parser]:
    """Parse a corpus. Without a model, learn one from the corpus.

    A person's tags, heads and relations are kept, and guide the rest. An earlier run's tags are
    guessed again if some tag is missing or was corrected since, or if a lexicon is given.

    Parameters
    ----------
    lexicon
        Some words and their tags: a file, a `Lexicon`, or a mapping from word to tags.
    model
        A parser, or its file. If it has no tagger and the corpus needs one, that is learned.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    encoder
        A pretrained encoder: its name on the Hugging Face hub, or its folder.
    strict
        A listed word takes only its listed tags.
    retag
        Ignore the tags that the corpus has.
    reparse
        Ignore the heads and relations that the corpus has. Its tags still count.
    clean
        Leave out the MISC keys that tell guesses from corrections.
    client
        A Dask client, whose workers read and parse the corpus's files.
    """
    parser = None if model is None else parser_of(model_of(model), model)
    tagger = parser.tagger if parser else None
    if parser and lexicon is not None and not parser.training.settings.get("tags", True):
        tagger = None  # it never learned to tag without labels, so the lexicon may teach another
    if parser and encoder is not None:
        raise UsageError("--encoder is for learning; a --model names its own")
    if parser and (prior is not None or (tagger and lexicon is not None)):
        raise UsageError("a lexicon or a prior is for learning, so it cannot go with this --model")
    listed = checked_lexicon(lexicon, strict)
    source = Source.of(corpus, lexicon=tagger.lexicon if tagger else listed)
    ignored = (*(TAGS if retag else ()), *(ARCS if reparse else ()))

    tags = tagger is None and (retag or _needs_tagger(source, listed is not None, client))
    if listed is not None and not tags:
        log.warning("Every word has a UPOS tag, so the lexicon is not used")
    if parser is None or tags:
        drawn = sampling.sample(source, sampling.MOST_WORDS, seed, client, ignored)
        if tags and listed is None:
            listed = lexicon_behind(drawn)
        learner = partial(
            Learner,
            drawn,
            lexicon=listed,
            prior=prior,
            encoder=encoder,
            strict=strict,
            seed=seed,
            threads=threads,
        )
        if parser is None:
            parser = parser_of(learner(tags=tags, split=True).model)
        else:
            if parser.tagger is None:
                log.warning("The model has no tagger, so one is learned from this text")
            parser = replace(parser, tagger=cast(Tagger, learner(trees=False).model))
    drafter = Drafter(parser, ignored, clean, keeps_tags=not tags)
    return Annotated(parser, source.with_comments(), drafter, threads, client)


def _needs_tagger(source: Source, has_lexicon: bool, client: "Client | None") -> bool:
    untagged, guessed, corrected = np.any(list(map_files(_tag_state, source, client)), axis=0)
    return bool(untagged or (guessed and (corrected or has_lexicon)))


def _tag_state(source: Source) -> list[bool]:
    """Whether each flag of `TagState` holds anywhere. The first untagged word settles it."""
    found = np.zeros(len(TagState._fields), bool)
    for chunk in source.chunks():
        found |= np.any(TagState.of(chunk), axis=1)
        if found[0]:
            break
    return list(found)
