"""All that is said of one word, whose each part is, and how two such accounts are put together."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from bluejay.data import morphemes
from bluejay.data.column import BLANK
from bluejay.data.morphemes import FIELDS, Analysis, Guessable, Morpheme
from bluejay.data.universal_tags import as_xpos

Part: TypeAlias = Literal["morphemes", "gloss", "tag", "lemma"]
PARTS: tuple[Part, ...] = ("morphemes", "gloss", "tag", "lemma")
"""What two sides may have changed apart. Saved drafts have their checksums in this order."""


class Label(NamedTuple):
    text: str = ""
    is_guess: bool = False

    @classmethod
    def of(cls, cell: str, is_guess: bool) -> "Label":
        return cls() if cell in ("", BLANK) else cls(cell, is_guess)

    @property
    def is_given(self) -> bool:
        return bool(self.text) and not self.is_guess

    @property
    def given(self) -> "Label":
        return Label() if self.is_guess else self


class Labels(NamedTuple):
    morphemes: Analysis = ()
    gloss: Label = Label()
    lemma: Label = Label()
    """These two may be left to the morphemes: see `word_gloss` and `word_lemma`."""
    tag: Label = Label()
    confidence: str = ""
    """Of the guesses apart from the tag, as it is shown."""

    @property
    def word_gloss(self) -> Label:
        if self.gloss.text:
            return self.gloss
        is_guess = any("gloss" in m.guessed for m in self.morphemes)
        return Label.of(morphemes.plain_line(self.morphemes), is_guess)

    @property
    def word_lemma(self) -> Label:
        if self.lemma.text:
            return self.lemma
        stems = (m for m in self.morphemes if m.kind == "stem" or len(self.morphemes) == 1)
        is_guess = any("headword" in m.guessed for m in stems)
        return Label.of(morphemes.lemma_of(self.morphemes), is_guess)

    @property
    def given(self) -> "Labels":
        labels = self.gloss.given, self.lemma.given, self.tag.given
        return Labels(morphemes.given_part(self.morphemes), *labels)

    @property
    def has_guessed_analysis(self) -> bool:
        return self.gloss.is_guess or self.lemma.is_guess or any(m.guessed for m in self.morphemes)

    @property
    def analysis(self) -> object:
        """For comparing morphemes and glosses. Kinds are left out, since few formats hold them."""
        cells = [(m.gloss, m.tag, m.headword, m.homograph, m.guessed) for m in self.morphemes]
        return morphemes.plain_line(self.morphemes, "form"), cells, self.word_gloss

    @property
    def sayings(self) -> tuple[str, ...]:
        """What a person has said of each of the `PARTS`, perhaps only by the morphemes."""
        return _sayings(self)

    def said(self, part: Part) -> str:
        return _sayings(self)[PARTS.index(part)]

    def repeats(self, part: Part) -> bool:
        """Whether a person's gloss, tag or lemma is what the morphemes say anyway."""
        own = self.said(part)
        return part != "morphemes" and bool(own) and own == Labels(self.morphemes).said(part)

    def contradicts(self, other: "Labels", part: Part) -> bool:
        """Whether a person has given each another label here. A gap contradicts nothing."""
        one, two = self.said(part), other.said(part)
        if not one or not two or one == two or part != "morphemes":
            return bool(one and two and one != two)
        first, second = self.given.morphemes, other.given.morphemes
        return len(first) != len(second) or any(
            _spelled(a, cell) != _spelled(b, cell)
            for a, b in zip(first, second, strict=True)
            for cell in a.filled & b.filled
        )

    def overruled_by(self, other: "Labels") -> list[Part]:
        """The parts where a cell of a person's here has another in the other labels."""
        rows = zip(PARTS, self.sayings, other.sayings, strict=True)
        parts = (part for part, one, two in rows if one != two and self.contradicts(other, part))
        return [part for part in parts if part == "morphemes" or getattr(self, part).is_given]

    def without(self, parts: Collection[Part]) -> "Labels":
        blanks: dict[str, Any] = {part: self._field_defaults[part] for part in parts}
        return self._replace(**blanks, confidence=self.confidence * ("morphemes" not in parts))

    def says_the_same(self, other: "Labels") -> bool:
        """A reader may find a lemma where this has none, if it takes a morpheme for the stem."""
        if self == other:
            return True
        tags = [(as_xpos(tag.text), tag.is_guess) for tag in (self.tag, other.tag)]
        has_lemma = self.word_lemma in (other.word_lemma, other.lemma)
        return tags[0] == tags[1] and self.analysis == other.analysis and has_lemma


class Change(NamedTuple):
    """What a writer needs to know of a word."""

    shown: Labels
    """What the file's own tiers have."""
    old: Labels
    """That, and what the tiers that we added have."""
    new: Labels
    unremoved: Labels | None = None
    """If the new ones lack a label that a person took back: what it gets where that must stay."""

    @property
    def removes(self) -> bool:
        return self.unremoved is not None

    @property
    def corrects(self) -> bool:
        """Whether a person's label on the file's own tiers gives way."""
        return self.removes or bool(self.shown.overruled_by(self.new))


def merged(first: Labels, second: Labels) -> Labels:
    """A person's cells from the first, and in the other places what the second has, if anything."""
    pairs = (first.gloss, second.gloss), (first.lemma, second.lemma), (first.tag, second.tag)
    gloss, lemma, tag = (one if one.is_given or not other.text else other for one, other in pairs)
    analysis = first.morphemes
    if are_cut_alike(analysis, second.morphemes):
        analysis = tuple(map(_merged_morpheme, analysis, second.morphemes))
    elif second.morphemes and not morphemes.given_part(analysis):
        analysis = second.morphemes
    return Labels(analysis, gloss, lemma, tag, second.confidence or first.confidence)


def beyond(new: Labels, shown: Labels) -> Labels:
    """What must be merged into the labels that are shown, to get the new ones."""
    analysis = new.morphemes
    if are_cut_alike(shown.morphemes, analysis):
        analysis = tuple(map(_morpheme_beyond, analysis, shown.morphemes))
    pairs = (new.gloss, shown.gloss), (new.lemma, shown.lemma), (new.tag, shown.tag)
    gloss, lemma, tag = (Label() if one == other else one for one, other in pairs)
    return Labels(analysis * any(m.filled for m in analysis), gloss, lemma, tag)


@lru_cache(maxsize=1 << 16)
def _sayings(labels: Labels) -> tuple[str, ...]:
    analysis = morphemes.given_part(labels.morphemes)
    lines = [morphemes.line(analysis, field) for field in FIELDS]
    lone = Label.of(analysis[0].tag if len(analysis) == 1 else "", False)
    tag = as_xpos(labels.tag.given.text or lone.text)
    gloss, lemma = labels.word_gloss.given.text, labels.word_lemma.given.text
    return " ".join(lines).rstrip(f" {BLANK}"), gloss, tag, lemma


def _spelled(morpheme: Morpheme, cell: Guessable) -> tuple[str, str]:
    more = {"form": morpheme.boundary, "headword": morpheme.homograph}
    return getattr(morpheme, cell), more.get(cell, "")


def are_cut_alike(first: Analysis, second: Analysis) -> bool:
    return len(first) == len(second) and all(
        one.form == other.form or BLANK in (one.form, other.form) or "form" in one.guessed
        for one, other in zip(first, second, strict=True)
    )


def _merged_morpheme(first: Morpheme, second: Morpheme) -> Morpheme:
    taken = second.filled - (first.filled - first.guessed)
    kept = first.filled - taken
    found = second.only(taken, first) if "form" in taken else first.only(kept, second)
    if found.homograph == BLANK and found.headword == second.headword:
        found = found._replace(homograph=second.homograph)
    return found._replace(guessed=(first.guessed & kept) | (second.guessed & taken))


def _morpheme_beyond(new: Morpheme, shown: Morpheme) -> Morpheme:
    def said(morpheme: Morpheme, cell: Guessable) -> object:
        return _spelled(morpheme, cell), cell in morpheme.guessed

    return new.only({cell for cell in new.filled if said(new, cell) != said(shown, cell)})
