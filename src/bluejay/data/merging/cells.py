"""Which side's label each word gets, when all versions have the same words."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from bluejay.data import labels, morphemes, provenance, trees
from bluejay.data.arrays import Bools, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.disagreements import Disagreement
from bluejay.data.labels import REPEATS, UNITS, shown_analysis
from bluejay.data.layered_text import ARCS, LayeredText
from bluejay.data.merging.side import shown_carried
from bluejay.data.morphemes import GUESSABLE, LINES, Analysis, Morpheme
from bluejay.data.tag_names import guess_upos

Value = TypeVar("Value", bound=Hashable)

_FOLLOWERS = {"featureless": "feats", "everywhere": "xpos"} | dict.fromkeys(LINES, "morphemes")


class Outcome(NamedTuple):
    text: LayeredText
    disagreements: list[Disagreement]
    changed: Bools
    """The words that differ from ours."""


def chosen(base: Value, ours: Value, theirs: Value) -> tuple[Value, bool]:
    """A change on one side wins, and a label outlasts its removal. With whether they clash."""
    if ours == base or (not ours and theirs != base):
        return theirs, False
    return ours, bool(theirs) and theirs not in (ours, base)


def _choice(base: Column[Any], ours: Column[Any], theirs: Column[Any]) -> tuple[Bools, Bools]:
    """`chosen` for each word: where theirs replaces ours, and where they clash."""
    has_ours, has_theirs = (own.test(lambda v: v and v != BLANK) for own in (ours, theirs))
    is_new = ~theirs.equals(base) & ~theirs.equals(ours)
    takes = is_new & (ours.equals(base) | ~has_ours)
    return takes, is_new & has_theirs & ~takes


class CellMerge:
    """The texts are the base, ours and theirs."""

    def __init__(self, texts: Sequence[LayeredText], reworded: Bools) -> None:
        self.texts, self.own = texts, [labels.persons_labels(text) for text in texts]
        self.shown = {unit: [labels.shown(own, unit) for own in self.own] for unit in UNITS}
        self._reworded = reworded
        self._takes: dict[str, Bools] = {}
        self._clashes: dict[str, Bools] = {}
        self._others = {unit: own[2] for unit, own in self.shown.items()}

    def run(self) -> Outcome:
        for unit, layers in UNITS.items():
            takes, self._clashes[unit] = _choice(*self.shown[unit])
            self._takes |= dict.fromkeys(layers, takes)
        self._by_cell("tag", self._misnamed)
        self._by_cell("head", self._misattached)
        self._keep_our_trees()
        self._choose_guesses()
        guessed = (provenance.status(own, "form") == provenance.GUESSED for own in self.texts)
        self._takes["form"] = _choice(*map(Column.flags, guessed))[0]
        self._takes["spacing"] = _choice(*(own.spacing.map(repr) for own in self.texts))[0]
        found = list[Disagreement]()
        for layer in "deps", "rejected":
            cells = [shown_carried(own, layer) for own in self.texts]
            self._takes[layer], clashes = _choice(*cells)
            found += _listed(self.texts[1], layer, clashes, cells[1], cells[2])
        text = self._with_repeats(self._with_joint_analyses(self._taken()))
        text, lost_arcs = self._without_impossible_arcs(text)
        text, rival_notes = self._with_notes(text)
        ours, own = self.texts[1], labels.persons_labels(text)
        changed = np.any([*self._takes.values(), ~text.notes.equals(ours.notes)], axis=0)
        found += [*lost_arcs, *rival_notes, *self._word_tag_clashes()]
        for unit, clashes in self._clashes.items():
            kept = labels.shown(own, unit)
            changed |= ~kept.equals(self.shown[unit][1])
            found += _listed(text, unit, clashes, kept, self._others[unit])
        return Outcome(text, found, changed)

    def _by_cell(self, unit: str, misfits: Callable[[Column, Column], Bools]) -> None:
        """Where both changed a pair of cells, each may have changed another one of them."""
        layers, clashes = UNITS[unit], self._clashes[unit]
        if not clashes.any():
            return
        choices = [_choice(*(own.layer(layer) for own in self.own)) for layer in layers]
        first, second = (takes for takes, _ in choices)
        fits = clashes & ~choices[0][1] & ~choices[1][1]
        cells = [
            self.own[2].layer(layer).where(takes, self.own[1].layer(layer))
            for layer, takes in zip(layers, (first, second), strict=True)
        ]
        is_held = [
            cells[0].equals(own.layer(layers[0])) & cells[1].equals(own.layer(layers[1]))
            for own in self.own[1:]
        ]
        odd = fits & ~is_held[0] & ~is_held[1] & misfits(*cells)
        # A name that was corrected wins over the UPOS that went with the old name.
        renamed = odd & second & self.own[0].xpos.annotated & (unit == "tag")
        for layer, takes in zip(layers, (first, second), strict=True):
            self._takes[layer] = self._takes[layer] | (takes & fits & ~odd) | renamed
        self._clashes[unit] = clashes & ~fits | odd
        self._others[unit] = self.shown[unit][1].where(renamed, self._others[unit])

    def _misnamed(self, upos: Column, xpos: Column) -> Bools:
        """Where a tag name is known to be no kind of its UPOS, or has replaced another name."""
        pairs = (text.upos.combine(text.xpos, lambda *pair: pair) for text in self.texts[1:])
        known = {pair for column in pairs for pair in column.values if BLANK not in pair}
        kinds = upos.combine(xpos, lambda *pair: pair in known or guess_upos(pair[1]) == pair[0])
        names = {name for _, name in known}
        is_known = xpos.test(lambda name: name in names or guess_upos(name))
        doubted = (is_known | self.own[0].xpos.annotated) & upos.annotated & xpos.annotated
        return doubted & ~kinds.array(bool)

    def _misattached(self, head: Column, deprel: Column) -> Bools:
        """Where a relation was named with another head in mind."""
        meant = (own.head.annotated & ~own.head.equals(head) for own in self.own[1:])
        return np.any(list(meant), axis=0) & deprel.annotated

    def _keep_our_trees(self) -> None:
        """Arcs of theirs give way if, with ours, they would make a cycle or a second root."""
        ours, theirs = self.own[1:]
        takes, offsets = self._takes["head"], ours.offsets
        if takes.any():
            heads = np.where(takes, theirs.heads, ours.heads)
            mixed = ours.any_word(heads != theirs.heads)
            faulty = ours.by_word(ours.any_word(trees.impossible_heads(heads, offsets)) & mixed)
            cyclic = trees.depths(trees.parents_of(heads, offsets)) < 0
            yields = takes & faulty & (cyclic | (heads == 0))
            self._takes |= {layer: self._takes[layer] & ~yields for layer in ARCS}
            self._clashes["head"] |= yields

    def _choose_guesses(self) -> None:
        """Where people agree or are silent, the newer guess wins. Elsewhere it follows them."""
        for unit, layers in UNITS.items():
            base, ours, theirs = (_with_guesses(text, unit) for text in self.texts)
            newer = _choice(base, ours, theirs)[0] & theirs.test(bool)
            if unit == "tag":  # the tag of a word everywhere is no guess
                marks = [text.everywhere.array(bool) for text in self.texts]
                newer = np.where(marks[1] == marks[2], newer, marks[0] != marks[2])
            if unit == "gloss":
                decided = ~self.shown["morphemes"][1].equals(self.shown["morphemes"][2])
                follows = self._takes["morphemes"] & ~ours.equals(theirs)
                newer = np.where(decided, follows, newer)
            agreed = self.shown[unit][1].equals(self.shown[unit][2])
            self._takes |= {layer: self._takes[layer] | (newer & agreed) for layer in layers}

    def _taken(self) -> LayeredText:
        ours, theirs = self.texts[1:]
        takes = self._takes | {name: self._takes[layer] for name, layer in _FOLLOWERS.items()}
        layers: dict[str, Any] = {
            name: theirs.layer(name).where(words, ours.layer(name))
            for name, words in takes.items()
            if name == "morphemes" or name not in LINES
        }
        for kind in "guesses", "confidences", "sources":
            layers[kind] = {
                name: theirs.record(kind, name).where(takes[name], ours.record(kind, name))
                for name in {**getattr(ours, kind), **getattr(theirs, kind)}
            }
        return ours.with_layers(layers)

    def _with_joint_analyses(self, text: LayeredText) -> LayeredText:
        """Where a word is cut alike, each cell of each morpheme is merged by itself."""
        kept, others = dict[int, Analysis](), dict[int, str]()
        for at in np.flatnonzero(clashes := self._clashes["morphemes"]).tolist():
            base, ours, theirs = (own.morphemes[at] for own in self.own)
            if _are_cut_alike(ours, theirs):
                base = base if _are_cut_alike(base, ours) else (Morpheme(BLANK),) * len(ours)
                joint = tuple(map(_joint_morpheme, base, ours, theirs))
                others[at] = shown_analysis(tuple(map(_joint_morpheme, base, theirs, ours)))
                clashes[at] = shown_analysis(joint) != others[at]
                kept |= {at: joint} if joint != ours else {}
        self._others["morphemes"] = self._others["morphemes"].with_cells(others)
        words = np.isin(np.arange(len(text.form)), list(kept))
        analyses = text.morphemes.with_cells(kept)
        return provenance.with_given_analyses(text, words, analyses) if kept else text

    def _with_repeats(self, text: LayeredText) -> LayeredText:
        """A gloss or lemma that only repeated a side's morphemes repeats the merged ones."""
        given = text.morphemes.map(morphemes.given_part)
        analysis = given.map(shown_analysis)
        for layer, said in REPEATS.items():
            cells, repeats, is_held = text.layer(layer), [], np.zeros(len(given), bool)
            for own, shown in zip(self.own[1:], self.shown["morphemes"][1:], strict=True):
                label = own.layer(layer)
                repeats.append(label.annotated & label.equals(own.morphemes.map(said)))
                is_held |= label.equals(cells) & shown.equals(analysis)
            stale = np.where(self._takes[layer], repeats[1], repeats[0]) & ~is_held
            stale &= (new := given.map(said)).annotated
            text = provenance.with_given(text, layer, stale, new) if stale.any() else text
            self._clashes[layer] &= ~(repeats[0] & repeats[1])
        return text

    def _without_impossible_arcs(self, text: LayeredText) -> tuple[LayeredText, list[Disagreement]]:
        """Joining sentences, or two people's arcs, may leave no tree. Guesses give way first."""
        mixed = self._reworded | np.all(
            [text.any_word(text.heads != side.heads) for side in self.texts[1:]], axis=0
        )
        faulty = text.by_word(
            mixed & text.any_word(trees.impossible_heads(text.heads, text.offsets))
        )
        if not faulty.any():
            return text, []
        for layer in ARCS:
            guessed = provenance.status(text, layer) == provenance.GUESSED
            text = provenance.blanked(text, [layer], faulty & guessed)
        lost = faulty & trees.impossible_heads(text.heads, text.offsets)
        blank = Column.filled(len(lost), "")
        found = list(_listed(text, "head", lost, blank, labels.shown(text, "head")))
        return provenance.blanked(text, ARCS, lost), found

    def _with_notes(self, text: LayeredText) -> tuple[LayeredText, list[Disagreement]]:
        """What else the files say of a word, key by key."""
        base, ours, theirs = (own.notes for own in self.texts)
        takes, clashes = _choice(base, ours, theirs)
        kept, others = dict[int, tuple[str, ...]](), dict[int, str]()
        for at in np.flatnonzero(clashes).tolist():
            said = [
                {note.partition("=")[0]: note for note in own[at]} for own in (base, ours, theirs)
            ]
            found = {k: chosen(*(own.get(k, "") for own in said)) for k in said[1] | said[2]}
            kept[at] = tuple(note for note, _ in found.values() if note)
            others[at] = "|".join(said[2][key] for key, (_, clash) in found.items() if clash)
        notes = theirs.where(takes, ours).with_cells(kept)
        rivals = Column.filled(len(notes), "").with_cells(others)
        found_all = _listed(text, "notes", rivals.test(bool), notes.map("|".join), rivals)
        return replace(text, notes=notes), list(found_all)

    def _word_tag_clashes(self) -> Iterator[Disagreement]:
        """Once for each word that the two have tagged otherwise everywhere."""
        base, ours, theirs = (
            text.upos.combine(text.xpos, labels.shown_tag).only(text.everywhere.array(bool), "")
            for text in self.texts
        )
        found = _listed(self.texts[1], "everywhere", _choice(base, ours, theirs)[1], ours, theirs)
        return reversed({own.form.casefold(): own for own in reversed(list(found))}.values())


def _with_guesses(text: LayeredText, unit: str) -> Column[Any]:
    """A word's cells, whoever filled them, for comparing. Empty if all are blank."""
    if unit == "morphemes":
        return text.morphemes.map(
            lambda own: own and (shown_analysis(own), *(m.guessed & m.filled for m in own))
        )
    first, *second = (text.layer(layer).map(lambda v: v * (v != BLANK)) for layer in UNITS[unit])
    return first.combine(second[0], lambda *both: both * any(both)) if second else first


def _listed(
    text: LayeredText, layer: str, words: Bools, kept: Column, other: Column
) -> Iterator[Disagreement]:
    if words.any():
        rows = row_of_each(text.offsets)
        for at in np.flatnonzero(words).tolist():
            place = rows.item(at), at - text.offsets.item(rows[at]), text.form[at]
            yield Disagreement(*place, layer, kept[at], other[at])


def _are_cut_alike(first: Analysis, second: Analysis) -> bool:
    forms = {morphemes.line(own, "form") for own in (first, second)}
    return len(first) == len(second) and len(forms - {BLANK}) < 2


def _joint_morpheme(base: Morpheme, ours: Morpheme, theirs: Morpheme) -> Morpheme:
    def said(morpheme: Morpheme, cell: str) -> tuple[str, ...]:
        cells = getattr(morpheme, cell), *[morpheme.homograph] * (cell == "headword")
        return cells * (cells[0] != BLANK)

    kept = {
        cell
        for cell in GUESSABLE
        if chosen(*(said(own, cell) for own in (base, ours, theirs)))[0] == said(ours, cell)
    }
    return ours.only(kept, theirs)
