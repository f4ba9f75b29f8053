"""Whose each cell is: nobody's yet, our guess, or a person's.

Every guess enters a text through `with_guesses` or `with_guessed_analyses`, which fill only the
cells that are no person's.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from bluejay.data import morphemes
from bluejay.data.arrays import Bools, Floats, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ANALYSES, ARCS, BLANKS, LABELS, TAGS, LayeredText
from bluejay.data.morphemes import LINES, SURE_OF, Analysis, Cell, given_part, lemma_of, stem_tag
from bluejay.data.universal_tags import as_xpos

Layered = TypeVar("Layered", bound=LayeredText)

UNKNOWN, GUESSED, GIVEN = range(3)
"""The status of a cell."""
STATUS_NAMES = ("unknown", "guessed", "given")
FROM_MODEL, FROM_LEXICON, FROM_PERSON = SOURCES = ("guess", "lexicon", "given")
"""What decided a tag or a head."""
DOUBTFUL = 0.6
"""The confidence below which a guess is marked."""

_CHECKED = ("form", *LABELS)
_HUNDREDTHS = (*(hundredths / 100 for hundredths in range(101)), None)


def status(text: LayeredText, layer: str) -> Ints:
    """Each word's `UNKNOWN`, `GUESSED` or `GIVEN`. That of its morphemes is of their breaks.

    The layer may be any of `LINES`. A line is guessed if one of its cells is. A "form" is guessed
    where no person has cut the word from its clause.
    """
    if layer in LINES:
        return text.morphemes.map(partial(_status_of_line, LINES[layer])).array(np.int8)
    cells = text.layer(layer)
    filled = cells.annotated
    if layer == "head":
        filled &= ~_unparsed(text)
    found = np.where(filled, np.int8(GIVEN), np.int8(UNKNOWN))
    if layer in text.guesses:
        found[filled & cells.equals(text.guesses[layer])] = GUESSED
    if meant := {"feats": text.featureless, "xpos": text.everywhere}.get(layer):
        found[meant.array(bool) & ~filled] = GIVEN
    if layer in _CHECKED:
        found[text.by_word(text.checked)] = GIVEN
    return found


def having(text: LayeredText, wanted: int, layers: Iterable[str]) -> Bools:
    """The words that have this status in any of the layers."""
    return np.any([status(text, layer) == wanted for layer in layers], axis=0)


def labelled(text: LayeredText) -> Bools:
    """The words with a person's label of any kind, apart from the tag of a word everywhere."""
    found = having(without_word_tags(text), GIVEN, (*LABELS, *LINES, "gloss"))
    return found | text.deps.annotated | text.rejected.annotated


def has_guessed_breaks(text: LayeredText) -> bool:
    return "form" in text.guesses and bool(text.guesses["form"].annotated.any())


def confirmed_breaks(text: LayeredText) -> Bools:
    """The words that a person labelled, and all those of a sentence that they cut or checked."""
    whose = status(text, "form")
    is_theirs = text.any_word(whose == GIVEN) | ~text.any_word(whose == GUESSED)
    return text.by_word(is_theirs) | labelled(text)


def open_breaks(text: LayeredText) -> Bools:
    """By sentence: whether it may be cut anew, as nothing of a person's depends on its words."""
    if not has_guessed_breaks(text):
        return np.zeros(len(text), bool)
    plain = np.array([not (header.tokens or header.empty_nodes) for header in text.headers], bool)
    return plain & ~text.any_word(confirmed_breaks(text))


def confidence(text: LayeredText, layer: str) -> Floats:
    """The probability that the last run gave each word's "upos", "head" or one of `SURE_OF`.

    NaN if it gave none, or a person has decided since.
    """
    if layer not in text.confidences:
        return np.full(len(text.form), np.nan)
    decided = status(text, layer) != GUESSED if layer in SURE_OF else _accepted_since(text, layer)
    return np.where(decided, np.nan, text.confidences[layer].array(float))


def analysis_confidence(text: LayeredText) -> Floats:
    """For each word, that of the least sure line that was guessed for it, or NaN.

    It is 0 for a word with a morpheme that has no gloss, unless the text has only breaks.
    """
    least = np.fmin.reduce([confidence(text, name) for name in SURE_OF])
    gaps = text.morphemes.test(lambda analysis: any(m.gloss == BLANK for m in analysis))
    return least * ~(gaps & (status(text, "morpheme_glosses") != UNKNOWN).any())


def source(text: LayeredText, layer: str) -> Column:
    """Which of `SOURCES` decided it in that run. Blank if a person has decided it since."""
    return text.record("sources", layer).only(~_accepted_since(text, layer))


def with_guesses(
    text: Layered,
    cells: Mapping[str, Column],
    confidences: Mapping[str, Floats] | None = None,
    sources: Mapping[str, Column] | None = None,
) -> Layered:
    """Put guesses into the cells of these layers that are no person's. Confidences are rounded."""
    layers, guesses = {}, dict(text.guesses)
    for layer, guess in cells.items():
        old, free = text.layer(layer), status(text, layer) != GIVEN
        layers[layer] = guess.where(free, old)
        # Beside a person's cell it is a second opinion, as on a tag that is not universal.
        guesses[layer] = guess.only(free | ~guess.equals(old))
    rounded = {layer: _rounded(values) for layer, values in (confidences or {}).items()}
    for layer in {*cells} & {*SURE_OF} & {*text.confidences} - {*rounded}:  # of another guess
        rounded[layer] = text.confidences[layer].only(layers[layer].equals(text.layer(layer)), None)
    records = {
        "confidences": {**text.confidences, **rounded},
        "sources": {**text.sources, **(sources or {})},
    }
    return text.with_layers(layers | records | {"guesses": guesses})


def with_guessed_analyses(
    text: Layered, analyses: Column[Analysis], glosses: Column, confidences: Mapping[str, Floats]
) -> Layered:
    """Put guessed morphemes and word glosses in the place of earlier ones, around a person's cells.

    A word whose stem has a headword gets that as its guessed lemma. `confidences` has `SURE_OF`.
    """
    text = without_guesses(text, ANALYSES)
    text = replace(text, morphemes=text.morphemes.combine(analyses, morphemes.with_guess))
    cells, sure = {"gloss": glosses.only(status(text, "gloss") != GIVEN)}, dict(confidences)
    headwords = text.morphemes.map(lemma_of)
    listed = headwords.annotated & analyses.test(bool)
    sure["lemma"] = np.where(listed, sure["lemma"], np.nan)
    if listed.any():
        cells["lemma"] = headwords.where(listed, text.lemma).only(status(text, "lemma") != GIVEN)
    return with_guesses(text, cells, sure)


def with_accepted_analyses(text: Layered, words: Bools) -> Layered:
    """The morphemes and glosses of these words become a person's, as do their stems' lemmas."""
    text = _without_records(text, ["lemma"], words & _has_lemma_of_morphemes(text))
    analyses = text.morphemes.map(morphemes.accepted).where(words, text.morphemes)
    return _without_records(replace(text, morphemes=analyses), ANALYSES, words)


def with_given(text: Layered, layer: str, words: Bools, cells: Column[Any]) -> Layered:
    """Give the chosen words a person's labels, even those that equal our guess.

    A blank hands the cell back to be guessed, except in `feats`, where it means no features.
    """
    if layer in TAGS:  # the token no longer follows its word
        text = without_word_tags(text, words)
    if layer == "feats":
        text = replace(
            text, featureless=Column.flags(~cells.annotated).where(words, text.featureless)
        )
    if layer == "deprel":  # a relation is to a head, so naming it accepts the head
        text = _without_records(text, ["head"], words & cells.annotated)
    text = _without_records(text, [layer], words)
    return text.with_layers({layer: cells.where(words, text.layer(layer))})


def with_given_analyses(text: Layered, words: Bools, analyses: Column[Analysis]) -> Layered:
    """Give the chosen words these morphemes. The gloss and lemma that were guessed for them go."""
    text = blanked(text, ["lemma"], words & _has_lemma_of_morphemes(text))
    text = blanked(text, ["gloss"], words & (status(text, "gloss") == GUESSED))
    return with_given(text, "morphemes", words, analyses)


def with_checked(text: Layered, sentences: Iterable[int], value: bool = True) -> Layered:
    """The text with these sentences marked as checked, or no longer."""
    headers = list(text.headers)
    for sentence in sentences:
        headers[sentence] = headers[sentence]._replace(checked=value)
    return replace(text, headers=headers)


def with_final_checks(text: Layered) -> Layered:
    """The labels of the checked sentences stay a person's, even once the mark is gone."""
    checked = text.by_word(text.checked)
    guesses = {n: c.only(~checked) if n in _CHECKED else c for n, c in text.guesses.items()}
    return replace(text, guesses=guesses, everywhere=text.everywhere.only(~checked, False))


def without_guesses(text: Layered, layers: Collection[str] = LABELS) -> Layered:
    """The text with only a person's cells in these layers. A check becomes final.

    Its heads may still clash; see `given_arcs`.
    """
    cells: dict[str, Column[Any]] = {
        layer: text.layer(layer).only(status(text, layer) == GIVEN)
        for layer in {*layers} - {"morphemes"}
    }
    if "morphemes" in layers:
        text = blanked(text, ["lemma"], _has_lemma_of_morphemes(text))
        cells["morphemes"] = text.morphemes.map(given_part)
    if "head" in layers:
        cells["head"] = cells["head"].only(~_unparsed(text))
    return _without_records(with_final_checks(text).with_layers(cells), layers)


def blanked(text: Layered, layers: Collection[str], words: Bools) -> Layered:
    cells = {layer: text.layer(layer).only(~words, BLANKS[layer]) for layer in layers}
    return _without_records(text.with_layers(cells), layers, words)


def without_word_tags(text: Layered, words: Bools | None = None) -> Layered:
    """Take from all words, or from some, the tags that they have by being tagged everywhere."""
    chosen = text.everywhere.array(bool) & ~text.by_word(text.checked)
    if not (chosen := chosen if words is None else chosen & words).any():
        return text
    return replace(blanked(text, TAGS, chosen), everywhere=text.everywhere.only(~chosen, False))


def without_labels(text: Layered, layers: Collection[str]) -> Layered:
    """For measuring: these layers are blank, whoever filled them, and no sentence is checked."""
    if not layers:
        return text
    text = with_checked(with_final_checks(text), np.flatnonzero(text.checked).tolist(), False)
    if "xpos" in layers:  # the morphemes' tags would give the answer away
        untagged = text.morphemes.map(lambda ms: tuple(m._replace(tag=BLANK) for m in ms))
        text = replace(without_word_tags(text), morphemes=untagged)
    if "morphemes" in layers:
        text = without_guesses(text, ["morphemes"])
    return blanked(text, layers, np.ones(len(text.form), bool))


def accepted(text: Layered) -> Layered:
    """The text with all its labels as a person's, and with no record of how they came about."""
    analyses, unset = text.morphemes.map(morphemes.accepted), Column.filled(len(text.form), False)
    text = replace(text, morphemes=analyses, featureless=unset, everywhere=unset)
    return replace(text, guesses={}, confidences={}, sources={})


def shown_tags(text: LayeredText) -> tuple[Column, Bools]:
    """For a format with one tag a word: XPOS or else UPOS, and whether that is a guess."""
    upos, xpos = (status(text, layer) for layer in TAGS)
    own = text.xpos.annotated
    return text.xpos.where(own, text.upos), np.where(own, xpos, upos) == GUESSED


def stem_tags(text: LayeredText) -> Column:
    """The tags that a person gave the words' stems, as XPOS would have them."""
    return text.morphemes.map(lambda analysis: as_xpos(stem_tag(analysis)))


def with_morpheme_tags(text: Layered) -> Layered:
    """A word of one morpheme, and with no tag of its own, has the tag of that morpheme."""
    whole = text.morphemes.test(lambda analysis: len(analysis) == 1)
    if not whole.any():
        return text
    tags = stem_tags(text)
    untagged = ~having(without_word_tags(text), GIVEN, TAGS)
    return with_given(text, "xpos", whole & tags.annotated & untagged, tags)


def not_predicted(text: LayeredText, layer: str) -> Bools:
    """The cells that a score must leave out: given to us, steered by a given tag, or corrected.

    A sentence in which we have recorded nothing is another tool's, and all of it is predicted.
    For glosses and `LINES` that holds of a whole text, since analysed sentences get no record.
    """
    if layer in (*LINES, "gloss"):
        own = without_guesses(text, ANALYSES)
        return (status(own, layer) == GIVEN) & having(text, GUESSED, (*LINES, "gloss")).any()
    marked = np.zeros(len(text.form), bool)
    for column in *text.guesses.values(), *text.sources.values():
        marked |= column.annotated
    ours = text.by_word(text.any_word(marked))
    left_out = ours & (status(text, layer) == GIVEN)
    if layer in TAGS:
        return left_out | source(text, "upos").test(FROM_PERSON.__eq__)
    if layer in ARCS:  # `tag` predicts no heads
        return left_out | (ours & (status(text, "head") == UNKNOWN))
    return left_out


def _without_records(text: Layered, layers: Collection[str], words: Bools | None = None) -> Layered:
    """Forget the last run, so that what stands in these cells is a person's."""
    kept = np.zeros(len(text.form), bool) if words is None else ~words
    decided = {*layers, *["upos"] * ("xpos" in layers)}  # one source stands for both tags
    decided |= {*LINES} if "morphemes" in layers else set()
    return replace(
        text,
        guesses={n: c.only(kept) if n in layers else c for n, c in text.guesses.items()},
        confidences={
            n: c.only(kept, None) if n in decided else c for n, c in text.confidences.items()
        },
        sources={n: c.only(kept) if n in decided else c for n, c in text.sources.items()},
    )


def _accepted_since(text: LayeredText, layer: str) -> Bools:
    guessed = text.record("sources", layer).test(lambda name: name in (FROM_MODEL, FROM_LEXICON))
    accepted = ~having(text, GUESSED, TAGS if layer == "upos" else [layer])
    if layer == "upos":  # one source stands for both tags, and a person's XPOS would have steered
        accepted |= text.record("guesses", "xpos").annotated & (status(text, "xpos") == GIVEN)
    return guessed & accepted


def _status_of_line(cell: Cell, analysis: Analysis) -> int:
    guessed = [cell in m.guessed for m in analysis if getattr(m, cell) != BLANK]
    return GUESSED if any(guessed) else GIVEN if guessed else UNKNOWN


def _has_lemma_of_morphemes(text: LayeredText) -> Bools:
    """Where a guessed lemma is the headword of the word's stem."""
    return (status(text, "lemma") == GUESSED) & text.lemma.equals(text.morphemes.map(lemma_of))


def _unparsed(text: LayeredText) -> Bools:
    """udapi writes HEAD 0 with no relation for a word with no head, and never writes a blank HEAD.

    A sentence's only HEAD 0, or one beside a blank HEAD, is a root that a person typed.
    """
    if not ((text.heads == 0) & ~text.deprel.annotated).any():
        return np.zeros(len(text.form), bool)
    sentence, size = row_of_each(text.offsets), len(text)
    roots, blanks = (np.bincount(sentence, text.heads == head, size) for head in (0, -1))
    by_udapi = ((roots > 1) & (blanks == 0)) | (np.diff(text.offsets) == 1)
    return (text.heads == 0) & ~text.deprel.annotated & by_udapi[sentence]


def _rounded(probabilities: Floats) -> Column[float | None]:
    hundredths = np.nan_to_num(np.rint(100 * np.clip(probabilities, 0, 1)), nan=101)
    return Column(hundredths.astype(np.int8), _HUNDREDTHS)
