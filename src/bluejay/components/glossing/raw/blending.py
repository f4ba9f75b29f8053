"""Mixing the breaks of the raw words into what the analysed words say, while those are few."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from bluejay.components.glossing.analyses import as_written, letters_of
from bluejay.components.glossing.answers import BREAKS, Analysed, Answer
from bluejay.components.glossing.examples import Examples
from bluejay.components.glossing.raw.cuts import Cut
from bluejay.components.glossing.raw.cutter import Cutter
from bluejay.data.column import BLANK
from bluejay.data.layered_text import LayeredText
from bluejay.data.leipzig import BOUNDARIES
from bluejay.data.likely_meanings import LikelyMeaning, LikelyMeanings
from bluejay.data.morphemes import SURE_OF, Alternative, Analysis, with_guess

Pieces: TypeAlias = tuple[str, ...]

ENOUGH = 400
"""With so many analysed words and entries of a lexicon, the raw words have no say."""
FEW = 40
"""So many distinct raw words have only half the say of a long text's."""
AS_SPELLED = 0.9
"""How often the morphemes of a right cut are spelled as their pieces are."""
AS_MEANT = 0.5
"""A meaning of strength 1 is at least so often the very gloss that a person would write."""
WEIGHED = 2
"""So many of a word's analyses are weighed against its raw cuts."""
_ONLY_BREAKS = (1.0, *[np.nan] * (len(SURE_OF) - 1))


def say_of_raw(words: Sequence[str], examples: Examples | None) -> float:
    """The weight of the raw cuts in the mixture, from the text's distinct words."""
    if examples is None:
        return 1.0
    raw = len(set(words).difference(examples.words))
    return raw / (raw + FEW) * max(1 - len(examples.listed) / ENOUGH, 0)


def blended(
    text: LayeredText,
    found: Analysed,
    cutter: Cutter,
    examples: Examples | None,
    meanings: LikelyMeanings,
    most: int,
) -> Analysed:
    """A word that has a label of a person's, here or elsewhere, keeps its answers."""
    analysed = set(examples.words if examples else ())
    say = say_of_raw(cutter.vocabulary.words, examples)
    is_labelled = text.morphemes.test(bool) | text.gloss.annotated
    words = np.flatnonzero(~is_labelled & ~text.form.test(lambda w: letters_of(w) in analysed))
    forms = text.form.take(words).compact()
    cuts = cutter.cuts(forms.values)

    @cache
    def raw(code: int, number: int) -> Answer:
        """As if it were certain."""
        word, cut = forms.values[code], cuts[code][number]
        written = tuple([m._replace(form=as_written(m.form, word)) for m in cut.morphemes])
        if own := meanings.get(letters_of(word)):
            return _glossed(written, cut.pieces, own[0])
        return Answer(Alternative(with_guess((), written), BLANK, 1), cut.pieces, _ONLY_BREAKS)

    def mixed(code: int, own: Sequence[Answer]) -> tuple[Answer, ...]:
        ranked = _mixture(own, cuts[code], say)[:most]
        return tuple([_scaled(raw(code, ~at) if at < 0 else own[at], f) for _, at, f in ranked])

    answers, alone = list(found.answers), cache(lambda code: mixed(code, ()))
    for word, code in zip(words.tolist(), forms.codes.tolist(), strict=True):
        if cuts[code]:
            answers[word] = mixed(code, answers[word]) if answers[word] else alone(code)
    return Analysed(answers)


def _glossed(morphemes: Analysis, pieces: Pieces, meaning: LikelyMeaning) -> Answer:
    """The meaning is the gloss of the word, and of its stem or else its longest piece."""
    stem = max(morphemes, key=lambda m: (m.kind == "stem", len(m.form)))
    glossed = tuple([m._replace(gloss=meaning.text) if m is stem else m for m in morphemes])
    chance = AS_MEANT * meaning.strength
    sure = 1.0, chance * (len(morphemes) == 1), np.nan, chance, np.nan
    return Answer(Alternative(with_guess((), glossed), meaning.text, 1), pieces, sure)


class _Option(NamedTuple):
    worth: float
    number: int
    """That of an answer, or the complement of that of a cut."""
    factor: float
    """What its chances are multiplied by."""


def _mixture(answers: Sequence[Answer], cuts: Sequence[Cut], say: float) -> list[_Option]:
    """The answers, and the cuts that the first ones lack, with the best first.

    The raw cuts get their say, and that share of the chance that no answer has the right breaks.
    Neither the best nor its chance depends on how many more answers were asked for.
    """
    by_pieces, seen, pieces = defaultdict[Pieces, float](float), dict[Pieces, Pieces](), []
    for alternative, written, sure in answers[:WEIGHED]:
        forms = tuple([letters_of(m.form) for m in alternative.morphemes])
        if forms not in seen:
            seen[forms] = tuple(filter(None, [piece.strip(BOUNDARIES) for piece in written]))
            by_pieces[seen[forms]] += sure[0]
        pieces.append(seen[forms])
    share = AS_SPELLED * say * (1 + (1 - say) * max(1 - sum(by_pieces.values()), 0))
    raw = {cut.pieces: share * cut.probability for cut in cuts}
    options = [
        _Option(BREAKS * chance, ~at, chance)
        for at, (own, chance) in enumerate(raw.items())
        if own not in by_pieces
    ]
    total = sum([option.factor for option in options])
    for at, own in enumerate(pieces):
        factor = 1 - say + raw.get(own, 0) / max(by_pieces[own], 1e-6)
        factor = max(factor, answers[at].sure[1])  # sure glosses vouch for their breaks
        options.append(_Option(factor * _worth(answers[at]), at, factor))
        total += factor * answers[at].alternative.probability
    if total > 1:
        options = [_Option(worth / total, at, factor / total) for worth, at, factor in options]
    options.remove(best := max(options))
    if rest := sum([answer.alternative.probability for answer in answers[WEIGHED:]]):
        factor = min(1 - say, max(1 - total, 0) / rest)
        later = range(WEIGHED, len(answers))
        options += [_Option(factor * _worth(answers[at]), at, factor) for at in later]
    return [best, *sorted(options, reverse=True)]


def _scaled(answer: Answer, factor: float) -> Answer:
    (morphemes, gloss, probability), pieces, sure = answer
    likely = Alternative(morphemes, gloss, factor * probability)
    return Answer(likely, pieces, tuple([min(factor * each, 1) for each in sure]))


def _worth(answer: Answer) -> float:
    return BREAKS * answer.sure[0] + answer.sure[1]
