"""The MISC keys that tell our guesses from a person's labels. docs/corrections.md lists them.

A guess is recorded in MISC, and a cell that differs from its record is a person's. So is a cell
whose history cannot be told, because a lost correction costs more than a kept guess.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from bluejay.data import leipzig, morphemes, provenance
from bluejay.data.arrays import Bools, Ints, row_of_each
from bluejay.data.column import BLANK, Column
from bluejay.data.layered_text import ARCS, LABELS, TAGS, LayeredText
from bluejay.data.morphemes import GAP, GUESSABLE, SURE_OF, Analysis, Cell, Field
from bluejay.data.provenance import GUESSED
from bluejay.data.trees import NONE, parents_of
from bluejay.data.universal_tags import as_xpos
from bluejay.io import old_drafts

LINES: dict[Field, str] = {
    "form": "MSeg", "gloss": "MGloss", "tag": "MPos",
    "headword": "MHeadword", "homograph": "MHomograph",
}  # fmt: skip
_SURE = dict(zip(SURE_OF, ("MSeg", "MGloss", "MPos", "Gloss", "Lemma"), strict=True))
KEYS = dict.fromkeys([
    "FormGuess", "TagConfidence", "TagGuess", "TagSource", "TagEverywhere",
    "HeadConfidence", "HeadGuess", "HeadRejected", "HeadSource",
    "DraftId", "LemmaGuess", "FeatsGuess", "GlossGuess", *(f"{key}Guess" for key in LINES.values()),
    "StemTagGuess", "MSegSource", *(f"{name}Confidence" for name in _SURE.values()),
])  # fmt: skip
"""In the order in which they are written."""
_DECIDED = {"upos": "Tag", "head": "Head"}


def keys_of(text: LayeredText) -> dict[str, Column]:
    guessed = {n: provenance.status(text, n) == GUESSED for n in ("form", *LABELS, "gloss")}
    cells = {layer: _spelled(text, layer, words) for layer, words in guessed.items()}
    unchecked = ~text.by_word(text.checked)
    everywhere = text.everywhere.array(bool) & unchecked
    tagged = [_spelled(text, layer, everywhere & ~guessed[layer]) for layer in TAGS]
    ids = text.positions * text.by_word(text.any_word(guessed["head"]))
    emptied = text.featureless.array(bool) & ~text.feats.annotated
    keys = {
        "FormGuess": cells["form"],
        "TagGuess": cells["upos"].combine(cells["xpos"], _pair),
        "TagEverywhere": tagged[0].combine(tagged[1], _pair),
        "HeadGuess": cells["head"].combine(cells["deprel"], _pair),
        "HeadRejected": text.rejected.map(_SPELLINGS["deprel"]),
        "DraftId": Column(ids, (BLANK, *map(str, range(1, ids.max(initial=0) + 1)))),
        "LemmaGuess": cells["lemma"],
        "FeatsGuess": cells["feats"].where(~emptied, Column.filled(len(ids), "none")),
        "GlossGuess": cells["gloss"],
    }
    for layer, name in (_DECIDED | _SURE).items():
        sure = text.record("confidences", layer).map(lambda p: BLANK if p is None else f"{p:.2f}")
        keys[f"{name}Confidence"] = sure.only(~np.isnan(provenance.confidence(text, layer)))
    for layer, name in _DECIDED.items():
        keys[f"{name}Source"] = provenance.source(text, layer)
    ours = text.morphemes.map(lambda analysis: analysis * any(m.guessed for m in analysis))
    for cell, key in LINES.items():
        keys[f"{key}Guess"] = ours.map(partial(_guessed_line, cell))
    keys["StemTagGuess"] = ours.map(_guessed_stem_tag)
    keys["MSegSource"] = ours.map(_source_of_breaks)
    return {key: keys[key] for key in KEYS}


def with_keys(text: LayeredText, found: Mapping[str, Column], misc: Column) -> LayeredText:
    """The text with the guesses that these keys record, as far as it still has them."""
    keys = defaultdict(lambda: Column.filled(len(misc)), found)
    by_word = keys["TagEverywhere"].annotated
    recorded = {n: keys[f"{n.title()}Guess"] for n in ("form", "lemma", "feats", "gloss")}
    recorded |= _unpaired(keys["TagGuess"], TAGS) | _unpaired(keys["HeadGuess"], ARCS)
    for layer, cells in _unpaired(keys["TagEverywhere"], TAGS).items():
        recorded[layer] = cells.where(cells.annotated, recorded[layer])
    marked = np.any([column.annotated for column in found.values()], axis=0)
    same = _same_as_recorded(text, recorded, _numbers(keys["DraftId"]), marked, misc)

    # A token follows its word until one of its tags is changed. The other is then a guess.
    everywhere = by_word & same["upos"] & same["xpos"]
    same["upos"] &= ~everywhere | keys["TagGuess"].annotated
    same["xpos"] &= ~everywhere
    guesses = {layer: text.layer(layer).only(words) for layer, words in same.items()}
    if "FormGuess" not in found:
        del guesses["form"]
    retagged = ~same["xpos"] & recorded["xpos"].annotated & ~everywhere | by_word & ~everywhere
    named = _DECIDED | {layer: n for layer, n in _SURE.items() if f"{n}Confidence" in found}
    confidences = {layer: keys[f"{n}Confidence"].map(_probability) for layer, n in named.items()}
    sources = {layer: keys[f"{name}Source"] for layer, name in _DECIDED.items()}
    confidences["upos"] = confidences["upos"].only(~retagged, None)
    sources["upos"] = sources["upos"].only(~retagged)
    analyses, intact = _guessed_analyses(text.morphemes, keys)
    for layer in confidences.keys() & morphemes.LINES:
        confidences[layer] = confidences[layer].only(intact[morphemes.LINES[layer]], None)
    return replace(
        text,
        guesses=guesses,
        confidences=confidences,
        sources=sources,
        morphemes=analyses,
        rejected=keys["HeadRejected"].map(lambda arc: arc.replace("%7C", "|")),
        featureless=Column.flags(keys["FeatsGuess"].annotated & ~text.feats.annotated),
        everywhere=Column.flags(everywhere),
    )


def escaped(text: str) -> str:
    """A bar separates MISC's items, so CoNLL-U spells one as `\\p`."""
    text = re.sub(r"\\(?=[p|\\])", r"\\\\", text) if "\\" in text else text
    return text.replace("|", r"\p")


def unescaped(value: str) -> str:
    if "\\" not in value:
        return value
    return re.sub(r"\\([p\\])", lambda found: "|" if found[1] == "p" else "\\", value)


def _same_as_recorded(
    text: LayeredText, recorded: Mapping[str, Column], ids: Ints, marked: Bools, misc: Column
) -> dict[str, Bools]:
    same = {n: text.layer(n).map(spelled).equals(recorded[n]) for n, spelled in _SPELLINGS.items()}
    guessed = _numbers(recorded["head"])
    same["head"], copies = _heads_unchanged(text, guessed, ids)
    old = (guessed >= 0) & ~text.by_word(text.any_word(ids >= 0))
    if old.any():
        same["head"][old] = old_drafts.heads_unchanged(text, misc, guessed, marked)[old]
    changed = {layer: recorded[layer].annotated & ~same[layer] for layer in LABELS}
    # Whoever corrects a relation and leaves its head has accepted that head.
    same["head"] &= ~(changed["deprel"] & text.deprel.annotated)

    # The record that a split copied is about another word. Once a person has worked on the new
    # word, nothing tells the cells that they typed from the copied ones.
    reworked = np.zeros_like(copies)
    for layer in LABELS:
        unlike_previous = np.diff(text.layer(layer).codes, prepend=-1) != 0
        reworked |= copies & np.where(recorded[layer].annotated, changed[layer], unlike_previous)
    return {layer: unchanged & ~reworked for layer, unchanged in same.items()}


def _heads_unchanged(text: LayeredText, guessed: Ints, ids: Ints) -> tuple[Bools, Bools]:
    """Which words still hang on the word that was guessed, and which are copies made by a split.

    Editors renumber HEAD but leave MISC alone, so a guess names its head by that word's `DraftId`.
    """
    sentence, parents = row_of_each(text.offsets), parents_of(text.heads, text.offsets)
    unchanged = (np.where(parents == NONE, text.heads, ids[parents]) == guessed) & (guessed >= 0)
    words = np.flatnonzero(ids >= 0)
    steps = np.diff(sentence[words] << 32 | ids[words], prepend=-1)

    # Neighbors with one id are the parts of a split word, and a dependent of a later part was
    # moved there. If only a later part kept the word's head, any of them may be the original.
    split = np.cumsum(steps != 0)
    some_part_kept = np.bincount(split, unchanged[words])[split] > 0
    copies = np.zeros(len(ids), bool)
    copies[words] = (steps == 0) | (some_part_kept & ~unchanged[words])

    # Where the ids start again, two sentences were joined, and no guess crosses the seam.
    seams = np.zeros(len(ids), int)
    seams[words] = steps < 0
    part = np.cumsum(seams)
    return unchanged & ((parents == NONE) | (~copies[parents] & (part[parents] == part))), copies


@lru_cache(maxsize=1 << 16)
def _guessed_line(cell: Field, analysis: Analysis) -> str:
    """A line of the morphemes, with a gap for each cell that is a person's."""
    mark = "headword" if cell == "homograph" else cell
    if not any(ours := [mark in m.guessed for m in analysis]):
        return BLANK
    if not all(ours):
        analysis = tuple(m.only(m.guessed) for m in analysis)
    return escaped(morphemes.line(analysis, cell))


def _guessed_stem_tag(analysis: Analysis) -> str:
    """It only shows which morpheme is the stem, as `StemTag` does for a person's tags."""
    stem = morphemes.stem_of(analysis) if analysis[1:] else None
    return escaped(as_xpos(stem.tag)) if stem and "tag" in stem.guessed else BLANK


def _source_of_breaks(analysis: Analysis) -> str:
    """Breaks that were guessed to fit a person's cells are not accepted by those cells."""
    guessed = any("form" in m.guessed & m.filled for m in analysis)
    return provenance.FROM_PERSON if guessed and morphemes.given_part(analysis) else BLANK


def _guessed_analyses(
    analyses: Column[Analysis], keys: Mapping[str, Column]
) -> tuple[Column[Analysis], dict[Cell, Bools]]:
    """With their guesses marked; and for each line, where those are all still there."""
    records = {cell: keys[f"{key}Guess"] for cell, key in LINES.items()}
    if not any(recorded.annotated.any() for recorded in records.values()):
        return analyses, {cell: np.zeros(len(analyses), bool) for cell in morphemes.CELLS}
    for cell, recorded in records.items():
        analyses = analyses.combine(recorded, partial(_with_guessed_line, cell))
    analyses = analyses.combine(keys["StemTagGuess"], _with_stem)
    intact = {
        cell: analyses.map(partial(_guessed_line, cell)).equals(records[cell])
        for cell in morphemes.CELLS
    }
    # Whoever corrects a morpheme has accepted where the word is cut.
    corrected = analyses.test(morphemes.given_part) & ~keys["MSegSource"].annotated
    cut = analyses.map(partial(morphemes.accepted, cells={"form"}))
    return cut.where(corrected | ~intact["form"], analyses), intact


@lru_cache(maxsize=1 << 16)
def _with_guessed_line(cell: Field, analysis: Analysis, recorded: str) -> Analysis:
    if recorded == BLANK and all(m.homograph == BLANK for m in analysis):
        return analysis
    line = leipzig.edges(unescaped(recorded))[1] if cell == "form" else unescaped(recorded)
    cells = [GAP] * len(analysis) if recorded == BLANK else [text for _, text in leipzig.cut(line)]
    if len(cells) != len(analysis) or (recorded == BLANK and cell in GUESSABLE):
        return analysis
    pairs = zip(analysis, cells, strict=True)
    if cell == "homograph":  # another number is another entry
        return tuple(
            m
            if m.homograph == guess.replace(GAP, BLANK)
            else morphemes.accepted((m,), {"headword"})[0]
            for m, guess in pairs
        )
    return tuple(
        m._replace(guessed=m.guessed | {cell}) if getattr(m, cell) == guess else m
        for m, guess in pairs
    )


def _with_stem(analysis: Analysis, tag: str) -> Analysis:
    stems = [as_xpos(m.tag) == unescaped(tag) for m in analysis]
    if tag == BLANK or not any(stems):
        return analysis
    pairs = zip(analysis, stems, strict=True)
    return morphemes.with_kinds(tuple(m._replace(kind="stem" if s else None) for m, s in pairs))


def _spelled(text: LayeredText, layer: str, words: Bools) -> Column:
    return text.layer(layer).only(words).map(_SPELLINGS.get(layer, str))


def _pair(first: str, second: str) -> str:
    return first if second == BLANK else f"{first}:{second}"


def _unpaired(pairs: Column, layers: tuple[str, str]) -> dict[str, Column]:
    return {
        layers[0]: pairs.map(lambda pair: pair.partition(":")[0]),
        layers[1]: pairs.map(lambda pair: pair.partition(":")[2] or BLANK),
    }


def _quoted(label: str) -> str:
    return re.sub(r"[%|:=]", lambda found: f"%{ord(found[0]):02X}", label)


def _sorted_features(feats: str) -> str:
    """`Case:Nom+Number:Sing`. Editors reorder features, which corrects nothing."""
    return "+".join(sorted(feats.replace("=", ":").split("|")))


_SPELLINGS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("form", "lemma", "upos", "xpos", "gloss"), _quoted),
    "feats": _sorted_features,
    "deprel": lambda relation: relation.replace("|", "%7C"),
}
"""How a label stands in its record."""


def _numbers(column: Column) -> Ints:
    return column.map(lambda cell: int(cell) if re.fullmatch("[0-9]{1,9}", cell) else -1).array(int)


def _probability(value: str) -> float | None:
    return float(value) if re.fullmatch(r"0(\.[0-9]*)?|1(\.0*)?", value) else None
