"""`score`: how well a predicted annotation agrees with a gold one."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bluejay.data import provenance
from bluejay.data.arrays import Bools
from bluejay.data.column import Column
from bluejay.data.layered_text import LABELS, LayeredText
from bluejay.data.relations import universal
from bluejay.data.universal_tags import to_twelve
from bluejay.errors import InputError, Option
from bluejay.evaluation import metrics
from bluejay.evaluation.alignment import Alignment, main_column
from bluejay.evaluation.glossing import GlossCounts, Interlinear, is_glossed_by_us
from bluejay.evaluation.shared_task import label_scores, segmentation_scores
from bluejay.io.misc import lines_of
from bluejay.io.source import CorpusLike, Source

log = logging.getLogger(__name__)

CLASS_MEASURES = {
    "many_to_one": metrics.many_to_one,
    "one_to_one_greedy": metrics.greedy_one_to_one,
    "one_to_one_optimal": metrics.optimal_one_to_one,
    "v_measure": metrics.v_measure,
}


def score(
    gold: CorpusLike, predicted: CorpusLike, *, lengths: Sequence[int] = (10, 40)
) -> dict[str, Any]:
    """Percentages for each column, as `bluejay score --json` prints them.

    The two corpora must have the same text, but may differ in tokens, words and sentences.
    Only cells that the gold corpus fills are scored. Words whose label was given to bluejay are
    left out, and counted.

    Parameters
    ----------
    lengths
        Trees are also scored on the sentences of at most so many words, besides punctuation.
    """
    sources = Source.of(gold), Source.of(predicted)
    truth, guess = (source.load() for source in sources)
    alignment = Alignment.of(truth, guess, [source.name for source in sources])
    given = _given_cells(guess)
    _note_differences(alignment, given, sources[1].name)
    segments, labels = segmentation_scores(alignment), label_scores(alignment, given)
    by_gold_word = {
        f: cells[alignment.partners] & (alignment.partners >= 0) for f, cells in given.items()
    }
    tags = _tag_scores(alignment, by_gold_word)
    trees = _tree_scores(alignment, by_gold_word["head"], lengths)
    glosses = GlossCounts()
    wanted, found = (Interlinear.of(text, lines_of(text)) for text in (truth, guess))
    glosses.add(wanted, np.arange(len(truth.form)), found, alignment.partners)
    analyses = {"glossing": glosses.by_word(), "morphemes": glosses.by_morpheme()}
    rows = [*tags.values(), *labels.values(), *analyses["glossing"].values()]
    segmented_alike = all(row["f1"] == 100 for row in segments.values())
    if segmented_alike and not any(row["scored"] for row in rows):
        if any(row["given"] for row in rows):
            raise InputError(
                "%s: every gold label was given to bluejay, so none can be scored; "
                "run it on the text without its labels, or with %s",
                *(sources[1].name, Option("ignore_labels", "all")),
            )
        if glosses.given:
            raise InputError(
                f"{sources[1].name}: every gold break and gloss was given to bluejay, so none can "
                "be scored; run it on a text in which some words have none"
            )
        raise InputError(f"{sources[0].name} and {sources[1].name} have no kind of label in common")
    scores = {"words": len(truth.form), "tags": tags, "trees": trees, "ud": segments | labels}
    return scores | analyses


def _given_cells(predicted: LayeredText) -> dict[str, Bools]:
    given = {field: provenance.not_predicted(predicted, field) for field in LABELS}
    if is_glossed_by_us(predicted):  # it records nothing in a sentence that was given whole
        given = {
            field: cells | (provenance.status(predicted, field) == provenance.GIVEN)
            for field, cells in given.items()
        }
    # Beside given features, a blank was given too: it was learned from.
    begun = predicted.by_word(predicted.any_word(given["feats"]))
    return given | {"feats": given["feats"] | (begun & ~predicted.feats.annotated)}


def _note_differences(alignment: Alignment, given: Mapping[str, Bools], name: str) -> None:
    """No score shows them, since given labels are left out."""
    gold, predicted = alignment.gold.corpus, alignment.predicted.corpus
    found = np.zeros(len(gold.form), bool)
    for layer in LABELS:
        wanted, cells = gold.layer(layer), alignment.predicted_cells(predicted.layer(layer))
        same = (
            alignment.predicted_heads() == gold.heads if layer == "head" else cells.equals(wanted)
        )
        is_given = given[layer] & (provenance.status(predicted, layer) == provenance.GIVEN)
        found |= is_given[alignment.partners] & wanted.annotated & cells.annotated & ~same
    if count := int((found & (alignment.partners >= 0)).sum()):
        log.warning(
            "%s: a person gave some words other labels than the gold ones (%d in all). They are "
            "not scored; `bluejay merge` lists them, and measures agreement",
            *(name, count),
        )


def _tag_scores(alignment: Alignment, given: Mapping[str, Bools]) -> dict[str, dict[str, Any]]:
    gold, predicted = alignment.gold.corpus, alignment.predicted.corpus
    upos, xpos = map(alignment.predicted_cells, (predicted.upos, predicted.xpos))
    given_upos, given_xpos = given["upos"], given["xpos"]
    own_tags = xpos.where(xpos.annotated, upos)
    rows = {}
    if main_column(upos.take(~given_upos)) == "upos" or given_upos.all():
        coarse = gold.upos.map(to_twelve), upos.map(to_twelve)
        rows["twelve"] = _tag_row(*coarse, given_upos)
        rows["upos"] = _tag_row(gold.upos, upos, given_upos)
    elif own_tags.annotated.any():
        left_out = given_upos | given_xpos
        rows["twelve"] = _tag_row(gold.upos.map(to_twelve), own_tags, left_out, named=False)
        rows["upos"] = _tag_row(gold.upos, own_tags, left_out, named=False)
    if xpos.annotated.any():
        named = bool((own_tags.index_in(gold.xpos.values) >= 0).any())
        rows["xpos"] = _tag_row(gold.xpos, own_tags, given_xpos, named)
    return {name: row for name, row in rows.items() if row["scored"] + row["given"]}


def _tag_row(gold: Column, predicted: Column, given: Bools, named: bool = True) -> dict[str, Any]:
    scored = gold.annotated & ~given
    row: dict[str, Any] = {"scored": int(scored.sum()), "given": int(given[gold.annotated].sum())}
    if scored.any():
        gold, predicted = gold.take(scored), predicted.take(scored)
        row["accuracy"] = metrics.percent(gold.equals(predicted)) if named else None
        row |= {
            name: measure(gold.codes, predicted.codes) for name, measure in CLASS_MEASURES.items()
        }
    return row


def _tree_scores(alignment: Alignment, given: Bools, lengths: Sequence[int]) -> dict[str, Any]:
    gold, predicted = alignment.gold.corpus, alignment.predicted.corpus
    known, offsets = gold.heads >= 0, gold.offsets
    if not (known.any() and predicted.head.annotated.any()):
        return {}
    heads, relations = alignment.predicted_heads(), alignment.predicted_cells(predicted.deprel)
    directed = metrics.directed_hits(gold.heads, heads)
    hits = {
        "directed": directed,
        "undirected": metrics.undirected_hits(gold.heads, heads, offsets),
        "labelled": directed & gold.deprel.map(universal).equals(relations.map(universal)),
    }
    words = gold.upos.test(lambda tag: tag != "PUNCT")
    sizes = np.repeat(np.add.reduceat(words.astype(int), offsets[:-1]), np.diff(offsets))
    groups: dict[str, Any] = {}
    for group, counted in ("without_punctuation", words), ("with_punctuation", np.ones_like(words)):
        hits["attach_left"] = gold.heads == metrics.attach_left(offsets, counted)
        hits["attach_right"] = gold.heads == metrics.attach_right(offsets, counted)
        groups[group] = {}
        for name, limit in [*((str(limit), limit) for limit in sorted(lengths)), ("all", np.inf)]:
            chosen = known & counted & (sizes <= limit)
            scored = chosen & ~given
            row: dict[str, Any] = {"scored": int(scored.sum()), "given": int(given[chosen].sum())}
            if scored.any():
                row |= {measure: metrics.percent(hit[scored]) for measure, hit in hits.items()}
            groups[group][name] = row
    return groups
