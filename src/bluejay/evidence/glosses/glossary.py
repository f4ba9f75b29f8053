"""The block of evidence from glosses, whether in the corpus or in a lexicon."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain
from typing import ClassVar

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.record import Record
from bluejay.data.tagset import upos_numbers
from bluejay.data.universal_tags import UPOS
from bluejay.evidence.block import Hints, Sources
from bluejay.evidence.glosses.features import FeatureReader
from bluejay.evidence.glosses.gloss import Gloss, Style
from bluejay.evidence.glosses.guesses import Guesses, own_glosses
from bluejay.evidence.glosses.model import GlossModel, leading, log_odds
from bluejay.evidence.glosses.usage import Usage
from bluejay.io.model_file import prior_part

log = logging.getLogger(__name__)

STEM_TRUST = 0.5
"""For a word that is not glossed itself, but holds a glossed stem or headword."""
SHORTEST_STEM = 3
USUAL_SHARE = 0.2
"""A gloss passes to a word's unglossed uses if it has this share of the glossed ones."""
MOST_ATOMS = 100
SURE_FOR_FEATURES = 0.4
"""A guessed gloss gives features from this confidence on."""


@dataclass(frozen=True, eq=False)
class Glossary:
    name: ClassVar[str] = "glosses"
    version: ClassVar[int] = 1

    model: GlossModel
    style: Style
    usage: Usage
    usual: Lexicon
    """Each word's glosses, for where it has none of its own, and the user's gloss map."""
    atoms: tuple[str, ...]
    """The commonest labels and words of the glosses. Each is a feature."""

    @classmethod
    def fit(
        cls, treebanks: Mapping[str, LayeredText], sources: Sources, seed: int
    ) -> Record | None:
        languages = []
        for corpus in treebanks.values():
            glosses, tags = own_glosses(corpus), corpus.upos.index_in(UPOS)
            usable = glosses.annotated & (tags >= 0)
            glosses = glosses.take(usable).compact()
            counts = np.zeros((len(glosses.values), len(UPOS)))
            np.add.at(counts, (glosses.codes, tags[usable]), 1)
            if usable.any():
                languages.append(dict(zip(glosses.values, counts, strict=True)))
        return GlossModel.fit(languages).record() if languages else None

    @classmethod
    def of(cls, corpus: LayeredText, sources: Sources) -> "Glossary | None":
        """None if neither the corpus nor the lexicon has a gloss."""
        own, listed = own_glosses(corpus), sources.lexicon or Lexicon({})
        guessed = Guesses.of(corpus).glosses
        if not (own.annotated.any() or guessed.annotated.any() or listed.glosses):
            return None
        usual = _usual_glosses(corpus, own)
        for form, glosses in listed.glosses.items():
            usual.setdefault(form, glosses)
        lexicon = Lexicon(
            {},
            casing=listed.casing,
            ignore_stress=listed.ignore_stress,
            glosses=usual,
            gloss_map=listed.gloss_map,
        )
        every = {*own.values, *chain.from_iterable(usual.values())}
        if not own.annotated.any():  # otherwise a person's conventions decide how labels are read
            every |= {*guessed.values}
        model, style = prior_part(cls.name, sources.prior, GlossModel.restore), Style.of(every)
        return cls(model, style, Usage.of(every, style), lexicon, ())

    @classmethod
    def adapt(cls, corpus: LayeredText, sources: Sources) -> "Glossary | None":
        if (glossary := cls.of(corpus, sources)) is None:
            return None
        (senses, _), style = glossary._senses(corpus), glossary.style
        guessed = Guesses.of(corpus).glosses
        senses = [s if g == BLANK else s or (g,) for s, g in zip(senses, guessed, strict=True)]
        counts = Counter[str]()
        for listed_senses, count in Counter(senses).items():
            for atom in Gloss.read(listed_senses[0], style).atoms if listed_senses else ():
                counts[atom] += count
        log.info(
            "Glosses cover %.0f%% of the words. %s",
            100 * np.mean([bool(found) for found in senses]),
            "Their English words and their labels guide the tags."
            if style.english > 0.5
            else "Few of their words are English, so mainly their labels guide the tags.",
        )
        return replace(glossary, atoms=tuple(atom for atom, _ in counts.most_common(MOST_ATOMS)))

    def hints(self, corpus: LayeredText) -> Hints:
        """A guessed gloss is mixed, by its trust, with what a person's glosses say of the word."""
        senses, whole = self._senses(corpus)
        tags, features = self._hints(senses)
        tags *= np.where(whole, 1, STEM_TRUST).astype(np.float32)[:, None]
        guesses = Guesses.of(corpus)
        if (words := guesses.glosses.annotated).any():
            theirs = self._hints([(gloss,) for gloss in guesses.glosses.take(words)])
            for known, guessed in zip((tags, features), theirs, strict=True):
                known[words] += guesses.trust[words, None] * (guessed - known[words])
        return Hints(tags, features=features)

    def _hints(self, senses: Sequence[tuple[str, ...]]) -> tuple[Floats, Floats]:
        """The log odds of each token's tags, and its features."""
        rows = {found: row for row, found in enumerate(dict.fromkeys(senses))}
        read = {text: Gloss.read(text, self.style) for found in rows for text in found}
        shares = dict(zip(read, self.model.shares(list(read.values()), self.style), strict=True))
        tags = np.zeros((len(rows), len(UPOS)), np.float32)
        features = np.zeros((len(rows), len(UPOS) + len(self.atoms)), np.float32)
        columns = {atom: len(UPOS) + column for column, atom in enumerate(self.atoms)}
        for found, row in rows.items():
            if found := tuple(text for text in found if read[text]):
                mean = leading([shares[text] for text in found], 0.7)
                tags[row], features[row, : len(UPOS)] = log_odds(mean), np.sqrt(mean)
                features[row, [columns[a] for a in read[found[0]].atoms if a in columns]] = 1
        tokens = np.array([rows[found] for found in senses], np.int32)
        return tags[tokens], features[tokens]

    def feats(self, corpus: LayeredText) -> Column:
        """What all the glosses of a whole word say, on a word with its tag."""
        reader = FeatureReader(self.style, self.usage, self.usual.gloss_map)

        def agreed(word: tuple[tuple[str, ...], int]) -> str:
            senses, tag = word[0], UPOS[word[1]] if word[1] >= 0 else "X"
            found = [reader.pairs(text, tag) for text in senses if Gloss.read(text, self.style)]
            pairs = sorted(set.intersection(*found) if found else (), key=lambda p: p[0].lower())
            return "|".join(map("=".join, pairs)) or BLANK

        senses, whole = self._senses(corpus)
        guesses = Guesses.of(corpus)
        sure = guesses.glosses.annotated & (guesses.confidence >= SURE_FOR_FEATURES)
        for word in np.flatnonzero(sure).tolist():
            senses[word], whole[word] = (guesses.glosses[word],), True
        words = list(zip(senses, upos_numbers(corpus).tolist(), strict=True))
        return Column.of(words).map(agreed).only(np.array(whole))

    def _senses(self, corpus: LayeredText) -> tuple[list[tuple[str, ...]], list[bool]]:
        """For each token: a person's glosses for it, and whether they are of the whole word."""
        text = corpus.text
        listed = [self.usual.glosses_of(word) for word in text.vocabulary]
        found = [
            known or self._of_stem(w) for w, known in zip(text.vocabulary, listed, strict=True)
        ]
        pairs = list(zip(own_glosses(corpus), text.words.tolist(), strict=True))
        return (
            [found[word] if own == BLANK else (own,) for own, word in pairs],
            [own != BLANK or bool(listed[word]) for own, word in pairs],
        )

    def _of_stem(self, word: str) -> tuple[str, ...]:
        """The glosses of the longest stem or headword that is at least half of the word."""
        key = self.usual.key(word)
        least, most = max(SHORTEST_STEM, (len(key) + 1) // 2), min(len(key), self._longest)
        for size in reversed(range(least, most + 1)):
            for start in range(len(key) - size + 1):
                if found := self._stems.get(key[start : start + size]):
                    return found
        return ()

    @cached_property
    def _stems(self) -> dict[str, tuple[str, ...]]:
        """Affixes and function words are left out: they say little of a word that holds them."""
        return {
            self.usual.key(form.strip("-")): senses
            for form, senses in self.usual.glosses.items()
            if form.startswith("-") == form.endswith("-")
            and Gloss.read(senses[0], self.style).has_content
        }

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._stems), default=0)

    def record(self) -> Record:
        fields = {"style": asdict(self.style), "usage": asdict(self.usage)}
        fields |= {"usual": self.usual.to_json()}
        return Record(
            self.name, {**fields, "atoms": self.atoms}, parts={"model": self.model.record()}
        )

    @classmethod
    def restore(cls, record: Record) -> "Glossary":
        fields, model = record.fields, GlossModel.restore(record.parts["model"])
        style, usual = Style(**fields["style"]), Lexicon.from_json(fields["usual"])
        if "usage" in fields:
            usage = Usage(**fields["usage"])
        else:  # saved by an earlier release
            usage = Usage.of(set(chain.from_iterable(usual.glosses.values())), style)
        return cls(model, style, usage, usual, tuple(fields["atoms"]))


def _usual_glosses(corpus: LayeredText, own: Column) -> dict[str, tuple[str, ...]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for word, gloss in zip(corpus.text.words.tolist(), own, strict=True):
        if gloss != BLANK:
            counts[corpus.text.vocabulary[word]][gloss] += 1
    return {
        word: tuple(
            gloss
            for rank, (gloss, count) in enumerate(found.most_common())
            if rank == 0 or count >= USUAL_SHARE * found.total()
        )
        for word, found in counts.items()
    }
