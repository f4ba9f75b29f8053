"""`gloss`: it uses a saved model, or learns one from the corpus."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import cast

import numpy as np

from bluejay.api.annotated import Annotated, Result
from bluejay.api.annotator import learner_of, refuse_with_model
from bluejay.api.load import model_of
from bluejay.components.glossing.component import Glossing
from bluejay.data import provenance
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Alternative
from bluejay.errors import InputError, Option, UsageError
from bluejay.io.corpus import counted
from bluejay.io.distributing import DaskClient
from bluejay.io.files import PathLike
from bluejay.io.lexicons import LexiconLike, opened
from bluejay.io.model_file import PriorLike
from bluejay.io.source import CorpusLike, Source
from bluejay.pipeline.drafting import Drafter
from bluejay.pipeline.model import Glosser, Model

log = logging.getLogger(__name__)

SURE = 0.95
_NOTHING_ANALYSED = (
    "No word is analysed, so only %s are guessed. For %s, analyse a few sentences, or "
    "give a dictionary by %s. If the text is analysed, `bluejay check` shows how it was read"
)
_BREAKS = "breaks", "glosses"
_STEMS = "breaks and, from the translations, the glosses of stems", "more"


@dataclass(frozen=True)
class _Drafter(Drafter):
    """Counts the words that it fills in, and then accepts those that it is asked to."""

    accept_above: float | None = None
    accept_all: bool = False
    counts: list[tuple[int, int, int]] = field(default_factory=list)
    """For each chunk: its words that were filled in, all its words, and the sure ones."""

    @property
    def accepts(self) -> bool:
        return self.accept_all or self.accept_above is not None

    @property
    def least(self) -> float:
        return SURE if self.accept_above is None else self.accept_above

    def __call__(self, text: LayeredText) -> LayeredText:
        sure = provenance.analysis_confidence(draft := super().__call__(text))
        self.counts.append((int((sure >= 0).sum()), len(sure), int((sure > self.least).sum())))
        if self.accept_above is not None:
            draft = provenance.with_accepted_analyses(draft, sure > self.least)
        return provenance.accepted(draft) if self.accept_all else draft

    def summary(self) -> str:
        filled, words, sure = np.sum(self.counts, axis=0)
        if not filled:
            return "Filled in no word: each is analysed already, or has no guess"
        line = (
            f"Filled in {filled:,} of {words:,} words. "
            f"{sure:,} of them ({sure / filled:.0%}) have a confidence above {self.least:g}"
        )
        return line if self.accept_above is None else f"{line}, and are accepted as yours"


class Glossed(Annotated[Glosser]):
    """What `gloss` returns."""

    _annotate: _Drafter

    def alternatives(self, sentence: int, word: int) -> tuple[Alternative, ...]:
        """Up to ten ways to analyse a word, the best first. None if nothing of it is open.

        Sentences and words are counted from 0. The first call ranks them for the whole corpus.
        """
        sentence = counted(sentence, len(self.corpus), "sentence")
        start, end = self.corpus.offsets[sentence : sentence + 2].tolist()
        return self._ranked[start + counted(word, end - start, "word")]

    def _repr_html_(self) -> str | None:
        return self.corpus._repr_html_()

    def _map(self, function: Callable[[LayeredText], Result]) -> Iterator[Result]:
        is_first = not self._annotate.counts
        yield from super()._map(function)
        if is_first and self._annotate.counts:
            log.info("%s", self._annotate.summary())

    @cached_property
    def _ranked(self) -> list[tuple[Alternative, ...]]:
        return list(chain.from_iterable(self._map(self.model.alternatives)))


def gloss(
    corpus: CorpusLike,
    *,
    lexicon: "LexiconLike | None" = None,
    model: "Model | PathLike | None" = None,
    prior: "PriorLike | None" = None,
    accept_above: float | None = None,
    clean: bool = False,
    seed: int = 0,
    threads: int | None = None,
    client: DaskClient = None,
) -> Glossed:
    """Break words into morphemes and gloss them. Without a model, learn one from the corpus.

    A person's analyses are kept, whole or in part, and guide the rest. Guesses are made again.
    With nothing analysed and no lexicon, it guesses breaks, and glosses only from translations.
    The arguments that are not described here are as for `tag`.

    Parameters
    ----------
    lexicon
        Morphemes or words with their glosses, such as a LIFT or Toolbox dictionary.
    model
        A glosser, a model that holds one, or the file of either.
    accept_above
        Accept as your own each word whose guessed lines all have a higher confidence.
    """
    if accept_above is not None and not 0 <= accept_above <= 1:
        raise UsageError("%s must be from 0 to 1, not %s", Option("accept_above"), accept_above)
    source = Source.of(corpus, lexicon=(listed := opened(lexicon)))
    if model is None:
        learner = learner_of(
            source, listed, (), client,
            tags=False, trees=False, glosses=True, prior=prior, seed=seed, threads=threads,
        )  # fmt: skip
        glosser = learner.glosser
        if (learned := cast(Glossing, glosser.writer("morphemes"))).analyser is None:
            log.info(
                _NOTHING_ANALYSED, *(_STEMS if learned.meanings else _BREAKS), Option("lexicon")
            )
    else:
        refuse_with_model(lexicon=lexicon is not None, prior=prior)
        if (held := (saved := model_of(model)).glosser) is None:
            raise InputError(f"{model}: this is a {saved.name}, not a glosser, and it holds none")
        glosser = held
    drafter = _Drafter(glosser, glosser.layers, accept_above=accept_above, accept_all=clean)
    return Glossed(glosser, source, drafter, threads, client)
