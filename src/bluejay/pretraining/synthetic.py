"""Synthetic languages: a treebank's sentences, in the word order and word shapes of another type.

Most treebanks are written, suffixing and European. As in the Galactic Dependencies (Wang & Eisner
2016), a tree takes its order from a real language. Here it may also lose its modifiers, as in
speech, and its inflections may become words, or its function words affixes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from bluejay.data.arrays import offsets_of
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.relations import universal
from bluejay.data.trees import rooted

Order: TypeAlias = Mapping[tuple[bool, str], tuple[float, float]]
"""By a head's being nominal, and a relation: how often it comes first, and how far out, 0 to 1."""

LONGEST, FEWEST_ARCS, AFFIX_LETTERS = 100, 5, 3
NOMINAL = frozenset(["NOUN", "PROPN", "PRON", "NUM"])
FUNCTION_TAGS = ("ADP", "DET", "AUX", "PRON", "PART", "SCONJ", "CCONJ")
MODIFIERS = frozenset(["amod", "nmod", "appos", "flat", "compound", "acl", "nummod", "obl"])
CLAUSES = frozenset(["conj", "parataxis", "ccomp"])
UNMOVED = {
    **dict.fromkeys(["flat", "fixed", "goeswith"], -1.0),
    **dict.fromkeys(["reparandum", "dep", "orphan"], 0.5),
    **dict.fromkeys(["punct", "cc", "conj", "parataxis", "appos", "list"], 2.0),
}
"""Relations that keep their side in any language, and how far out they are."""


@dataclass(eq=False)
class Phrase:
    """A word, with its dependents on each side from the nearest outward."""

    form: str
    tag: str
    relation: str
    lemma: str = BLANK
    feats: str = BLANK
    left: list["Phrase"] = field(default_factory=list)
    right: list["Phrase"] = field(default_factory=list)

    def __iter__(self) -> Iterator["Phrase"]:
        for dependent in reversed(self.left):
            yield from dependent
        yield self
        for dependent in self.right:
            yield from dependent


def trees_of(treebank: LayeredText) -> list[Phrase]:
    """The sentences that have a whole tree."""
    heads, roots = treebank.heads.tolist(), list[Phrase]()
    sound = rooted(treebank.heads, treebank.offsets)
    relations = treebank.deprel.map(universal)
    words = [*map(Phrase, treebank.form, treebank.upos, relations, treebank.lemma, treebank.feats)]
    for start, end in pairwise(treebank.offsets.tolist()):
        if not 0 < end - start <= LONGEST or not sound[start:end].all():
            continue
        if words[start].tag != "PROPN":
            words[start].form = words[start].form.lower()
        for at in range(start, end):
            head = start + heads[at] - 1
            if not heads[at]:
                roots.append(words[at])
            elif at < head:
                words[head].left.insert(0, words[at])
            else:
                words[head].right.append(words[at])
    return roots


def order_of(treebank: LayeredText) -> Order:
    places = defaultdict[tuple[bool, str], list[tuple[bool, float]]](list)
    for head in (word for tree in trees_of(treebank) for word in tree):
        for side in head.left, head.right:
            for rank, word in enumerate(side):
                place = side is head.left, (rank + 0.5) / len(side)
                places[head.tag in NOMINAL, word.relation].append(place)
    return {k: tuple(np.mean(v, axis=0)) for k, v in places.items() if len(v) >= FEWEST_ARCS}


def synthetic(treebank: LayeredText, order: Order, random: np.random.Generator) -> LayeredText:
    trees = trees_of(treebank)
    if random.random() < 0.5:
        rate = random.uniform(0.3, 0.9)
        trees = [clause for tree in trees for clause in _shortened(tree, rate, random)]
    heads = [word for tree in trees for word in tree]
    if random.random() < 0.4:
        _spell_out(heads, random)
    if random.random() < 0.85:
        _reorder(heads, order, random)
    if random.random() < 0.7:
        _fuse(heads, random)
    return _written(trees, backward=random.random() < 0.3, capitals=random.random() < 0.5)


def _shortened(tree: Phrase, rate: float, random: np.random.Generator) -> list[Phrase]:
    """Such a share of the modifiers go, and of the clauses become sentences."""
    trees, heads = [tree], [tree]
    stop = [word for word in tree.right[-1:] if word.tag == "PUNCT"]
    for head in heads:
        for side in head.left, head.right:
            for word in list(side):
                chosen = random.random() < (rate / 2 if word.relation == "obl" else rate)
                if chosen and word.relation in MODIFIERS:
                    side.remove(word)
                    continue
                if chosen and word.relation in CLAUSES and word.tag == "VERB":
                    side.remove(word)
                    word.left = [other for other in word.left if other.tag != "PUNCT"]
                    word.right = [other for other in word.right if other.tag != "PUNCT"]
                    word.right += [Phrase(mark.form, "PUNCT", "punct") for mark in stop]
                    trees.append(word)
                heads.append(word)
    return trees


def _spell_out(words: list[Phrase], random: np.random.Generator) -> None:
    """Words lose their inflections, and new function words say the same."""
    tense = ("Tense", "Aspect", "Mood", *(("Person", "Number") if random.random() < 0.3 else ()))
    markers = [
        ("VERB", tense, "AUX", "aux"),
        ("VERB", ("Person", "Number"), "PRON", "nsubj"),
        ("NOUN", ("Case",), "ADP", "case"),
    ]
    letters = [letter for word in words[:500] for letter in word.form.lower() if letter.isalpha()]
    forms = defaultdict[tuple[str, ...], str](lambda: "".join(random.choice(letters or ["a"], 2)))
    markers = [marker for marker in markers if random.random() < 0.7]
    for word in words:
        for tag, names, new_tag, relation in markers:
            if word.tag != tag:
                continue
            said = [feat for feat in word.feats.split("|") if feat.startswith(names)]
            present = any(other.relation == relation for other in (*word.left, *word.right))
            word.form = word.form if word.lemma == BLANK else word.lemma
            if said and not present and said != ["Case=Nom"]:
                word.left.insert(0, Phrase(forms[new_tag, *said], new_tag, relation))


def _reorder(heads: list[Phrase], order: Order, random: np.random.Generator) -> None:
    habit = defaultdict[str, float](random.random)  # a function word keeps to one side
    for head in heads:
        placed = []
        for side in head.left, head.right:
            for word in side:
                usual = order.get((head.tag in NOMINAL, word.relation))
                if word.relation in UNMOVED or usual is None:
                    placed.append((UNMOVED.get(word.relation, 0.5), side is head.left, word))
                    continue
                fixed = word.tag in FUNCTION_TAGS and word.tag != "PRON"
                first = (habit[word.form] if fixed else random.random()) < usual[0]
                placed.append((usual[1] + random.normal(0, 0.08), first, word))
        placed.sort(key=lambda place: place[0])
        head.left = [word for _, first, word in placed if first]
        head.right = [word for _, first, word in placed if not first]


def _fuse(heads: list[Phrase], random: np.random.Generator) -> None:
    """Some of each kind of function word go unsaid, and some become affixes of their heads."""
    unsaid = {tag: random.choice([0, 0, 0.3, 0.6]) for tag in FUNCTION_TAGS}
    bound = {tag: random.choice([0, 0, 0.5, 1]) for tag in FUNCTION_TAGS if tag != "CCONJ"}
    habit = defaultdict[tuple[str, str], float](random.random)
    for head in heads:
        for side in head.left, head.right:
            for word in [word for word in side if not (word.left or word.right)]:
                reaches = word is side[0] or word.tag in ("ADP", "AUX", "SCONJ")
                if habit["unsaid", word.form] < unsaid.get(word.tag, 0):
                    side.remove(word)
                elif reaches and habit["bound", word.form] < bound.get(word.tag, 0):
                    side.remove(word)
                    affix = word.form[:AFFIX_LETTERS]
                    head.form = affix + head.form if side is head.left else head.form + affix


def _written(trees: list[Phrase], backward: bool, capitals: bool) -> LayeredText:
    """Spelled backward, a suffixing language is a prefixing one."""
    sentences, forms, heads = [list(tree) for tree in trees], [], []
    for tree, words in zip(trees, sentences, strict=True):
        tree.relation = "root"
        above = {word: at for at, head in enumerate(words, 1) for word in (*head.left, *head.right)}
        heads += [str(above.get(word, 0)) for word in words]
        for word in words:
            form = word.form.lower()[:: -1 if backward else 1]
            capital = capitals and (word is words[0] or word.form[:1].isupper())
            forms.append(form.capitalize() if capital else form)
    return LayeredText.of(
        offsets_of([len(words) for words in sentences]),
        form=Column.of(forms),
        upos=Column.of([word.tag for words in sentences for word in words]),
        head=Column.of(heads),
        deprel=Column.of([word.relation for words in sentences for word in words]),
    )
