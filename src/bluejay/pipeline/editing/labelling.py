"""Edits of a sentence's labels. None of them can make a cycle or a second root."""

import re
import unicodedata

from bluejay.data.column import BLANK
from bluejay.data.layered_text import ARCS, LABELS
from bluejay.data.lexicon import Lexicon
from bluejay.io import limits
from bluejay.pipeline.editing.sentence import ROOT, EditedSentence, EditedWord, Refusal

_RELATION = re.compile(r"[^\s|]+")
_FEATURE = re.compile(r"([^\s=|]+)=([^\s=|]+)")


def typed(text: str) -> str:
    """What a person typed, as it can stand in a cell."""
    if len(text) > limits.WORD_CHARACTERS:
        raise Refusal(f"That is over {limits.WORD_CHARACTERS:,} characters long.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in "".join(text.split())):
        raise Refusal("That holds a control character, which CoNLL-U does not allow.")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def set_tag(word: EditedWord, tag: str, lexicon: Lexicon) -> None:
    """An XPOS from another tagset stays unless its cell is needed."""
    upos, xpos = lexicon.cells(tag)
    own_names = {lexicon.cells(name)[1] for name in (*lexicon.tags, *lexicon.tag_map)}
    if xpos != BLANK or word.is_open("xpos") or word.xpos in own_names:
        word.give("xpos", xpos)
    word.give("upos", upos)


def set_translation(sentence: EditedSentence, text: str) -> None:
    """Of several, the first is the one that is edited."""
    (language, _), *others = sentence.header.translations or [("translation", "")]
    sentence.update(translations=(*[(language, typed(text))] * bool(typed(text)), *others))


def set_features(word: EditedWord, features: str) -> None:
    """Features may be typed in any order, with spaces or bars between them."""
    values: dict[str, set[str]] = {}
    for item in re.sub(r" ?([=,]) ?", r"\1", typed(features)).replace("|", " ").split():
        if found := _FEATURE.fullmatch(item):
            values.setdefault(found[1], set()).update(filter(None, found[2].split(",")))
        elif item != BLANK:
            raise Refusal(f"“{item}” is no feature. Write a name and a value, as in Number=Plur.")
    items = (f"{name}={','.join(sorted(own, key=str.lower))}" for name, own in values.items())
    word.give("feats", "|".join(sorted(items, key=str.lower)) or BLANK)
    word.featureless = word.feats == BLANK


def set_relation(sentence: EditedSentence, word: EditedWord, relation: str) -> str | None:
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


def set_head(sentence: EditedSentence, word: EditedWord, head: EditedWord | None) -> str | None:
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
        if word.is_open("deprel") or word.deprel == "root":
            place("deprel", its_relation)
    word.give("head", head.id)
    if word.deprel == "root":
        place("deprel", "dep")
    return remark


def _move(sentence: EditedSentence, word: EditedWord, head: str, relation: str) -> None:
    """Reattach a word to keep the tree whole. That is our guess, unless all is checked."""
    place = word.give if sentence.checked else word.guess
    place("head", head)
    if head == ROOT or word.deprel == "root" or word.is_open("deprel"):
        place("deprel", "root" if head == ROOT else "dep" if relation == "root" else relation)
    word.confidence["head"] = 0.0


def check(sentence: EditedSentence, trees: bool) -> None:
    """Make every cell that is shown a person's. A hidden tree was not seen, so it is dropped."""
    for word in sentence.words:
        for column in () if trees else word.guessed & {*ARCS}:
            word.give(column, BLANK)
        needed = {"upos": "tag", **({"head": "head", "deprel": "relation"} if trees else {})}
        for column, name in needed.items():
            if getattr(word, column) == BLANK:
                raise Refusal(f"“{word.form}” has no {name} yet.")
        if trees and word in sentence.ancestors(word):
            raise Refusal(f"“{word.form}” is part of a cycle. Give it another head first.")
        word.guessed -= {*LABELS}
        if word.everywhere:  # the person's tag, whatever was guessed before they gave it
            word.drafted.pop("upos", None)
    if trees and sum(word.head == ROOT for word in sentence.words) > 1:
        raise Refusal("The sentence has several roots. Choose one first.")
    sentence.update(checked=True)
