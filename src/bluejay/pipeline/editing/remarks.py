"""Where a sentence breaks the rules of Universal Dependencies, or goes against the lexicon."""

import re
from collections.abc import Iterator

import numpy as np

from bluejay.data import ud_rules
from bluejay.data.column import BLANK
from bluejay.data.lexicon import Lexicon
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.trees import crossed
from bluejay.data.universal_tags import UPOS
from bluejay.data.word_tags import against_lexicon
from bluejay.pipeline.editing.sentence import ROOT, EditedSentence, EditedWord

_SUBTYPED = re.compile(r"[a-z]+(:[a-z]+)?")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9]\w*)*")
LONGEST_SENTENCE = 500
"""The rules take quadratic time, and a longer sentence needs splitting before anything else."""


def breaches(
    sentence: EditedSentence, lexicon: Lexicon, trees: bool
) -> Iterator[tuple[EditedWord, str]]:
    for word in sentence.words[:LONGEST_SENTENCE]:
        for found in (*_of_labels(word), *(_of_arc(sentence, word) if trees else ())):
            yield word, found
        remark = against_lexicon(lexicon, word.form, word.upos, word.xpos)
        if remark and not word.is_tagged:
            yield word, f"This guess overrules the lexicon: {remark}."


def _of_labels(word: EditedWord) -> Iterator[str]:
    if word.upos not in (*UPOS, BLANK):
        yield f"{word.upos} is no universal tag."
    if word.feats != BLANK and not all(map(_FEATURE.fullmatch, word.feats.split("|"))):
        yield "Features and their values start with a capital, and use only A to Z and digits."


def _of_arc(sentence: EditedSentence, word: EditedWord) -> Iterator[str]:
    relation, head = universal(word.deprel), sentence.head_of(word)
    earlier = [other for other in sentence.words[: int(word.id) - 1] if other.head == word.head]
    if word.deprel != BLANK and universal(word.deprel) not in RELATIONS:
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
    starts_fixed = any(w.head == word.id and universal(w.deprel) == "fixed" for w in sentence.words)
    suitable = ud_rules.TAGS_OF.get(relation, UPOS)
    if word.upos in UPOS and word.upos not in suitable and not starts_fixed:
        yield f"A word attached as {relation} should not be {word.upos}."
    if word.upos == "PUNCT" and relation not in ("punct", BLANK):
        yield "Punctuation is attached as punct."
    if relation in ud_rules.HEAD_FIRST and int(head.id) > int(word.id):
        yield f"The head of {relation} is the word that comes first."
    allowed = ud_rules.DEPENDENTS_OF.get(above := universal(head.deprel))
    negates = "Polarity=Neg" in word.feats and relation == "advmod"
    if allowed is not None and relation not in (*allowed, BLANK) and not negates:
        yield f"“{head.form}” is attached as {above}, so it should not be its head."
    if relation == "orphan" and above not in (*ud_rules.HEADS_OF_ORPHANS, BLANK):
        yield f"An orphan depends on a promoted word, and “{head.form}” is none."
    if (role := _role(word)) and role in map(_role, earlier):
        yield f"“{head.form}” already has a{'n' * (role == 'object')} {role}."
    heads = (int(w.id if w.head == BLANK else w.head) for w in sentence.words)
    if relation == "punct" and crossed(np.fromiter(heads, int), [int(word.id)], [int(head.id)]):
        yield "The arc of punctuation should cross no other."


def _role(word: EditedWord) -> str | None:
    roles = (role for role, names in ud_rules.ROLES.items() if universal(word.deprel) in names)
    return None if word.deprel.endswith(":outer") else next(roles, None)
