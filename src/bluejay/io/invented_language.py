"""Glossed and translated sentences of a language that nobody speaks, made up for the demo.

It is agglutinating and verb-final. Its vowels harmonize and elide, so a word may differ from
its morphemes.
"""

from itertools import product
from random import Random

from bluejay.data.arrays import offsets_of
from bluejay.data.column import Column
from bluejay.data.header import Header
from bluejay.data.layered_text import LayeredText
from bluejay.data.morphemes import Analysis, Morpheme, with_kinds

_BEINGS = "dog girl boy bird goat friend hunter sister uncle horse cat weaver heron frog"
_THINGS = "boat basket stone drum pot net rope blanket spear bowl ladder mat bead paddle"
_PLACES = "house river garden village forest field cave market valley lake"
_TRANSITIVE = "pull lift paint want clean cook mend count borrow open kick need"
_INTRANSITIVE = "walk jump shout laugh wait work rest play climb cough"
_AFFIXES = {
    **{"PL": "lun", "1SG.POSS": "am", "2SG.POSS": "us", "ACC": "ka", "LOC": "ata", "ABL": "sun"},
    **{"NEG": "ma", "PST": "du", "FUT": "aso", "1SG": "am", "2SG": "us", "1PL": "ku", "3PL": "lun"},
}
"""Three of them have two meanings, which the stem tells apart."""
_PERSONS = {"1SG": "I", "2SG": "you", "1PL": "we", "3PL": "they"}
_OWNERS = {"": "the", "1SG.POSS": "my", "2SG.POSS": "your"}
_BACK, _FRONT = "aou", "eei"


def invented_text(sentences: int) -> LayeredText:
    """Always the same ones, with every word analysed."""
    speaker = _Speaker()
    said = [speaker.sentence() for _ in range(sentences)]
    analyses = [analysis for words, _ in said for analysis in words]
    return LayeredText.of(
        offsets_of([len(words) for words, _ in said]),
        [Header(translations=(("en", english),)) for _, english in said],
        form=Column.of([_spelled(analysis) for analysis in analyses]),
        morphemes=Column.of(analyses),
    )


class _Speaker:
    def __init__(self) -> None:
        self._random = Random(0)
        meanings = " ".join([_BEINGS, _THINGS, _PLACES, _TRANSITIVE, _INTRANSITIVE]).split()
        shapes = (product("ptkbsnhw", v, "lrmvn", v, ["", "t", "r"]) for v in (_BACK, "ei"))
        stems = self._random.sample(["".join(s) for each in shapes for s in each], len(meanings))
        self._forms = dict(zip(meanings, stems, strict=True)) | _AFFIXES

    def sentence(self) -> tuple[list[Analysis], str]:
        choose, words = self._random.choice, []
        if person := choose([*_PERSONS, "", "", "", "", "", ""]):
            subject = _PERSONS[person]
        else:
            noun, subject = self._noun(_BEINGS, "")
            words, person = [noun], "3PL" * any(m.gloss == "PL" for m in noun)
        rest, transitive = "", choose([True, True, False])
        if transitive:
            noun, english = self._noun(_THINGS, "ACC")
            words, rest = [*words, noun], f" {english}"
        if case := choose(["LOC", "LOC", "ABL", *[""] * 2 * transitive]):
            noun, english = self._noun(_PLACES, case)
            words, rest = [*words, noun], f"{rest} {'in' if case == 'LOC' else 'from'} {english}"
        verb = self._stem(_TRANSITIVE if transitive else _INTRANSITIVE)
        tense, negation = choose(["PST", "PST", "FUT"]), choose(["NEG", "", "", ""])
        auxiliary = ("did" if tense == "PST" else "will") + " not" * bool(negation)
        english = f"{subject} {f'{verb}ed' if auxiliary == 'did' else f'{auxiliary} {verb}'}{rest}."
        return [*words, self._word(negation, verb, tense, person)], english[0].upper() + english[1:]

    def _noun(self, meanings: str, case: str) -> tuple[Analysis, str]:
        noun, number = self._stem(meanings), self._random.choice(["PL", "", ""])
        owner = self._random.choice([*_OWNERS, "", ""])
        return self._word(noun, number, owner, case), f"{_OWNERS[owner]} {noun}{'s' * bool(number)}"

    def _stem(self, meanings: str) -> str:
        """By Zipf's law, so that some are first met in the sentences that are left to gloss."""
        listed = meanings.split()
        return self._random.choices(listed, [1 / rank for rank in range(1, len(listed) + 1)])[0]

    def _word(self, *glosses: str) -> Analysis:
        numbered = enumerate(filter(None, glosses))
        return with_kinds(
            tuple(Morpheme(self._forms[g], g, boundary="-" * bool(at)) for at, g in numbered)
        )


def _spelled(analysis: Analysis) -> str:
    """An affix loses its first vowel after a vowel, and has front vowels if the stem does."""
    word = ""
    for morpheme in analysis:
        elided = word.endswith(tuple(_BACK + _FRONT)) and morpheme.form[0] in _BACK
        word += morpheme.form[elided:]
    return word.translate(str.maketrans(_BACK, _FRONT)) if {*word} & {*_FRONT} else word
