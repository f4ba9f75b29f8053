"""From a person's labels and their lexicon to examples."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import compress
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
from bluejay.components.lesson import News
from bluejay.components.morphology.words import commonest
from bluejay.data import leipzig
from bluejay.data.arrays import Ints, offsets_of, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexicon import Lexicon
from bluejay.data.listed import listed_morphemes
from bluejay.data.morphemes import GAP, Analysis, Morpheme, plain_line, with_kinds
from bluejay.engine.keys import ALL

MOST_MORPHEMES = 24
_SIDES = dict.fromkeys(("prefix", "infix", "proclitic"), BEFORE) | {
    "suffix": AFTER,
    "enclitic": AFTER,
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
    listed = _with_glosses([*_with_copies(listed), *(_listed(lexicon, listed) if lexicon else ())])
    # Folds are runs of sentences, since the words to be guessed are mostly in other texts.
    before = offsets_of(example >= 0)
    fold = np.minimum(before[text.offsets[:-1]] * FOLDS // max(before[-1], 1), FOLDS - 1)
    inside = np.zeros((len(listed) + 1, FOLDS + 1))
    np.add.at(inside, (example, fold[row_of_each(text.offsets)]), 1)
    others = (each for each in labels.take(example < 0) if each.gloss != BLANK)
    glosses = commonest((letters_of(each.word), each.gloss, 1) for each in others)
    tokens = (inside.sum(axis=1, keepdims=True) - inside)[:-1]
    return Gathered(Examples(listed, tokens, glosses), example, fold)


def regather(examples: Examples, news: News) -> Examples:
    """The examples of the text as it is now. The news counts as part of the last fold."""
    change = Counter(labels_of(news.added))
    change.subtract(labels_of(news.removed))
    labels = [each for each, count in change.items() if count]
    kept = np.flatnonzero(examples.source != LISTED)
    listed = [examples.listed[at] for at in kept.tolist()]
    uncut = any(each.gloss != BLANK and not each.analysis for each in labels)
    found = examples_of(labels, uncut and share_of_lines([*listed, *labels]) >= 0.5, listed)
    copied = {u.gloss for u in examples.analyses.units.values if u.form == processes.COPY}
    changed = _with_copies([*filter(None, found)], copied)
    counts = [change[each] for each, example in zip(labels, found, strict=True) if example]

    def identity(example: Example) -> Hashable:  # our own cut of a word may differ between runs
        return example.word, example.gloss, example.source != UNCUT and example.analysis

    words, outside_last_fold = {e.word for e in changed}, np.arange(FOLDS + 1) != FOLDS - 1
    numbers = {identity(e): at for at, e in enumerate(listed) if e.word in words}
    tokens = np.vstack([examples.tokens[kept], np.zeros((len(changed), FOLDS + 1))])
    for at, (example, count) in enumerate(zip(changed, counts, strict=True), len(listed)):
        tokens[numbers.setdefault(identity(example), at)] += count * outside_last_fold
    tokens = tokens.clip(0, tokens[:, [ALL]])
    remaining = tokens[:, ALL] > 0
    listed = list(compress([*listed, *changed], remaining.tolist()))
    known = {e: e for e in examples.listed if e.source == LISTED}  # `Wording` goes by identity
    entries = [known.get(entry, entry) for entry in _listed(news.lexicon, listed)]
    tokens = np.vstack([tokens[remaining], np.zeros((len(entries), FOLDS + 1))])

    glosses = dict(examples.word_glosses)
    others = (e for e, own in zip(labels, found, strict=True) if not own and e.gloss != BLANK)
    for each in sorted(others, key=change.__getitem__):
        glosses.pop(letters_of(each.word), None)
        glosses |= {letters_of(each.word): each.gloss} if change[each] > 0 else {}
    return Examples(_with_glosses([*listed, *entries]), tokens, glosses)


def examples_of(
    labels: Sequence[Labels], from_glosses: bool, earlier: Sequence[Example] = ()
) -> list[Example | None]:
    """None where the labels give no analysis. A word with no breaks is cut to fit its glosses."""
    by_forms, by_glosses = dict[Labels, Labelled](), dict[Labels, Labelled]()
    analyses = [each.analysis for each in labels]
    analyses += [example.analysis for example in earlier if example.source == GIVEN]
    glosses = {morpheme.gloss for analysis in analyses for morpheme in analysis}
    # Where most words are cut, a gloss such as `they.dragged` does not say that its word is whole.
    mostly_cut = sum(map(bool, analyses)) > sum(e.gloss != BLANK and not e.analysis for e in labels)
    for each in labels:
        word = letters_of(each.word)
        analysis = each.analysis or _of_gloss(each.gloss) * from_glosses
        if mostly_cut and not (each.analysis or analysis[1:] or each.gloss in glosses):
            continue
        if not 0 < len(analysis) <= MOST_MORPHEMES or len(word) > LONGEST_WORD:
            continue
        if all(m.form != BLANK for m in analysis):
            forms = _forms_to_cut_by(processes.unfolded(analysis, each.word))
            moved = processes.respellings(
                word, dict.fromkeys(processes.infixes_in(forms), len(word))
            )
            word = min([word, *moved], key=partial(Indel.distance, "".join(forms)))
            by_forms[each] = word, forms
        elif len(analysis) <= len(word) and any(m.gloss != BLANK for m in analysis):
            by_glosses[each] = word, tuple(m.gloss for m in analysis)

    found, words = dict[Labels, Example](), list(dict.fromkeys(by_forms.values()))
    pieces = dict(zip(words, cut_by_forms(words), strict=True))
    for each, labelled in by_forms.items():
        apart = processes.unfolded(each.analysis, each.word)
        cut = zip(pieces[labelled], apart, strict=True)
        units = tuple(Unit(piece, processes.form_of(m), m.gloss) for piece, m in cut)
        found[each] = Example(*each, units, sides_of(apart), GIVEN)

    by_hand = (e for e in (*earlier, *found.values()) if by_glosses)
    known = {
        (u.piece, u.gloss): u.form for e in by_hand for u in e.units if processes.is_plain(u.form)
    }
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


def _forms_to_cut_by(analysis: Analysis) -> tuple[str, ...]:
    return tuple(m.form if _is_label(m, analysis) else processes.form_of(m) for m in analysis)


def _is_label(morpheme: Morpheme, analysis: Analysis) -> bool:
    """Whether its form is such as `RED`, which some write for any reduplicant."""
    form = morpheme.form
    in_capitals = len(form) > 2 and form.isupper() and form.isalpha()
    return in_capitals and morpheme.kind != "stem" and any(m.form.islower() for m in analysis)


def _of_gloss(gloss: str) -> Analysis:
    cells = leipzig.cut(leipzig.edges(gloss)[1]) if gloss != BLANK else []
    return tuple(Morpheme(BLANK, BLANK if c == GAP else c, boundary=mark) for mark, c in cells)


def _with_copies(examples: Sequence[Example], known: Iterable[str] = ()) -> list[Example]:
    """A reduplicant has the form `COPY`. It shows by a `~`, or by a gloss with many such forms."""
    slots = [_copies(example) for example in examples]
    copied, others = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    marked = set(known)
    for example, copies in zip(examples, slots, strict=True):
        marked.update(example.units[at].gloss for at in copies if copies[at])
        for at, unit in enumerate(example.units):
            if example.sides[at] != STEM and unit.gloss != BLANK:
                (copied if at in copies else others)[unit.gloss].add(
                    unit.piece if at in copies else unit.form
                )
    marked |= {gloss for gloss, forms in copied.items() if len(forms) > max(len(others[gloss]), 1)}
    marked.discard(BLANK)
    found = []
    for example, copies in zip(examples, slots, strict=True):
        units = list(example.units)
        for at, has_tilde in copies.items():
            if has_tilde or units[at].gloss in marked:
                units[at] = units[at]._replace(form=processes.COPY)
        found.append(example._replace(units=tuple(units)))
    return found


def _copies(example: Example) -> dict[int, bool]:
    """The places of the affixes that may be reduplicants, and whether each is joined by `~`."""
    units, found = example.units, {}
    for at, unit in enumerate(units):
        if example.sides[at] == STEM or not processes.is_copy(units, at):
            continue
        morphemes, glosses = example.morphemes, [each.gloss for each in units]
        has_tilde = any(morpheme.boundary == "~" for morpheme in morphemes[at : at + 2])
        is_spelled = unit.piece.strip(leipzig.BOUNDARIES) == unit.form
        # One that is glossed as its stem is that stem again.
        is_stem = unit.gloss != BLANK and unit.gloss == glosses[example.sides.index(STEM)]
        if (is_spelled or _is_label(morphemes[at], morphemes)) and not is_stem:
            found[at] = has_tilde
    return found


def _with_glosses(examples: Sequence[Example]) -> list[Example]:
    """A form with no gloss has its commonest."""
    units = [unit for example in examples for unit in example.units]
    bare = {unit.form for unit in units if unit.gloss == BLANK}
    usual = commonest((u.form, u.gloss, 1) for u in units if u.form in bare and u.gloss != BLANK)
    if not usual:
        return list(examples)

    def glossed(unit: Unit) -> Unit:
        return unit._replace(gloss=usual.get(unit.form, BLANK)) if unit.gloss == BLANK else unit

    return [
        e._replace(
            units=tuple(map(glossed, e.units)), source=UNGLOSSED if e.source == GIVEN else e.source
        )
        if any(unit.gloss == BLANK and unit.form in usual for unit in e.units)
        else e
        for e in examples
    ]


def _listed(lexicon: Lexicon, examples: Sequence[Example]) -> Iterator[Example]:
    in_use = [unit.gloss for example in examples for unit in example.units]
    for morpheme, kind in listed_morphemes(lexicon, in_use):
        if 0 < len(morpheme.form) <= LONGEST_WORD and " " not in morpheme.form:
            form = processes.form_of(morpheme)
            unit = Unit("" if morpheme.form in leipzig.ZEROS else form, form, morpheme.gloss)
            yield Example("", (morpheme,), BLANK, (unit,), (_SIDES.get(kind, STEM),), LISTED)
