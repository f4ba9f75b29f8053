"""The morphemes, gloss labels and tag names of a text, with a person's uses and guesses apart."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import regex

from bluejay.data import leipzig, provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.lexeme import Allomorph, Lexeme, Sense
from bluejay.data.morphemes import GAP, Analysis, Guessable, Unaligned, stem_of
from bluejay.data.provenance import GUESSED
from bluejay.data.spelling import compose, fold_case
from bluejay.data.universal_tags import UPOS, as_xpos

IN_LABEL = r"[^\s.\-=~:;,\\/<>‹›⟨⟩()\[\]+]"
"""Anything else parts the labels of a gloss. `go_out` is one (Leipzig rule 4A)."""
_LABEL = regex.compile(f"{IN_LABEL}+")

folded = lru_cache(maxsize=1 << 17)(fold_case)


class Morph(NamedTuple):
    """A morpheme's cells, apart from the word that it is in and from whose they are."""

    form: str
    kind: str
    """As `Allomorph` has it. Empty if it cannot be told."""
    gloss: str = BLANK
    tag: str = BLANK
    headword: str = BLANK
    homograph: str = BLANK


@lru_cache(maxsize=1 << 17)
def morphs_of(analysis: Analysis) -> tuple[Morph, ...]:
    stem, found, is_past = stem_of(analysis), [], False
    for m in analysis:
        kind: str = m.kind or ""
        if kind in ("clitic", "zero"):
            leans_back = bool(m.boundary) if stem in (None, m) else is_past
            kind = (("prefix", "suffix"), ("proclitic", "enclitic"))[kind == "clitic"][leans_back]
        is_past |= m is stem
        found.append(Morph(m.form, kind, m.gloss, m.tag, m.headword, m.homograph))
    return tuple(found)


@lru_cache(maxsize=1 << 17)
def labels_in(gloss: str) -> tuple[str, ...]:
    return tuple(label for label in _LABEL.findall(compose(gloss)) if label not in (BLANK, GAP))


class NameCount(NamedTuple):
    name: str
    given: int
    guessed: int


def _ranked(counts: Counter[tuple[str, bool]]) -> list[NameCount]:
    """From counts by name and whether it is guessed."""
    found = (NameCount(n, counts[n, False], counts[n, True]) for n in {n for n, _ in counts})
    return sorted(found, key=lambda each: (-each.given, -each.guessed, each.name))


@dataclass(eq=False)
class MorphemeEntry:
    """The morphs with one headword, or those with none that are spelled alike."""

    key: tuple[str, str, str]
    """Its headword or form in small letters, its homograph number and its kind."""
    uses: Counter[tuple[Morph, frozenset[Guessable]]] = field(default_factory=Counter)
    """By morph and guessed cells."""

    @property
    def kind(self) -> str:
        return self.key[2]

    @property
    def homograph(self) -> str:
        return self.key[1]

    @property
    def headword(self) -> str:
        return next((each.name for each in self.cells("headword")), BLANK)

    @property
    def name(self) -> str:
        """With the marks of its kind, as in `ka-`."""
        name = self.cells("form")[0].name if self.headword == BLANK else self.headword
        return Allomorph(name, self.kind).marked

    @property
    def given(self) -> int:
        """The uses whose form is a person's, and whose gloss is no guess."""
        return sum(n for (_, guessed), n in self.uses.items() if not guessed & {"form", "gloss"})

    def cells(self, cell: Guessable) -> list[NameCount]:
        """The commonest first. Forms that differ only in capitals are one."""
        counts, spellings = Counter[tuple[str, bool]](), dict[str, str]()
        for (morph, guessed), count in self.uses.most_common():
            if (name := getattr(morph, cell)) != BLANK:
                name = spellings.setdefault(folded(name), name) if cell == "form" else name
                counts[name, cell in guessed] += count
        return _ranked(counts)

    def lexeme(self) -> Lexeme:
        """Each gloss with each of its tags is a sense."""
        pairs = dict.fromkeys((m.gloss, m.tag) for (m, _), _ in self.uses.most_common())
        glosses, tags = ({pair[side] for pair in pairs if BLANK not in pair} for side in (0, 1))
        senses = (
            Sense((gloss,) * (gloss != BLANK), (tag,) * (tag != BLANK))
            for gloss, tag in pairs
            if BLANK not in (gloss, tag) or not (gloss in glosses or tag in tags or gloss == tag)
        )
        forms = [each.name for each in self.cells("form")]
        # FLEx knows an entry by its first form.
        forms = [self.headword] * (self.headword != BLANK) + forms
        allomorphs = (Allomorph(form, self.kind or "stem") for form in dict.fromkeys(forms))
        return Lexeme("", self.homograph * (self.homograph != BLANK), (*allomorphs,), (*senses,))


def morpheme_entries(text: LayeredText) -> list[MorphemeEntry]:
    """The commonest first."""
    uses = Counter[tuple[Morph, frozenset[Guessable]]]()
    for analysis, count in text.morphemes.counts().items():
        for morph, morpheme in zip(morphs_of(analysis), analysis, strict=True):
            if morph.form != BLANK:
                uses[morph, morpheme.guessed] += count
    # One that lacks its headword or its kind belongs with those of the same form and gloss.
    homes = dict[tuple[str, str, str], tuple[str, str, str]]()
    entries = dict[tuple[str, str, str], MorphemeEntry]()
    for (morph, guessed), count in sorted(
        uses.most_common(), key=lambda use: (use[0][0].headword == BLANK, not use[0][0].kind)
    ):
        form = folded(morph.form)
        key = folded(morph.headword), morph.homograph, morph.kind
        if morph.headword == BLANK:
            key = homes.get((form, morph.gloss, morph.kind), (form, BLANK, morph.kind))
        for kind in morph.kind, "":
            homes.setdefault((form, morph.gloss, kind), key)
        entries.setdefault(key, MorphemeEntry(key)).uses[morph, guessed] = count
    return sorted(entries.values(), key=lambda each: (-each.uses.total(), each.key))


def label_counts(text: LayeredText, unaligned: Column[Unaligned]) -> list[NameCount]:
    """Each is counted once in a word, whose own gloss often repeats those of its morphemes."""
    counts = Counter[tuple[str, bool]]()
    for (analysis, own, lines), count in _with_own(text, "gloss", unaligned).counts().items():
        cells = [own, (lines.gloss, False), *((m.gloss, "gloss" in m.guessed) for m in analysis)]
        _count_once(counts, [(n, whose) for cell, whose in cells for n in labels_in(cell)], count)
    return _ranked(counts)


def tag_counts(text: LayeredText, unaligned: Column[Unaligned]) -> list[NameCount]:
    """A person's own names, as XPOS spells them. Each is counted once in a word."""
    counts = Counter[tuple[str, bool]]()
    spelled = cache(lambda tag: as_xpos(compose(tag)))
    for (analysis, own, lines), count in _with_own(text, "xpos", unaligned).counts().items():
        cells = [own, *((m.tag, "tag" in m.guessed) for m in analysis)]
        cells += ((tag, False) for _, tag in leipzig.cut(lines.tag) if tag != GAP)
        _count_once(counts, [(spelled(tag), whose) for tag, whose in cells], count)
    return [each for each in _ranked(counts) if each.name not in (BLANK, *UPOS)]


def _with_own(
    text: LayeredText, layer: str, unaligned: Column[Unaligned]
) -> Column[tuple[Analysis, tuple[str, bool], Unaligned]]:
    guessed = Column.flags(provenance.status(text, layer) == GUESSED)
    own = text.layer(layer).combine(guessed, lambda *pair: pair)
    both = text.morphemes.combine(own, lambda *pair: pair)
    return both.combine(unaligned, lambda pair, lines: (pair[0], pair[1], lines))


def _count_once(counts: Counter[tuple[str, bool]], names: list[tuple[str, bool]], by: int) -> None:
    for name, is_guessed in set(names):
        if not (is_guessed and (name, False) in names):
            counts[name, is_guessed] += by
