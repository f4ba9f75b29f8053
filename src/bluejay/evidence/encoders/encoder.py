"""The block of evidence from a pretrained encoder."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from bluejay.data.arrays import Floats, Ints, take_rows
from bluejay.data.layered_text import LayeredText
from bluejay.data.record import Record
from bluejay.data.relations import RELATIONS
from bluejay.data.text import Text
from bluejay.data.universal_tags import UPOS
from bluejay.engine.arcs import Arcs
from bluejay.errors import InputError, Option
from bluejay.evidence.block import Hints, Sources
from bluejay.evidence.encoders.pretrained import Pretrained
from bluejay.evidence.encoders.probe import Probe, Scaling, Scores, read
from bluejay.evidence.encoders.samples import Excerpt, covering_sample, random_sample
from bluejay.io.model_file import prior_part

log = logging.getLogger(__name__)

JUDGED_WORDS = 2000
"""Trust is judged on so many, so that little time goes to a language that the encoder lacks."""
MOST_WORDS = 100_000
LONGEST_TREE = 1000
CONFIDENCE = (0.55, 0.85)
"""Trust rises from 0 to 1 between these means of the probability of the probe's best tag."""
LEAST_SHARE = 1e-3
"""No hint rules anything out."""


@dataclass(eq=False)
class Encoder:
    name: ClassVar[str] = "encoder"
    version: ClassVar[int] = 1

    source: str
    """The encoder's name on the hub, or its folder."""
    revision: str
    probe: Probe
    scaling: Scaling
    trust: float
    excerpt: Excerpt | None = None
    """Of a large corpus, all that is encoded. A saved model encodes whatever it is given."""

    @classmethod
    def fit(
        cls, treebanks: Mapping[str, LayeredText], sources: Sources, seed: int
    ) -> Record | None:
        if sources.encoder is None:
            return None
        pretrained = Pretrained.find(sources.encoder)
        from bluejay.evidence.encoders.probe_training import fit_probe

        weights = fit_probe(treebanks, pretrained, seed)
        return Probe(pretrained.name, pretrained.fingerprint, weights).record()

    @classmethod
    def adapt(cls, corpus: LayeredText, sources: Sources) -> "Encoder | None":
        if sources.encoder is None:
            return None
        probe = prior_part(cls.name, sources.prior, Probe.restore)
        pretrained = Pretrained.find(sources.encoder)
        if not pretrained.matches(probe.fingerprint):
            raise InputError(
                "%s: the prior can only read %s; fit one for this encoder, by `prior` with %s",
                *(sources.encoder, probe.encoder, Option("encoder", sources.encoder)),
            )
        sample = random_sample(corpus, JUDGED_WORDS).text
        vectors = pretrained.vectors(sample)
        scaling = Scaling.of(vectors)
        confidence = judge(sample, _read(probe, scaling(vectors), sample).tags)
        trust = round(float(np.interp(confidence, CONFIDENCE, (0, 1))), 2)
        verdict = (
            "does not seem to know this language, so it is not used"
            if trust == 0
            else f"seems to know this language{' in part' * (trust < 1)}: trust {trust:.0%}"
        )
        log.log(
            logging.INFO if trust else logging.WARNING,
            "%s %s (mean confidence %.2f)", sources.encoder, verdict, confidence,
        )  # fmt: skip
        if not trust:
            return None
        encoder = cls(pretrained.name, pretrained.revision, probe, scaling, trust)
        encoder._pretrained = pretrained  # it may have loaded its weights already
        if len(corpus.form) > MOST_WORDS:
            log.info("Encoding a sample of %s words that covers the vocabulary", f"{MOST_WORDS:,}")
            sample = corpus.text.take(covering_sample(corpus, MOST_WORDS)).compact()
            encoder.excerpt = Excerpt.of(sample, encoder._shares(sample)[0])
        return encoder

    def hints(self, corpus: LayeredText) -> Hints:
        text, tags = corpus.text, len(UPOS)
        if self.excerpt is None:
            sentences: Ints = np.arange(len(text))
            labels = np.zeros((len(text.words), tags + len(RELATIONS)), np.float32)
        else:
            sentences, labels = self.excerpt.sentences_in(text), self.excerpt.means_for(text)
        rows = Arcs(text.offsets).rows
        heads = np.zeros(rows[-1], np.float32) if text.lengths.max() <= LONGEST_TREE else None
        if len(sentences):
            tokens, _ = take_rows(text.offsets, sentences)
            labels[tokens], arcs = self._shares(text.take(sentences))
            if heads is not None:
                heads[take_rows(rows, tokens)[0]] = arcs

        def odds(shares: Floats) -> Floats:
            return np.float32(self.trust) * np.log1p(shares / LEAST_SHARE)

        return Hints(
            odds(labels[:, :tags]),
            None if heads is None else odds(heads),
            odds(labels[:, tags:]),
            np.sqrt(labels),
        )

    def _shares(self, text: Text) -> tuple[Floats, Floats]:
        """The probabilities of each token's tags and relations, side by side, and of the arcs."""
        scores = _read(self.probe, self.scaling(self._pretrained.vectors(text)), text)
        return np.exp(np.hstack([scores.tags, scores.relations])), np.exp(scores.heads)

    @cached_property
    def _pretrained(self) -> Pretrained:
        pretrained = Pretrained.find(self.source, self.revision)
        if not pretrained.matches(self.probe.fingerprint):
            raise InputError(f"{self.source}: not the encoder that the model was saved with")
        return pretrained

    def record(self) -> Record:
        fields = {"encoder": self.source, "revision": self.revision, "trust": self.trust}
        arrays = {"mean": self.scaling.mean, "spread": self.scaling.spread}
        return Record(self.name, fields, arrays, {"probe": self.probe.record()})

    @classmethod
    def restore(cls, record: Record) -> "Encoder":
        source, revision, trust = (record.fields[name] for name in ("encoder", "revision", "trust"))
        probe = Probe.restore(record.parts["probe"])
        return cls(str(source), str(revision), probe, Scaling(**record.arrays), float(trust))


def judge(text: Text, tags: Floats) -> float:
    """The probe's mean confidence. Punctuation is left out, since it is easy in any language."""
    lettered = np.array([any(map(str.isalpha, word)) for word in text.vocabulary])[text.words]
    return float(np.exp(tags[lettered].max(axis=1)).mean()) if lettered.any() else 0.0


def _read(probe: Probe, vectors: Floats, text: Text) -> Scores:
    """A sentence too long for a tree is read in parts."""
    starts: list[Ints] = [text.offsets]
    for sentence in np.flatnonzero(text.lengths > LONGEST_TREE):
        starts.append(np.arange(text.offsets[sentence], text.offsets[sentence + 1], LONGEST_TREE))
    return read(probe.weights, vectors, np.unique(np.concatenate(starts)))
