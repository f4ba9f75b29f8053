"""All that is said of one word, whose each part is, and how two such accounts are put together."""

from typing import NamedTuple

from bluejay.data import morphemes
from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis, Guessable, Morpheme
from bluejay.data.universal_tags import as_xpos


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


def merged(first: Labels, second: Labels) -> Labels:
    """A person's cells from the first, and in the other places what the second has, if anything."""
    pairs = (first.gloss, second.gloss), (first.lemma, second.lemma), (first.tag, second.tag)
    gloss, lemma, tag = (one if one.is_given or not other.text else other for one, other in pairs)
    analysis = first.morphemes
    if _are_cut_alike(analysis, second.morphemes):
        analysis = tuple(map(_merged_morpheme, analysis, second.morphemes))
    elif second.morphemes and not morphemes.given_part(analysis):
        analysis = second.morphemes
    return Labels(analysis, gloss, lemma, tag, second.confidence or first.confidence)


def beyond(new: Labels, shown: Labels) -> Labels:
    """What must be merged into the labels that are shown, to get the new ones."""
    analysis = new.morphemes
    if _are_cut_alike(shown.morphemes, analysis):
        analysis = tuple(map(_morpheme_beyond, analysis, shown.morphemes))
    pairs = (new.gloss, shown.gloss), (new.lemma, shown.lemma), (new.tag, shown.tag)
    gloss, lemma, tag = (Label() if one == other else one for one, other in pairs)
    return Labels(analysis * any(m.filled for m in analysis), gloss, lemma, tag)


def _are_cut_alike(first: Analysis, second: Analysis) -> bool:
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
        number = morpheme.homograph if cell == "headword" else ""
        return getattr(morpheme, cell), number, cell in morpheme.guessed

    return new.only({cell for cell in new.filled if said(new, cell) != said(shown, cell)})
