"""Mixing the breaks of the raw words into what the analysed words say, while those are few."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from bluejay.components.glossing.analyses import letters_of
from bluejay.components.glossing.answers import BREAKS, Analysed, Answer
from bluejay.components.glossing.examples import Examples
from bluejay.components.glossing.raw.cutter import Cut, Cutter
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import SURE_OF, Alternative, with_guess

ENOUGH = 400
"""With so many analysed words and entries of a lexicon, the raw words have no say."""
MOST_SAY = 0.95
"""Theirs when the first word is analysed. It falls evenly from there."""
WEIGHED = 4
"""So many of a word's analyses are weighed against its raw cuts."""


def say_of_raw(examples: Examples | None) -> float:
    return 1.0 if examples is None else MOST_SAY * max(1 - len(examples.listed) / ENOUGH, 0)


def blended(
    text: LayeredText, found: Analysed, cutter: Cutter, examples: Examples | None
) -> Analysed:
    """A word that has a label of a person's, here or elsewhere, keeps its answers."""
    analysed, say = set(examples.words if examples else ()), say_of_raw(examples)
    is_open = ~text.morphemes.test(bool) & ~text.form.test(lambda w: letters_of(w) in analysed)
    if examples is not None:
        is_open &= ~text.gloss.annotated
    words = np.flatnonzero(is_open)
    forms = text.form.take(words).compact()
    cuts = cutter.cuts(forms.values)

    @cache
    def raw(code: int, number: int) -> Alternative:
        cut = cuts[code][number]
        return Alternative(with_guess((), cut.morphemes(forms.values[code])), BLANK, 0)

    @cache
    def mixed(code: int, answers: tuple[Answer, ...]) -> tuple[Answer, ...]:
        scaled, lacking = _mixture(answers, cuts[code], say)
        unknown = (np.nan,) * (len(SURE_OF) - 1)
        for number, chance in lacking:
            alternative = raw(code, number)._replace(probability=chance)
            scaled.append(Answer(alternative, cuts[code][number].pieces, (chance, *unknown)))
        return tuple(sorted(scaled, key=_worth, reverse=True))

    answers = list(found.answers)
    for word, code in zip(words.tolist(), forms.codes.tolist(), strict=True):
        if cuts[code]:
            answers[word] = mixed(code, answers[word])
    return Analysed(answers)


def _mixture(
    answers: Sequence[Answer], cuts: Sequence[Cut], say: float
) -> tuple[list[Answer], list[tuple[int, float]]]:
    """The answers with their new chances, and the number and chance of each cut that none has.

    The raw cuts get their say, and that share of the chance that no answer has the right breaks.
    """
    by_pieces, seen = defaultdict[tuple[str, ...], float](float), set[tuple[str, ...]]()
    pieces = [tuple(filter(None, (p.strip(BOUNDARIES) for p in a.pieces))) for a in answers]
    for answer, own in zip(answers, pieces, strict=True):
        if (forms := tuple(m.form for m in answer.alternative.morphemes)) not in seen:
            seen.add(forms)
            by_pieces[own] += answer.sure[0]
    left = say * (1 + (1 - say) * max(1 - sum(by_pieces.values()), 0))
    raw = {cut.pieces: left * cut.probability for cut in cuts}
    scaled = []
    for (alternative, written, sure), own in zip(answers, pieces, strict=True):
        factor = 1 - say + raw.get(own, 0) / max(by_pieces[own], 1e-6)
        factor = max(factor, sure[1])  # sure glosses vouch for their breaks
        likely = alternative._replace(probability=min(factor * alternative.probability, 1))
        scaled.append(Answer(likely, written, tuple([min(factor * each, 1) for each in sure])))
    return scaled, [(at, raw[c.pieces]) for at, c in enumerate(cuts) if c.pieces not in by_pieces]


def _worth(answer: Answer) -> float:
    breaks, glosses, *_ = answer.sure
    return BREAKS * breaks + (glosses if glosses > 0 else 0)
