"""Edits of a sentence's labels. None of them can make a cycle or a second root."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from bluejay.data import provenance
from bluejay.data.column import BLANK, Column
from bluejay.data.corpus import Corpus
from bluejay.data.lexicon import Lexicon
from bluejay.io import limits
from bluejay.io.project.reading import tag_cells
from bluejay.web.workbench.sentence import ROOT, Refusal, Sentence, Word

_RELATION = re.compile(r"[^\s|]+")
_FEATURE = re.compile(r"([^\s=|]+)=([^\s=|]+)")


def typed(text: str) -> str:
    """What a person typed, as it can stand in a cell."""
    if len(text) > limits.WORD_CHARACTERS:
        raise Refusal(f"That is over {limits.WORD_CHARACTERS:,} characters long.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in "".join(text.split())):
        raise Refusal("That holds a control character, which CoNLL-U does not allow.")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def set_tag(word: Word, tag: str, lexicon: Lexicon) -> None:
    """An XPOS from another tagset stays unless its cell is needed."""
    upos, xpos = tag_cells(tag, lexicon)
    own_names = {tag_cells(name, lexicon)[1] for name in lexicon.tag_map}
    if xpos != BLANK or word.is_open("xpos") or word.xpos in own_names:
        word.give("xpos", xpos)
    word.give("upos", upos)


def set_lemma(word: Word, lemma: str) -> None:
    word.give("lemma", typed(lemma) or BLANK)


def set_gloss(word: Word, gloss: str) -> None:
    if "|" in gloss:
        raise Refusal("A gloss cannot hold |, which separates notes in CoNLL-U.")
    word.set_note("Gloss", typed(gloss))


def set_features(word: Word, features: str) -> None:
    """Features may be typed in any order, with spaces or bars between them."""
    values: dict[str, set[str]] = {}
    for item in re.sub(r" ?([=,]) ?", r"\1", typed(features)).replace("|", " ").split():
        if found := _FEATURE.fullmatch(item):
            values.setdefault(found[1], set()).update(filter(None, found[2].split(",")))
        elif item != BLANK:
            raise Refusal(f"“{item}” is no feature. Write a name and a value, as in Number=Plur.")
    items = (f"{name}={','.join(sorted(own, key=str.lower))}" for name, own in values.items())
    word.give("feats", "|".join(sorted(items, key=str.lower)) or BLANK)
    # Provenance notes in MISC that a person emptied the cell, or it would be guessed again.
    alone = replace(Corpus.from_sentences([[word.form]]), misc=Column.of([word.misc]))
    noted = provenance.write_given(alone, "feats", np.ones(1, bool), Column.of([word.feats]))
    word.misc = noted.misc[0]


def set_relation(sentence: Sentence, word: Word, relation: str) -> str | None:
    """A relation is to a head, so naming it also confirms the head."""
    if not _RELATION.fullmatch(relation := typed(relation)) or relation == BLANK:
        raise Refusal("A relation is one word, such as nsubj or nmod:poss.")
    if relation == "root":
        return set_head(sentence, word, None)
    if word.head == ROOT:
        raise Refusal("This word is the root. Give it a head first, or make another word the root.")
    word.give("deprel", relation)
    word.give("head", word.head)
    return None


def set_head(sentence: Sentence, word: Word, head: Word | None) -> str | None:
    """Attach a word, or make it the root. Returns a remark if another word had to move."""
    if head is word:
        raise Refusal("A word cannot be its own head.")
    place = word.guess if not sentence.checked else word.give
    old_head, old_relation, remark = word.head, word.deprel, None
    if head is None:
        for root in sentence.words:
            if root.head == ROOT and root is not word:
                _move(sentence, root, word.id, old_relation)
                remark = f"“{root.form}” was the root, and now depends on “{word.form}”."
        word.give("head", ROOT)
        word.give("deprel", "root")
        return remark
    if word in (above := sentence.ancestors(head)):
        between = [head, *above[: above.index(word)]]
        moved = next((other for other in between if "head" in other.guessed), head)
        its_relation = moved.deprel
        _move(sentence, moved, old_head, old_relation)
        remark = f"“{moved.form}” took the old place of “{word.form}”, so that there is no cycle."
        place("deprel", its_relation)
    word.give("head", head.id)
    if word.deprel == "root":
        place("deprel", "dep")
    return remark


def _move(sentence: Sentence, word: Word, head: str, relation: str) -> None:
    """Reattach a word to keep the tree whole. That is our guess, unless all is checked."""
    place = word.give if sentence.checked else word.guess
    place("head", head)
    place("deprel", "root" if head == ROOT else "dep" if relation == "root" else relation)
    word.head_confidence = 0.0


def check(sentence: Sentence, trees: bool) -> None:
    """Make every cell that is shown a person's. A hidden tree was not seen, so it is dropped."""
    for word in sentence.words:
        for column in () if trees else word.guessed & {"head", "deprel"}:
            word.give(column, BLANK)
        needed = {"upos": "tag", **({"head": "head", "deprel": "relation"} if trees else {})}
        for column, name in needed.items():
            if getattr(word, column) == BLANK:
                raise Refusal(f"“{word.form}” has no {name} yet.")
        if trees and word in sentence.ancestors(word):
            raise Refusal(f"“{word.form}” is part of a cycle. Give it another head first.")
        word.guessed.clear()
    if trees and sum(word.head == ROOT for word in sentence.words) > 1:
        raise Refusal("The sentence has several roots. Choose one first.")
    sentence.checked = True
