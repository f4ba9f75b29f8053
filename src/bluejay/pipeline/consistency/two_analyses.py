"""One word with two analyses."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import chain

from bluejay.data.column import BLANK, Column
from bluejay.data.morpheme_list import folded, labels_in
from bluejay.data.spelling import compose
from bluejay.data.word_labels import WordLabels
from bluejay.pipeline.consistency.inconsistency import Inconsistency, Uses, Variant, analysis_label
from bluejay.pipeline.consistency.two_labels import LIKELY, MOST_GLOSSES, difference

Lines = tuple[tuple[str, ...], tuple[str, ...]]
"""A word's forms in small letters, and their glosses. One with no morphemes has only a gloss."""


def complete_lines(word: WordLabels) -> Lines | None:
    """None if one has a blank cell."""
    glosses = [m.gloss for m in word.morphemes] or [word.gloss]
    lines = tuple(folded(m.form) for m in word.morphemes), tuple(map(compose, glosses))
    return None if BLANK in chain(*lines) else lines


def two_analyses(
    words: Column[WordLabels], uses: Uses, listed: Container[frozenset[str]]
) -> Iterator[Inconsistency]:
    """Each analysis beside the commoner one that it is most like.

    Two that differ only in a pair of labels that is `listed` already are left out.
    """
    analyses = defaultdict[tuple[str, bool], defaultdict[Lines, list[int]]](
        lambda: defaultdict(list)
    )
    for code in sorted(range(len(words.values)), key=lambda code: -uses.counts[code]):
        if lines := complete_lines(word := words.values[code]):
            analyses[folded(word.form), bool(word.morphemes)][lines].append(code)

    def variant(codes: list[int]) -> Variant:
        _, morphemes, gloss, *_ = words.values[codes[0]]
        return Variant(analysis_label(morphemes, gloss), uses(codes), morphemes, gloss)

    for (form, _), own in analyses.items():
        if len(own) == 1:
            continue
        variants = {lines: variant(codes) for lines, codes in own.items()}
        order = sorted(variants, key=lambda lines: -len(variants[lines].words))[:MOST_GLOSSES]
        for at, rare in enumerate(order[1:], 1):
            if any(_differ_only_in(listed, rare, common) for common in order[:at]):
                continue
            common = max(order[:at], key=lambda lines: _chance(lines, rare))
            chance, pair = _chance(common, rare), (variants[common], variants[rare])
            many, few = (len(each.words) for each in pair)
            rank = chance * (1 + math.log(many) / 4 + math.log(many / few) / 4)
            yield Inconsistency("analyses", form, pair, chance >= LIKELY, rank)


def _differ_only_in(listed: Container[frozenset[str]], one: Lines, other: Lines) -> bool:
    pairs = zip(one[1], other[1], strict=False)
    return one[0] == other[0] and all(
        a == b or frozenset(difference(a, b)) in listed for a, b in pairs
    )


def _chance(one: Lines, other: Lines) -> float:
    """That they are meant alike. Homographs have other glosses, and often the same breaks."""
    own, others = ({*chain(*map(labels_in, lines[1]))} for lines in (one, other))
    shared = len(own & others) / max(len(own | others), 1)
    return 0.1 + (0.2 if one[0] == other[0] else 0.9) * shared**4 + 0.05 * (one[0] != other[0])
