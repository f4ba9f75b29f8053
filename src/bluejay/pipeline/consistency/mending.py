"""Giving a word the other of the two labels of an inconsistency."""

from bluejay.data.column import BLANK
from bluejay.data.lexicon import Lexicon
from bluejay.data.morphemes import stem_of
from bluejay.data.universal_tags import as_xpos
from bluejay.pipeline.consistency.inconsistency import Variant
from bluejay.pipeline.editing.analysing import WordAnalysis, apply_analysis
from bluejay.pipeline.editing.sentence import EditedWord


def give_analysis(word: EditedWord, variant: Variant, doubted_gloss: str = BLANK) -> None:
    """A free gloss stays, unless doubted."""
    own = WordAnalysis.of(word).given
    is_free = own.morphemes and own.own_gloss not in (BLANK, doubted_gloss)
    gloss = own.gloss if is_free else variant.gloss
    apply_analysis([word], WordAnalysis(variant.morphemes, gloss), overwrite=True)


def give_tag(word: EditedWord, variant: Variant, lexicon: Lexicon) -> None:
    """A stem that had the word's tag follows it."""
    (upos, xpos), old, stem = variant.tags, word.xpos, stem_of(word.morphemes)
    if upos == BLANK and not word.is_open("upos"):
        upos = lexicon.upos(xpos) or word.upos
    word.give("upos", upos)
    word.give("xpos", xpos)
    if stem and as_xpos(stem.tag) == old != BLANK != xpos:
        word.morphemes = tuple(m._replace(tag=xpos) if m is stem else m for m in word.morphemes)
