"""What each kind of renaming does to a morph, and to the gloss and the tag of a word."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import regex

from bluejay.data import leipzig
from bluejay.data.column import BLANK
from bluejay.data.morpheme_list import IN_LABEL, Morph, folded
from bluejay.data.spelling import compose
from bluejay.data.universal_tags import as_xpos

_JOINERS = regex.compile(r"[\s._]+")
"""A dictionary's `go out` is a text's `go.out` or `go_out`."""


@dataclass(frozen=True)
class Renaming:
    """This one changes nothing."""

    old: str
    new: str

    @property
    def description(self) -> str:
        return f"renaming “{self.old}” to “{self.new}”"

    def morph(self, morph: Morph) -> Morph:
        return morph

    def listed(self, morph: Morph) -> Morph:
        """The same for one of a lexicon, which may be written in another style than the text's."""
        return self.morph(morph)

    def may_list(self, cell: str) -> bool:
        """A quick test: `listed` changes only a morph whose form, gloss or tag passes it."""
        return False

    def gloss(self, gloss: str) -> str:
        """What it makes of a word's gloss, unless it is limited to some morphemes."""
        return gloss

    def word_gloss(self, word: str, gloss: str, morphs: Sequence[Morph]) -> str:
        return gloss

    def tag(self, name: str) -> str:
        return name

    def tags(self, line: str) -> str:
        """Of several morphemes, as in `v:Subj-v`."""
        return _rejoined(line, [self.tag(part) for _, part in leipzig.cut(line)])

    def to_json(self) -> str:
        return json.dumps([type(self).__name__, *astuple(self)], ensure_ascii=False)

    @staticmethod
    def from_json(about: str) -> "Renaming":
        kind, old, new, more = json.loads(about)
        if kind == MorphemeRenaming.__name__:
            return MorphemeRenaming(old, new, tuple((Morph(*a), Morph(*b)) for a, b in more))
        if kind == LabelRenaming.__name__:
            return LabelRenaming(old, new, tuple(more))
        return TagRenaming(old, new, more)


@dataclass(frozen=True)
class LabelRenaming(Renaming):
    """Of a label or a run of labels, wherever it is a gloss or part of one."""

    forms: tuple[str, ...] = ()
    """If there are any, only the morphemes with these forms change. They are in small letters."""

    def morph(self, morph: Morph) -> Morph:
        if self.forms and folded(morph.form) not in self.forms:
            return morph
        return morph._replace(gloss=self.gloss(morph.gloss))

    def listed(self, morph: Morph) -> Morph:
        is_same = _loose(morph.gloss) == _loose(self.old)
        renamed = self.morph(morph._replace(gloss=self.old) if is_same else morph)
        return morph if renamed.gloss == self.old else renamed

    def may_list(self, cell: str) -> bool:
        return self._first_part in cell

    @cached_property
    def _first_part(self) -> str:
        return _JOINERS.split(self.old)[0]

    def gloss(self, gloss: str) -> str:
        return _replaced(self._pattern, self.new, gloss) if self.old in compose(gloss) else gloss

    def word_gloss(self, word: str, gloss: str, morphs: Sequence[Morph]) -> str:
        if not self.forms:
            return self.gloss(gloss)
        parts, forms = leipzig.cut(gloss), [morph.form for morph in morphs] or [word]
        if len(parts) != len(forms):
            return self.gloss(gloss) if any(folded(form) in self.forms for form in forms) else gloss
        pairs = zip(forms, parts, strict=True)
        return _rejoined(gloss, [self.morph(Morph(f, "", part)).gloss for f, (_, part) in pairs])

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        """If `go` becomes `go.up`, a `go.up` that is already there must not grow."""
        names = [self.new] * (self.old in self.new) + [self.old]
        return regex.compile(
            rf"(?<!{IN_LABEL})(?:{'|'.join(map(regex.escape, names))})(?!{IN_LABEL})"
        )


@dataclass(frozen=True)
class TagRenaming(Renaming):
    """Of a person's own name, also where it is part of an affix's tag such as `v>n` or `v:Subj`."""

    upos: str = BLANK
    """The UPOS that its words take, if the new name is of another kind than the old."""

    def morph(self, morph: Morph) -> Morph:
        return morph._replace(tag=self.tag(morph.tag))

    def tag(self, name: str) -> str:
        return name if name == BLANK else _replaced(self._pattern, self.new, name)

    def may_list(self, cell: str) -> bool:
        return self.old.partition("_")[0] in cell

    def kind_after(self, upos: str) -> str:
        return upos if BLANK in (upos, self.upos) else self.upos

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        name = r"[\s_]".join(map(regex.escape, self.old.split("_")))
        return regex.compile(rf"(?<![^>]){name}(?![^:>])")


@dataclass(frozen=True)
class MorphemeRenaming(Renaming):
    """`new` is the morpheme that it is merged with, or empty."""

    changes: tuple[tuple[Morph, Morph], ...]

    @property
    def description(self) -> str:
        merging = f"merging “{self.old}” with “{self.new}”"
        return merging if self.new else f"renaming the morpheme “{self.old}”"

    def morph(self, morph: Morph) -> Morph:
        return self._table.get(morph, morph)

    def listed(self, morph: Morph) -> Morph:
        for old, new in self._by_sense.get((folded(morph.form), _loose(morph.gloss)), ()):
            if BLANK in (old.homograph, morph.homograph) or old.homograph == morph.homograph:
                pairs = zip(Morph._fields, old, new, strict=True)
                cells: dict[str, Any] = {name: cell for name, was, cell in pairs if was != cell}
                # A lexicon has a stem's tag by its full name, and for an affix that of its words.
                if old.kind != "stem" and as_xpos(old.tag) != morph.tag:
                    cells.pop("tag", None)
                return morph._replace(**cells)
        return morph

    def may_list(self, cell: str) -> bool:
        return folded(cell) in self._forms

    def word_gloss(self, word: str, gloss: str, morphs: Sequence[Morph]) -> str:
        """The parts that repeat a morpheme's gloss follow it."""
        pairs = [(morph.gloss, self.morph(morph).gloss) for morph in morphs]
        if len(pairs) == 1 and pairs[0][0] == gloss != BLANK:
            return pairs[0][1]
        opening, gloss, closing = leipzig.edges(gloss)
        parts = [part for _, part in leipzig.cut(gloss)]
        changed = {old: new for old, new in pairs if new != old != BLANK}
        if len(parts) != len(pairs):
            if all(morph.gloss == BLANK for morph in morphs):  # it may be their own line
                forms = {folded(morph.form) for morph in morphs}
                found = (pair for pair in self.changes if folded(pair[0].form) in forms)
                changed = {a.gloss: b.gloss for a, b in found if b.gloss != a.gloss != BLANK}
            pairs = [(part, changed.get(part, part)) for part in parts]
        both = zip(parts, pairs, strict=True)
        parts = [new if old == own != BLANK else own for own, (old, new) in both]
        return opening + _rejoined(gloss, parts) + closing

    @cached_property
    def _table(self) -> dict[Morph, Morph]:
        return dict(self.changes)

    @cached_property
    def _forms(self) -> set[str]:
        return {form for form, _ in self._by_sense}

    @cached_property
    def _by_sense(self) -> dict[tuple[str, str], list[tuple[Morph, Morph]]]:
        found = dict[tuple[str, str], list[tuple[Morph, Morph]]]()
        for old, new in self.changes:
            found.setdefault((folded(old.form), _loose(old.gloss)), []).append((old, new))
        return found


def _replaced(pattern: "regex.Pattern[str]", new: str, cell: str) -> str:
    """A file may have decomposed what a person types composed."""
    replaced = pattern.sub(lambda _: new, composed := compose(cell))
    return cell if replaced == composed else replaced


def _loose(gloss: str) -> str:
    return _JOINERS.sub(" ", gloss)


def _rejoined(gloss: str, parts: Sequence[str]) -> str:
    marks, old = zip(*leipzig.cut(gloss), strict=True)
    return gloss if old == (*parts,) else "".join(map("".join, zip(marks, parts, strict=True)))
