"""What a renaming does to words. A guess is renamed too, and stays a guess."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import TAGS, LayeredText
from bluejay.data.morpheme_list import Morph, morphs_of
from bluejay.data.morphemes import Analysis, Morpheme, Unaligned, lemma_of, stem_of
from bluejay.data.renaming.kinds import Renaming, TagRenaming
from bluejay.data.spelling import compose
from bluejay.data.universal_tags import UPOS, as_xpos
from bluejay.data.word_labels import WordLabels, word_labels


def renamed_word(word: WordLabels, renaming: Renaming) -> WordLabels:
    """Its gloss, lemma and tag follow its morphemes, where they only repeat them."""
    old, morphs = word.morphemes, morphs_of(word.morphemes)
    # A cell that was filled would replace the whole line that does not line up.
    blanks = {cell: BLANK for cell, line in word.unaligned._asdict().items() if line != BLANK}
    new = tuple(map(_with_cells, old, (renaming.morph(m)._replace(**blanks) for m in morphs)))
    lemma = lemma_of(new) if word.lemma == lemma_of(old) != BLANK else word.lemma
    upos, xpos, guessed = word.upos, as_xpos(renaming.tag(word.xpos)), word.guessed
    if (stem := stem_of(old)) and word.xpos == as_xpos(stem.tag) != BLANK:
        xpos = as_xpos(new[old.index(stem)].tag)
    if xpos != word.xpos and xpos in UPOS:
        upos, xpos = xpos, BLANK
        guessed = (guessed - {*TAGS}) | {*["upos"] * ("xpos" in guessed)}
    elif isinstance(renaming, TagRenaming) and compose(word.xpos) == renaming.old:
        upos = renaming.kind_after(upos)
    gloss = renaming.word_gloss(word.form, word.gloss, morphs)
    glosses, tags = word.unaligned
    lines = Unaligned(renaming.word_gloss(word.form, glosses, morphs), renaming.tags(tags))
    return WordLabels(word.form, new, gloss, lemma, upos, xpos, guessed, lines)


def _with_cells(old: Morpheme, morph: Morph) -> Morpheme:
    """A cell that was blank, or a new headword, is a person's if the form and the gloss are."""
    form, _, gloss, tag, headword, homograph = morph
    new = old._replace(form=form, gloss=gloss, tag=tag, headword=headword, homograph=homograph)
    if new == old:
        return old
    stated = new.filled - old.filled
    if (headword, homograph) != (old.headword, old.homograph):
        stated |= {"headword"}
    guessed = old.guessed | stated if old.guessed & {"form", "gloss"} else old.guessed - stated
    return new._replace(guessed=guessed & new.filled)


def _is_only_cut(analysis: Analysis) -> bool:
    """An interlinear file's glosses that do not line up with these are read as the word's."""
    return bool(analysis) and all(m.gloss == BLANK for m in analysis)


@dataclass(frozen=True, eq=False)
class RenamedWords:
    """The words of a text that a renaming changes."""

    words: Ints
    changes: Column[tuple[WordLabels, WordLabels]]
    """Each one before and after."""
    is_given: Bools
    """Whether something changes that a person gave to that token."""

    @classmethod
    def of(
        cls, text: LayeredText, unaligned: Column[Unaligned], renaming: Renaming
    ) -> "RenamedWords":
        is_renamed = cache(lambda morph: renaming.morph(morph) != morph)
        words = np.flatnonzero(
            text.morphemes.test(lambda analysis: any(map(is_renamed, morphs_of(analysis))))
            | text.gloss.test(lambda gloss: renaming.gloss(gloss) != gloss)
            | (text.gloss.annotated & text.morphemes.test(_is_only_cut))
            | unaligned.test(Unaligned().__ne__)
            | text.xpos.test(lambda name: renaming.tag(name) != name)
        )
        pairs = word_labels(text, words, unaligned).map(
            lambda old: (old, renamed_word(old, renaming))
        )
        differs = pairs.test(lambda pair: pair[0] != pair[1])
        pairs = pairs.take(differs).compact()
        return cls(words[differs], pairs, pairs.test(lambda pair: pair[0].given != pair[1].given))
