"""The morphemes that a lexicon lists, as they would stand in a text."""

from collections import Counter
from collections.abc import Collection, Iterator

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import Kind, Morpheme

_KINDS: dict[str, Kind] = {
    "prefix": "prefix",
    "infix": "infix",
    "proclitic": "clitic",
    "suffix": "suffix",
    "enclitic": "clitic",
}


def listed_morphemes(lexicon: Lexicon, in_use: Collection[str]) -> Iterator[tuple[Morpheme, str]]:
    """Each allomorph in each sense, with the dictionary's name for its kind.

    A gloss of several words is joined as in the glosses that the texts have `in_use`.
    """
    marks = Counter(mark for gloss in in_use for mark in " ._" if mark in gloss[1:])
    joiner, known = max(". _", key=marks.__getitem__), set(in_use)
    for lexeme in _lexemes(lexicon):
        for allomorph in lexeme.allomorphs:
            kind = _KINDS.get(allomorph.kind, "stem")
            for sense in lexeme.senses or [Sense((), ())]:
                # A sense has a gloss in each of several languages, and the texts use one of them.
                gloss = min(sense.glosses, key=lambda gloss: gloss not in known, default=BLANK)
                morpheme = Morpheme(
                    allomorph.form,
                    gloss if gloss in known else joiner.join(gloss.split()) or BLANK,
                    next(iter(sense.tags), BLANK),
                    kind,
                    "=" * (kind == "clitic"),
                    headword=leipzig.edges(lexeme.headword.lstrip("*"))[1] or BLANK,
                    homograph=lexeme.homograph or BLANK,
                )
                yield morpheme, allomorph.kind


def _lexemes(lexicon: Lexicon) -> Iterator[Lexeme]:
    """A spreadsheet has none, but its glossed forms serve as well.

    A form that is glossed as a dictionary's entry is taken for its citation form or its plural.
    """
    yield from lexicon.lexemes
    listed = {gloss for lexeme in lexicon.lexemes for s in lexeme.senses for gloss in s.glosses}
    for written, glosses in lexicon.glosses.items():
        if not listed.isdisjoint(glosses):
            continue
        before, form, after = leipzig.edges(written)
        kinds = {"-|": "suffix", "|-": "prefix", "=|": "enclitic", "|=": "proclitic"}
        if all(map(leipzig.is_grammatical, glosses)):
            kinds["-|-"] = "infix"
        tags = lexicon.entries.get(form) or lexicon.stems.get(form, ())
        senses = tuple(Sense((gloss,), tags) for gloss in glosses)
        yield Lexeme("", "", (Allomorph(form, kinds.get(f"{before}|{after}", "stem")),), senses)
