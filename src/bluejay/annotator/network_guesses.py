"""The default model's arrays as the columns of a corpus."""

from dataclasses import replace

import numpy as np

from bluejay.annotator.evidence.hints import Hints
from bluejay.annotator.given_arcs import warn_of
from bluejay.annotator.given_tags import tag_guesses
from bluejay.annotator.guesses import Guesses
from bluejay.annotator.labels import Labels
from bluejay.annotator.network.decoding import Trees, best_tags
from bluejay.annotator.network_tagger import NetworkTagger
from bluejay.data.arrays import Floats
from bluejay.data.column import Column
from bluejay.data.corpus import Corpus
from bluejay.data.relations import universal
from bluejay.engine.dmv import LONGEST_SENTENCE
from bluejay.published.parsing.punctuation import with_punctuation
from bluejay.published.parsing.words import Words


def posteriors_of(tagger: NetworkTagger, given: Corpus) -> Floats:
    allowed = Labels(given, tagger.words.tagset).allowed
    return tagger.posteriors(given.text, allowed, _hints(tagger, given))


def guess_tags(tagger: NetworkTagger, given: Corpus) -> Guesses:
    labels = Labels(given, tagger.words.tagset)
    return _tag_guesses(
        tagger, labels, tagger.posteriors(given.text, labels.allowed, _hints(tagger, given))
    )


def guess_all(tagger: NetworkTagger, given: Corpus) -> Guesses:
    """Tags and trees, and the lemmas and features that there is something to go by for."""
    labels, hints, tagset = (
        Labels(given, tagger.words.tagset),
        _hints(tagger, given),
        tagger.words.tagset,
    )
    too_long = f"Over {LONGEST_SENTENCE} words are parsed in pieces, and joined under one root"
    warn_of(given, given.text.lengths > LONGEST_SENTENCE, too_long)
    known = given.deprel.map(lambda name: name if name in tagger.relations else universal(name))
    trees = tagger.trees(
        given.text, labels.allowed, hints, labels.heads, known.index_in(tagger.relations)
    )
    guesses = _tag_guesses(tagger, labels, trees.tags)
    if not tagger.own_punctuation:
        trees = _with_standard_punctuation(
            trees, replace(given, upos=guesses.cells["upos"]), labels
        )
    cells = guesses.cells | {
        "head": Column(trees.heads, tuple(map(str, range(trees.heads.max() + 1)))),
        "deprel": Column(trees.relations, tagger.relations),
    }
    if hints is not None and hints.feats is not None:
        cells["feats"] = hints.feats
    if tagger.morphology is not None:
        cells |= tagger.morphology.predict(given, tagset.merge(trees.tags))
    return guesses._replace(cells=cells, head_confidence=trees.confidence)


def _with_standard_punctuation(trees: Trees, tagged: Corpus, labels: Labels) -> Trees:
    """The network has learned many treebanks' habits. A mark that is moved has no confidence."""
    heads = with_punctuation(tagged, Words.of(tagged, trees.heads))
    moved = (heads != trees.heads) & (labels.heads < 0)
    return trees._replace(
        heads=np.where(moved, heads, trees.heads),
        confidence=np.where(moved, np.nan, trees.confidence),
    )


def _hints(tagger: NetworkTagger, given: Corpus) -> Hints | None:
    return tagger.evidence.hints(given) if tagger.evidence else None


def _tag_guesses(tagger: NetworkTagger, labels: Labels, posteriors: Floats) -> Guesses:
    tags, _ = best_tags(posteriors, tagger.words.tagset.columns)
    confidence = posteriors[np.arange(len(tags)), tags]
    return tag_guesses(tagger, labels.given, tags, confidence, labels.tagged)
