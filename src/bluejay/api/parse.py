"""`parse`: a tree for each sentence, from a saved model or learned from the corpus itself."""

import logging
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from bluejay.api.annotated import Annotated
from bluejay.api.learning import ignored_layers, learner_of, opened, refuse_with_model
from bluejay.api.load import model_of
from bluejay.errors import InputError
from bluejay.io.distributing import map_files
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike
from bluejay.io.options import IgnoredLabels
from bluejay.io.prior_file import PriorLike
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline.drafting import Drafter, TagState
from bluejay.pipeline.model import Parser, Tagger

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
    ignore_labels: IgnoredLabels | None = None,
    clean: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: "Client | None" = None,
) -> Annotated[Parser]:
    """Parse a corpus. Without a model, learn one from the corpus.

    A person's labels are kept, and guide the rest. Guesses are made again, except that a tagger's
    tags stay unless one is missing or was corrected since, or a lexicon is given.

    Parameters
    ----------
    lexicon
        Some words and their tags: a file, a `Lexicon`, or a mapping from word to tags.
    model
        A parser, or its file. Tags are learned anew with a lexicon, or if it has no tagger.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    encoder
        A pretrained encoder: its name on the Hugging Face hub, or its folder.
    strict
        A listed word takes only its listed tags.
    retag
        Guess again even a tagger's tags, without its lexicon. A person's tags stay.
    reparse
        Guess again the guessed trees, as every run does. A person's arcs stay.
    ignore_labels
        For measuring: guess the ``"tags"``, the ``"trees"`` or ``"all"`` as if a person had given
        none. The result lacks those labels, and no sentence of it is checked.
    clean
        Leave out the MISC keys that tell guesses from corrections.
    client
        A Dask client, whose workers read and parse the corpus's files.
    """
    ignored, listed = ignored_layers(ignore_labels), opened(lexicon)
    parser = None if model is None else model_of(model)
    if parser is not None:
        refuse_with_model(prior=prior, encoder=encoder)
        if not isinstance(parser, Parser):
            raise InputError(f"{model}: this is a tagger, not a parser; use it with `tag`")
    tagger = parser.tagger if parser and listed is None else None
    source = Source.of(corpus, lexicon=tagger.lexicon if tagger else listed).with_comments()
    tags = retag or "upos" in ignored or _needs_tagging(source, listed is not None, client)
    if listed is not None and not tags:
        log.warning("Every word has a UPOS tag, so the lexicon is not used")
    learner = partial(
        learner_of, source, listed, ignored, client,
        retag=retag, prior=prior, encoder=encoder, strict=strict, seed=seed, threads=threads,
    )  # fmt: skip

    if parser is None:
        drafter = learner(tags=tags, split=True).drafter
    elif tags and tagger is None:
        log.warning(
            "%s, so a tagger is learned from this text",
            "A lexicon is given" if listed else "The model has no tagger",
        )
        drafter = learner(trees=False).drafter
        parser = parser.with_tagger(cast(Tagger, drafter.model))
        drafter = replace(drafter, model=parser, layers=parser.layers)
    else:
        refuse_with_model(strict=strict and listed is None)
        drafter = Drafter(parser, parser.layers if tags else parser.layers - Tagger.layers)
    drafter = replace(drafter, ignored=ignored, clean=clean)
    return Annotated(cast(Parser, drafter.model), source, drafter, threads, client)


def _needs_tagging(source: Source, has_lexicon: bool, client: "Client | None") -> bool:
    state = np.any(list(map_files(_tag_state, replace(source, commented=False), client)), axis=0)
    return TagState(*state.tolist()).needs_tagging(has_lexicon)


def _tag_state(source: Source) -> list[bool]:
    """Whether each flag of `TagState` holds anywhere. The first untagged word settles it."""
    found = np.zeros(len(TagState._fields), bool)
    for chunk in source.chunks():
        found |= TagState.of(chunk)
        if found[0]:
            break
    return list(found)
