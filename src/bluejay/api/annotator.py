"""`tag`, `parse` and `suggest`: they use a saved model, or learn one from the corpus."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np

from bluejay.api.annotated import Annotated
from bluejay.api.load import model_of
from bluejay.data import provenance
from bluejay.data.layered_text import ARCS, TAGS
from bluejay.data.lexicon import Lexicon
from bluejay.errors import InputError, Option, UsageError, check_choice
from bluejay.io.distributing import DaskClient, map_files
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, opened
from bluejay.io.model_file import PriorLike
from bluejay.io.options import IgnoredLabels
from bluejay.io.sheet import Suggestion, word_rows, write_table
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline import lexicons, sampling
from bluejay.pipeline.analysis_suggestions import AnalysisSuggestion, analysis_rows
from bluejay.pipeline.drafting import Drafter, TagState
from bluejay.pipeline.learner import Learner
from bluejay.pipeline.model import Model, Parser, Tagger
from bluejay.pipeline.suggestions import (
    SentenceSuggestion,
    sentence_priorities,
    sentences_to_correct,
)

log = logging.getLogger(__name__)


def tag(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "Model | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    encoder: str | None = None,
    fast: bool = False,
    strict: bool = False,
    retag: bool = False,
    ignore_labels: IgnoredLabels | None = None,
    clean: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: DaskClient = None,
) -> Annotated[Tagger]:
    """Tag a corpus. Without a model, learn one from the corpus.

    A person's tags are kept, and guide the rest. Guessed ones are guessed again.

    Parameters
    ----------
    lexicon
        Some words and their tags: a file, a `Lexicon`, or a mapping from word to tags.
    model
        A tagger, a parser that holds one, or the file of either.
    prior
        What `prior` made, or its file, to use instead of the one that ships.
    encoder
        A pretrained encoder: its name on the Hugging Face hub, or its folder.
    fast
        Make a simpler model from the network's tags, which tags many times as fast.
    strict
        A listed word takes only its listed tags.
    retag
        Forget an earlier run's guessed tags, and with them its lexicon. A person's tags stay.
    ignore_labels
        For measuring: guess the ``"tags"``, the ``"trees"`` or ``"all"`` as if a person had given
        none. Guesses take their place, and no sentence is then checked. `tag` leaves trees alone.
    clean
        Leave out the MISC keys that tell guesses from corrections.
    client
        A Dask client, whose workers read and annotate the corpus's files.
    """
    ignored = _ignored_layers(ignore_labels)
    if model is None:
        source = Source.of(corpus, lexicon=(listed := opened(lexicon)))
        drafter = learner_of(
            *(source, listed, ignored, client),
            retag=retag, trees=False, prior=prior, strict=strict, encoder=encoder,
            split=not fast, fast=fast, seed=seed, threads=threads,
        ).drafter  # fmt: skip
    else:
        refuse_with_model(
            lexicon=lexicon is not None, prior=prior, encoder=encoder, fast=fast, strict=strict
        )
        if (tagger := (saved := model_of(model)).tagger) is None:
            raise InputError(f"{model}: this is a {saved.name}, not a tagger, and it holds none")
        source, drafter = Source.of(corpus, lexicon=tagger.lexicon), Drafter(tagger, tagger.layers)
    # Trees are only hidden from learning, since nothing here would guess them again.
    drafter = replace(drafter, ignored=[layer for layer in ignored if layer in TAGS], clean=clean)
    return Annotated(cast(Tagger, drafter.model), source, drafter, threads, client)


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
    client: DaskClient = None,
) -> Annotated[Parser]:
    """Parse a corpus. Without a model, learn one from the corpus.

    A person's labels are kept, and guide the rest. Guesses are made again, except that a tagger's
    tags stay unless one is missing or was corrected since, or a lexicon is given.
    The arguments that are not described here are as for `tag`.

    Parameters
    ----------
    model
        A parser, or its file. Tags are learned anew with a lexicon, or if it has no tagger.
    retag
        Guess again even a tagger's tags, without its lexicon. A person's tags stay.
    reparse
        Guess again the guessed trees, as every run does. A person's arcs stay.
    """
    ignored, listed = _ignored_layers(ignore_labels), opened(lexicon)
    parser = None if model is None else model_of(model)
    if parser is not None:
        refuse_with_model(prior=prior, encoder=encoder)
        if not isinstance(parser, Parser):
            raise InputError(
                f"{model}: this is a {parser.name}, not a parser; use it with `{parser.task}`"
            )
        if listed is not None and listed.gloss_map:
            parser = parser.with_gloss_map(listed.gloss_map)
    # A gloss map alone says nothing about tags.
    for_tags = listed is not None and bool(listed.has_words or listed.tag_map or listed.everywhere)
    tagger = parser.tagger if parser and not for_tags else None
    source = Source.of(corpus, lexicon=tagger.lexicon if tagger else listed).with_comments()
    tags = retag or "upos" in ignored or _needs_tagging(source, for_tags, client)
    if for_tags and not tags and not (listed and listed.glosses):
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
            "A lexicon is given" if for_tags else "The model has no tagger",
        )
        drafter = learner(trees=False).drafter
        parser = parser.with_tagger(cast(Tagger, drafter.model))
        drafter = replace(drafter, model=parser, layers=parser.layers)
    else:
        refuse_with_model(strict=strict and not for_tags)
        drafter = Drafter(parser, parser.layers if tags else parser.layers - Tagger.layers)
    drafter = replace(drafter, ignored=ignored, clean=clean)
    return Annotated(cast(Parser, drafter.model), source, drafter, threads, client)


def _needs_tagging(source: Source, has_lexicon: bool, client: DaskClient) -> bool:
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


@dataclass(frozen=True)
class Sheet:
    """Words to tag or to analyse, or sentences to correct, the most useful first."""

    rows: Sequence[Suggestion] | Sequence[AnalysisSuggestion] | Sequence[SentenceSuggestion]

    def __iter__(self) -> Iterator[Suggestion | AnalysisSuggestion | SentenceSuggestion]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def write(self, path: PathLike | None = None) -> None:
        """Write TSV, or CSV or xlsx if the name ends so. Words to tag get an empty `tag` column."""
        words = [row for row in self.rows if isinstance(row, Suggestion)]
        analyses = [row for row in self.rows if isinstance(row, AnalysisSuggestion)]
        sentences = [row for row in self.rows if isinstance(row, SentenceSuggestion)]
        if sentences:
            write_table([SentenceSuggestion._fields, *sentences], path)
        else:
            write_table(analysis_rows(analyses) if analyses else word_rows(words), path)


def suggest(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    count: int = 100,
    sentences: bool = False,
    glosses: bool = False,
    prior: "PriorLike | None" = None,
    encoder: str | None = None,
    retag: bool = False,
    ignore_labels: IgnoredLabels | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Sheet:
    """Tag a corpus, and list the `count` unlisted words with the most expected mistakes.

    If the corpus has translations, each word comes with its likely meanings.
    With `sentences`, parse it and list the sentences that are most worth correcting.
    With `glosses`, gloss it and list the words that are most worth analysing.
    """
    if count < 1:
        raise UsageError(f"the number of suggestions must be at least 1, not {count}")
    listed, ignored = opened(lexicon), _ignored_layers(ignore_labels)
    if sentences and glosses:
        raise UsageError("choose %s or %s", Option("sentences"), Option("glosses"))
    source = Source.of(corpus, lexicon=listed)
    learner = learner_of(
        source, listed, ignored, tags=not glosses, trees=sentences, glosses=glosses,
        retag=retag, prior=prior, encoder=encoder, seed=seed, threads=threads,
    )  # fmt: skip
    if glosses:
        return Sheet(learner.suggest_analyses(count))
    if not sentences:
        return Sheet(learner.suggest(count))
    drafter = replace(learner.drafter, ignored=ignored)
    draft = Annotated(drafter.model, source.with_comments(), drafter, threads).corpus
    return Sheet(sentences_to_correct(draft, sentence_priorities(draft, seed), count))


def _ignored_layers(ignore_labels: IgnoredLabels | None) -> tuple[str, ...]:
    check_choice("kind of label to ignore", ignore_labels, IgnoredLabels)
    return {None: (), "tags": TAGS, "trees": ARCS, "all": (*TAGS, *ARCS)}[ignore_labels]


def refuse_with_model(**options: object) -> None:
    for name, value in options.items():
        if value not in (None, False):
            raise UsageError(
                "%s is for learning, so it cannot go with %s", Option(name), Option("model")
            )


def learner_of(
    source: Source,
    lexicon: Lexicon | None,
    ignored: tuple[str, ...],
    client: DaskClient = None,
    *,
    retag: bool = False,
    seed: int,
    strict: bool = False,
    glosses: bool = False,
    **settings: Any,
) -> Learner:
    """It holds a sample of a large corpus. The other settings are the `Learner`'s."""
    listed = lexicons.combined(lexicon, source.kept_lexicons)
    if strict and not listed.tags:
        needs = "%s needs %s" + " to have tags" * (lexicon is not None)
        raise UsageError(needs, Option("strict"), Option("lexicon"))
    drawn = sampling.sample(source, sampling.MOST_WORDS, seed, client, ignored, glosses)
    drawn = replace(drawn, origin=None)
    if retag:  # and with them the lexicon words that a draft remembers
        drawn = provenance.without_guesses(drawn, TAGS)
    if "upos" in ignored:
        listed = replace(listed, everywhere={})
    return Learner(drawn, lexicon=listed, glosses=glosses, strict=strict, seed=seed, **settings)
