"""A random sample of a corpus's sentences, taken in one pass and in bounded memory."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bluejay.arrays import Floats
from bluejay.corpus import FIELDS, Corpus
from bluejay.errors import InputError
from bluejay.formats.source import Source
from bluejay.pipelines.distributing import map_on_cluster
from bluejay.tagging.given import Given

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)


class _Drawn(NamedTuple):
    """Sentences, each with a lot. Those with the lowest lots stay."""

    corpus: Corpus
    lots: Floats
    words_seen: int


def sample(source: Source, most_words: int, seed: int, client: "Client | None" = None) -> Corpus:
    """The corpus without its comments, or about so many words of it, in their order.

    Sentences with given tags are taken first. A cluster draws the same sample, file by file.
    """
    files, job = list(enumerate(source.split())), (most_words, seed)
    if client is None:
        parts: Iterable[_Drawn | None] = (_draw(job, file) for file in files)
    else:
        parts = (part for _, part in map_on_cluster(client, _draw, job, files, in_order=True))
    drawn = _merged(filter(None, parts), most_words)
    if drawn is None:
        raise InputError(f"{source.name}: there are no words")
    if drawn.words_seen > (words := len(drawn.corpus.form)):
        log.info(
            "Learning from a sample of %s of the %s words", f"{words:,}", f"{drawn.words_seen:,}"
        )
    return drawn.corpus


def _draw(job: tuple[int, int], file: tuple[int, Source]) -> _Drawn | None:
    (most_words, seed), (number, source) = job, file
    random = np.random.default_rng([seed, number])

    def with_lots(chunk: Corpus) -> _Drawn:
        given = np.logical_or.reduceat(Given.of(chunk).upos.annotated, chunk.offsets[:-1])
        lots = random.random(len(chunk)) - given
        return _Drawn(replace(chunk, other_lines={}), lots, len(chunk.form))

    return _merged(map(with_lots, source.chunks()), most_words)


def _merged(parts: Iterable[_Drawn], most_words: int) -> _Drawn | None:
    held: list[_Drawn] = []
    words = 0
    for part in parts:
        held.append(part)
        words += len(part.corpus.form)
        if words > 2 * most_words:
            held = [_lowest(held, most_words)]
            words = len(held[0].corpus.form)
    return _lowest(held, most_words) if held else None


def _lowest(parts: list[_Drawn], most_words: int) -> _Drawn:
    corpus = Corpus.join([part.corpus for part in parts])
    lots = np.concatenate([part.lots for part in parts])
    if len(corpus.form) > most_words:
        order = np.argsort(lots, kind="stable")
        # The sentence that crosses the limit stays, so that cutting in stages changes nothing.
        count = np.searchsorted(np.cumsum(np.diff(corpus.offsets)[order]), most_words) + 1
        kept = np.sort(order[:count])
        corpus, lots = corpus.take(kept), lots[kept]
        corpus = replace(corpus, **{name: getattr(corpus, name).compact() for name in FIELDS})
    return _Drawn(corpus, lots, sum(part.words_seen for part in parts))
