"""One morpheme under two labels, as `3dl` and `3du`."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, product

from bluejay.data import leipzig
from bluejay.data.column import BLANK, Column
from bluejay.data.lexeme import Allomorph
from bluejay.data.morpheme_list import folded, labels_in, morphs_of
from bluejay.data.spelling import compose
from bluejay.data.word_labels import WordLabels
from bluejay.errors import some_of
from bluejay.pipeline.consistency.inconsistency import Inconsistency, Uses, Variant
from bluejay.pipeline.consistency.likeness import MISSPELLED, PART, SYNONYM, likeness

LIKELY = 0.4
MOST_GLOSSES = 20
"""Of one morpheme, the commonest, since each is compared with each."""


@dataclass
class _Sense:
    """One gloss of one form."""

    codes: set[int] = field(default_factory=set)
    """Those of the words that have it."""
    entries: set[tuple[str, str]] = field(default_factory=set)
    """Empty if only the glosses of whole words have it."""


def two_labels(words: Column[WordLabels], uses: Uses) -> Iterator[Inconsistency]:
    """A label is one that a person gave a morpheme, or its part of a word's gloss."""
    senses = defaultdict[Allomorph, defaultdict[str, _Sense]](lambda: defaultdict(_Sense))
    codes_of = defaultdict[str, set[int]](set)
    for code, word in enumerate(words.values):
        for morph, written, entry in _glossed(word):
            gloss = compose(leipzig.edges(written)[1])
            senses[morph][gloss].codes.add(code)
            senses[morph][gloss].entries.update(entry)
            for label in gloss, *labels_in(gloss):
                codes_of[label].add(code)

    def size(codes: set[int]) -> int:
        return sum(uses.counts[code] for code in codes)

    pairs = defaultdict[tuple[str, str], list[tuple[Allomorph, _Sense, _Sense]]](list)
    for morph, own in senses.items():
        glosses = sorted(own, key=lambda gloss: -size(own[gloss].codes))[:MOST_GLOSSES]
        for one, other in combinations(glosses, 2):
            first, second = difference(one, other)
            # A word's gloss is often a freer one than its morphemes have.
            is_across = bool(own[one].entries) != bool(own[other].entries)
            if not is_across or likeness(first, second) >= MISSPELLED:
                sides = sorted([(first, one), (second, other)])
                pairs[sides[0][0], sides[1][0]].append((morph, *(own[g] for _, g in sides)))  # type: ignore[arg-type]

    for labels, shared in pairs.items():
        codes = [set[int]().union(*(row[side].codes for row in shared)) for side in (1, 2)]  # type: ignore[union-attr]
        shares = [size(own) / size(codes_of[name]) for name, own in zip(labels, codes, strict=True)]
        chance = likeness(*labels)
        if chance < SYNONYM:  # labels that contrast do so on other morphemes
            chance *= 0.3 + 0.7 * max(shares)
            if all(a.entries and b.entries and not a.entries & b.entries for _, a, b in shared):
                chance *= 0.6  # the person's lexicon has them as homophones
        morphs = Counter({morph: size(a.codes | b.codes) for morph, a, b in shared})
        forms = tuple(sorted({morph.form for morph in morphs}))
        variants = (
            Variant(label, uses(own, codes_of[label] - own))
            if chance > PART and (share > 0.5 or chance >= SYNONYM)
            else Variant(label, uses(own), forms=forms)
            for label, own, share in zip(labels, codes, shares, strict=True)
        )
        common, rare = sorted(variants, key=lambda variant: -len(variant.words))
        subject = some_of([morph.marked for morph, _ in morphs.most_common()], 3)
        rank = chance * (1 + math.log1p(min(map(size, codes))) / 2)
        yield Inconsistency("labels", subject, (common, rare), chance >= LIKELY, rank)


def _glossed(word: WordLabels) -> Iterator[tuple[Allomorph, str, list[tuple[str, str]]]]:
    """Each form with a gloss, and with its entry if that gloss is the morpheme's own."""
    morphs = morphs_of(word.morphemes)
    forms = [Allomorph(folded(m.form), "" if m.kind == "stem" else m.kind) for m in morphs]
    for form, morph in zip(forms, morphs, strict=True):
        if BLANK not in (morph.form, morph.gloss):
            yield form, morph.gloss, [(morph.headword, morph.homograph)]
    if word.gloss != BLANK and not morphs[1:]:
        yield forms[0] if forms else Allomorph(folded(word.form), ""), word.gloss, []
    elif word.gloss != BLANK and len(parts := leipzig.cut(word.gloss)) == len(forms):
        pairs = zip(forms, parts, strict=True)
        yield from ((f, part, []) for f, (_, part) in pairs if f.form != BLANK and labels_in(part))


def difference(one: str, other: str) -> tuple[str, str]:
    """The two labels in which two glosses differ, or else the glosses."""
    own, others = labels_in(one), labels_in(other)
    pairs = list(product((a for a in own if a not in others), (b for b in others if b not in own)))
    best = max(pairs, key=lambda pair: likeness(*pair), default=(one, other))
    return best if len(pairs) == 1 or likeness(*best) >= SYNONYM else (one, other)
