"""Mixing the breaks of the raw words into what the analysed words say, while those are few."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from bluejay.components.glossing.analyses import as_written, letters_of
from bluejay.components.glossing.answers import BREAKS, Analysed, Answer
from bluejay.components.glossing.examples import Examples
from bluejay.components.glossing.raw.cuts import Cut
from bluejay.components.glossing.raw.cutter import Cutter
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.morphemes import SURE_OF, Alternative, with_guess

Pieces: TypeAlias = tuple[str, ...]

ENOUGH = 400
"""With so many analysed words and entries of a lexicon, the raw words have no say."""
FEW = 80
"""So many distinct raw words have only half the say of a long text's."""
AS_SPELLED = 0.9
"""How often the morphemes of a right cut are spelled as their pieces are."""
WEIGHED = 4
"""So many of a word's analyses are weighed against its raw cuts."""


def say_of_raw(words: Sequence[str], examples: Examples | None) -> float:
    """The weight of the raw cuts in the mixture, from the text's distinct words."""
    if examples is None:
        return 1.0
    raw = len(set(words).difference(examples.words))
    return raw / (raw + FEW) * max(1 - len(examples.listed) / ENOUGH, 0)


def blended(
    text: LayeredText, found: Analysed, cutter: Cutter, examples: Examples | None
) -> Analysed:
    """A word that has a label of a person's, here or elsewhere, keeps its answers."""
    analysed = set(examples.words if examples else ())
    say = say_of_raw(cutter.vocabulary.words, examples)
    is_labelled = text.morphemes.test(bool) | text.gloss.annotated
    words = np.flatnonzero(~is_labelled & ~text.form.test(lambda w: letters_of(w) in analysed))
    forms = text.form.take(words).compact()
    cuts = cutter.cuts(forms.values)

    @cache
    def raw(code: int, number: int) -> Alternative:
        word, found = forms.values[code], cuts[code][number].morphemes
        written = tuple([m._replace(form=as_written(m.form, word)) for m in found])
        return Alternative(with_guess((), written), BLANK, 0)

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
    by_pieces, seen, pieces = defaultdict[Pieces, float](float), dict[Pieces, Pieces](), []
    for answer in answers:
        forms = tuple([letters_of(m.form) for m in answer.alternative.morphemes])
        if forms not in seen:
            seen[forms] = tuple(filter(None, (p.strip(BOUNDARIES) for p in answer.pieces)))
            by_pieces[seen[forms]] += answer.sure[0]
        pieces.append(seen[forms])
    left = say * (1 + (1 - say) * max(1 - sum(by_pieces.values()), 0))
    raw = {cut.pieces: left * AS_SPELLED * cut.probability for cut in cuts}
    # Sure glosses vouch for their breaks.
    factors = [
        max(1 - say + raw.get(own, 0) / max(by_pieces[own], 1e-6), answer.sure[1])
        for answer, own in zip(answers, pieces, strict=True)
    ]
    lacking = {at: raw[cut.pieces] for at, cut in enumerate(cuts) if cut.pieces not in by_pieces}
    chances = (
        f * answer.alternative.probability for f, answer in zip(factors, answers, strict=True)
    )
    total = max(sum(chances) + sum(lacking.values()), 1)
    scaled = [_scaled(answer, f / total) for f, answer in zip(factors, answers, strict=True)]
    return scaled, [(at, chance / total) for at, chance in lacking.items()]


def _scaled(answer: Answer, factor: float) -> Answer:
    alternative, pieces, sure = answer
    likely = alternative._replace(probability=factor * alternative.probability)
    return Answer(likely, pieces, tuple([min(factor * each, 1) for each in sure]))


def _worth(answer: Answer) -> float:
    breaks, glosses, *_ = answer.sure
    return BREAKS * breaks + (glosses if glosses > 0 else 0)
