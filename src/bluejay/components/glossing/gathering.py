"""From a person's labels and their lexicon to examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from bluejay.components.glossing import processes
from bluejay.components.glossing.analyses import LONGEST_WORD, Unit, as_written, letters_of
from bluejay.components.glossing.cutting import Labelled, cut_by_forms, cut_by_glosses
from bluejay.components.glossing.examples import (
    AFTER,
    BEFORE,
    FOLDS,
    GIVEN,
    LISTED,
    STEM,
    UNCUT,
    UNGLOSSED,
    Example,
    Examples,
    sides_of,
)
from bluejay.components.morphology.words import commonest
from bluejay.data import leipzig
from bluejay.data.arrays import Ints, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import GAP, Analysis, Kind, Morpheme, plain_line, with_kinds

MOST_MORPHEMES = 24
_KINDS: dict[str, tuple[Kind, int]] = {
    "prefix": ("prefix", BEFORE),
    "infix": ("infix", BEFORE),
    "proclitic": ("clitic", BEFORE),
    "suffix": ("suffix", AFTER),
    "enclitic": ("clitic", AFTER),
}


class Labels(NamedTuple):
    word: str
    analysis: Analysis
    gloss: str


class Gathered(NamedTuple):
    examples: Examples
    example: Ints
    """By word of the text, or -1."""
    fold: Ints
    """By sentence."""


def labels_of(text: LayeredText) -> Column[Labels]:
    pairs = text.form.combine(text.morphemes, lambda *pair: pair)
    return pairs.combine(text.gloss, lambda pair, gloss: Labels(pair[0], pair[1], gloss)).compact()


def share_of_lines(labels: Sequence[Labels | Example]) -> float:
    """How many of this person's word glosses are those of the morphemes, as `go-PST` is."""
    both = (each for each in labels if each.gloss != BLANK and each.analysis[1:])
    votes = Counter(plain_line(each.analysis) == each.gloss for each in both)
    return (votes[True] + 1) / (votes.total() + 1)


def gather(text: LayeredText, lexicon: Lexicon | None) -> Gathered:
    labels = labels_of(text)
    found = examples_of(labels.values, share_of_lines(labels.values) >= 0.5)
    listed = [example for example in found if example]
    numbers = np.array([example is not None for example in found])
    example = np.where(numbers, numbers.cumsum() - 1, -1)[labels.codes]
    listed = _with_glosses([*listed, *(_listed(lexicon, listed) if lexicon else ())])
    # Folds are runs of sentences, since the words to be guessed are mostly in other texts.
    before = offsets_of(example >= 0)
    fold = np.minimum(before[text.offsets[:-1]] * FOLDS // max(before[-1], 1), FOLDS - 1)
    inside = np.zeros((len(listed) + 1, FOLDS + 1))
    np.add.at(inside, (example, fold[row_of_each(text.offsets)]), 1)
    return Gathered(
        Examples(listed, (inside.sum(axis=1, keepdims=True) - inside)[:-1]), example, fold
    )


def examples_of(
    labels: Sequence[Labels], from_glosses: bool, earlier: Sequence[Example] = ()
) -> list[Example | None]:
    """None where the labels give no analysis. A word with no breaks is cut to fit its glosses."""
    by_forms, by_glosses = dict[Labels, Labelled](), dict[Labels, Labelled]()
    for each in labels:
        word, analysis = (
            letters_of(each.word),
            each.analysis or _of_gloss(each.gloss) * from_glosses,
        )
        if not 0 < len(analysis) <= MOST_MORPHEMES or len(word) > LONGEST_WORD:
            continue
        if all(m.form != BLANK for m in analysis):
            forms = tuple(map(processes.form_of, processes.unfolded(analysis)))
            moved = processes.respellings(word, processes.infixes_in(forms))
            word = min([word, *moved], key=partial(Indel.distance, "".join(forms)))
            by_forms[each] = word, forms
        elif len(analysis) <= len(word) and any(m.gloss != BLANK for m in analysis):
            by_glosses[each] = word, tuple(m.gloss for m in analysis)

    found, words = dict[Labels, Example](), list(dict.fromkeys(by_forms.values()))
    pieces = dict(zip(words, cut_by_forms(words), strict=True))
    for each, labelled in by_forms.items():
        apart = processes.unfolded(each.analysis)
        units = tuple(map(Unit, pieces[labelled], labelled[1], (m.gloss for m in apart)))
        found[each] = Example(*each, units, sides_of(apart), GIVEN)

    cut = (e for e in (*earlier, *found.values()) if by_glosses)
    known = {(u.piece, u.gloss): u.form for e in cut for u in e.units if u.form.isprintable()}
    words = list(dict.fromkeys(by_glosses.values()))
    pieces = dict(zip(words, cut_by_glosses(words, known), strict=True))
    for each, labelled in by_glosses.items():
        pairs = zip(pieces[labelled], labelled[1], strict=True)
        units = tuple(
            Unit(piece, known.get((piece, gloss), piece), gloss) for piece, gloss in pairs
        )
        cells = zip(each.analysis or _of_gloss(each.gloss), units, strict=True)
        analysis = with_kinds(
            tuple(m._replace(form=as_written(u.form, each.word)) for m, u in cells)
        )
        found[each] = Example(each.word, analysis, each.gloss, units, sides_of(analysis), UNCUT)
    return [found.get(each) for each in labels]


def _of_gloss(gloss: str) -> Analysis:
    cells = leipzig.cut(leipzig.edges(gloss)[1]) if gloss != BLANK else []
    return tuple(Morpheme(BLANK, BLANK if c == GAP else c, boundary=mark) for mark, c in cells)


def _with_glosses(examples: Sequence[Example]) -> list[Example]:
    """A form with no gloss has its commonest, and the form of a reduplicant is `COPY`."""
    usual = commonest(
        (unit.form, unit.gloss, 1) for e in examples for unit in e.units if unit.gloss != BLANK
    )
    copied, others = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for example in examples:
        for at, unit in enumerate(example.units):
            if example.sides[at] != STEM and example.source != LISTED and unit.gloss != BLANK:
                is_copy = unit.piece == unit.form and processes.is_copy(example.units, at)
                (copied if is_copy else others)[unit.gloss].add(unit.form)
    pairs = (pair for example in examples for pair in pairwise(example.analysis))
    marked = {m.gloss for pair in pairs if pair[1].boundary == "~" for m in pair}
    copying = {
        gloss
        for gloss, forms in copied.items()
        if gloss in marked or len(forms) > max(len(others[gloss]), 1)
    }
    found = []
    for example in examples:
        units = example.units
        if any(unit.gloss == BLANK and unit.form in usual for unit in units):
            filled = (
                u._replace(gloss=usual.get(u.form, BLANK)) if u.gloss == BLANK else u for u in units
            )
            source = UNGLOSSED if example.source == GIVEN else example.source
            example = example._replace(units=(units := tuple(filled)), source=source)
        if any(unit.gloss in copying for unit in units):
            example = example._replace(units=processes.with_copies(units, copying))
        found.append(example)
    return found


def _listed(lexicon: Lexicon, examples: Sequence[Example]) -> Iterator[Example]:
    """Each allomorph in each sense. A gloss of several words is joined as this person does it."""
    marks = Counter(
        mark for e in examples for u in e.units for mark in " ._" if mark in u.gloss[1:]
    )
    joiner = max(". _", key=marks.__getitem__)
    known = {unit.gloss for example in examples for unit in example.units}
    for lexeme in _lexemes(lexicon):
        for allomorph in lexeme.allomorphs:
            kind, side = _KINDS.get(allomorph.kind, ("stem", STEM))
            for sense in lexeme.senses or [Sense((), ())]:
                # A sense has a gloss in each of several languages, and the texts use one of them.
                gloss = min(sense.glosses, key=lambda gloss: gloss not in known, default=BLANK)
                morpheme = Morpheme(
                    allomorph.form,
                    gloss if gloss in known else joiner.join(gloss.split()) or BLANK,
                    next(iter(sense.tags), BLANK),
                    kind,
                    "=" * (kind == "clitic"),
                    headword=lexeme.headword or BLANK,
                    homograph=lexeme.homograph or BLANK,
                )
                if 0 < len(allomorph.form) <= LONGEST_WORD and " " not in allomorph.form:
                    form = processes.form_of(morpheme)
                    unit = Unit(
                        "" if allomorph.form in leipzig.ZEROS else form, form, morpheme.gloss
                    )
                    yield Example("", (morpheme,), BLANK, (unit,), (side,), LISTED)


def _lexemes(lexicon: Lexicon) -> Iterator[Lexeme]:
    """A spreadsheet has none, but its glossed forms serve as well."""
    yield from lexicon.lexemes
    for written, glosses in () if lexicon.lexemes else lexicon.glosses.items():
        before, form, after = leipzig.edges(written)
        kinds = {"-|": "suffix", "|-": "prefix", "=|": "enclitic", "|=": "proclitic"}
        senses = tuple(Sense((gloss,), lexicon.entries.get(form, ())) for gloss in glosses)
        yield Lexeme("", "", (Allomorph(form, kinds.get(f"{before}|{after}", "stem")),), senses)
