"""Each word's likely meanings, from its links to the translations. docs/meanings.md tells how."""

from collections import Counter
from collections.abc import Sequence, Set
from functools import cached_property

import numpy as np
import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.sparse import csr_array
from scipy.special import xlogy

from bluejay.components.glossing.ranker import best_of, places
from bluejay.data.arrays import Floats, Ints, offsets_of, row_of_each
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.likely_meanings import MOST_MEANINGS, LikelyMeaning, LikelyMeanings
from bluejay.data.notes import unacceptable
from bluejay.data.text import Text
from bluejay.evidence.translations.aligner import Links, align, is_mark
from bluejay.evidence.translations.matching import excess_association
from bluejay.evidence.translations.reader import FOR_MEANINGS, Reader
from bluejay.evidence.translations.translated import ASSOCIATION
from bluejay.evidence.translations.words import MOST_WORDS, WORD, Translations, plain

WEIGHTS = {
    "any": -3.79,
    "share of its uses": 0.78,
    "uses": 0.33,
    "association of its start": 0.82,
    "spelled alike": 1.33,
    "length": 0.46,
}
"""From `python -m benchmarks.meanings fit`."""
WEAKEST = 0.1
"""A weaker meaning is left out."""
LEAST_LINKED = 0.02
"""The share of a word's uses that must be linked to a candidate."""
_WITH_CLITIC = regex.compile(rf"(?:{WORD.pattern})(?:['’]\p{{L}}{{1,2}}\b)?", regex.V1)
_INNER_CAPITAL = regex.compile(rf"(?<=\w )(?=\p{{Lu}}){_WITH_CLITIC.pattern}", regex.V1)


def likely_meanings(text: LayeredText, keys: Column) -> LikelyMeanings:
    """By key, which is what the uses of a word share. No label is read."""
    if (candidates := Candidates.of(text, keys)) is None:
        return {}
    odds = np.exp(candidates.features() @ [*WEIGHTS.values()])
    strength = odds / (1 + np.bincount(candidates.word, odds)[candidates.word])
    strength *= _trust(candidates.text, candidates.translations.small)
    order, place = places(strength, candidates.offsets)
    rows = order[(place < MOST_MEANINGS) & (strength[order] >= WEAKEST)]
    words = Column(candidates.word[rows], candidates.text.vocabulary)
    meanings = map(LikelyMeaning, candidates.forms().take(rows), strength[rows].round(2).tolist())
    found: dict[str, tuple[LikelyMeaning, ...]] = {}
    for word, meaning in zip(words, meanings, strict=True):
        found[word] = (*found.get(word, ()), meaning)
    return found


class LastMeanings:
    """Most edits change no word, translation or star, and so need no new ones."""

    _last: tuple[Text, list[object], LikelyMeanings] | None = None

    def of(self, text: LayeredText, keys: Column) -> LikelyMeanings:
        words = Text(keys.codes, text.offsets, keys.values)
        rest: list[object] = [(header.translations, header.notes) for header in text.headers]
        if not (self._last and self._last[0].equals(words) and self._last[1] == rest):
            self._last = words, rest, likely_meanings(text, keys)
        return self._last[2]


def _trust(text: Text, translations: Text) -> float:
    """0 if the translations seem to be of other sentences. Nothing can show that of a word list."""
    is_list = np.count_nonzero(~is_mark(text)) < 2 * len(text)
    return float(is_list or np.interp(excess_association(text, translations), ASSOCIATION, (0, 1)))


class Candidates:
    """A row for each word of the text with each base that it is linked to, in the words' order.

    A base is a word of the translations, together with its longer forms.
    """

    def __init__(self, text: Text, translations: Translations, names: Set[str]) -> None:
        """The `names` are the words of the translations that have a capital within a sentence."""
        self.names = names
        self.text, self.translations, links = text, translations, align(text, translations)
        self.bases = bases = translations.small.respell(_without_endings(translations.plains))
        size = len(bases.vocabulary)
        both = text.words[links.word].astype(np.int64) * size + bases.words[links.translated]
        pairs, pair = np.unique(both, return_inverse=True)
        share = np.bincount(pair, links.posterior) / text.counts[pairs // size]
        is_word = Column(pairs // size, text.vocabulary).test(lambda w: any(map(str.isalnum, w)))
        kept = is_word & (share > LEAST_LINKED)
        (self.word, self.base), self.share = np.divmod(pairs[kept], size), share[kept]
        self.offsets = offsets_of(np.unique(self.word, return_counts=True)[1])
        self._links = Links._make(each[kept[pair]] for each in links)
        self._row_of_link = (np.cumsum(kept) - 1)[pair[kept[pair]]]

    @classmethod
    def of(cls, text: LayeredText, keys: Column) -> "Candidates | None":
        """From the translated sentences that have no star. None if there is no candidate."""
        if (reader := Reader.of(text, None, FOR_MEANINGS)) is None:
            return None
        lines = reader.lines(text)
        theirs = Text.of(_WITH_CLITIC.findall(line)[:MOST_WORDS] for line in lines)
        lengths = np.diff(text.offsets)
        rows = np.flatnonzero(
            theirs.lengths * lengths * (lengths <= MOST_WORDS) * ~unacceptable(text)
        )
        if not len(rows):
            return None
        own = Text(keys.codes, text.offsets, keys.values).take(rows).compact()
        names = {name for line in lines for name in _INNER_CAPITAL.findall(line)}
        found = cls(own, Translations(theirs.take(rows).compact()), names)
        return found if len(found.word) else None

    def features(self) -> Floats:
        """[row, feature], in the order of `WEIGHTS`."""
        text, lengths = self.text, np.array([*map(len, self._plains)])[self.word]
        found = {
            "any": np.ones(len(self.word)),
            "share of its uses": np.log(self.share),
            "uses": np.log(text.counts[self.word]),
            "association of its start": np.log1p(self._association()),
            "spelled alike": (self._alike - 0.4).clip(0) * lengths.clip(0, 5) / 5,
            "length": np.array([*map(len, self.bases.vocabulary)])[self.base].clip(0, 4),
        }
        return np.stack([found[name] for name in WEIGHTS], axis=1)

    def forms(self) -> Column:
        """By row: the most linked form, with a name's capital. The base is much preferred."""
        written, small, links = self.translations.written, self.translations.small, self._links
        spelled, token = Column(written.words, written.vocabulary), links.translated
        is_name = (
            spelled.test(self.names.__contains__)[token] | (self._alike > 0.6)[self._row_of_link]
        )
        forms = spelled.take(token).where(
            is_name & self.translations.named[token], Column(small.words[token], small.vocabulary)
        )
        both = self._row_of_link * len(forms.values) + forms.codes
        pairs, pair = np.unique(both, return_inverse=True)
        row, code = np.divmod(pairs, len(forms.values))
        linked = Column(code, forms.values)
        is_base = linked.map(plain).equals(Column(self.base[row], self.bases.vocabulary))
        worth = np.bincount(pair, links.posterior).astype(float) * np.where(is_base, 10, 1)
        return linked.take(best_of(worth, offsets_of(np.bincount(row))))

    @cached_property
    def _plains(self) -> list[str]:
        return [*map(plain, self.text.vocabulary)]

    @cached_property
    def _alike(self) -> Floats:
        """By row: how alike the two are spelled, from 0 to 1."""
        sides = Column(self.word, (*self._plains,)), Column(self.base, self.bases.vocabulary)
        return process.cpdist(*map(Column.tolist, sides), scorer=Indel.normalized_similarity)

    def _association(self) -> Floats:
        """By row: G² for the base's meeting words that start as this does, or 0 if that is rare."""
        group = Column.of([word[:3] for word in self._plains]).codes
        own = _incidence(group[self.text.words], self.text.offsets)
        theirs, size = _incidence(self.bases.words, self.bases.offsets), len(self.text)
        both = (own @ theirs.T).sorted_indices()[group[self.word], self.base]
        first, second = own.sum(axis=1)[group[self.word]], theirs.sum(axis=1)[self.base]
        cells = both, first - both, second - both, size - first - second + both, size
        margins = first, second, size - first, size - second
        ratio = sum(xlogy(n, n) for n in cells) - sum(xlogy(n, n) for n in margins)
        return np.where(both * size > first * second, 2 * np.maximum(ratio, 0), 0)


def _incidence(words: Ints, offsets: Ints) -> csr_array:
    """[word, sentence]"""
    return csr_array((np.ones(len(words)), (words, row_of_each(offsets)))).sign()


def _without_endings(words: Sequence[str]) -> list[str]:
    """`walked` is `walk` if both are there, and many other words have `ed` added too."""
    known = set(words)
    cuts = {w: [at for at in range(max(len(w) - 3, 3), len(w)) if w[:at] in known] for w in known}
    counts = Counter(word[at:] for word, own in cuts.items() for at in own)
    least = max(len(known) / 200, 2)
    return [next((w[:at] for at in cuts[w] if counts[w[at:]] >= least), w) for w in words]
