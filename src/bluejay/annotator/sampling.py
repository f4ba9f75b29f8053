"""A random sample of a corpus's sentences, taken in bounded memory."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from bluejay.annotator.given_tags import Given
from bluejay.data.arrays import Floats, Ints
from bluejay.data.corpus import FIELDS, Corpus
from bluejay.errors import InputError, check_seed
from bluejay.io.distributing import map_on_cluster
from bluejay.io.source import Source

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)


class _Drawn(NamedTuple):
    """Sentences, each with a lot. Those with the lowest lots stay."""

    corpus: Corpus
    lots: Floats
    words_seen: int

    def take(self, sentences: Ints) -> "_Drawn":
        corpus = self.corpus.take(sentences)
        corpus = replace(corpus, **{name: getattr(corpus, name).compact() for name in FIELDS})
        return _Drawn(corpus, self.lots[sentences], self.words_seen)


_File: TypeAlias = tuple[int, Source]
_Draw: TypeAlias = Callable[[_File], _Drawn | None]


def sample(source: Source, most_words: int, seed: int, client: "Client | None" = None) -> Corpus:
    """The corpus without its comments, or about so many words of it, in their order.

    Sentences with given tags are taken first. A cluster draws the same sample, file by file.
    """
    check_seed(seed)
    files, draw = list(enumerate(source.split())), partial(_draw, most_words, seed)
    parts = map(draw, files) if client is None else _drawn_by(client, draw, files, most_words)
    drawn = _merged(filter(None, parts), most_words)
    if drawn is None:
        raise InputError(f"{source.name}: there are no words")
    if drawn.words_seen > (words := len(drawn.corpus.form)):
        log.info(
            "Learning from a sample of %s of the %s words", f"{words:,}", f"{drawn.words_seen:,}"
        )
    return drawn.corpus


def _drawn_by(
    client: "Client", draw: _Draw, files: list[_File], most_words: int
) -> Iterator[_Drawn | None]:
    """The workers send their lots first, and then only the sentences that the sample will hold."""
    found = [lots for _, lots in map_on_cluster(client, _lots_and_lengths, draw, files)]
    lots, lengths = np.hstack(found)
    highest = lots[_lowest_sentences(lots, lengths, most_words)].max(initial=0)
    jobs = map_on_cluster(client, _drawn_up_to, (draw, highest), files, in_order=True)
    return (part for _, part in jobs)


def _lots_and_lengths(draw: _Draw, file: _File) -> Floats:
    drawn = draw(file)
    return np.array([drawn.lots, np.diff(drawn.corpus.offsets)]) if drawn else np.zeros((2, 0))


def _drawn_up_to(job: tuple[_Draw, float], file: _File) -> _Drawn | None:
    draw, highest = job
    drawn = draw(file)
    return drawn and drawn.take(np.flatnonzero(drawn.lots <= highest))


def _draw(most_words: int, seed: int, file: _File) -> _Drawn | None:
    number, source = file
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
    drawn = _Drawn(corpus, lots, sum(part.words_seen for part in parts))
    if len(corpus.form) <= most_words:
        return drawn
    return drawn.take(_lowest_sentences(lots, np.diff(corpus.offsets), most_words))


def _lowest_sentences(lots: Floats, lengths: Ints, most_words: int) -> Ints:
    order = np.argsort(lots, kind="stable")
    # The sentence that crosses the limit stays, so that cutting in stages changes nothing.
    return np.sort(order[: np.searchsorted(np.cumsum(lengths[order]), most_words) + 1])
