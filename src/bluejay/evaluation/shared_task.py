"""The measures of the CoNLL 2018 shared task (Zeman et al. 2018), which `udeval` prints."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from bluejay.data.arrays import Bools, Ints
from bluejay.data.column import Column
from bluejay.data.layered_text import LayeredText
from bluejay.data.relations import RELATIONS, universal
from bluejay.data.trees import parents_of
from bluejay.evaluation.alignment import Alignment, equal_spans

UNIVERSAL_FEATURES = frozenset((
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
    "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
))  # fmt: skip
FUNCTION_RELATIONS = frozenset(("aux", "case", "cc", "clf", "cop", "det", "mark"))
CONTENT_RELATIONS = frozenset(RELATIONS) - FUNCTION_RELATIONS - {"punct"}


class Measure(NamedTuple):
    needs: tuple[str, ...]
    """The fields that both files must fill."""
    agreeing: tuple[str, ...]
    """What must agree for a word to be right."""
    content_only: bool = False


MEASURES = {
    "upos": Measure(("upos",), ("upos",)),
    "xpos": Measure(("xpos",), ("xpos",)),
    "feats": Measure(("feats",), ("feats",)),
    "ufeats": Measure(("feats",), ("ufeats",)),
    "all_tags": Measure(("upos", "feats"), ("upos", "xpos", "ufeats")),
    "lemmas": Measure(("lemma",), ("lemma",)),
    "uas": Measure(("head",), ("head",)),
    "las": Measure(("head", "deprel"), ("head", "deprel")),
    "clas": Measure(("head", "deprel"), ("head", "deprel"), True),
    "mlas": Measure(
        ("head", "deprel", "upos", "feats"),
        ("head", "deprel", "upos", "ufeats", "function words"),
        True,
    ),
    "blex": Measure(("head", "deprel", "lemma"), ("head", "deprel", "lemma"), True),
}
"""`feats` is not the task's: it also counts the features that a language defines for itself."""


def segmentation_scores(alignment: Alignment) -> dict[str, dict[str, Any]]:
    gold, predicted = alignment.gold, alignment.predicted

    def spans(first: Ints, second: Ints) -> dict[str, Any]:
        return f1_row(len(equal_spans(first, second)[0]), len(first) - 1, len(second) - 1)

    words = len(gold.corpus.form), len(predicted.corpus.form)
    return {
        "tokens": spans(gold.token_bounds, predicted.token_bounds),
        "sentences": spans(gold.sentence_bounds, predicted.sentence_bounds),
        "words": f1_row(len(alignment.pairs()[0]), *words),
    }


def label_scores(alignment: Alignment, given: Mapping[str, Bools]) -> dict[str, dict[str, Any]]:
    """A row for each measure that both files allow.

    `given` has, by field, the predicted words to leave out. So are their gold partners, and the
    gold words that nobody has annotated.
    """
    gold, predicted = alignment.gold.corpus, alignment.predicted.corpus
    ours, theirs = alignment.pairs()
    agree = _agreements(alignment)
    filled = {field: getattr(gold, field).annotated for field in given}
    labelled = np.any(list(filled.values()), axis=0)
    rows = {}
    for name, (needs, agreeing, content_only) in MEASURES.items():
        if not all(filled[f].any() and getattr(predicted, f).annotated.any() for f in needs):
            continue
        # A blank is an answer in LEMMA, XPOS and FEATS, and a gap elsewhere.
        known = np.all([labelled, *(filled[f] for f in needs if f in _NEVER_BLANK)], axis=0)
        guessed = ~np.any([given[field] for field in needs], axis=0)
        scored = known.copy()
        scored[ours] = guessed[theirs] = known[ours] & guessed[theirs]
        if content_only:
            is_content = _has_relation(gold, CONTENT_RELATIONS)
            known, scored = known & is_content, scored & is_content
            guessed &= _has_relation(predicted, CONTENT_RELATIONS)
        right = np.all([scored[ours], *(agree[key] for key in agreeing)], axis=0)
        totals = (int(words.sum()) for words in (right, scored, guessed))
        rows[name] = f1_row(*totals) | {"given": int((known & ~scored).sum())}
        if aligned := int(scored[ours].sum()):
            rows[name]["aligned_accuracy"] = 100 * int(right.sum()) / aligned
    return rows


_NEVER_BLANK = ("upos", "head", "deprel")


def f1_row(right: int, gold: int, predicted: int) -> dict[str, Any]:
    row: dict[str, Any] = {"scored": gold, "given": 0}
    if gold:
        row["precision"] = 100 * right / max(predicted, 1)
        row["recall"] = 100 * right / gold
        row["f1"] = 200 * right / (gold + predicted)
    return row


def _agreements(alignment: Alignment) -> dict[str, Bools]:
    """For each pair of words, whether they agree in each respect."""
    gold, predicted = alignment.gold.corpus, alignment.predicted.corpus
    ours, theirs = alignment.pairs()

    def same(field: str, plain: Callable[[str], str] = str) -> Bools:
        first: Column = getattr(gold, field).take(ours).map(plain)
        return first.equals(getattr(predicted, field).take(theirs).map(plain))

    agree = {
        "upos": same("upos"),
        "xpos": same("xpos"),
        "feats": same("feats", lambda feats: "|".join(sorted(feats.split("|")))),
        "ufeats": same("feats", _universal_features),
        "lemma": same("lemma") | ~gold.lemma.annotated[ours],
        "head": (gold.heads == alignment.predicted_heads())[ours],
        "deprel": same("deprel", universal),
    }
    alike = agree["upos"] & agree["ufeats"] & agree["deprel"]
    counterparts = dict(zip(ours[alike].tolist(), theirs[alike].tolist(), strict=True))
    wanted, found = _function_words(gold), _function_words(predicted)
    agree["function words"] = np.array([
        [counterparts.get(child) for child in wanted.get(word, [])] == found.get(partner, [])
        for word, partner in zip(ours.tolist(), theirs.tolist(), strict=True)
    ], bool)  # fmt: skip
    return agree


def _universal_features(feats: str) -> str:
    pairs = (pair for pair in feats.split("|") if pair.partition("=")[0] in UNIVERSAL_FEATURES)
    return "|".join(sorted(pairs))


def _has_relation(corpus: LayeredText, relations: frozenset[str]) -> Bools:
    return corpus.deprel.test(lambda relation: universal(relation) in relations)


def _function_words(corpus: LayeredText) -> dict[int, list[int]]:
    """The function words that hang on each word."""
    parents, children = parents_of(corpus.heads, corpus.offsets).tolist(), defaultdict(list)
    for word in np.flatnonzero(_has_relation(corpus, FUNCTION_RELATIONS)).tolist():
        children[parents[word]].append(word)
    return children
