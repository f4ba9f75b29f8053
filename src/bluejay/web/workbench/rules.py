"""The rules of Universal Dependencies that hold in every language, as remarks on a sentence."""

import re
from collections.abc import Iterator

from bluejay.data.column import BLANK
from bluejay.data.tagsets import UPOS
from bluejay.web.workbench.names import RELATIONS
from bluejay.web.workbench.sentence import ROOT, Sentence, Word

_SUBTYPED = re.compile(r"[a-z]+(:[a-z]+)?")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9]\w*)*")
_NO_FUNCTION_WORD = {"NOUN", "PROPN", "ADJ", "PRON", "DET", "NUM", "AUX"}
_TAGS = {
    "advmod": {"ADV", "ADJ", "CCONJ", "DET", "PART", "SYM"},
    "aux": {"AUX"},
    "case": set(UPOS) - _NO_FUNCTION_WORD | {"NOUN"},
    "cc": set(UPOS) - _NO_FUNCTION_WORD - {"VERB", "INTJ"},
    "cop": {"AUX", "PRON", "DET", "SYM"},
    "det": {"DET", "PRON"},
    "expl": {"PRON", "DET", "PART"},
    "mark": set(UPOS) - _NO_FUNCTION_WORD - {"INTJ"},
    "nummod": {"NUM", "NOUN", "SYM"},
    "punct": {"PUNCT"},
}
"""The tags that a word with each relation may have."""
_ALWAYS = {"goeswith", "fixed", "reparandum", "conj", "punct"}
_DEPENDENTS = {
    "aux": _ALWAYS | {"cc"},
    "cop": _ALWAYS | {"cc"},
    "case": _ALWAYS | {"cc", "advmod", "obl"},
    "mark": _ALWAYS | {"cc", "advmod", "obl"},
    "cc": _ALWAYS,
    "fixed": _ALWAYS - {"fixed"},
    "goeswith": set(),
    "punct": {"punct"},
}
"""The only dependents that a word with each relation may have."""
_HEAD_FIRST = ("appos", "conj", "fixed", "flat", "goeswith")
_ONLY_ONE = {"nsubj": "subject", "csubj": "subject", "obj": "object"}
LONGEST_SENTENCE = 500
"""The rules take quadratic time, and a longer sentence needs splitting before anything else."""


def breaches(sentence: Sentence, trees: bool = True) -> Iterator[tuple[Word, str]]:
    for word in sentence.words[:LONGEST_SENTENCE]:
        for remark in (*_of_labels(word), *(_of_arc(sentence, word) if trees else ())):
            yield word, remark


def _relation(word: Word) -> str:
    return word.deprel.partition(":")[0]


def _of_labels(word: Word) -> Iterator[str]:
    if word.upos not in (*UPOS, BLANK):
        yield f"{word.upos} is no universal tag."
    if word.feats != BLANK and not all(map(_FEATURE.fullmatch, word.feats.split("|"))):
        yield "Features and their values start with a capital, and use only A to Z and digits."


def _of_arc(sentence: Sentence, word: Word) -> Iterator[str]:
    relation, head = _relation(word), sentence.head_of(word)
    earlier = [other for other in sentence.words[: int(word.id) - 1] if other.head == word.head]
    if word.deprel != BLANK and _relation(word) not in RELATIONS:
        yield f"{word.deprel} is no universal relation. Make it a subtype, as in dep:{word.deprel}."
    elif word.deprel != BLANK and not _SUBTYPED.fullmatch(word.deprel):
        yield "A relation has at most one subtype, in the small letters a to z."
    if word.head == ROOT and earlier:
        yield "This is a second root."
    if BLANK not in (word.head, relation) and (word.head == ROOT) != (relation == "root"):
        yield "The root, and only the root, has the relation root."
    if head is None:
        return
    if word in sentence.ancestors(word):
        yield "Its heads go round in a cycle."
    starts_fixed = any(w.head == word.id and _relation(w) == "fixed" for w in sentence.words)
    if word.upos in UPOS and word.upos not in _TAGS.get(relation, UPOS) and not starts_fixed:
        yield f"A word attached as {relation} should not be {word.upos}."
    if word.upos == "PUNCT" and relation not in ("punct", BLANK):
        yield "Punctuation is attached as punct."
    if relation in _HEAD_FIRST and int(head.id) > int(word.id):
        yield f"The head of {relation} is the word that comes first."
    allowed = _DEPENDENTS.get(_relation(head))
    negates = "Polarity=Neg" in word.feats and relation == "advmod"
    if allowed is not None and relation not in (*allowed, BLANK) and not negates:
        yield f"“{head.form}” is attached as {_relation(head)}, so it should not be its head."
    if (role := _role(word)) and role in map(_role, earlier):
        yield f"“{head.form}” already has a{'n' * (role == 'object')} {role}."
    if relation == "punct" and _crosses(sentence, word, head):
        yield "The arc of punctuation should cross no other."


def _role(word: Word) -> str | None:
    return None if word.deprel.endswith(":outer") else _ONLY_ONE.get(_relation(word))


def _crosses(sentence: Sentence, word: Word, head: Word) -> bool:
    first, last = sorted((int(word.id), int(head.id)))
    arcs = (sorted((int(w.id), int(w.head))) for w in sentence.words if w.head != BLANK)
    return any(start < first < end < last or first < start < last < end for start, end in arcs)
