"""The block of evidence from free translations."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from bluejay.data.arrays import first_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.block import Hints, Sources
from bluejay.evidence.glosses.guesses import own_glosses
from bluejay.evidence.translations.aligner import KINDS, VIEWS, Bitext
from bluejay.evidence.translations.calibration import fit_trust
from bluejay.evidence.translations.links import LinkModel
from bluejay.evidence.translations.matching import excess_association
from bluejay.evidence.translations.projection import Pools, Projection
from bluejay.evidence.translations.reader import Reader
from bluejay.evidence.translations.trust import Inputs, Trust
from bluejay.evidence.translations.words import MOST_WORDS
from bluejay.io.model_file import prior_part

log = logging.getLogger(__name__)

ASSOCIATION = 1.1, 1.4
"""With this `excess_association`, translations start to count, and count fully."""
FLUENCY, IN_A_RELATIVE = (0.88, 0.92), 0.4
"""The parser is less confident in a relative of its languages, such as Galician or Ukrainian.
With the first mean confidence, its reading counts for so little, and with the second fully."""
EXCERPTS = (12_000, 1.0), (1500, 1.0), (6000, 0.35)
"""Each treebank teaches as several texts: of so many words, with this share translated."""
LARGE = 10_000
"""A larger treebank weighs less, since the small ones are most like a field linguist's texts."""
FEWEST_SENTENCES = 100
BESIDE_A_GLOSS = 0.5
"""A word's gloss and its translation say much the same of its tag."""
NAMED_SHARE = 0.05
LANGUAGES = {"en": "English", "es": "Spanish", "fr": "French", "id": "Indonesian", "ru": "Russian"}


class _Seen(NamedTuple):
    text: Text
    lines: Sequence[str]
    hints: Hints


@dataclass(frozen=True, eq=False, repr=False)
class Translated:
    name: ClassVar[str] = "translations"
    version: ClassVar[int] = 1

    reader: Reader
    links: LinkModel
    pools: Pools
    trust: Trust
    scale: float
    """From 0 to 1: how surely the translations belong to their sentences, and are read right."""
    seen: _Seen | None = None
    """What it was adapted to, which is mostly what it is then asked about."""

    @classmethod
    def fit(
        cls, treebanks: Mapping[str, LayeredText], sources: Sources, seed: int
    ) -> Record | None:
        random = np.random.default_rng(seed)
        texts = (text for own in treebanks.values() for text in _excerpts(own, sources, random))
        trust = fit_trust(texts, random)
        return None if trust is None else trust.record()

    @classmethod
    def adapt(cls, corpus: LayeredText, sources: Sources) -> "Translated | None":
        if (reader := Reader.of(corpus, sources.prior)) is None:
            return None
        text, lines = corpus.text, reader.lines(corpus)
        bitext = reader.bitext(text, lines)
        sample = bitext.sample()
        excess = excess_association(sample.text, sample.translations.written)
        if not (match := float(np.interp(excess, ASSOCIATION, (0, 1)))):
            log.log(
                logging.INFO if len(sample.text) < FEWEST_SENTENCES else logging.WARNING,
                "The translations are not used: they are too few, or seem to be of other sentences",
            )
            return None
        confidence = sample.reading.tags[sample.reading.is_read].max(axis=1)
        fluency = (
            np.interp(confidence.mean(), FLUENCY, (IN_A_RELATIVE, 1)) if len(confidence) else 1
        )
        scale = match * float(fluency)
        _report(reader, bitext, match < 1, bool(fluency < 1))
        links, trust = sample.learn(), prior_part(cls.name, sources.prior, Trust.restore)
        projection = Projection.of(bitext, links)
        pools = Pools.of(projection)
        hints = trust.hints(Inputs.of(projection, pools), scale)
        return cls(reader, links, pools, trust, scale, _Seen(text, lines, hints))

    def hints(self, corpus: LayeredText) -> Hints:
        text, lines, seen = corpus.text, self.reader.lines(corpus), self.seen
        if seen and seen.lines == lines and seen.text.equals(text):
            hints = seen.hints
        else:
            projection = Projection.of(self.reader.bitext(text, lines), self.links)
            hints = self.trust.hints(Inputs.of(projection, self.pools), self.scale)
        weights = np.where(own_glosses(corpus).annotated, np.float32(BESIDE_A_GLOSS), 1)
        return replace(hints, tags=hints.tags * weights[:, None])

    def __getstate__(self) -> dict[str, object]:
        """Another process is asked about other text."""
        return vars(self) | {"seen": None}

    def record(self) -> Record:
        parts = {"reader": self.reader.record(), "trust": self.trust.record()}
        arrays = self.links.arrays() | self.pools.arrays()
        return Record(self.name, {"scale": self.scale}, arrays, parts)

    @classmethod
    def restore(cls, record: Record) -> "Translated":
        if not 0 < (scale := float(record.fields["scale"])) <= 1:
            raise ValueError("its trust in the translations is out of range")
        return cls(
            Reader.restore(record.parts["reader"]),
            LinkModel.restore(record.arrays, len(VIEWS), KINDS),
            Pools.restore(record.arrays),
            Trust.restore(record.parts["trust"]),
            scale,
        )


def _report(reader: Reader, bitext: Bitext, loose: bool, hard: bool) -> None:
    names = (
        *(LANGUAGES.get(code, code) for code in reader.languages.names),
        "an unknown language, for its names and numbers",
    )
    found = [(s, name) for s, name in zip(reader.shares, names, strict=True) if s > NAMED_SHARE]
    parts = [f"{name} ({share:.0%})" if found[1:] else name for share, name in sorted(found)[::-1]]
    log.info(
        "Translations cover %.0f%% of the words, and are read as %s.%s%s",
        100 * np.average(bitext.pair_counts > 0, weights=bitext.text.lengths),
        " and ".join(parts),
        " They count for less, since few words keep to one translation." * loose,
        " They count for less, since they are hard to read, as a related language is." * hard,
    )


def _excerpts(
    treebank: LayeredText, sources: Sources, random: np.random.Generator
) -> Iterator[tuple[LayeredText, Inputs, float]]:
    if (reader := Reader.of(treebank, sources.prior)) is None:
        return
    translated = np.array([*map(bool, reader.lines(treebank))])
    parsed = treebank.any_word((treebank.upos.index_in(UPOS) >= 0) & (treebank.heads >= 0))
    usable = np.flatnonzero(translated & parsed & (treebank.text.lengths <= MOST_WORDS))
    for words, share in EXCERPTS if len(usable) >= FEWEST_SENTENCES else ():
        corpus = treebank.take(first_rows(usable, treebank.text.lengths, words))
        lines = [line * (random.random() < share) for line in reader.lines(corpus)]
        bitext = reader.bitext(corpus.text, lines)
        sample = bitext.sample()
        if excess_association(sample.text, sample.translations.written) > ASSOCIATION[1]:
            projection = Projection.of(bitext, sample.learn())
            inputs = Inputs.of(projection, Pools.of(projection))
            yield corpus, inputs, min(1, LARGE / len(treebank.form))
