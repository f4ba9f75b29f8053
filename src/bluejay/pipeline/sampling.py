"""A random sample of a corpus's sentences, taken in bounded memory."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Floats, Ints, first_rows
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.morphemes import LINES
from bluejay.data.notes import acceptable
from bluejay.errors import InputError, check_seed
from bluejay.io.distributing import map_on_cluster
from bluejay.io.source import Source

if TYPE_CHECKING:
    from distributed import Client

log = logging.getLogger(__name__)

MOST_WORDS = 500_000
"""A larger corpus is learned from a sample of this size. Twice as many words tag no better."""


class _Drawn(NamedTuple):
    """Sentences with a random key each; the smallest keys form the sample."""

    corpus: LayeredText
    keys: Floats
    words_seen: int

    def take(self, sentences: Ints) -> "_Drawn":
        return _Drawn(self.corpus.take(sentences).compact(), self.keys[sentences], self.words_seen)


_File: TypeAlias = tuple[int, Source]
_Draw: TypeAlias = Callable[[_File], _Drawn | None]


def sample(
    source: Source,
    most_words: int,
    seed: int,
    client: "Client | None" = None,
    ignored: Collection[str] = (),
    glosses: bool = False,
) -> LayeredText:
    """The corpus, or about so many words of it, in their order and with the `ignored` layers blank.

    Sentences with a person's labels are taken first, and starred ones never. For `glosses`,
    analysed ones come before all others. A cluster draws the same sample, file by file.
    """
    check_seed(seed)
    files, draw = (
        list(enumerate(source.split())),
        partial(_draw, most_words, seed, ignored, glosses),
    )
    parts = map(draw, files) if client is None else _drawn_by(client, draw, files, most_words)
    drawn = _merged(filter(None, parts), most_words)
    if drawn is None:
        raise InputError(f"{source.name}: there are no words to learn from; starred ones are not")
    # A sample ends past the limit, so drawing from it again may leave out a few words more.
    words, longest = len(drawn.corpus.form), np.diff(drawn.corpus.offsets).max()
    if drawn.words_seen > words + longest:
        log.info(
            "Learning from a sample of %s of the %s words", f"{words:,}", f"{drawn.words_seen:,}"
        )
    return drawn.corpus


def _drawn_by(
    client: "Client", draw: _Draw, files: list[_File], most_words: int
) -> Iterator[_Drawn | None]:
    """The workers send their keys first, and then only the sentences that the sample will hold."""
    found = [keys for _, keys in map_on_cluster(client, _keys_and_lengths, draw, files)]
    keys, lengths = np.hstack(found)
    highest = keys[_lowest_sentences(keys, lengths, most_words)].max(initial=0)
    jobs = map_on_cluster(client, _drawn_up_to, (draw, highest), files, in_order=True)
    return (part for _, part in jobs)


def _keys_and_lengths(draw: _Draw, file: _File) -> Floats:
    drawn = draw(file)
    return np.array([drawn.keys, np.diff(drawn.corpus.offsets)]) if drawn else np.zeros((2, 0))


def _drawn_up_to(job: tuple[_Draw, float], file: _File) -> _Drawn | None:
    draw, highest = job
    drawn = draw(file)
    return drawn and drawn.take(np.flatnonzero(drawn.keys <= highest))


def _draw(
    most_words: int, seed: int, ignored: Collection[str], glosses: bool, file: _File
) -> _Drawn | None:
    number, source = file
    random = np.random.default_rng([seed, number])

    def with_keys(chunk: LayeredText) -> _Drawn:
        chunk = provenance.without_labels(chunk, ignored)
        keys, own = random.random(len(chunk)), provenance.without_word_tags(chunk)
        for layers in (*TAGS, "morphemes"), ["head"]:
            keys -= chunk.any_word(provenance.having(own, provenance.GIVEN, layers))
        if glosses:
            keys -= 3 * chunk.any_word(provenance.having(own, provenance.GIVEN, (*LINES, "gloss")))
        return _Drawn(chunk, keys, len(chunk.form))

    return _merged(map(with_keys, filter(len, map(acceptable, source.chunks()))), most_words)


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
    corpus = LayeredText.join([part.corpus for part in parts])
    keys = np.concatenate([part.keys for part in parts])
    drawn = _Drawn(corpus, keys, sum(part.words_seen for part in parts))
    if len(corpus.form) <= most_words:
        return drawn
    return drawn.take(_lowest_sentences(keys, np.diff(corpus.offsets), most_words))


def _lowest_sentences(keys: Floats, lengths: Ints, most_words: int) -> Ints:
    # The sentence that crosses the limit stays, so that cutting in stages changes nothing.
    return np.sort(first_rows(np.argsort(keys, kind="stable"), lengths, most_words))
