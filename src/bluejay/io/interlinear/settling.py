"""Whose label a word gets in a copy: the file's or the corpus's. This is settled only here."""

from typing import Literal, NamedTuple

from bluejay.data import morphemes
from bluejay.data.as_read import check_of, is_as_read
from bluejay.data.column import BLANK
from bluejay.data.morphemes import Analysis
from bluejay.data.universal_tags import as_xpos
from bluejay.io.interlinear.labels import PARTS, Label, Labels, Part, are_cut_alike, merged
from bluejay.io.interlinear.taking_back import TakenBack


class Claim(NamedTuple):
    """What the corpus says of a word."""

    labels: Labels
    checks: frozenset[str] | None = None
    """Of its labels as they were read from the file, if that is known."""
    withheld: frozenset[Part] = frozenset()
    """Where its label is not to be written."""
    taken_back: TakenBack = frozenset()

    def is_as_read(self, labels: Labels, part: Part) -> bool:
        return is_as_read(labels.said(part), PARTS.index(part), self.checks or ())

    @property
    def news(self) -> list[Part]:
        """Where it has a person's label that did not come from the file."""
        own = self.labels
        parts = (part for part in PARTS if own.said(part) and not own.repeats(part))
        return [part for part in parts if not self.is_as_read(own, part)]


class Outcome(NamedTuple):
    labels: Labels
    replaced: list[Part]
    """Where a person's label in the file gives way."""
    clashes: list[Part]
    """Where both sides changed the label, and the file's stays."""
    removed: list[Part]
    """Where the file has a label that a person took back."""


def settled(old: Labels, claim: Claim) -> Outcome:
    """The labels of a word that has the old ones in the file. A guess or a blank replaces none."""
    theirs, (removed, changed) = claim.labels, _taken_back(old, claim)
    rows = zip(PARTS, old.sayings, theirs.sayings, strict=True)
    winners = {part: _winner(old, claim, part) for part, one, two in rows if two not in ("", one)}
    winners |= {part: "clash" for part in changed if part not in winners}
    winners |= dict.fromkeys(claim.withheld, "file")
    lost = {part for part in winners if winners[part] != "corpus"}
    if "morphemes" in lost:  # and with them what was made from them
        lost |= {p for p in PARTS[1:] if theirs.repeats(p) or (p != "tag" and not theirs.said(p))}
    theirs = theirs.without(lost) if lost else theirs
    if as_xpos(theirs.tag.text) == as_xpos(old.tag.text):
        theirs = theirs._replace(tag=theirs.tag._replace(text=old.tag.text))
    left = old.without(removed) if removed else old
    kept = (
        left.given._replace(tag=old.tag, confidence=left.confidence) if theirs.morphemes else left
    )
    given = theirs.given._replace(
        morphemes=_completed(theirs.given.morphemes, left.given.morphemes)
    )
    new = _without_repeats(
        merged(merged(given, kept), theirs), left._replace(morphemes=old.morphemes)
    )
    replaced = old.overruled_by(new)
    if "morphemes" in replaced:
        replaced = [part for part in replaced if not old.repeats(part)]
    removed = [part for part in removed if new.said(part) != old.said(part)]
    return Outcome(new, replaced, [part for part in winners if winners[part] == "clash"], removed)


def _taken_back(old: Labels, claim: Claim) -> tuple[list[Part], list[Part]]:
    """Where the file has just what a person took back, and where it has changed that since.

    Whoever changed one part in the file may have meant the others too, so then all of them stay.
    """
    meant = [part for part in PARTS if part in dict(claim.taken_back) and old.said(part)]
    changed = [
        part
        for part in meant
        if not claim.is_as_read(old, part) and old.said(part) != claim.labels.said(part)
    ]
    if changed or not claim.withheld.isdisjoint(meant):
        return [], changed
    return [part for part in meant if (part, check_of(old.said(part))) in claim.taken_back], []


def _winner(old: Labels, claim: Claim, part: Part) -> Literal["corpus", "file", "clash"]:
    """Where the corpus has a person's label that the file does not have."""
    theirs = claim.labels
    # After a merge the corpus's may be as read too, from a colleague's file.
    is_corrected = claim.is_as_read(old, part)
    if not is_corrected and claim.is_as_read(theirs, part):
        return "file"
    if theirs.repeats(part) and not is_corrected:  # it only follows the morphemes
        return "corpus" if old.repeats(part) or not old.said(part) else "file"
    if not old.contradicts(theirs, part):
        return "corpus"
    is_recut = part == "morphemes" and not are_cut_alike(theirs.morphemes, old.morphemes)
    if is_recut and any("form" in m.guessed for m in theirs.morphemes):
        return "clash"
    return "corpus" if is_corrected or claim.checks is None else "clash"


def _completed(new: Analysis, old: Analysis) -> Analysis:
    """In a word that is cut anew, a morpheme that stays keeps the cells that the corpus lacks."""
    if are_cut_alike(new, old):
        return new
    forms = [m.form for m in old]
    stays = {m.form: m for m in old if forms.count(m.form) == 1 and m.form != BLANK}
    return tuple(m.only(m.filled, stays.get(m.form)) for m in new)


def _without_repeats(new: Labels, old: Labels) -> Labels:
    """Leave out a gloss, a lemma or a tag that only repeats what the morphemes say."""
    bare, before = Labels(new.morphemes), Labels(old.morphemes)
    # Most formats cannot say which morpheme is the stem, and the reader may take another.
    unsure = Labels(morphemes.with_kinds(tuple(m._replace(kind=None) for m in new.morphemes)))
    glosses = bare.word_gloss, bare.given.word_gloss, before.word_gloss
    if not old.gloss.is_given and (
        new.gloss in glosses or (new.gloss.is_guess and bare.word_gloss.is_given)
    ):
        new = new._replace(gloss=Label())
    is_plain = new.lemma.text == bare.word_lemma.text == unsure.word_lemma.text
    is_plain &= new.lemma.is_guess or bare.word_lemma.is_given
    if not old.lemma.is_given and (is_plain or new.lemma == bare.word_lemma == before.word_lemma):
        new = new._replace(lemma=Label())
    if not old.tag.text and bare.said("tag") == as_xpos(new.tag.text):
        new = new._replace(tag=Label())
    if bare == before:
        return new
    # Whoever corrects a morpheme may leave the word's label that was made from it.
    rows = zip(PARTS, new.sayings, before.sayings, bare.sayings, strict=True)
    stale = [part for part, own, was, now in rows if now and own == was != now]
    return new.without([part for part in stale if not getattr(old, part).is_given])
